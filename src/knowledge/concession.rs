//! A smaller problem: one player gives the other some of the empty cells.

use super::Proof;
use crate::board::{Board, CellSet, Color};

/// A board on which one player, the conceder, has given some empty cells to the opponent.
///
/// An extra stone never hurts in Hex. So a conceder who still wins also wins the real board, while
/// a win by the opponent shows nothing.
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

    /// Takes a `proof` for the conceded board, and returns it if it holds on the real board too.
    pub fn accept(&self, proof: Proof) -> Option<Proof> {
        self.conceder.is_none_or(|conceder| conceder == proof.winner()).then_some(proof)
    }
}
