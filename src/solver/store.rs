//! Where the solver may find proofs and leave its own, beyond its table.

use crate::board::{Board, Cell, CellSet, Color};

/// What is known about a solved position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solved {
    pub winner: Color,
    /// A winning move if the mover wins, and otherwise the defence that took longest to refute. It
    /// is an empty cell.
    pub best_move: Option<Cell>,
    /// The winner's proof set, among the empty cells.
    pub carrier: CellSet,
    /// The nodes that the proof took.
    pub work: u64,
}

/// Solved positions that outlive the table. The solver does not know how they are kept.
pub trait ProofStore: Send + Sync {
    fn get(&self, board: &Board, mover: Color) -> Option<Solved>;

    fn put(&self, board: &Board, mover: Color, solved: Solved);
}
