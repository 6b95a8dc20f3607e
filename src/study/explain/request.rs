//! What a caller asks of an explanation.

use std::time::Duration;

use crate::board::Color;
use crate::control::{Control, StopFlag};

/// The time for an explanation, and how much it is to hold.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::Solver;
/// use toluene::study::{ExplainRequest, Explanation};
///
/// let (mut solver, board) = (Solver::new(&Settings::default()), Board::new(Size::square(4)?));
/// let request = ExplainRequest::new().depth(2).strategy(1000);
/// let explanation = Explanation::new(&mut solver, &board, Color::Black, &request)?;
/// assert_eq!(explanation.strategy().map(|tree| tree.open_lines), Some(0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExplainRequest {
    pub(super) control: Control,
    pub(super) time: Duration,
    pub(super) depth: usize,
    pub(super) strategy_moves: Option<usize>,
}

impl Default for ExplainRequest {
    fn default() -> Self {
        Self::new()
    }
}

impl ExplainRequest {
    /// Thirty seconds, one level of alternatives, and no strategy.
    pub fn new() -> Self {
        let (control, time) = (Control::default(), Duration::from_secs(30));
        Self { control, time, depth: 1, strategy_moves: None }
    }

    /// Sets the time for the proof. All that explains it gets as much again.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Sets the levels of alternatives that are taken apart.
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Also asks for the winning strategy, as a tree of at most `max_moves` moves. 0 counts as 1.
    pub fn strategy(self, max_moves: usize) -> Self {
        Self { strategy_moves: Some(max_moves.max(1)), ..self }
    }

    /// Ends the work as if its time were up when `flag` is raised.
    pub fn stop_on(self, flag: &StopFlag) -> Self {
        Self { control: self.control.or_flag(flag), ..self }
    }
}

/// Why there is no explanation.
///
/// ```
/// use std::time::Duration;
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::Solver;
/// use toluene::study::{ExplainError, ExplainRequest, Explanation};
///
/// let (mut solver, board) = (Solver::new(&Settings::default()), Board::new(Size::square(11)?));
/// let request = ExplainRequest::new().time(Duration::from_millis(1));
/// let explanation = Explanation::new(&mut solver, &board, Color::Black, &request);
/// assert_eq!(explanation.err(), Some(ExplainError::NotProved));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExplainError {
    /// This player already has a chain.
    #[error("the game is over, and {0} has a chain")]
    GameOver(Color),
    /// The time was up, or the stop flag raised, before the position was proved.
    #[error("the position was not proved in time")]
    NotProved,
}
