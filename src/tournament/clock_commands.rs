//! How an engine is told about its clock.
//!
//! Each message has several spellings, the most exact first, and the engine is offered one after
//! another until it accepts. So nobody needs to say what kind of engine it is.

use serde::{Deserialize, Serialize};

use super::clock::{Clock, Overtime, TimeControl, seconds};

/// What an engine is told about its clock, which runs all the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum ClockCommands {
    /// The time control, and before each move what is left.
    #[default]
    All,
    /// Only what is left, so the limits in its set-up stay in force.
    TimeLeft,
    /// Nothing.
    None,
}

impl ClockCommands {
    /// The ways to say, before a game, that `control` governs it.
    pub(super) fn settings(self, control: TimeControl) -> Vec<String> {
        if self != Self::All {
            return Vec::new();
        }
        let main = seconds(control.main);
        let mut spellings = Vec::new();
        let (period, stones) = match control.overtime {
            Overtime::ByoYomi { period, stones } => (seconds(period), stones),
            Overtime::None => (0.0, 0),
            // GTP has no increment. Without KataGo's extension, it shows only in `time_left`.
            Overtime::Increment(time) => {
                spellings.push(format!("kata-time_settings fischer {main} {}", seconds(time)));
                (0.0, 0)
            }
        };
        spellings.extend([
            format!("time_settings {main} {period} {stones}"),
            // Rounded up, because 0 would mean no limit.
            format!("time_settings {} {} {stones}", main.ceil(), period.ceil()),
            "param_mohex use_time_management 1".into(),
            "param_wolve use_time_management 1".into(),
        ]);
        spellings
    }

    /// The ways to say, before a move by `color`, what is left.
    pub(super) fn time_left(self, color: char, clock: &Clock) -> Vec<String> {
        if self == Self::None {
            return Vec::new();
        }
        let (time, stones) = clock.reading();
        vec![
            format!("time_left {color} {} {stones}", seconds(time)),
            format!("time_left {color} {} {stones}", time.as_secs()),
            // MoHex and Wolve know only sudden death.
            format!("time_left {color} {}", seconds(clock.allowance())),
        ]
    }
}
