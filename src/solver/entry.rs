//! What the search knows about one position.

use super::ranking::Ranking;
use crate::board::{Cell, CellSet};

/// A player, named by whose turn it is. The table does not use colours, because one entry serves a
/// position and its reflection with the colours exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mover,
    Opponent,
}

/// Proof and disproof numbers for the player to move: roughly, how many more positions must be
/// solved to show a win, and to show a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub proof: u32,
    pub disproof: u32,
}

impl Numbers {
    pub const INFINITY: u32 = u32::MAX;
    pub const UNSEEN: Self = Self { proof: 1, disproof: 1 };
    pub const WON: Self = Self { proof: 0, disproof: Self::INFINITY };
    pub const LOST: Self = Self { proof: Self::INFINITY, disproof: 0 };
    /// The thresholds that only a result reaches.
    pub const UNBOUNDED: Self = Self { proof: Self::INFINITY, disproof: Self::INFINITY };

    pub fn won_by(winner: Side) -> Self {
        match winner {
            Side::Mover => Self::WON,
            Side::Opponent => Self::LOST,
        }
    }

    /// The winner, if the numbers are those of a solved position.
    pub fn winner(self) -> Option<Side> {
        match (self.proof, self.disproof) {
            (0, _) => Some(Side::Mover),
            (_, 0) => Some(Side::Opponent),
            _ => None,
        }
    }

    pub fn are_below(self, thresholds: Self) -> bool {
        self.proof < thresholds.proof && self.disproof < thresholds.disproof
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub numbers: Numbers,
    /// The positions analysed here and below.
    pub work: u64,
    /// The winning move, or else the refuted move that held out longest.
    pub best: Option<Cell>,
    /// The work that it took to refute `best`.
    pub refutation_work: u32,
    /// The moves that are neither pruned nor refuted. If the mover wins, one of them wins.
    pub live: CellSet,
    /// Once the position is solved, this is the winner's proof set. Until then, it collects the
    /// cells that the opponent needs against the moves that are no longer live.
    pub carrier: CellSet,
    pub ranking: Ranking,
}

impl Entry {
    pub fn solved(winner: Side, best: Option<Cell>, carrier: CellSet, work: u64) -> Self {
        let (numbers, ranking) = (Numbers::won_by(winner), Ranking::NONE);
        Self { numbers, work, best, refutation_work: 0, live: CellSet::EMPTY, carrier, ranking }
    }

    /// A position of which nothing is known but its empty cells.
    pub fn unanalysed(live: CellSet) -> Self {
        Self {
            numbers: Numbers::UNSEEN,
            live,
            ..Self::solved(Side::Mover, None, CellSet::EMPTY, 1)
        }
    }

    /// A position that knowledge has left open, with `live` as its moves to consider.
    pub fn open(live: CellSet, ranking: Ranking, carrier: CellSet) -> Self {
        let numbers = ranking.numbers(live.len());
        Self { numbers, work: 1, best: None, refutation_work: 0, live, carrier, ranking }
    }

    pub fn winner(&self) -> Option<Side> {
        self.numbers.winner()
    }

    pub fn is_solved(&self) -> bool {
        self.winner().is_some()
    }

    /// The mover's first move in a proof of a win. None if the proof holds whoever moves.
    pub fn winning_move(&self) -> Option<Cell> {
        self.best.filter(|_| self.winner() == Some(Side::Mover))
    }

    /// Records that every move outside `live` loses, and that the opponent needs only the cells of
    /// `carrier` to beat it. If no move is left, the position is lost.
    pub fn refute_outside(&mut self, live: CellSet, carrier: CellSet) {
        if !self.live.is_subset(live) {
            self.live &= live;
            self.carrier |= carrier;
            let disproof = self.numbers.disproof.min(self.ranking.cost_to_refute(self.live.len()));
            self.numbers = if self.live.is_empty() {
                Numbers::LOST
            } else {
                Numbers { disproof, ..self.numbers }
            };
        }
    }

    /// The same entry with every cell replaced by its image.
    pub fn mapped(mut self, image: impl Fn(Cell) -> Cell) -> Self {
        self.best = self.best.map(&image);
        self.carrier = self.carrier.map(&image);
        if !self.is_solved() {
            self.live = self.live.map(&image);
            self.ranking = self.ranking.mapped(&image);
        }
        self
    }
}
