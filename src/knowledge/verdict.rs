//! What an analysis returns.

use crate::board::{Cell, CellSet, Color};
use crate::knowledge::inferior::FillIn;

/// A position after fill-in, and what knowledge says about it.
#[derive(Clone, Copy)]
pub struct Analysis {
    /// The position that the verdict speaks of. It has the same winner as the one before the fill.
    pub fill: FillIn,
    pub verdict: Verdict,
}

/// Either the winner is known, or some moves are left to search.
#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Proved(Proof),
    Open(Choices),
}

/// The winner of a position with a given player to move, and the cells that the win needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    winner: Color,
    carrier: CellSet,
    key: Option<Cell>,
}

impl Proof {
    /// A win inside `carrier` on the filled board. The cells that the winner's fill-in relies on
    /// are added, so that the proof holds on the board before the fill.
    pub(super) fn new(fill: &FillIn, winner: Color, carrier: CellSet, key: Option<Cell>) -> Self {
        Self { winner, carrier: carrier | fill.support[winner], key }
    }

    /// A win on the board as it is, such as the solver finds.
    pub fn by_search(winner: Color, carrier: CellSet, key: Option<Cell>) -> Self {
        Self { winner, carrier, key }
    }

    pub fn winner(&self) -> Color {
        self.winner
    }

    /// The proof set. On the board before the fill, the winner still wins if the loser is given
    /// every empty cell outside it.
    pub fn carrier(&self) -> CellSet {
        self.carrier
    }

    /// A winning move on the filled board. There is none if the mover loses, or if the proof holds
    /// whoever moves.
    pub fn key(&self) -> Option<Cell> {
        self.key
    }
}

/// The mover's options on the filled board.
#[derive(Clone, Copy, Debug)]
pub struct Choices {
    /// The moves to search, of which there is at least one. If the mover wins, one of them wins.
    pub consider: CellSet,
    /// The cells common to the opponent's winning semis. A move anywhere else loses.
    pub must_play: CellSet,
    /// The union of the carriers of those semis. It is empty if the opponent has none.
    pub threat_carrier: CellSet,
}
