//! The limits and observers of one solve.

use std::time::Duration;

use super::MoveStatus;
use crate::board::Cell;
use crate::control::{Control, StopFlag};

/// How long one solve may run, and who watches it. By default it runs until it is done.
#[derive(Default)]
pub struct SolveRequest<'a> {
    control: Control,
    time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) progress: Option<&'a mut dyn FnMut(&Progress)>,
}

/// The state of a solve that is still running.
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

    /// Ends the solve after `time`.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Ends the solve after so many positions. On one thread, that is repeatable; several threads
    /// each finish their job first.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Calls `observer` about four times a second, on the calling thread.
    pub fn on_progress(self, observer: &'a mut dyn FnMut(&Progress)) -> Self {
        Self { progress: Some(observer), ..self }
    }

    /// Starts the clock.
    pub(super) fn control(&self) -> Control {
        self.time.map_or_else(|| self.control.clone(), |time| self.control.or_after(time))
    }
}
