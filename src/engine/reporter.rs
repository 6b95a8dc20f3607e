//! Tells an observer how a search or a solve is going, at a steady rate.

use std::time::Duration;

use web_time::Instant;

use crate::control::PROGRESS_INTERVAL;

pub struct Reporter<'a, T> {
    observer: Option<&'a mut dyn FnMut(&T)>,
    interval: Duration,
    started: Instant,
    reported: Instant,
}

impl<'a, T> Reporter<'a, T> {
    /// Starts the clock.
    pub fn new(observer: Option<&'a mut dyn FnMut(&T)>, interval: Option<Duration>) -> Self {
        let (interval, started) = (interval.unwrap_or(PROGRESS_INTERVAL), Instant::now());
        Self { observer, interval, started, reported: started }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Calls `state` with the time so far, but only if a report is due.
    pub fn report_if_due(&mut self, state: impl FnOnce(Duration) -> T) {
        if let Some(observer) = &mut self.observer
            && self.reported.elapsed() >= self.interval
        {
            observer(&state(self.started.elapsed()));
            self.reported = Instant::now();
        }
    }
}
