//! What a caller asks of one search.

use std::time::Duration;

use super::limits::Limits;
use super::params::LimitParams;
use super::reporter::Reporter;
use super::{Budget, Report, StopFlag};
use crate::board::CellSet;
use crate::control::Control;

/// The limits of one search, the moves that it may choose from, and who watches it. What it leaves
/// out is taken from the settings.
///
/// ```
/// use std::time::Duration;
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::{Engine, Report, Request, Settings, StopFlag};
///
/// let stop = StopFlag::new();
/// let mut observer = |report: &Report| {
///     if report.simulations >= 20 {
///         stop.raise();
///     }
/// };
/// let request = Request::new()
///     .simulations(10_000)
///     .moves(["a1".parse()?, "e5".parse()?].into_iter().collect())
///     .stop_on(&stop)
///     .on_progress(&mut observer)
///     .progress_interval(Duration::from_millis(10));
/// let board = Board::new(Size::square(9)?);
/// let report = Engine::new(Settings::default(), 1).analyze(&board, Color::Black, request);
/// assert_eq!(report.candidates.len(), 2);
/// assert_eq!(report.candidates[0].cell.to_string(), "e5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Request<'a> {
    control: Control,
    budget: Option<Budget>,
    simulations: Option<u64>,
    open_ended: bool,
    pub(super) level: Option<u64>,
    moves: CellSet,
    observer: Option<&'a mut dyn FnMut(&Report)>,
    progress_interval: Option<Duration>,
}

impl<'a> Request<'a> {
    /// A search of all moves, within `max_time` and `max_games`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the search, with its best answer so far, when `flag` is raised.
    pub fn stop_on(self, flag: &StopFlag) -> Self {
        Self { control: self.control.or_flag(flag), ..self }
    }

    /// Also ends the search when `control` says so, in place of any earlier stop flag.
    pub(crate) fn within(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// Takes the place of `max_time`.
    pub fn time(self, time: Duration) -> Self {
        self.budget(Budget::fixed(time))
    }

    /// The same for a move on a clock.
    pub(crate) fn budget(self, budget: Budget) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// Takes the place of `max_games`. 0 counts as 1.
    pub fn simulations(self, simulations: u64) -> Self {
        Self { simulations: Some(simulations.max(1)), ..self }
    }

    /// Lifts both limits: only a stop flag or a proof ends the search.
    pub fn open_ended(self) -> Self {
        Self { open_ended: true, ..self }
    }

    /// Searches these moves and no others, even those that knowledge would prune. The book is not
    /// used. Occupied cells are left out, and if none is left, all moves are searched.
    pub fn moves(self, moves: CellSet) -> Self {
        Self { moves, ..self }
    }

    /// Calls `observer` on the calling thread, by default about four times a second.
    pub fn on_progress(self, observer: &'a mut dyn FnMut(&Report)) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Sets the time from one call of the observer to the next.
    pub fn progress_interval(self, interval: Duration) -> Self {
        Self { progress_interval: Some(interval), ..self }
    }

    /// Chooses a move at this level, in place of the engine's own.
    pub(crate) fn level(self, level: u64) -> Self {
        Self { level: Some(level), ..self }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.control.should_stop()
    }

    /// The moves that the search must keep to, if the request names any of the `empty` cells.
    pub(super) fn restriction(&self, empty: CellSet) -> Option<CellSet> {
        Some(self.moves & empty).filter(|moves| !moves.is_empty())
    }

    /// Starts the clock.
    pub(super) fn start(self, defaults: &LimitParams) -> Limits<'a> {
        let reporter = Reporter::new(self.observer, self.progress_interval);
        let mut limits = Limits { reporter, ..Limits::new(self.control, u64::MAX) };
        if !self.open_ended {
            let budget =
                self.budget.unwrap_or(Budget::fixed(Duration::from_secs_f64(defaults.max_time)));
            limits.stretched = budget.limit.map(|limit| limits.control.or_after(limit));
            limits.control = limits.control.or_after(budget.target);
            limits.simulations = self.simulations.unwrap_or(defaults.max_games);
        }
        limits
    }
}
