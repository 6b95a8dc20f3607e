//! Where a search starts, and what it looks for.

use super::playout::Currents;
use crate::board::{Board, Cell, CellSet, Color};

/// What a search looks for among the root's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The move most likely to win.
    Win,
    /// The opening nearest to even, since the opponent may swap.
    EvenOpening,
}

/// The position at the root of a tree.
#[derive(Clone, Copy, PartialEq)]
pub struct RootPosition {
    /// The stones really played.
    pub real: Board,
    /// The same with lasting fills. The tree's moves are made on this board.
    pub filled: Board,
    pub mover: Color,
}

/// An unfinished position, and all that a search is told about it.
pub struct Root {
    pub position: RootPosition,
    /// The moves to choose from: at least one, and all empty on the filled board.
    pub moves: CellSet,
    pub goal: Goal,
    /// Whether the answer must be one of `moves`. If not, the solver may answer with any winning
    /// move.
    pub is_restricted: bool,
    /// The opponent's last move. It and `currents` are used only for the priors of the playout
    /// search.
    pub last_move: Option<Cell>,
    pub currents: Option<Box<Currents>>,
}

impl Root {
    /// A search for the best of `moves`, with no hints for the priors.
    pub fn new(position: RootPosition, moves: CellSet) -> Self {
        Self {
            position,
            moves,
            goal: Goal::Win,
            is_restricted: false,
            last_move: None,
            currents: None,
        }
    }

    /// Whether a proof of the position itself answers the search.
    pub fn is_for_solver(&self) -> bool {
        self.goal == Goal::Win && !self.is_restricted
    }
}
