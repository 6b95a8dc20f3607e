//! What a move costs beyond the time that it was given, learned from the last moves.
//!
//! The cost depends on the board, the machine's load and the way to the client, so no default fits.

use std::time::Duration;

/// The moves that each estimate rests on.
const WINDOW: usize = 32;
/// A client that gives back more seconds than this has added time, and is not just rounding.
const MAX_ROUNDING: f64 = 1.0;
/// A hasty move still overruns by about one part in so many of what a searched move does.
const HASTE_PARTS: u32 = 4;
/// The worst delay of a loaded machine is within so many ordinary moves' costs.
const MOVES_PER_STALL: u32 = 20;

/// The latest measurements of one cost, in seconds.
#[derive(Clone, Copy, Debug, Default)]
struct Samples {
    seconds: [f64; WINDOW],
    taken: usize,
}

impl Samples {
    fn add(&mut self, seconds: f64) {
        self.seconds[self.taken % WINDOW] = seconds;
        self.taken += 1;
    }

    /// The mean without the largest sample, which may be a pause of the process, a clock that was
    /// set by hand, or the step of a client that counts in whole seconds.
    fn mean(&self) -> Duration {
        let samples = &self.seconds[..self.taken.min(WINDOW)];
        if samples.len() < 2 {
            return Duration::ZERO;
        }
        let largest = samples.iter().copied().fold(f64::MIN, f64::max);
        let mean = (samples.iter().sum::<f64>() - largest) / (samples.len() - 1) as f64;
        Duration::from_secs_f64(mean.max(0.0))
    }
}

/// The engine's costs. They outlast a game, because the machine and the client do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overhead {
    overruns: Samples,
    lags: Samples,
}

impl Overhead {
    /// Notes a search that took `spent` of the time `allowed`. One that ended early says nothing
    /// about how promptly the engine can stop.
    pub fn note_search(&mut self, allowed: Duration, spent: Duration) {
        if let Some(overrun) = spent.checked_sub(allowed) {
            self.overruns.add(overrun.as_secs_f64());
        }
    }

    /// Notes by how many `seconds` the client's charge for a move exceeded the engine's own time.
    pub fn note_lag(&mut self, seconds: f64) {
        self.lags.add(seconds.max(-MAX_ROUNDING));
    }

    /// What a move costs outside the engine: as measured, but at least `least`.
    pub fn lag(&self, least: Duration) -> Duration {
        self.lags.mean().max(least)
    }

    /// All that a move costs beyond its budget.
    pub fn per_move(&self, least_lag: Duration) -> Duration {
        self.lag(least_lag) + self.overruns.mean()
    }

    /// What a move without a search costs, and the time to keep on top against one long delay.
    /// Haste saves only the overrun, so a lag far beyond that is no reason to play worse.
    pub(super) fn of_haste(&self) -> (Duration, Duration) {
        let overrun = self.overruns.mean();
        let lag = self.lags.mean().min(overrun * HASTE_PARTS);
        (lag + overrun / HASTE_PARTS, (lag + overrun) * MOVES_PER_STALL)
    }
}
