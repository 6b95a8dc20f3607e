//! Wins and forced moves that are one move deep. They are cheap enough to find at every node of the
//! tree.

use super::Proof;
use crate::board::{Board, CellSet, Color};
use crate::knowledge::inferior::FillIn;

/// The outlook of the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Immediate {
    /// A chain is complete, or the mover can complete one, or the opponent has two ways to.
    Proved(Proof),
    /// The moves to choose from. Every other move loses at once.
    Choices(CellSet),
}

impl Immediate {
    pub fn of(board: &Board, mover: Color) -> Self {
        let proved = |winner, carrier, key| {
            Self::Proved(Proof::new(&FillIn::new(*board), winner, carrier, key))
        };
        if let Some(winner) = board.winner() {
            return proved(winner, CellSet::EMPTY, None);
        }
        if let Some(cell) = completing_cells(board, mover).first() {
            return proved(mover, cell.into(), Some(cell));
        }
        let threats = completing_cells(board, !mover);
        match threats.len() {
            0 => Self::Choices(board.empty_cells()),
            1 => Self::Choices(threats),
            _ => proved(!mover, threats, None),
        }
    }
}

/// The empty cells on which a stone of `color` would lie on a chain between its edges.
pub fn completing_cells(board: &Board, color: Color) -> CellSet {
    let empty = board.empty_cells();
    let beside_chain = |edge: CellSet| edge.flooded(board.stones(color)).grown(empty) | edge;
    let [start, end] = board.size().edges(color).map(beside_chain);
    start & end & empty
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::{Exhaustive, random_open_board, seeded};

    #[test]
    fn agrees_with_exhaustive_search() {
        let mut rng = seeded(5);
        for _ in 0..500 {
            let board = random_open_board(&mut rng, 6, 8);
            let mut exhaustive = Exhaustive::new(&board);
            for mover in Color::BOTH {
                match Immediate::of(&board, mover) {
                    Immediate::Proved(proof) => {
                        assert_eq!(proof.winner(), exhaustive.winner(&board, mover), "{board:?}");
                    }
                    Immediate::Choices(choices) => {
                        assert!(exhaustive.winning_moves(&board, mover).is_subset(choices));
                    }
                }
            }
        }
    }
}
