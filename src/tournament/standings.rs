//! The state of an event, brought up to date one game at a time and in any order.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::Serialize;

use super::config::{Pairing, pair_of};
use super::pairs::{Elo, Pairs};
use super::result::{Ending, GameResult};
use super::sequence::Sequence;
use super::{Config, EngineSummary, Format, MatchError, Saved, SprtState, TimeControl};
use crate::board::{Color, Move, Size};

/// The version of the JSON summary.
const VERSION: u32 = 1;

/// The games between two engines. `pairs` and `elo` are the first one's.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Meeting {
    /// Indices into [`Summary::engines`].
    pub engines: [usize; 2],
    /// The games that each has won.
    pub wins: [usize; 2],
    /// The finished pairs.
    pub pairs: Pairs,
    /// The lead, once a pair is finished.
    pub elo: Option<Elo>,
}

/// A game lost by a fault.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The game's number, from 1.
    pub game: usize,
    /// The engine at fault.
    pub engine: String,
    /// The kind of fault.
    pub ending: Ending,
    /// What it did.
    pub cause: String,
}

/// All that is reported about an event. Scores are the first engine's, against all others.
///
/// ```
/// let summary = toluene::tournament::Summary::read("docs/event")?;
/// assert_eq!(summary.engines.len(), 4);
/// assert!(summary.to_string().starts_with("Round robin"));
/// # Ok::<(), toluene::tournament::MatchError>(())
/// ```
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    version: u32,
    /// Which engines meet.
    pub format: Format,
    /// The boards, such as `11x11, 13x13`.
    pub size: String,
    /// Whether the swap rule applies.
    pub swap: bool,
    /// The time controls.
    pub clocks: Vec<TimeControl>,
    /// The finished games.
    pub games: usize,
    /// The games that the match is to have.
    pub planned_games: usize,
    /// Games equal to another in players and moves. They add no information.
    pub repeated_games: usize,
    /// The share of its games that the first engine has won.
    pub score: Option<f64>,
    /// Its finished pairs.
    pub pairs: Pairs,
    /// Its lead, once a pair is finished.
    pub elo: Option<Elo>,
    /// The state of the test, if there is one.
    pub sprt: Option<SprtState>,
    /// Each engine's totals, in the order of entry.
    pub engines: Vec<EngineSummary>,
    /// The score between each two engines that meet.
    pub meetings: Vec<Meeting>,
    /// The games that were lost by a fault.
    pub forfeits: Vec<Forfeit>,
}

impl Summary {
    /// The summary of the match in `folder`, which may still be running.
    ///
    /// # Errors
    /// The folder holds no match, or a damaged one.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, MatchError> {
        Ok(Standings::new(&Saved::read(folder.as_ref())?).summary)
    }
}

pub(super) struct Standings<'a> {
    config: &'a Config,
    summary: Summary,
    /// For each game played, whether the first engine of its meeting won it.
    first_won: BTreeMap<usize, bool>,
    /// The seats, size and moves of each game.
    seen: HashSet<([usize; 2], Size, Sequence<Move>)>,
}

impl<'a> Standings<'a> {
    pub fn new(saved: &'a Saved) -> Self {
        let Saved { config, length, .. } = saved;
        let meeting = |engines| Meeting { engines, ..Meeting::default() };
        let summary = Summary {
            version: VERSION,
            format: config.format,
            size: config.sizes(),
            swap: config.swap,
            clocks: config.clocks.clone(),
            planned_games: length.games,
            sprt: length.sprt.map(SprtState::new),
            engines: config
                .engines
                .iter()
                .map(|entrant| EngineSummary::new(&entrant.name))
                .collect(),
            meetings: config.meetings().into_iter().map(meeting).collect(),
            ..Summary::default()
        };
        let mut standings =
            Self { config, summary, first_won: BTreeMap::new(), seen: HashSet::new() };
        saved.results.iter().for_each(|result| standings.add(result));
        standings
    }

    pub const fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The games still to play, in order. None are left once the SPRT is decided.
    pub fn pending(&self) -> Vec<usize> {
        let last = if self.is_decided() { 0 } else { self.summary.planned_games };
        (1..=last).filter(|game| !self.first_won.contains_key(game)).collect()
    }

    pub(super) fn is_decided(&self) -> bool {
        self.summary.sprt.is_some_and(|sprt| sprt.accepted.is_some())
    }

    pub(super) fn add(&mut self, result: &GameResult) {
        let summary = &mut self.summary;
        summary.games += 1;
        summary.planned_games = summary.planned_games.max(2 * (pair_of(result.game) + 1));
        let Pairing { seats, size, .. } = self.config.pairing(result.game);
        for color in Color::BOTH {
            summary.engines[seats[color]].add(result, color);
        }
        let first = &summary.engines[0];
        summary.score = (first.games > 0).then(|| first.wins as f64 / first.games as f64);
        if result.ending.is_forfeit() {
            let place = summary.forfeits.partition_point(|forfeit| forfeit.game < result.game);
            let forfeit = Forfeit {
                game: result.game,
                engine: result.side(!result.winner).name.clone(),
                ending: result.ending,
                cause: result.cause.clone().unwrap_or_default(),
            };
            summary.forfeits.insert(place, forfeit);
        } else if !self.seen.insert((seats, size, result.moves.clone())) {
            summary.repeated_games += 1;
        }
        self.add_to_meeting(result.game, seats[result.winner], seats[!result.winner]);
    }

    fn add_to_meeting(&mut self, game: usize, winner: usize, loser: usize) {
        let Self { summary, first_won, .. } = self;
        let engines = [winner.min(loser), winner.max(loser)];
        let meeting = summary.meetings.iter_mut().find(|meeting| meeting.engines == engines);
        let meeting = meeting.expect("the game is on the schedule");
        meeting.wins[usize::from(winner > loser)] += 1;
        first_won.insert(game, winner < loser);
        let wins_in = |pair: usize| {
            Some([*first_won.get(&(2 * pair + 1))?, *first_won.get(&(2 * pair + 2))?])
        };
        if let Some(wins) = wins_in(pair_of(game)) {
            meeting.pairs.add(wins);
            meeting.elo = meeting.pairs.elo();
            if engines[0] == 0 {
                summary.pairs.add(wins);
                summary.elo = summary.pairs.elo();
            }
        }
        while let Some(sprt) = &mut summary.sprt
            && sprt.accepted.is_none()
            && let Some(wins) = wins_in(sprt.pairs.count())
        {
            sprt.add(wins);
        }
    }
}
