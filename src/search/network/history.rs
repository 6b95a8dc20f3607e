//! How each move has done wherever the search has tried it.
//!
//! A stone is much the same stone whenever it is played, so a move that the policy underrates in
//! one line is underrated in most. This is the idea of AMAF, but it shifts the priors and leaves the
//! values alone. All access is relaxed, and of two racing updates one may be lost.

use std::sync::atomic::{AtomicU32, Ordering};

use libm::{expf, logf};

use crate::board::{Cell, Color};

/// Each record starts with this much evidence that its move is as good as any.
const NEUTRAL_EVIDENCE: f32 = 2.0;
/// One result counts for at most so many logits, so that a single blunder condemns no move.
const MAX_SURPRISE: f32 = 1.0;
/// A move that is tried trails its position by about this, since the best move sets the value.
const USUAL_DEFICIT: f32 = 0.1;

#[derive(Default)]
struct Float(AtomicU32);

impl Float {
    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Ordering::Relaxed))
    }

    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Ordering::Relaxed);
    }
}

#[derive(Default)]
struct Record {
    evidence: Float,
    /// The sum of the surprises in logits, each weighted by its evidence.
    surprises: Float,
    /// What the prior's factor exceeds 1 by. It is read far more often than it changes.
    boost: Float,
}

impl Record {
    fn set(&self, evidence: f32, surprises: f32, weight: f32) {
        self.evidence.set(evidence);
        self.surprises.set(surprises);
        // Racing threads can leave the two sums out of step.
        let mean = surprises / (evidence + NEUTRAL_EVIDENCE);
        let mean = mean.clamp(-MAX_SURPRISE, MAX_SURPRISE + USUAL_DEFICIT);
        self.boost.set(expf(weight * mean) - 1.0);
    }
}

/// By cell, and then by colour.
pub struct History(Box<[[Record; 2]]>);

impl History {
    pub fn new() -> Self {
        Self((0..Cell::INDICES).map(|_| Default::default()).collect())
    }

    /// What the prior of the move is multiplied by.
    pub fn factor(&self, mover: Color, cell: Cell) -> f32 {
        1.0 + self.0[cell.index()][mover].boost.get()
    }

    /// Notes that after its latest of `visits`, a move has one win rate and its position another.
    /// A surprise of one logit everywhere would multiply the prior by `exp(weight)`.
    pub fn note(
        &self,
        (mover, cell): (Color, Cell),
        visits: u32,
        [of_move, of_position]: [f32; 2],
        weight: f32,
    ) {
        let record = &self.0[cell.index()][mover];
        let surprise = (logit(of_move) - logit(of_position)).clamp(-MAX_SURPRISE, MAX_SURPRISE);
        // Later visits of one node mostly repeat what the first ones said.
        let added = (visits.max(1) as f32).sqrt().recip();
        let surprises = record.surprises.get() + added * (surprise + USUAL_DEFICIT);
        record.set(record.evidence.get() + added, surprises, weight);
    }

    /// Keeps so large a `share` of the evidence, for a search of another position.
    pub fn fade(&mut self, share: f32, weight: f32) {
        for record in self.0.as_flattened() {
            record.set(share * record.evidence.get(), share * record.surprises.get(), weight);
        }
    }
}

fn logit(win_rate: f32) -> f32 {
    let win_rate = win_rate.clamp(0.002, 0.998);
    logf(win_rate / (1.0 - win_rate))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_shift_only_their_own_move_and_fade() {
        let (mut history, [good, bad]) = (History::new(), [Cell::at(0, 0), Cell::at(1, 0)]);
        for _ in 0..20 {
            history.note((Color::Black, good), 1, [0.6, 0.5], 2.0);
            history.note((Color::Black, bad), 1, [0.0, 0.5], 2.0);
        }
        let factors = |history: &History| [good, bad].map(|it| history.factor(Color::Black, it));
        let [raised, lowered] = factors(&history);
        assert!(raised > 2.0 && (0.15..0.25).contains(&lowered), "{raised} {lowered}");
        assert!((history.factor(Color::White, good) - 1.0).abs() < 1e-6);
        history.fade(0.1, 2.0);
        assert!((1.1..0.8 * raised).contains(&factors(&history)[0]));
        history.fade(0.0, 2.0);
        assert!(factors(&history).iter().all(|factor| (factor - 1.0).abs() < 1e-6));
    }
}
