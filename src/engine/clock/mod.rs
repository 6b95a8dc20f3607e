//! One player's clock, and the time that a move may take from it.
//!
//! A move gets a target, which the search shortens or stretches (`Pacer`), and a limit.
//!
//! Invariant: a player who takes the limit and the overhead on every move fills the board in time,
//! if the clock covers the overhead at all.

mod haste;
mod overhead;

use std::time::Duration;

pub use haste::move_in_haste;
pub use overhead::Overhead;

use super::params::ClockParams;
use crate::board::Board;

/// Kept back against a stall of the machine, together with one part in `RESERVE_PARTS` of the time.
const RESERVE: Duration = Duration::from_millis(200);
const RESERVE_PARTS: u32 = 20;
/// Games are mostly decided by the time that one cell in this many holds a stone.
const DECIDED_PARTS: u32 = 3;
/// Time is shared as if a move remained for so many stones until then. It is more than two, because
/// most searches end before their target.
const STONES_PER_EARLY_MOVE: u32 = 3;
/// For the rest of the game it is one move for so many empty cells.
const CELLS_PER_LATE_MOVE: u32 = 16;
const MIN_LATE_MOVES: u32 = 4;
/// Few games cover more of the board than this.
const LONG_GAME_PERCENT: u32 = 65;
/// No move takes more than so many targets, or more than one part in `LIMIT_PARTS` of spare time.
const MAX_STRETCH: u32 = 4;
const LIMIT_PARTS: u32 = 3;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub target: Duration,
    /// If there is one, the search may depart from the target, and go on until this.
    pub limit: Option<Duration>,
}

impl Budget {
    pub fn fixed(time: Duration) -> Self {
        Self { target: time, limit: None }
    }
}

/// Time in which a number of stones, at least one, must be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub time: Duration,
    pub stones: u32,
}

/// What a player gets beyond the main time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overtime {
    None,
    Canadian(Period),
    /// A period for each stone. The spare periods are never used.
    Japanese(Duration),
    /// An increment after each move, and caps on the clock and on one move.
    Fischer {
        increment: Duration,
        max_main: Duration,
        max_move: Duration,
    },
}

impl Overtime {
    fn period(self) -> Option<Period> {
        match self {
            Self::Canadian(period) => Some(period),
            Self::Japanese(time) => Some(Period { time, stones: 1 }),
            Self::None | Self::Fischer { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    main: Duration,
    /// What is left of the current period, or the first one while main time lasts.
    period: Option<Period>,
    overtime: Overtime,
}

impl Clock {
    pub fn new(main: Duration, overtime: Overtime) -> Self {
        Self { main, period: overtime.period(), overtime }
    }

    /// The main time that is left, or else what is left of the period.
    pub fn left(&self) -> Duration {
        self.period.filter(|_| self.main.is_zero()).map_or(self.main, |period| period.time)
    }

    /// Takes the controller's word for what is left: main time if `count` is 0, else a period with
    /// so many stones. Under Japanese byo-yomi the count is of periods.
    pub fn set(&mut self, time: Duration, count: u32) {
        (self.main, self.period) = match (count, self.overtime) {
            (0, _) => (time, self.overtime.period()),
            (_, Overtime::Japanese(_)) => (Duration::ZERO, Some(Period { time, stones: 1 })),
            (stones, _) => (Duration::ZERO, Some(Period { time, stones })),
        };
    }

    /// How many more seconds this clock shows than `other`, if the two are at one stage and still
    /// run. A fresh period shows nothing of the moves before it.
    pub fn seconds_ahead_of(&self, other: &Self) -> Option<f64> {
        let stage = |clock: &Self| (clock.main.is_zero(), clock.period.map(|period| period.stones));
        let is_telling = |clock: &Self| {
            let is_refilled = clock.main.is_zero() && clock.period == clock.overtime.period();
            !is_refilled && !clock.left().is_zero()
        };
        (stage(self) == stage(other) && is_telling(self) && is_telling(other))
            .then(|| self.left().as_secs_f64() - other.left().as_secs_f64())
    }

    /// Whether only moves without a search can still end the game in time. Once the time is gone,
    /// haste has nothing left to save.
    pub fn calls_for_haste(&self, board: &Board, overhead: &Overhead) -> bool {
        let (cost, stall) = overhead.of_haste();
        let moves = moves_in_a_long_game(board);
        let (time, needed) = match (self.period, self.overtime) {
            (Some(period), _) => (self.main + period.time, cost * period.stones.min(moves)),
            (None, Overtime::Fischer { increment, .. }) => {
                (self.main, cost.saturating_sub(increment) * moves)
            }
            (None, _) => (self.main, cost * moves),
        };
        !time.is_zero() && time < needed + stall
    }

    /// The time for the next move on `board`.
    pub fn budget(&self, board: &Board, params: &ClockParams, overhead: &Overhead) -> Budget {
        let lag = overhead.per_move(Duration::from_secs_f64(params.lag));
        let most_moves = most_moves(board);
        let (increment, ceiling) = match self.overtime {
            // The increment comes only after the move, so it cannot be spent ahead.
            Overtime::Fischer { increment, max_move, .. } if self.period.is_none() => {
                (increment, usable(self.main.min(max_move), lag))
            }
            _ => (Duration::ZERO, Duration::MAX),
        };
        let spare = usable(self.main, lag.saturating_sub(increment) * most_moves);
        let (period, stones) = self.period.map_or((Duration::ZERO, 1), |period| {
            (usable(period.time, lag * period.stones), period.stones)
        });
        let income = increment.saturating_sub(lag) + period / stones;
        if params.split_time_evenly {
            return Budget::fixed((income + spare / most_moves).min(ceiling));
        }
        let target = income + spare / moves_that_matter(board);
        let savings = spare + period.saturating_sub(period / stones);
        let limit = (income + savings / LIMIT_PARTS).min(target * MAX_STRETCH).min(ceiling);
        Budget { target: target.min(limit), limit: Some(limit) }
    }

    /// Accounts for one move.
    pub fn charge(&mut self, spent: Duration) {
        let beyond_main = spent.saturating_sub(self.main);
        self.main = self.main.saturating_sub(spent);
        if let Some(Period { time, stones }) = self.period.filter(|_| self.main.is_zero()) {
            self.period = match stones {
                1 => self.overtime.period(),
                _ => Some(Period { time: time.saturating_sub(beyond_main), stones: stones - 1 }),
            };
        } else if let Overtime::Fischer { increment, max_main, .. } = self.overtime {
            self.main = (self.main + increment).min(max_main);
        }
    }
}

/// What is left of `time` after the reserve and `lag`.
fn usable(time: Duration, lag: Duration) -> Duration {
    time.saturating_sub(RESERVE + time / RESERVE_PARTS + lag)
}

/// One player's moves until the board is full.
fn most_moves(board: &Board) -> u32 {
    (board.empty_cells().len() as u32).div_ceil(2).max(1)
}

/// One player's moves in a game that is long, but does not fill the board. Haste plays badly, so it
/// is not worth guarding against the longest.
fn moves_in_a_long_game(board: &Board) -> u32 {
    let (stones, empty) = (board.occupied().len() as u32, board.empty_cells().len() as u32);
    let to_come = ((stones + empty) * LONG_GAME_PERCENT / 100).saturating_sub(stones);
    to_come.max(empty / 2).div_ceil(2)
}

/// The number of moves that the spare time is shared among.
fn moves_that_matter(board: &Board) -> u32 {
    let (stones, empty) = (board.occupied().len() as u32, board.empty_cells().len() as u32);
    let undecided = ((stones + empty) / DECIDED_PARTS).saturating_sub(stones);
    undecided / STONES_PER_EARLY_MOVE + (empty / CELLS_PER_LATE_MOVE).max(MIN_LATE_MOVES)
}

#[cfg(test)]
mod tests;
