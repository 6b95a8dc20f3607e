//! What the engine is asked about a position.

use crate::board::{Board, Cell, CellSet, Color, Game, Move};
use crate::search::Goal;

#[derive(Clone, Copy)]
pub struct Question {
    pub board: Board,
    pub mover: Color,
    pub goal: Goal,
    pub last_move: Option<Cell>,
    /// The only moves to search, if the caller has named some. All are empty.
    pub restriction: Option<CellSet>,
}

impl Question {
    /// Asks for the best of all moves.
    pub fn new(board: &Board, mover: Color) -> Self {
        Self { board: *board, mover, goal: Goal::Win, last_move: None, restriction: None }
    }

    /// The same for the next move of `color` in a game.
    pub fn in_game(game: &Game, color: Color) -> Self {
        let last_move = match game.moves().last() {
            Some(&(_, Move::Place(cell))) => Some(cell),
            _ => None,
        };
        Self { last_move, ..Self::new(&game.board_for(color), color) }
    }
}
