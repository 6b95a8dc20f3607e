//! Iterative deepening at the root, and its report.
//!
//! A classical evaluation favours whoever moved last, so scores swing from one depth to the next.
//! Half of the swing is taken off each score, which puts an even position near 0, as the swap rule
//! needs.

use std::time::Duration;

use super::evaluate::evaluate;
use super::negamax::{Negamax, UnfilledPosition};
use super::{AlphaBetaParams, LOSS, Score, WIN, order_at_a_glance};
use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::Analyzer;
use crate::search::{Candidate, Goal, Report, Value};
use crate::stop::Stop;

pub struct Task<'a> {
    /// An unfinished board, with lasting fills only.
    pub board: Board,
    pub mover: Color,
    /// The moves to search, of which there is at least one. If the mover wins, one of them wins.
    pub moves: CellSet,
    pub goal: Goal,
    pub params: &'a AlphaBetaParams,
    pub stop: &'a dyn Stop,
    pub max_positions: u64,
    /// The bytes that the table of positions may take.
    pub max_memory: u64,
    /// Whether only the best move needs an exact score. The others then get upper bounds, which is
    /// faster.
    pub only_best_move: bool,
}

#[derive(Clone, Copy)]
struct RootMove {
    cell: Cell,
    /// The depth at which this move was last searched, and got its `score`.
    depth: u64,
    score: Score,
    /// The positions analysed in all searches of this move.
    work: u64,
}

struct RootSearch<'a> {
    task: &'a Task<'a>,
    negamax: Negamax<'a>,
    /// Best first, as of the last depth.
    moves: Vec<RootMove>,
    /// The best score at the last depth, before half of the swing was taken off.
    last_best: Score,
}

/// Called after each move at each depth, with a way to make a report if one is wanted.
type Progress<'a> = dyn FnMut(&dyn Fn() -> Report) + 'a;

/// Searches ever deeper, until a limit is met or the choice is certain.
pub fn search(task: &Task<'_>, analyzer: &mut Analyzer, progress: &mut Progress<'_>) -> Report {
    let (evaluation, order) = match analyzer.survey(&task.board, task.stop) {
        Some(()) => evaluate(task.params.evaluation, analyzer, &task.board, task.mover, task.moves),
        None => (0.0, order_without_time(task)),
    };
    let unsearched = |cell| RootMove { cell, depth: 0, score: evaluation, work: 0 };
    let mut root = RootSearch {
        task,
        negamax: Negamax::new(task, analyzer),
        moves: order.into_iter().map(unsearched).collect(),
        last_best: evaluation,
    };
    for depth in 1..=task.params.max_depth {
        if !root.deepen(depth, progress) || root.is_settled() {
            break;
        }
    }
    root.report()
}

fn order_without_time(task: &Task<'_>) -> Vec<Cell> {
    let mut order = order_at_a_glance(&task.board, task.moves);
    if task.goal == Goal::EvenOpening {
        // Most first moves win, so the even ones are among the weaker.
        let strong_moves = order.len() * 3 / 4;
        order.rotate_left(strong_moves);
    }
    order
}

impl RootSearch<'_> {
    /// Searches the moves to `depth`, and returns whether the limits let it finish.
    fn deepen(&mut self, depth: u64, progress: &mut Progress<'_>) -> bool {
        let seeks_win = self.task.goal == Goal::Win;
        let prunes = seeks_win && self.task.only_best_move;
        let width = if seeks_win && depth > 1 { self.task.params.ply_width } else { u64::MAX };
        let mut moves = self.moves.clone();
        let (mut best, mut tried, mut finished) = (LOSS, 0, true);
        for one in moves.iter_mut().filter(|one| one.score.is_finite()) {
            let (alpha, before) = (if prunes { best } else { LOSS }, self.negamax.positions());
            let Some(reply) = self.negamax.score(&self.after(one.cell), depth - 1, LOSS, -alpha)
            else {
                finished = false;
                break;
            };
            (one.depth, one.score) = (depth, -reply);
            one.work += self.negamax.positions() - before;
            best = best.max(one.score);
            tried += u64::from(one.score > LOSS);
            if tried == width || seeks_win && best == WIN {
                break;
            }
            progress(&|| self.report());
        }
        // The previous best move is searched first, so even an unfinished depth can only improve on
        // it. The most even opening is different: it is found only by comparing all moves at one
        // depth.
        if finished || seeks_win || depth == 1 {
            self.adopt(moves, depth);
        }
        finished
    }

    fn adopt(&mut self, mut moves: Vec<RootMove>, depth: u64) {
        let is_fresh = |one: &RootMove| one.depth == depth && one.score.is_finite();
        let scores = moves.iter().filter(|one| is_fresh(one)).map(|one| one.score);
        let best = scores.reduce(Score::max).unwrap_or(self.last_best);
        let half_swing = (best - self.last_best) / 2.0;
        moves.iter_mut().filter(|one| is_fresh(one)).for_each(|one| one.score -= half_swing);
        let goal = self.task.goal;
        moves.sort_by(|a, b| {
            let ((class_a, merit_a), (class_b, merit_b)) = (a.merit(goal), b.merit(goal));
            (class_b, b.depth).cmp(&(class_a, a.depth)).then(merit_b.total_cmp(&merit_a))
        });
        (self.moves, self.last_best) = (moves, best);
    }

    fn is_settled(&self) -> bool {
        let is_open = |at| self.moves.get(at).is_some_and(|one: &RootMove| one.score.is_finite());
        !is_open(0) || self.task.only_best_move && !is_open(1)
    }

    fn after(&self, cell: Cell) -> UnfilledPosition {
        (self.task.board.with(self.task.mover, cell), !self.task.mover)
    }

    fn report(&self) -> Report {
        let candidate = |one: &RootMove| Candidate {
            cell: one.cell,
            value: self.value(one),
            visits: one.work,
            prior: 1.0 / self.moves.len() as f32,
            line: [one.cell].into_iter().chain(self.negamax.line(self.after(one.cell))).collect(),
        };
        Report {
            mover: self.task.mover,
            value: self.value(&self.moves[0]),
            candidates: self.moves.iter().map(candidate).collect(),
            simulations: self.negamax.positions(),
            elapsed: Duration::ZERO,
        }
    }

    fn value(&self, one: &RootMove) -> Value {
        // A move that fell outside the width keeps its score from an earlier depth. It must not be
        // reported as better than the best move.
        let ceiling = if self.task.goal == Goal::Win { self.moves[0].score } else { WIN };
        if one.score.is_finite() {
            Value::Estimate(1.0 / (1.0 + libm::expf(-one.score.min(ceiling))))
        } else {
            let mover = self.task.mover;
            Value::proved(if one.score == WIN { mover } else { !mover }, mover)
        }
    }
}

impl RootMove {
    /// What the root's moves are sorted by: a class, and a score within the class. Higher is
    /// better. The sort compares depth between the two, so of several lost moves, the one that took
    /// longest to refute is played.
    fn merit(&self, goal: Goal) -> (u8, Score) {
        match (self.score, goal) {
            (LOSS, _) => (0, 0.0),
            // Under the swap rule a winning opening is taken over.
            (WIN, Goal::EvenOpening) => (1, 0.0),
            (WIN, Goal::Win) => (3, 0.0),
            (score, Goal::Win) => (2, score),
            (score, Goal::EvenOpening) => (2, -score.abs()),
        }
    }
}
