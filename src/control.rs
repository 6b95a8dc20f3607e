//! How long a driver lets work go on: stop flags shared between threads, and a deadline.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use crate::stop::Stop;

/// How often long work reports.
pub(crate) const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

/// A flag that any thread can raise to end a search early. Clones share the flag.
///
/// ```
/// let flag = toluene::engine::StopFlag::new();
/// let clone = flag.clone();
/// std::thread::spawn(move || clone.raise()).join().unwrap();
/// assert!(flag.is_raised());
/// ```
#[derive(Clone, Debug, Default)]
pub struct StopFlag {
    raised: Arc<AtomicBool>,
    ask: Option<fn() -> bool>,
}

impl StopFlag {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// A flag that also counts as raised whenever `ask` says so, for a program with no second thread
    /// to raise it. The work calls `ask` thousands of times a second.
    ///
    /// ```
    /// assert!(toluene::engine::StopFlag::asking(|| true).is_raised());
    /// ```
    pub fn asking(ask: fn() -> bool) -> Self {
        Self { ask: Some(ask), ..Self::default() }
    }

    /// Asks the work that watches this flag to stop.
    pub fn raise(&self) {
        // Relaxed, here and below: the flag publishes no other data.
        self.raised.store(true, Ordering::Relaxed);
    }

    /// Raises the flag when the guard is dropped, so that a panic too stops the other threads.
    pub(crate) fn raise_on_drop(&self) -> impl Drop {
        Guard { flag: self, only_on_panic: false }
    }

    /// Raises the flag if this thread panics while it holds the guard.
    pub(crate) fn raise_on_panic(&self) -> impl Drop {
        Guard { flag: self, only_on_panic: true }
    }

    /// Whether the flag has been raised.
    pub fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed) || self.ask.is_some_and(|ask| ask())
    }
}

struct Guard<'a> {
    flag: &'a StopFlag,
    only_on_panic: bool,
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        if !self.only_on_panic || std::thread::panicking() {
            self.flag.raise();
        }
    }
}

/// The flags and the deadline that end a piece of work. The default never ends it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Control {
    flags: Vec<StopFlag>,
    deadline: Option<Instant>,
}

impl Control {
    /// This control, also ended by `flag`.
    pub fn or_flag(&self, flag: &StopFlag) -> Self {
        let mut control = self.clone();
        control.flags.push(flag.clone());
        control
    }

    /// This control, also ended when `time` has passed from now.
    pub fn or_after(&self, time: Duration) -> Self {
        let deadline = Instant::now().checked_add(time).into_iter().chain(self.deadline).min();
        Self { flags: self.flags.clone(), deadline }
    }

    /// This control, ended once `share` of the time that is left has passed.
    pub fn share(&self, share: f64) -> Self {
        self.time_left().map_or_else(|| self.clone(), |left| self.or_after(left.mul_f64(share)))
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Reads the clock, which takes about 30 ns.
    pub fn should_stop(&self) -> bool {
        self.flags.iter().any(StopFlag::is_raised)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

impl Stop for Control {
    fn should_stop(&self) -> bool {
        self.should_stop()
    }
}
