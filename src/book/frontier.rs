//! Which positions a build turns to next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::key::Key;
use super::line::Line;
use super::{Book, Plan, Worth};
use crate::board::{Board, Color};

/// The plies that giving up a whole game would cost: a concession of 2% costs one.
const DROP_OUT_PLIES: f64 = 50.0;

impl Plan {
    /// The positions that the book grows from.
    pub(super) fn roots(&self) -> Vec<Key> {
        let mut roots: Vec<_> = if self.starts.is_empty() {
            Key::new(&Board::new(self.size), Color::Black).children().collect()
        } else {
            self.starts.iter().map(|(board, mover)| Key::new(board, *mover)).collect()
        };
        let mut seen = HashSet::new();
        roots.retain(|&root| seen.insert(root));
        roots
    }

    /// The win rate that the opener gives up with the first move that leads to `root`.
    fn concession(&self, root: &Line) -> f64 {
        match (self.starts.is_empty(), self.swap) {
            (true, true) => root.worth().imbalance(),
            (true, false) => root.worth().win_rate(),
            (false, _) => 0.0,
        }
    }
}

/// Positions by the cost of the way to them, cheapest first.
#[derive(Default)]
struct Queue {
    heap: BinaryHeap<Reverse<(u64, usize)>>,
    steps: Vec<(f64, Step)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Enter(Key),
    /// Search the position again, without the moves that it lists.
    Widen(Key),
}

impl Queue {
    fn push(&mut self, plies: f64, step: Step) {
        self.heap.push(Reverse(((plies * 1000.0) as u64, self.steps.len())));
        self.steps.push((plies, step));
    }

    fn pop(&mut self) -> Option<(f64, Step)> {
        self.heap.pop().map(|Reverse((_, index))| self.steps[index])
    }
}

impl Book {
    /// The `count` positions most worth a search. Each move on the way costs a ply, and more for
    /// what it gives up against the best; the least total is Lincke's priority. Positions in
    /// `exhausted` have no more moves to list.
    pub(super) fn to_search(
        &self,
        plan: &Plan,
        exhausted: &HashSet<Key>,
        count: usize,
    ) -> Vec<Key> {
        let (mut queue, mut seen, mut found) = (Queue::default(), HashSet::new(), Vec::new());
        for root in plan.roots() {
            let concession = self.lines.get(&root).map_or(0.0, |line| plan.concession(line));
            queue.push(DROP_OUT_PLIES * concession, Step::Enter(root));
        }
        while found.len() < count
            && let Some((plies, step)) = queue.pop()
        {
            let (Step::Enter(key) | Step::Widen(key)) = step;
            if !seen.insert(step)
                || key.stones() > plan.depth
                || step == Step::Widen(key) && exhausted.contains(&key)
            {
                continue;
            }
            let Some(line) = self.lines.get(&key).filter(|_| step == Step::Enter(key)) else {
                found.push(key);
                continue;
            };
            let best = line.worth();
            if best.is_proved() {
                continue;
            }
            let (mut worst, mut has_leaf) = (plies, false);
            for score in line.moves.iter().filter(|score| !score.worth.is_proved()) {
                let child = key.after(score.cell);
                worst = plies + 1.0 + DROP_OUT_PLIES * (best.win_rate() - score.worth.win_rate());
                has_leaf |= !self.lines.contains_key(&child);
                queue.push(worst, Step::Enter(child));
            }
            if !has_leaf {
                queue.push(worst, Step::Widen(key));
            }
        }
        found
    }

    /// The shallowest positions still to prove: the roots, and then the winner's turns in every
    /// defence against a hard proof. When there is none, the book holds a winning strategy up to
    /// positions that the solver finishes within a move's time.
    pub(super) fn to_prove(&self, plan: &Plan) -> Vec<Key> {
        let (mut pending, mut seen, mut found) = (plan.roots(), HashSet::new(), Vec::new());
        while let Some(key) = pending.pop() {
            match self.lines.get(&key).filter(|line| line.worth().is_proved()) {
                None => found.push(key),
                Some(line) if line.hard => {
                    let wins = line.moves.iter().filter(|score| score.worth == Worth::Win);
                    let lost = wins.map(|win| key.after(win.cell)).chain(line.lost.then_some(key));
                    let answers = lost.flat_map(Key::children);
                    pending.extend(
                        answers.filter(|key| key.stones() <= plan.depth && seen.insert(*key)),
                    );
                }
                Some(_) => {}
            }
        }
        let fewest = found.iter().map(Key::stones).min();
        found.retain(|key| Some(key.stones()) == fewest);
        found
    }
}
