//! The referee's clocks. They share no code with the engine's, whose faults they must catch.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(super) const MAX_SECONDS: f64 = 1e6;

/// What a player gets beyond the main time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overtime {
    None,
    /// Added after each move.
    Increment(Duration),
    /// Once the main time is spent, so many stones must be played in each period.
    ByoYomi {
        period: Duration,
        stones: u32,
    },
}

/// Each player's time for a game, in whole milliseconds: `60`, `60+1` or `60+10/5`.
///
/// ```
/// let control: toluene::tournament::TimeControl = "60+1".parse()?;
/// assert_eq!(control.to_string(), "60+1");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TimeControl {
    pub(super) main: Duration,
    pub(super) overtime: Overtime,
}

/// Rounded down to a millisecond, so that it prints briefly.
pub(super) fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1e3
}

impl TimeControl {
    fn parse(text: &str) -> Option<Self> {
        let time = |word: &str| {
            let seconds = word.trim().parse().ok().filter(|n| (0.0..=MAX_SECONDS).contains(n))?;
            Some(Duration::from_millis(f64::round(seconds * 1e3) as u64))
        };
        let (main, extra) = text.split_once('+').unwrap_or((text, "0"));
        let overtime = match extra.split_once('/') {
            Some((period, stones)) => Overtime::ByoYomi {
                period: time(period).filter(|period| !period.is_zero())?,
                stones: stones.trim().parse().ok().filter(|&stones| stones > 0)?,
            },
            None if time(extra)?.is_zero() => Overtime::None,
            None => Overtime::Increment(time(extra)?),
        };
        let control = Self { main: time(main)?, overtime };
        (!Clock::new(control).allowance().is_zero()).then_some(control)
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| {
            format!(
                "'{text}' is not a clock: give seconds, up to {MAX_SECONDS}, as in 60 (sudden \
                 death), 60+1 (increment) or 60+10/5 (then 5 stones in each 10 seconds)"
            )
        })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", seconds(self.main))?;
        match self.overtime {
            Overtime::None => Ok(()),
            Overtime::Increment(time) => write!(f, "+{}", seconds(time)),
            Overtime::ByoYomi { period, stones } => write!(f, "+{}/{stones}", seconds(period)),
        }
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> Self {
        control.to_string()
    }
}

impl TryFrom<String> for TimeControl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// One player's clock during a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    left: TimeControl,
    overtime: Overtime,
}

impl Clock {
    pub const fn new(control: TimeControl) -> Self {
        Self { left: control, overtime: control.overtime }
    }

    /// The longest that the next move may take.
    pub fn allowance(&self) -> Duration {
        match self.left.overtime {
            Overtime::ByoYomi { period, .. } => self.left.main + period,
            _ => self.left.main,
        }
    }

    /// The main time and 0, or in byo-yomi the time and the stones that the period has left.
    pub const fn reading(&self) -> (Duration, u32) {
        match self.left.overtime {
            Overtime::ByoYomi { period, stones } if self.left.main.is_zero() => (period, stones),
            _ => (self.left.main, 0),
        }
    }

    /// Accounts for one move.
    pub fn charge(&mut self, spent: Duration) {
        let TimeControl { main, overtime } = &mut self.left;
        let beyond_main = spent.saturating_sub(*main);
        *main = main.saturating_sub(spent);
        match overtime {
            Overtime::Increment(time) => *main += *time,
            Overtime::ByoYomi { stones: 1, .. } if main.is_zero() => *overtime = self.overtime,
            Overtime::ByoYomi { period, stones } if main.is_zero() => {
                *period = period.saturating_sub(beyond_main);
                *stones -= 1;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The allowance and the stones to play after each of some moves.
    fn after_each<const N: usize>(control: &str, moves: [u64; N]) -> [(u64, u32); N] {
        let mut clock = Clock::new(control.parse().unwrap());
        moves.map(|spent| {
            clock.charge(Duration::from_secs(spent));
            (clock.allowance().as_secs(), clock.reading().1)
        })
    }

    #[test]
    fn each_kind_of_clock_runs_by_its_rule() {
        assert_eq!(after_each("10", [3, 6, 2]), [(7, 0), (1, 0), (0, 0)]);
        assert_eq!(after_each("10+2", [3, 0, 11]), [(9, 0), (11, 0), (2, 0)]);
        assert_eq!(after_each("5+10/2", [3, 6, 5, 1]), [(12, 0), (6, 1), (10, 2), (9, 1)]);
        assert_eq!(after_each("0+3/1", [2, 3]), [(3, 1), (3, 1)]);
    }

    #[test]
    fn a_clock_is_written_as_it_is_read() {
        for text in ["0.001", "1800", "1.5+0.07", "0+1/1", "60+10.5/5"] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
        }
        assert_eq!(TimeControl::parse(" 60 + 0 "), TimeControl::parse("60"));
        for text in ["", "0", "0+1", "-1", "nan", "1e7", "5m", "5+", "5+0/1", "5+1/0", "5/2"] {
            assert_eq!(TimeControl::parse(text), None, "{text}");
        }
    }
}
