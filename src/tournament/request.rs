//! How the games of a match are to be played in one run.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::{GameResult, MatchLength, Summary};
use crate::control::StopFlag;

pub(super) type Observer<'a> = &'a mut dyn FnMut(&GameResult, &Summary);

/// What may change from one run of a match to the next. See [`Match`](super::Match) for an example.
pub struct MatchRequest<'a> {
    pub(super) only: RangeInclusive<usize>,
    pub(super) concurrency: usize,
    pub(super) timeout: Duration,
    pub(super) stop: StopFlag,
    pub(super) observer: Option<Observer<'a>>,
}

impl Default for MatchRequest<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> MatchRequest<'a> {
    /// All games, one at a time, with five minutes for any one command.
    pub fn new() -> Self {
        let (only, timeout) = (1..=MatchLength::MAX_GAMES, Duration::from_mins(5));
        Self { only, concurrency: 1, timeout, stop: StopFlag::new(), observer: None }
    }

    /// Plays only the games with these numbers, which count from 1.
    pub fn only(self, only: RangeInclusive<usize>) -> Self {
        Self { only, ..self }
    }

    /// Plays so many games at once. 0 counts as 1.
    pub fn concurrency(self, games: usize) -> Self {
        Self { concurrency: games.max(1), ..self }
    }

    /// Makes an engine forfeit if it takes longer over a command. A clock governs `genmove` instead.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Drops the games under way and ends the engines when `flag` is raised.
    pub fn stop_on(self, flag: &StopFlag) -> Self {
        Self { stop: flag.clone(), ..self }
    }

    /// Calls `observer` on the calling thread with each game, once it is saved.
    pub fn on_game(self, observer: &'a mut dyn FnMut(&GameResult, &Summary)) -> Self {
        Self { observer: Some(observer), ..self }
    }
}
