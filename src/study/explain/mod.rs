//! Why a decided position is won.
//!
//! If the winner is to move, the key is played first. All else then speaks of a position in which
//! the loser moves and cannot stop a connection between the winner's edges.

mod alternatives;
mod picture;
mod prover;
mod request;
mod strategy;
#[cfg(test)]
mod tests;
mod text;

use prover::Prover;
pub use request::{ExplainError, ExplainRequest};
pub use strategy::Strategy;

use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::connect::Link;
use crate::knowledge::inferior::FillIn;
use crate::solver::{SolveRequest, Solver};

/// Why a decided position is won: the key, the connection, and the answer to each threat.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::Solver;
/// use toluene::study::{ExplainRequest, Explanation};
///
/// let (mut solver, board) = (Solver::new(&Settings::default()), Board::new(Size::square(5)?));
/// let why = Explanation::new(&mut solver, &board, Color::Black, &ExplainRequest::new())?;
/// assert!(why.winner() == Color::Black && why.key().is_some());
/// assert!(why.svg().contains("<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Explanation {
    winner: Color,
    /// The position with the key played.
    board: Board,
    /// The winner's first move, if it was the winner's turn.
    key: Option<Cell>,
    /// The moves with which the loser would have won but for the key, and the cells outside which no
    /// move of the winner stops them.
    danger: Option<(CellSet, CellSet)>,
    /// The connection between the winner's edges.
    link: Link,
    fill: FillIn,
    /// The loser's moves that the winner's connections do not refute as they stand.
    must_play: CellSet,
    /// The loser's moves that would win if they were not answered.
    threats: CellSet,
    /// A winning reply to each threat and each move of must-play.
    answers: Vec<[Cell; 2]>,
    /// Whether time ran out, so that parts, pairs, threats or answers may be missing.
    is_cut_short: bool,
    strategy: Option<Strategy>,
}

impl Explanation {
    /// Proves `board` with `mover` to move, and explains the result.
    ///
    /// # Errors
    /// The game is over, or the position was not proved in time.
    pub fn new(
        solver: &mut Solver,
        board: &Board,
        mover: Color,
        request: &ExplainRequest,
    ) -> Result<Self, ExplainError> {
        if let Some(winner) = board.winner() {
            return Err(ExplainError::GameOver(winner));
        }
        let ExplainRequest { ref control, time, depth, strategy_moves } = *request;
        let solution = solver.solve(board, mover, SolveRequest::new().within(control).time(time));
        let winner = solution.winner.ok_or(ExplainError::NotProved)?;
        let prover = &mut Prover::new(solver, winner, control.or_after(time));
        let explained = Self::build(prover, board, mover, depth).ok_or(ExplainError::NotProved)?;
        let strategy = strategy_moves.map(|max_moves| explained.build_strategy(prover, max_moves));
        Ok(Self { strategy, ..explained })
    }

    /// The player who wins.
    pub fn winner(&self) -> Color {
        self.winner
    }

    /// The winner's first move, if it is the winner's turn.
    pub fn key(&self) -> Option<Cell> {
        self.key
    }

    /// The winning strategy, if the request asked for it.
    pub fn strategy(&self) -> Option<&Strategy> {
        self.strategy.as_ref()
    }

    /// Explains an unfinished position, opening `depth` levels of alternatives. None if the prover's
    /// player is not shown to win in time.
    fn build(prover: &mut Prover<'_>, board: &Board, mover: Color, depth: usize) -> Option<Self> {
        let winner = prover.winner;
        let (key, carrier, danger) = if mover == winner {
            let semi = prover.winning_move(board)?;
            let danger = prover.threats(board, !winner).filter(|(keys, _)| !keys.is_empty());
            (Some(semi.key), semi.carrier, danger)
        } else {
            (None, prover.prove(board, mover, u64::MAX)?.carrier(), None)
        };
        let board = board.with(winner, CellSet::from_iter(key));
        let link = prover.full(&board, carrier & board.empty_cells(), depth);
        let must_play = prover.must_play(&board) & link.carrier;
        let threats = link.carrier.iter().filter(|&cell| prover.is_threat(&board, cell)).collect();
        let answer = |cell| {
            let partner = link.pairs.as_deref().and_then(|pairs| partner(pairs, cell));
            let searched = || Some(prover.winning_move(&board.with(!winner, cell))?.key);
            Some([cell, partner.or_else(searched)?])
        };
        let answers = (must_play | threats).iter().filter_map(answer).collect();
        let fill = if board.winner().is_some() { FillIn::new(board) } else { prover.fill(&board) };
        let is_cut_short = prover.control.should_stop();
        Some(Self {
            winner,
            board,
            key,
            danger,
            link,
            fill,
            must_play,
            threats,
            answers,
            is_cut_short,
            strategy: None,
        })
    }
}

fn partner(pairs: &[[Cell; 2]], cell: Cell) -> Option<Cell> {
    let pair = pairs.iter().find(|pair| pair.contains(&cell))?;
    Some(pair[usize::from(pair[0] == cell)])
}
