//! Alpha-beta below the root. Analysing a position costs far more than visiting it, so a table
//! keeps every analysis, and work is counted in analyses.

use std::collections::HashMap;
use std::iter::successors;

use super::evaluate::evaluate;
use super::{LOSS, Score, Task, WIN};
use crate::board::{Board, Cell, Color};
use crate::knowledge::inferior::FillKind;
use crate::knowledge::{Analyzer, Verdict};

/// The memory that is budgeted for each position. It is twice the size of an entry and its moves on
/// the largest board, because the table doubles as it grows.
const BYTES_PER_POSITION: u64 = 2048;

/// A board before its fill-in, and the player to move.
pub type UnfilledPosition = (Board, Color);

struct Entry {
    filled: Board,
    evaluation: Score,
    /// The moves to consider, best first. There are none if knowledge decides the position.
    moves: Vec<Cell>,
    /// The depth of the last search of this position.
    depth: u64,
    /// The lower and the upper bound on the score at that depth.
    bounds: (Score, Score),
}

pub struct Negamax<'a> {
    task: &'a Task<'a>,
    analyzer: &'a mut Analyzer,
    table: HashMap<UnfilledPosition, Entry>,
    max_positions: u64,
}

impl<'a> Negamax<'a> {
    pub fn new(task: &'a Task<'a>, analyzer: &'a mut Analyzer) -> Self {
        let max_positions = task.max_positions.min(task.max_memory / BYTES_PER_POSITION);
        Self { task, analyzer, table: HashMap::new(), max_positions }
    }

    pub fn positions(&self) -> u64 {
        self.table.len() as u64
    }

    /// The score of `position` at `depth`, or a bound on it outside `alpha` to `beta`. None if a
    /// limit ended the search.
    pub fn score(
        &mut self,
        position: &UnfilledPosition,
        depth: u64,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let width = self.task.params.ply_width;
        let entry = self.entry(position)?;
        let (low, high) = entry.bounds;
        if low == WIN || high == LOSS {
            return Some(low);
        } else if depth == 0 {
            return Some(entry.evaluation);
        } else if entry.depth == depth && (low >= beta || low >= high) {
            return Some(low);
        } else if entry.depth == depth && high <= alpha {
            return Some(high);
        }
        let (filled, mover, moves) = (entry.filled, position.1, entry.moves.clone());
        let (mut best, mut best_at, mut tried) = (LOSS, 0, 0);
        for (at, &cell) in moves.iter().enumerate() {
            let child = (filled.with(mover, cell), !mover);
            let score = -self.score(&child, depth - 1, -beta, -alpha.max(best))?;
            if score > best {
                (best, best_at) = (score, at);
            }
            // A move that is proved to lose does not count towards the width. So the position is
            // scored as lost only if every move has been refuted.
            tried += u64::from(score > LOSS);
            if best >= beta || tried == width {
                break;
            }
        }
        let entry = self.table.get_mut(position)?;
        entry.depth = depth;
        entry.bounds =
            (if best > alpha { best } else { LOSS }, if best < beta { best } else { WIN });
        if best > alpha {
            entry.moves[..=best_at].rotate_right(1);
        }
        Some(best)
    }

    /// The best moves found from `position` on.
    pub fn line(&self, position: UnfilledPosition) -> impl Iterator<Item = Cell> {
        let step = |position: UnfilledPosition| {
            let entry = self.table.get(&position).filter(|entry| entry.depth > 0)?;
            let cell = *entry.moves.first()?;
            Some((cell, (entry.filled.with(position.1, cell), !position.1)))
        };
        successors(step(position), move |&(_, next)| step(next)).map(|(cell, _)| cell)
    }

    fn entry(&mut self, position: &UnfilledPosition) -> Option<&Entry> {
        if self.task.stop.should_stop() {
            return None;
        }
        if !self.table.contains_key(position) && self.positions() < self.max_positions {
            let entry = self.analyze(position)?;
            self.table.insert(*position, entry);
        }
        self.table.get(position)
    }

    fn analyze(&mut self, &(board, mover): &UnfilledPosition) -> Option<Entry> {
        let fill = self.analyzer.inferior().filled(&board, FillKind::Lasting);
        let verdict = self.analyzer.analyze(&fill, mover, self.task.stop)?.verdict;
        let (evaluation, moves) = match verdict {
            Verdict::Proved(proof) => (if proof.winner() == mover { WIN } else { LOSS }, vec![]),
            Verdict::Open(choices) => {
                let evaluation = self.task.params.evaluation;
                evaluate(evaluation, self.analyzer, &fill.board, mover, choices.consider)
            }
        };
        let bounds = if evaluation.is_finite() { (LOSS, WIN) } else { (evaluation, evaluation) };
        Some(Entry { filled: fill.board, evaluation, moves, depth: 0, bounds })
    }
}
