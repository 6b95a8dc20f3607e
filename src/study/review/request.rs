//! What a caller asks of a review.

use std::time::Duration;

use crate::control::{Control, StopFlag};

/// The time for a review, what counts as a mistake, and who watches it.
///
/// ```
/// use std::time::Duration;
/// use toluene::engine::{Engine, Settings};
/// use toluene::study::{Review, ReviewRequest};
///
/// let mut last = (0, 0);
/// let mut observer = |done, positions| last = (done, positions);
/// let request = ReviewRequest::new().time(Duration::from_secs(5)).on_progress(&mut observer);
/// let record = "https://hexworld.org/board/#4c1,a1c2b3".parse()?;
/// Review::new(record, &mut Engine::new(Settings::default(), 1), request)?;
/// assert_eq!(last, (4, 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ReviewRequest<'a> {
    pub(super) control: Control,
    pub(super) time: Duration,
    pub(super) threshold: f32,
    pub(super) swap_rule: bool,
    pub(super) observer: Option<&'a mut dyn FnMut(usize, usize)>,
}

impl Default for ReviewRequest<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> ReviewRequest<'a> {
    /// Thirty seconds, in which a move that loses ten points of win rate is a mistake.
    pub fn new() -> Self {
        let (control, time) = (Control::default(), Duration::from_secs(30));
        Self { control, time, threshold: 0.1, swap_rule: false, observer: None }
    }

    /// Sets the time for the whole game.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Sets the least loss of win rate that is a mistake, from 0 to 1.
    pub fn threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// Says whether the swap rule applied, which makes a missed swap a mistake. A game with a swap
    /// shows that by itself.
    pub fn swap_rule(self, swap_rule: bool) -> Self {
        Self { swap_rule, ..self }
    }

    /// Gives the review up when `flag` is raised.
    pub fn stop_on(self, flag: &StopFlag) -> Self {
        Self { control: self.control.or_flag(flag), ..self }
    }

    /// Calls `observer` after each position, with the number done and the number in the game.
    pub fn on_progress(self, observer: &'a mut dyn FnMut(usize, usize)) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

/// Why there is no review.
///
/// ```
/// use toluene::engine::{Engine, Settings, StopFlag};
/// use toluene::study::{Review, ReviewError, ReviewRequest};
///
/// let (mut engine, stop) = (Engine::new(Settings::default(), 1), StopFlag::new());
/// stop.raise();
/// let review = Review::new("a3 f6".parse()?, &mut engine, ReviewRequest::new().stop_on(&stop));
/// assert_eq!(review.err(), Some(ReviewError::Stopped));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReviewError {
    /// The game has this many moves, which is more than 1,000.
    #[error("the game has {0} moves, and a review takes up to {max}", max = super::MAX_MOVES)]
    TooLong(usize),
    /// The request's stop flag was raised.
    #[error("the review was stopped")]
    Stopped,
}
