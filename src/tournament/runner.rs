//! Plays the pending games of a match, several at once.
//!
//! Each worker thread owns the two processes of its game. Only the calling thread writes results.

use std::collections::HashSet;
use std::iter::{once, repeat_with};
use std::ops::RangeInclusive;
use std::thread;
use std::time::Duration;

use crossbeam::channel::{Sender, unbounded};
use crossbeam::queue::SegQueue;

use super::player::Player;
use super::referee::play_game;
use super::{Config, Ending, Folder, GameResult, MatchError, Standings, Summary};
use crate::control::{Control, StopFlag};

/// A signal for all processes, as at a shutdown, may end an engine this long before it reaches us.
const SIGNAL_SPREAD: Duration = Duration::from_millis(500);

type Outcome = Result<GameResult, MatchError>;

pub(super) struct Runner<'a> {
    pub config: &'a Config,
    /// The numbers of the games to play. The others are left pending.
    pub only: RangeInclusive<usize>,
    /// The games played at once.
    pub concurrency: usize,
    /// How long an engine may take over any command of a game.
    pub timeout: Duration,
    /// Drops the games under way, and ends the run.
    pub stop: StopFlag,
}

impl Runner<'_> {
    /// The games that this runner has still to play.
    fn pending(&self, standings: &Standings<'_>) -> Vec<usize> {
        standings.pending().into_iter().filter(|game| self.only.contains(game)).collect()
    }

    /// Plays until no game is pending or the run is interrupted. `on_game` sees each game once it
    /// is saved.
    pub fn run(
        &self,
        folder: &mut Folder,
        standings: &mut Standings<'_>,
        mut on_game: impl FnMut(&GameResult, &Summary),
    ) -> Result<(), MatchError> {
        let finished = StopFlag::new();
        let control = Control::default().or_flag(&self.stop).or_flag(&finished);
        let games = self.pending(standings);
        let mut tried = self.players(&control);
        let trial = self.try_engines(&games, &mut tried);
        trial
            .map_err(|error| if self.stop.is_raised() { MatchError::Interrupted } else { error })?;
        let crews = once(tried).chain(repeat_with(|| self.players(&control)));
        let pending = SegQueue::new();
        for game in games {
            pending.push(game);
        }
        let (sender, outcomes) = unbounded();
        thread::scope(|scope| {
            for (sender, players) in vec![sender; self.concurrency].into_iter().zip(crews) {
                let (pending, control) = (&pending, &control);
                scope.spawn(move || self.work(players, pending, control, &sender));
            }
            let saved = outcomes.iter().try_for_each(|outcome| {
                let result = outcome?;
                folder.append(&result, self.config)?;
                standings.add(&result);
                on_game(&result, standings.summary());
                if standings.is_decided() {
                    finished.raise();
                }
                Ok(())
            });
            finished.raise();
            saved
        })?;
        if self.pending(standings).is_empty() { Ok(()) } else { Err(MatchError::Interrupted) }
    }

    fn players<'a>(&'a self, control: &'a Control) -> Vec<Player<'a>> {
        let player = |entrant| Player::new(entrant, control, self.timeout);
        self.config.engines.iter().map(player).collect()
    }

    /// Tries each engine on each board that it has in `games`. Those of the first game stay alive.
    fn try_engines(&self, games: &[usize], players: &mut [Player<'_>]) -> Result<(), MatchError> {
        // Any one round of the schedule has every meeting on every board. The games that an earlier
        // run left out of order are allowed for by a second.
        let round = 2 * self.config.meetings().len() * self.config.boards().count();
        let pairings: Vec<_> =
            games.iter().take(2 * round).map(|&game| self.config.pairing(game)).collect();
        for (seat, player) in players.iter_mut().enumerate() {
            let mut sizes = HashSet::new();
            for pairing in pairings.iter().filter(|pairing| pairing.seats.contains(&seat)) {
                if sizes.insert(pairing.size) {
                    player.prove_fit(pairing)?;
                }
            }
            if !pairings.first().is_some_and(|first| first.seats.contains(&seat)) {
                player.dismiss();
            }
        }
        Ok(())
    }

    fn work(
        &self,
        mut players: Vec<Player<'_>>,
        pending: &SegQueue<usize>,
        control: &Control,
        outcomes: &Sender<Outcome>,
    ) {
        while !control.should_stop()
            && let Some(game) = pending.pop()
            && let Some(outcome) = play_game(&self.config.pairing(game), &mut players).transpose()
        {
            // The signal that stops us may have reached the engines too, and is not their fault.
            if outcome.as_ref().is_ok_and(|result| result.ending == Ending::Crash) {
                thread::sleep(SIGNAL_SPREAD);
            }
            let is_sound = outcome.as_ref().is_ok_and(|result| !result.ending.is_forfeit());
            let failed = outcome.is_err();
            if !is_sound && control.should_stop() || outcomes.send(outcome).is_err() || failed {
                return;
            }
        }
    }
}
