//! A smaller problem: one player gives the other some of the empty cells.

use super::Proof;
use crate::board::{Board, CellSet, Color};

/// A player who wins even so wins the real board. The other player's win shows nothing.
pub struct Concession {
    board: Board,
    /// None if no cell was given up.
    conceder: Option<Color>,
}

impl Concession {
    /// `conceder` gives the opponent every empty cell of `board` outside `kept`.
    pub fn new(board: &Board, conceder: Color, kept: CellSet) -> Self {
        let given = board.empty_cells() - kept;
        Self {
            board: board.with(!conceder, given),
            conceder: (!given.is_empty()).then_some(conceder),
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// A `proof` of the conceded board, if it holds on the real one too.
    pub fn accept(&self, proof: Proof) -> Option<Proof> {
        self.conceder.is_none_or(|conceder| conceder == proof.winner()).then_some(proof)
    }
}
