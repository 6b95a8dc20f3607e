//! What a solve returns.

use std::time::Duration;

use crate::board::{Cell, CellSet, Color};

/// The result of [`Solver::solve`](super::Solver::solve).
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::{SolveRequest, Solver};
///
/// let (mut solver, board) = (Solver::new(&Settings::default()), Board::new(Size::square(5)?));
/// let solution = solver.solve(&board, Color::Black, SolveRequest::new());
/// assert_eq!(solution.winner, Some(Color::Black));
/// assert_eq!(solution.winning_move, solution.main_line.first().copied());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// None if the solve was stopped first.
    pub winner: Option<Color>,
    /// A move that wins, if the player to move wins and the game is not over.
    pub winning_move: Option<Cell>,
    /// The winner's moves against the defence that held out longest, until knowledge decides.
    pub main_line: Vec<Cell>,
    /// The positions analysed.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// The result of [`Solver::winning_moves`](super::Solver::winning_moves). Every empty cell is in one
/// of the sets.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::{SolveRequest, Solver};
///
/// let (mut solver, board) = (Solver::new(&Settings::default()), Board::new(Size::square(3)?));
/// let moves = solver.winning_moves(&board, Color::Black, SolveRequest::new());
/// assert_eq!((moves.winning.len(), moves.losing.len(), moves.open.len()), (5, 4, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveMap {
    /// The moves proved to win.
    pub winning: CellSet,
    /// The moves proved to lose.
    pub losing: CellSet,
    /// The moves not reached before the solve was stopped.
    pub open: CellSet,
    /// The positions analysed.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}
