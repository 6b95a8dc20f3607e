//! How each move has done wherever the search has tried it.
//!
//! A stone is much the same stone whenever it is played, so a move that the policy underrates in
//! one line is underrated in most. This is the idea of AMAF, but it shifts the priors and leaves the
//! values alone. A second record for each pair of moves in a row learns the good replies.
//! All access is relaxed, and of two racing updates one may be lost.

use std::sync::atomic::{AtomicU32, Ordering};

use bytemuck::{Zeroable, fill_zeroes, zeroed_slice_box};
use libm::{expf, logf};

use super::NetworkParams;
use crate::board::{Cell, Color};

/// Each record starts with this much evidence that its move is as good as any.
const NEUTRAL_EVIDENCE: f32 = 2.0;
/// One result counts for at most so many logits, so that a single blunder condemns no move.
const MAX_SURPRISE: f32 = 1.0;
/// A move that is tried trails its position by about this, since the best move sets the value.
const USUAL_DEFICIT: f32 = 0.1;
/// Pairs of moves share so many records, which are then quick to clear for each search.
const REPLY_RECORDS: usize = 1 << 13;

#[derive(Zeroable)]
struct Float(AtomicU32);

impl Float {
    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Ordering::Relaxed))
    }

    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Ordering::Relaxed);
    }
}

#[derive(Zeroable)]
struct Record {
    evidence: Float,
    /// The sum of the surprises in logits, each weighted by its evidence.
    surprises: Float,
    /// What the prior's factor exceeds 1 by. It is read far more often than it changes.
    boost: Float,
}

impl Record {
    fn add(&self, evidence: f32, surprise: f32, weight: f32) {
        self.set(
            self.evidence.get() + evidence,
            self.surprises.get() + evidence * surprise,
            weight,
        );
    }

    fn set(&self, evidence: f32, surprises: f32, weight: f32) {
        self.evidence.set(evidence);
        self.surprises.set(surprises);
        // Racing threads can leave the two sums out of step.
        let mean = surprises / (evidence + NEUTRAL_EVIDENCE);
        let mean = mean.clamp(-MAX_SURPRISE, MAX_SURPRISE + USUAL_DEFICIT);
        self.boost.set(expf(weight * mean) - 1.0);
    }
}

/// Who is to move, and the move to be answered, which the root lacks.
#[derive(Clone, Copy)]
pub struct Turn {
    pub mover: Color,
    pub after: Option<Cell>,
}

/// Each table ends in the colour.
pub struct History {
    moves: Box<[[Record; 2]]>,
    replies: Box<[[Record; 2]]>,
}

impl History {
    pub fn new() -> Self {
        Self { moves: zeroed_slice_box(Cell::INDICES), replies: zeroed_slice_box(REPLY_RECORDS) }
    }

    /// What the prior of the move is multiplied by. A cell that serves the opponent is worth taking.
    pub fn factor(&self, turn: Turn, cell: Cell, params: &NetworkParams) -> f32 {
        let boost = |color: Color| self.moves[cell.index()][color].boost.get();
        (1.0 + boost(turn.mover))
            * (1.0 + params.opponent_history as f32 * boost(!turn.mover))
            * (1.0 + self.reply_record(turn, cell).boost.get())
    }

    /// Notes that after its latest of `visits`, a move has one win rate and its position another.
    /// A surprise of one logit everywhere would multiply the prior by the `exp` of each weight.
    pub fn note(
        &self,
        (turn, cell): (Turn, Cell),
        visits: u32,
        [of_move, of_position]: [f32; 2],
        params: &NetworkParams,
    ) {
        let lead = (logit(of_move) - logit(of_position)).clamp(-MAX_SURPRISE, MAX_SURPRISE);
        // Later visits of one node mostly repeat what the first ones said.
        let (evidence, surprise) = ((visits.max(1) as f32).sqrt().recip(), lead + USUAL_DEFICIT);
        let record = &self.moves[cell.index()][turn.mover];
        record.add(evidence, surprise, params.history_weight as f32);
        self.reply_record(turn, cell).add(evidence, surprise, params.reply_history as f32);
    }

    /// Keeps so large a `share` of the moves' evidence, for a search of another position.
    pub fn fade(&mut self, share: f32, params: &NetworkParams) {
        for record in self.moves.as_flattened() {
            let (evidence, surprises) = (record.evidence.get(), record.surprises.get());
            record.set(share * evidence, share * surprises, params.history_weight as f32);
        }
        fill_zeroes(&mut self.replies);
    }

    fn reply_record(&self, Turn { mover, after }: Turn, cell: Cell) -> &Record {
        let pair = (after.map_or(Cell::INDICES, Cell::index) * Cell::INDICES + cell.index()) as u32;
        let hash = pair.wrapping_mul(0x9e37_79b1) >> (u32::BITS - REPLY_RECORDS.ilog2());
        &self.replies[hash as usize][mover]
    }
}

fn logit(win_rate: f32) -> f32 {
    let win_rate = win_rate.clamp(0.002, 0.998);
    logf(win_rate / (1.0 - win_rate))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TURN: Turn = Turn { mover: Color::Black, after: Some(Cell::at(5, 5)) };
    const GOOD: Cell = Cell::at(0, 0);
    const BAD: Cell = Cell::at(1, 0);

    fn trained(
        history_weight: f64,
        reply_history: f64,
        opponent_history: f64,
    ) -> (History, NetworkParams) {
        let params = NetworkParams {
            history_weight,
            reply_history,
            opponent_history,
            ..NetworkParams::default()
        };
        let history = History::new();
        for _ in 0..20 {
            history.note((TURN, GOOD), 1, [0.6, 0.5], &params);
            history.note((TURN, BAD), 1, [0.0, 0.5], &params);
        }
        (history, params)
    }

    #[test]
    fn results_shift_only_their_own_move_and_fade() {
        let (mut history, params) = trained(2.0, 0.0, 0.0);
        let factors = |history: &History| [GOOD, BAD].map(|it| history.factor(TURN, it, &params));
        let [raised, lowered] = factors(&history);
        assert!(raised > 2.0 && (0.15..0.25).contains(&lowered), "{raised} {lowered}");
        assert!(
            (history.factor(Turn { mover: Color::White, ..TURN }, GOOD, &params) - 1.0).abs()
                < 1e-6
        );
        history.fade(0.1, &params);
        assert!((1.1..0.8 * raised).contains(&factors(&history)[0]));
        history.fade(0.0, &params);
        assert!(factors(&history).iter().all(|factor| (factor - 1.0).abs() < 1e-6));
    }

    #[test]
    fn a_good_reply_is_raised_after_the_same_move_and_in_the_same_search() {
        let (mut history, params) = trained(0.0, 2.0, 0.0);
        assert!(history.factor(TURN, GOOD, &params) > 2.0);
        assert!((history.factor(Turn { after: None, ..TURN }, GOOD, &params) - 1.0).abs() < 1e-6);
        history.fade(1.0, &params);
        assert!((history.factor(TURN, GOOD, &params) - 1.0).abs() < 1e-6);
    }

    #[test]
    fn the_opponent_gets_a_share_of_the_shift() {
        let (history, params) = trained(2.0, 0.0, 0.5);
        let [own, other] =
            Color::BOTH.map(|mover| history.factor(Turn { mover, ..TURN }, GOOD, &params));
        assert!((other - 1.0 - 0.5 * (own - 1.0)).abs() < 1e-5 && own > 2.0);
    }
}
