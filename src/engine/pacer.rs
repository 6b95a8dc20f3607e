//! How much of its target time a search deserves, judged from the two leading moves.
//!
//! A lopsided position gets little, since no move will change the result. A close race gets more,
//! and so does a falling value (after Baier and Winands, "Time Management for Monte Carlo Tree
//! Search", 2016).

use std::time::Duration;

/// What a hopeless or a safe position gets, where an even one gets 1.
const LOPSIDED: f32 = 0.2;
/// What a leader without a rival gets, and one that is about to be caught.
const STABLE: f32 = 0.7;
const UNSTABLE: f32 = 2.0;
/// A fall of the win rate by this much, or more, doubles the time.
const ALARMING_FALL: f32 = 0.1;
/// The fall is measured from the moment when one part in so many of the target has passed.
const EARLY_PARTS: u32 = 8;

/// A move at the root that is not proved.
#[derive(Clone, Copy)]
pub struct Contender {
    pub visits: u32,
    pub win_rate: f32,
}

pub struct Pacer {
    target: Duration,
    early_win_rate: Option<f32>,
}

impl Pacer {
    pub fn new(target: Duration) -> Self {
        Self { target, early_win_rate: None }
    }

    /// The time that the search still deserves after `elapsed`.
    pub fn time_left(&mut self, elapsed: Duration, [leader, rival]: [Contender; 2]) -> Duration {
        // A thinly searched leader's high hopes must not end the search that would test them.
        let most_visited = if rival.visits > leader.visits { rival } else { leader };
        let win_rate = most_visited.win_rate.clamp(0.0, 1.0);
        if elapsed < self.target / EARLY_PARTS {
            return self.target.saturating_sub(elapsed);
        }
        let fall = *self.early_win_rate.get_or_insert(win_rate) - win_rate;
        let evenness = 4.0 * win_rate * (1.0 - win_rate);
        let closeness = if rival.visits > 0 && rival.win_rate > win_rate {
            1.0
        } else {
            rival.visits as f32 / leader.visits.max(1) as f32
        };
        let stretch = (LOPSIDED + (1.0 - LOPSIDED) * evenness)
            * (STABLE + (UNSTABLE - STABLE) * closeness.min(1.0))
            * (1.0 + (fall / ALARMING_FALL).clamp(0.0, 1.0));
        self.target.mul_f32(stretch).saturating_sub(elapsed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TARGET: Duration = Duration::from_secs(80);

    /// The targets that a search gets, if its leader has gone from one win rate to another.
    fn stretch([early, late]: [f32; 2], rival: (u32, f32)) -> f32 {
        let (mut pacer, elapsed) = (Pacer::new(TARGET), TARGET / EARLY_PARTS);
        let rival = Contender { visits: rival.0, win_rate: rival.1 };
        let race = |win_rate| [Contender { visits: 1000, win_rate }, rival];
        pacer.time_left(elapsed, race(early));
        (elapsed + pacer.time_left(elapsed, race(late))).div_duration_f32(TARGET)
    }

    #[test]
    fn time_goes_where_the_choice_is_open() {
        let clear = stretch([0.5; 2], (10, 0.3));
        assert!(clear < 1.0);
        assert!(stretch([0.5; 2], (900, 0.49)) > 1.5, "a close race");
        assert!(stretch([0.5; 2], (10, 0.6)) > 1.5, "a better rival");
        assert!(stretch([0.6, 0.5], (10, 0.3)) > 1.9 * clear, "a falling value");
        assert!(stretch([0.4, 0.5], (10, 0.3)) <= clear, "a rising value");
        assert!(stretch([0.95; 2], (5000, 0.5)) > 1.9, "a thinly searched leader");
        for lopsided in [0.01, 0.99] {
            assert!(stretch([lopsided; 2], (1000, lopsided)) < 0.5);
        }
    }
}
