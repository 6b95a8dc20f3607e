//! What an analysis returns.

use crate::board::{Cell, CellSet, Color};
use crate::knowledge::inferior::FillIn;

#[derive(Clone, Copy)]
pub struct Analysis {
    /// The position that the verdict speaks of. It has the same winner as the one before the fill.
    pub fill: FillIn,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Proved(Proof),
    Open(Choices),
}

/// A certain result, for one player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    winner: Color,
    carrier: CellSet,
    key: Option<Cell>,
}

impl Proof {
    /// A win inside `carrier` on the filled board.
    pub(super) fn new(fill: &FillIn, winner: Color, carrier: CellSet, key: Option<Cell>) -> Self {
        Self { winner, carrier: carrier | fill.support[winner], key }
    }

    /// A result of the solver, the only other source of proofs.
    pub fn by_search(winner: Color, carrier: CellSet, key: Option<Cell>) -> Self {
        Self { winner, carrier, key }
    }

    pub fn winner(&self) -> Color {
        self.winner
    }

    /// On the board before the fill, the winner still wins if the loser gets every other cell.
    pub fn carrier(&self) -> CellSet {
        self.carrier
    }

    /// A winning move on the filled board, if the mover wins by a semi.
    pub fn key(&self) -> Option<Cell> {
        self.key
    }
}

/// The mover's options on the filled board.
#[derive(Clone, Copy, Debug)]
pub struct Choices {
    /// Never empty. If the mover wins, one of these moves wins.
    pub consider: CellSet,
    /// Every other move loses to a semi of the opponent.
    pub must_play: CellSet,
    /// The union of those semis; empty if there are none.
    pub threat_carrier: CellSet,
}
