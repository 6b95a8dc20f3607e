//! What a book knows about one position.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Not;

use crate::board::Cell;
use crate::search::Value;

/// A value for the player who moves. Estimates are in thousandths, so backing up is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    Loss,
    Estimate(u16),
    Win,
}

impl Worth {
    pub fn is_proved(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }

    pub fn win_rate(self) -> f64 {
        Value::from(self).win_rate().into()
    }

    /// The distance from an even game.
    pub fn imbalance(self) -> f64 {
        (self.win_rate() - 0.5).abs()
    }

    pub(super) fn contradicts(self, other: Self) -> bool {
        self.is_proved() && other == !self
    }
}

impl Not for Worth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Estimate(thousandths) => Self::Estimate(1000 - thousandths),
            Self::Win => Self::Loss,
        }
    }
}

impl From<Value> for Worth {
    fn from(value: Value) -> Self {
        match value {
            Value::Loss => Self::Loss,
            Value::Estimate(rate) => Self::Estimate((rate.clamp(0.0, 1.0) * 1000.0).round() as u16),
            Value::Win => Self::Win,
        }
    }
}

impl From<Worth> for Value {
    fn from(worth: Worth) -> Self {
        match worth {
            Worth::Estimate(thousandths) => Self::Estimate(f32::from(thousandths) / 1000.0),
            Worth::Win => Self::Win,
            Worth::Loss => Self::Loss,
        }
    }
}

/// A move of the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub cell: Cell,
    pub worth: Worth,
    /// The simulations that an estimate rests on. It is 0 for a proof.
    pub work: u64,
}

impl Score {
    pub fn new(cell: Cell, worth: Worth, work: u64) -> Self {
        Self { cell, worth, work: if worth.is_proved() { 0 } else { work } }
    }

    /// Sorts the best move first.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (Reverse((self.worth, self.work)), self.cell)
    }
}

/// Writes the value alone: `W`, `L`, or `0.512@2000`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.worth {
            Worth::Loss => write!(f, "L"),
            Worth::Estimate(_) => write!(f, "{:.3}@{}", self.worth.win_rate(), self.work),
            Worth::Win => write!(f, "W"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BookEntry {
    /// Whether every legal move is proved to lose. `moves` need not list them all, so losses there
    /// do not show this.
    pub lost: bool,
    /// Whether the position's proof is too slow to find again during a game.
    pub hard: bool,
    /// The moves that were found, best first.
    pub moves: Vec<Score>,
}

impl BookEntry {
    pub fn worth(&self) -> Worth {
        let best = self.moves.iter().map(|score| score.worth);
        if self.lost { Worth::Loss } else { best.fold(Worth::Estimate(0), Worth::max) }
    }

    /// The score of `cell`, a move that leads to this entry's position.
    pub fn score_of(&self, cell: Cell) -> Score {
        let work = self.moves.iter().map(|score| score.work).fold(0, u64::saturating_add);
        Score::new(cell, !self.worth(), work)
    }

    /// Merges two entries for one position. For each move it keeps a proof over an estimate, and
    /// otherwise the estimate with more work. Returns None if two proofs disagree.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let mut moves = [&self.moves[..], &other.moves].concat();
        moves.sort_by_key(|one| (one.cell, Reverse((one.worth.is_proved(), one.work, one.worth))));
        let clash = |[a, b]: &[Score; 2]| a.cell == b.cell && a.worth.contradicts(b.worth);
        if moves.array_windows().any(clash) || self.worth().contradicts(other.worth()) {
            return None;
        }
        let lost = self.lost || other.lost;
        moves.dedup_by_key(|score| score.cell);
        moves.retain(|_| !lost);
        moves.sort_by_key(Score::rank);
        Some(Self { lost, hard: self.hard || other.hard, moves })
    }
}
