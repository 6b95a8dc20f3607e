//! Work that lets other Python threads run meanwhile, and that Ctrl-C ends.

use std::panic::resume_unwind;
use std::sync::OnceLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use toluene::engine::StopFlag;

/// How often the waiting thread lets Python handle its signals.
const POLL: Duration = Duration::from_millis(20);

/// A flag by which any thread can end the calls that were given it.
#[pyclass(frozen, module = "toluene")]
pub struct Stop(StopFlag);

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Self {
        Self(StopFlag::new())
    }

    /// Ends those calls, each with what it has found so far.
    fn set(&self) {
        self.0.raise();
    }

    /// Whether `set` has been called.
    fn is_set(&self) -> bool {
        self.0.is_raised()
    }
}

pub struct LongCall {
    /// The work must end soon after this is raised.
    pub stop: StopFlag,
    /// The first exception of a signal handler or a callback.
    exception: OnceLock<PyErr>,
}

impl LongCall {
    /// Runs `work` on a thread of its own, because Python handles signals only on its main thread,
    /// and only when it is asked to.
    pub fn run<T: Send>(
        py: Python<'_>,
        stop: Option<&Stop>,
        work: impl FnOnce(&Self) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let call = Self { stop: StopFlag::new(), exception: OnceLock::new() };
        let pass_on_stop = || stop.filter(|stop| stop.is_set()).map(|_| call.stop.raise());
        pass_on_stop();
        let outcome = py.detach(|| {
            thread::scope(|scope| {
                let (alive, ended) = channel::<()>();
                let worker = scope.spawn(|| {
                    let _alive = alive;
                    work(&call)
                });
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    pass_on_stop();
                    #[expect(clippy::redundant_closure_for_method_calls, reason = "any lifetime")]
                    call.call_back(|py| py.check_signals());
                }
                worker.join().unwrap_or_else(|panic| resume_unwind(panic))
            })
        });
        call.exception.into_inner().map_or(outcome, Err)
    }

    /// Runs Python code. An exception there ends the call, and is raised to its caller.
    pub fn call_back<T>(&self, callback: impl FnOnce(Python<'_>) -> PyResult<T>) {
        if self.exception.get().is_none()
            && let Err(exception) = Python::attach(callback)
        {
            self.exception.get_or_init(|| exception);
            self.stop.raise();
        }
    }
}
