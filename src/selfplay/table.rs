//! The games that one thread plays side by side. Each runs until it needs an evaluation.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::{Context, Poll, Waker};

use super::evaluator::Evaluator;
use crate::net::Evaluation;
use crate::search::network::Leaf;

/// Where one game leaves its leaf, and later finds the evaluation.
#[derive(Default)]
pub struct Seat {
    leaf: Cell<Option<Leaf>>,
    evaluation: Cell<Option<Evaluation>>,
}

impl Seat {
    pub async fn evaluate(&self, leaf: Leaf) -> Evaluation {
        self.leaf.set(Some(leaf));
        poll_fn(|_| self.evaluation.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

/// Runs `play` at each seat until all have ended, or until the evaluator gives up.
pub fn play_together<'a, F: Future<Output = ()>>(
    seats: &'a [Seat],
    play: impl FnMut(&'a Seat) -> F,
    evaluator: &mut impl Evaluator,
) {
    let mut games: Vec<_> = seats.iter().map(play).map(Box::pin).collect();
    // Nothing needs waking, because a game is polled exactly when its evaluation has come.
    let mut context = Context::from_waker(Waker::noop());
    let (mut ready, mut leaves) = ((0..seats.len()).collect::<Vec<_>>(), Vec::new());
    loop {
        for index in ready.drain(..) {
            if games[index].as_mut().poll(&mut context).is_pending() {
                leaves.push((index, seats[index].leaf.take().expect("a game waits for a leaf")));
            }
        }
        evaluator.exchange(&mut leaves, |index, evaluation| {
            seats[index].evaluation.set(Some(evaluation));
            ready.push(index);
        });
        if ready.is_empty() {
            return;
        }
    }
}
