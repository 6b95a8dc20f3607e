//! Times a wait for an engine, leaving out any time in which this process did not run.
//!
//! Ctrl-Z, `SIGSTOP` and a frozen machine all look alike from inside: a short wait takes long.

use std::time::{Duration, Instant};

/// The stopwatch must be read this often.
pub(super) const POLL: Duration = Duration::from_millis(10);
/// A longer gap between two readings is a pause, or a delay that is no fault of the engine.
const MAX_GAP: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    last_reading: Instant,
    pub running: Duration,
    pub longest_pause: Duration,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        Self {
            last_reading: Instant::now(),
            running: Duration::ZERO,
            longest_pause: Duration::ZERO,
        }
    }

    /// The running time until now.
    pub(super) fn read(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_reading, now);
        if gap > MAX_GAP {
            self.longest_pause = self.longest_pause.max(gap);
        } else {
            self.running += gap;
        }
        self.running
    }
}
