//! The limits and the observer of one solve.

use std::time::Duration;

use crate::board::Cell;
use crate::control::{Control, StopFlag};
use crate::solver::MoveStatus;

/// How long one solve may run, and who watches it. By default it runs until it is done.
///
/// ```
/// use std::time::Duration;
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::{SolveRequest, Solver};
///
/// let (mut solver, board) = (Solver::new(&Settings::default()), Board::new(Size::square(9)?));
/// let request = SolveRequest::new().time(Duration::from_secs(60)).nodes(10);
/// let solution = solver.solve(&board, Color::Black, request);
/// assert_eq!((solution.winner, solution.nodes), (None, 10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct SolveRequest<'a> {
    pub(super) control: Control,
    pub(super) time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) observer: Option<&'a mut dyn FnMut(&Progress)>,
    pub(super) progress_interval: Option<Duration>,
}

/// The state of a solve that is still running.
///
/// ```
/// use std::time::Duration;
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::{Progress, SolveRequest, Solver};
///
/// let mut counts = Vec::new();
/// let mut observer = |progress: &Progress| counts.push(progress.nodes);
/// let request = SolveRequest::new().on_progress(&mut observer).progress_interval(Duration::ZERO);
/// let board = Board::new(Size::square(9)?);
/// Solver::new(&Settings::default()).solve(&board, Color::Black, request.nodes(50));
/// assert!(counts.len() > 1 && counts.is_sorted());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The positions analysed so far.
    pub nodes: u64,
    /// The time since the solve began.
    pub elapsed: Duration,
    /// What is known about each move.
    pub moves: Vec<MoveStatus>,
    /// The line that the search is nearest to proving.
    pub line: Vec<Cell>,
}

impl<'a> SolveRequest<'a> {
    /// A solve with no limit. The `timelimit` setting is for GTP and the command line.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the solve when `flag` is raised.
    pub fn stop_on(self, flag: &StopFlag) -> Self {
        Self { control: self.control.or_flag(flag), ..self }
    }

    /// Also ends the solve when `control` says so, in place of any earlier stop flag.
    pub(crate) fn within(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// Ends the solve after `time`.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Ends the solve after so many positions. On one thread, that is repeatable; several threads
    /// each finish their job first.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Calls `observer` on the calling thread, by default about four times a second.
    pub fn on_progress(self, observer: &'a mut dyn FnMut(&Progress)) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Sets the time from one call of the observer to the next.
    pub fn progress_interval(self, interval: Duration) -> Self {
        Self { progress_interval: Some(interval), ..self }
    }
}
