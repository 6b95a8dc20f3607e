//! Chooses the positions that a build adds next.
//!
//! The builder imagines games against the book, and adds the positions that they are likeliest to
//! reach. The *cost* of a move is minus the logarithm of the chance that it is played, so the costs
//! along a line add up, and the cheapest position is the likeliest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::choose::credit_for_work;
use super::entry::BookEntry;
use super::key::Key;
use super::{Book, BuildParams, Score, Worth};
use crate::board::{Board, Cell, Color};

/// An extra cost for every move, so that a forced line cannot take up the whole build.
const PLY_COST: f64 = 0.2;
/// The sensitivity of the first move, as in [`Turn::sensitivity`]. It is low because players differ
/// most in their first moves.
pub const OPENER_SENSITIVITY: f64 = 15.0;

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

    /// How fast a move's cost grows with the win rate that it gives up. It is higher for the book,
    /// which nearly always plays its best move, than for the opponent.
    fn sensitivity(self) -> f64 {
        if self == Self::Book { 150.0 } else { 50.0 }
    }

    /// The entry's unproved moves, and the cost of each.
    fn costs(self, entry: &BookEntry, params: &BuildParams) -> Vec<(Cell, f64)> {
        // The book prefers moves with much work behind them, as it does in play. The opponent does
        // not know which lines are deep, so it gets no bonus beyond the work of one search.
        let most_work =
            if self == Self::Book { u64::MAX } else { params.settings.limits.max_games };
        let appeal = |score: &Score| {
            self.sensitivity()
                * (score.worth.win_rate() + credit_for_work(score.work.min(most_work)))
        };
        let open = entry.moves.iter().filter(|score| !score.worth.is_proved());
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
    fn opener_loss(&self, root: &BookEntry) -> f64 {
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
    expansions: Vec<(f64, Expansion)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Expansion {
    /// Search the position if it has no entry, and otherwise go on to its moves.
    Enter(Key, Turn),
    /// Search the position again, without the moves that it lists.
    Widen(Key),
}

impl Queue {
    fn push(&mut self, cost: f64, expansion: Expansion) {
        self.heap.push(Reverse(((cost * 1000.0) as u64, self.expansions.len())));
        self.expansions.push((cost, expansion));
    }

    fn pop(&mut self) -> Option<(f64, Expansion)> {
        self.heap.pop().map(|Reverse((_, index))| self.expansions[index])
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
            let opener_loss =
                self.entries.get(&root).map_or(0.0, |entry| params.opener_loss(entry));
            for turn in [Turn::Book, Turn::Opponent] {
                queue.push(OPENER_SENSITIVITY * opener_loss, Expansion::Enter(root, turn));
            }
        }
        while found.len() < count
            && let Some((cost, expansion)) = queue.pop()
        {
            let (Expansion::Enter(key, _) | Expansion::Widen(key)) = expansion;
            if !seen.insert(expansion) || key.stones() > params.depth {
                continue;
            }
            let (Expansion::Enter(_, turn), Some(entry)) = (expansion, self.entries.get(&key))
            else {
                if !exhausted.contains(&key) && !found.contains(&key) {
                    found.push(key);
                }
                continue;
            };
            if entry.worth().is_proved() {
                continue;
            }
            let (mut worst, mut has_leaf) = (cost, false);
            for (cell, move_cost) in turn.costs(entry, params) {
                let child = key.after(cell);
                worst = worst.max(cost + move_cost);
                has_leaf |= !self.entries.contains_key(&child);
                queue.push(cost + move_cost, Expansion::Enter(child, turn.next()));
            }
            if !has_leaf {
                queue.push(worst, Expansion::Widen(key));
            }
        }
        found
    }

    /// The shallowest positions that are still to be proved. These are the starting positions, and
    /// then the position after each defence against a hard proof.
    ///
    /// Once none is left, the book holds a winning strategy as far as positions that the solver can
    /// finish within the time of a move.
    pub(super) fn to_prove(&self, params: &BuildParams) -> Vec<Key> {
        let (mut pending, mut seen, mut found) = (params.roots(), HashSet::new(), Vec::new());
        while let Some(key) = pending.pop() {
            match self.entries.get(&key).filter(|entry| entry.worth().is_proved()) {
                None => found.push(key),
                Some(entry) if entry.hard => {
                    let wins = entry.moves.iter().filter(|score| score.worth == Worth::Win);
                    let lost = wins.map(|win| key.after(win.cell)).chain(entry.lost.then_some(key));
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
