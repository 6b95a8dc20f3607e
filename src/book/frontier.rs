//! Which positions a build turns to next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::choose::credit_for_work;
use super::key::Key;
use super::line::Line;
use super::{Book, BuildParams, Score, Worth};
use crate::board::{Board, Cell, Color};

/// A cost is minus the logarithm of the chance that a game gets there. Each move also costs this
/// much, so that no forced line runs away with the build.
const PLY_COST: f64 = 0.2;
/// What it would cost to give up a whole game with the first move. Players differ most there.
const OPENER_CARE: f64 = 15.0;

/// Who is to move in a game against the book.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Turn {
    Book,
    Opponent,
}

impl Turn {
    fn next(self) -> Self {
        if self == Self::Book { Self::Opponent } else { Self::Book }
    }

    /// What it would cost to give up a whole game. The book all but keeps to its choice in play.
    fn care(self) -> f64 {
        if self == Self::Book { 150.0 } else { 50.0 }
    }

    /// The line's unproved moves, and the cost of each.
    fn costs(self, line: &Line, params: &BuildParams) -> Vec<(Cell, f64)> {
        // A deep line draws the book as it does in play, but is no likelier for the opponent.
        let most_work =
            if self == Self::Book { u64::MAX } else { params.settings.limits.max_games };
        let appeal = |score: &Score| {
            self.care() * (score.worth.win_rate() + credit_for_work(score.work.min(most_work)))
        };
        let open = line.moves.iter().filter(|score| !score.worth.is_proved());
        let total = open.clone().map(|score| appeal(score).exp()).sum::<f64>().ln();
        open.map(|score| (score.cell, PLY_COST + total - appeal(score))).collect()
    }
}

impl BuildParams {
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
    Enter(Key, Turn),
    /// Search the position again, without the moves that it lists.
    Widen(Key),
}

impl Queue {
    fn push(&mut self, cost: f64, step: Step) {
        self.heap.push(Reverse(((cost * 1000.0) as u64, self.steps.len())));
        self.steps.push((cost, step));
    }

    fn pop(&mut self) -> Option<(f64, Step)> {
        self.heap.pop().map(|Reverse((_, index))| self.steps[index])
    }
}

impl Book {
    /// The `count` positions most worth a search: those that a game is likeliest to reach, with the
    /// book on either side. Positions in `exhausted` have no more moves to list.
    pub(super) fn to_search(
        &self,
        params: &BuildParams,
        exhausted: &HashSet<Key>,
        count: usize,
    ) -> Vec<Key> {
        let (mut queue, mut seen, mut found) = (Queue::default(), HashSet::new(), Vec::new());
        for root in params.roots() {
            let concession = self.lines.get(&root).map_or(0.0, |line| params.concession(line));
            for turn in [Turn::Book, Turn::Opponent] {
                queue.push(OPENER_CARE * concession, Step::Enter(root, turn));
            }
        }
        while found.len() < count
            && let Some((cost, step)) = queue.pop()
        {
            let (Step::Enter(key, _) | Step::Widen(key)) = step;
            if !seen.insert(step) || key.stones() > params.depth {
                continue;
            }
            let (Step::Enter(_, turn), Some(line)) = (step, self.lines.get(&key)) else {
                if !exhausted.contains(&key) && !found.contains(&key) {
                    found.push(key);
                }
                continue;
            };
            if line.worth().is_proved() {
                continue;
            }
            let (mut worst, mut has_leaf) = (cost, false);
            for (cell, move_cost) in turn.costs(line, params) {
                let child = key.after(cell);
                worst = worst.max(cost + move_cost);
                has_leaf |= !self.lines.contains_key(&child);
                queue.push(cost + move_cost, Step::Enter(child, turn.next()));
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
    pub(super) fn to_prove(&self, params: &BuildParams) -> Vec<Key> {
        let (mut pending, mut seen, mut found) = (params.roots(), HashSet::new(), Vec::new());
        while let Some(key) = pending.pop() {
            match self.lines.get(&key).filter(|line| line.worth().is_proved()) {
                None => found.push(key),
                Some(line) if line.hard => {
                    let wins = line.moves.iter().filter(|score| score.worth == Worth::Win);
                    let lost = wins.map(|win| key.after(win.cell)).chain(line.lost.then_some(key));
                    let answers = lost.flat_map(Key::children);
                    pending.extend(
                        answers.filter(|key| key.stones() <= params.depth && seen.insert(*key)),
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
