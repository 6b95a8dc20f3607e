//! A position on the search path, with the window of moves that the search is focused on.

use super::Dfpn;
use super::entry::{Entry, Numbers, Side};
use super::position::Position;
use super::ranking::Weight;
use crate::board::Cell;

pub struct Child {
    pub cell: Cell,
    pub position: Position,
    /// None until the position is analysed.
    pub entry: Option<Entry>,
    /// The numbers by which a child is chosen. They differ from the entry's only where another
    /// descent's job counts as a virtual win or loss.
    pub virtual_numbers: Numbers,
    /// The estimate that is used for its numbers until it has an entry.
    untried: Numbers,
    /// How much harder to win with the move counts than its own numbers say.
    weight: Weight,
}

impl Child {
    fn numbers(&self) -> Numbers {
        self.entry.as_ref().map_or(self.untried, |entry| entry.numbers)
    }
}

pub struct Node {
    pub position: Position,
    pub entry: Entry,
    /// The moves that the search is focused on: the best few live moves, in order.
    pub window: Vec<Child>,
}

impl Node {
    /// Takes in the results of solved children, refills the window and recomputes the numbers.
    pub fn refresh(&mut self, dfpn: &Dfpn) {
        while !self.entry.is_solved() {
            let is_solved = |child: &Child| child.numbers().winner().is_some();
            if let Some(index) = self.window.iter().position(is_solved) {
                let child = self.window.remove(index);
                self.absorb(dfpn, &child);
            } else if !self.widen(dfpn) {
                self.entry.numbers = self.combine(Child::numbers);
                return;
            }
        }
    }

    /// Looks up every move in the store, inside the window or not, and takes in the results.
    pub fn absorb_stored(&mut self, dfpn: &Dfpn) {
        for cell in self.position.board.empty_cells() {
            if self.entry.is_solved() {
                return;
            }
            let position = self.position.after(&dfpn.inferior, cell);
            let (entry, untried) = (dfpn.stored(&position), Numbers::UNSEEN);
            let (virtual_numbers, weight) = (untried, Weight::ONE);
            self.absorb(dfpn, &Child { cell, position, entry, virtual_numbers, untried, weight });
        }
    }

    pub fn virtual_numbers(&self) -> Numbers {
        if self.entry.is_solved() {
            self.entry.numbers
        } else {
            self.combine(|child| child.virtual_numbers)
        }
    }

    /// The most promising child, and the thresholds at which it must hand control back.
    pub fn choose(&self, thresholds: Numbers, epsilon: f64) -> (usize, Numbers) {
        let disproof = |index: &usize| {
            let child = &self.window[*index];
            child.weight.times(child.virtual_numbers.disproof)
        };
        let best = (0..self.window.len()).min_by_key(disproof).expect("an open node has a move");
        let others = (0..self.window.len()).filter(|&index| index != best);
        let second = others.map(|index| disproof(&index)).min().unwrap_or(Numbers::INFINITY);
        // The 1+ε rule: staying a while past the tie saves switching back and forth.
        let patience = second.saturating_add(1).max((f64::from(second) * (1.0 + epsilon)) as u32);
        let slack = thresholds.disproof - self.virtual_numbers().disproof;
        let proof = self.window[best].virtual_numbers.proof.saturating_add(slack);
        let disproof = self.window[best].weight.threshold_for(thresholds.proof.min(patience));
        (best, Numbers { proof, disproof })
    }

    /// The node's numbers from those of its children. To win, the mover needs one child that is
    /// lost for the opponent, so the proof number is a minimum. To lose, every move must be
    /// refuted, so the disproof number is a sum, with an estimate for the moves outside the window.
    fn combine(&self, numbers: impl Fn(&Child) -> Numbers) -> Numbers {
        let unseen = self.entry.ranking.cost_to_refute(self.entry.live.len() - self.window.len());
        let start = Numbers { proof: Numbers::INFINITY, disproof: unseen };
        let sum = self.window.iter().fold(start, |sum, child| Numbers {
            proof: sum.proof.min(child.weight.times(numbers(child).disproof)),
            disproof: sum.disproof.saturating_add(numbers(child).proof),
        });
        // An infinite number means a solved position, so a sum that saturates must stay below it.
        let cap = if sum.proof == 0 { Numbers::INFINITY } else { Numbers::INFINITY - 1 };
        Numbers { disproof: sum.disproof.min(cap), ..sum }
    }

    /// Adds the next move to the window, if there is room for one.
    fn widen(&mut self, dfpn: &Dfpn) -> bool {
        // A move that another thread is about to refute leaves its place to the next.
        let in_play = self.window.iter().filter(|child| child.virtual_numbers != Numbers::WON);
        if in_play.count() >= self.entry.ranking.window_size(self.entry.live.len(), &dfpn.params) {
            return false;
        }
        let outside = self.entry.live - self.window.iter().map(|child| child.cell).collect();
        let Some((cell, untried, weight)) = self.entry.ranking.best_of(outside) else {
            return false;
        };
        let position = self.position.after(&dfpn.inferior, cell);
        let entry = dfpn.table.get(&position);
        let mut child = Child { cell, position, entry, virtual_numbers: untried, untried, weight };
        child.virtual_numbers = child.numbers();
        self.window.push(child);
        true
    }

    /// Takes in the result of a solved child, which either wins this node or refutes some moves.
    fn absorb(&mut self, dfpn: &Dfpn, child: &Child) {
        let Some(result) = &child.entry else { return };
        let (mover, entry) = (self.position.mover, &mut self.entry);
        if result.winner() == Some(Side::Opponent) {
            // The child's opponent is this node's mover, so the move wins.
            let carrier = result.carrier | child.position.support[mover] | child.cell.into();
            *entry = Entry::solved(Side::Mover, Some(child.cell), carrier, entry.work);
        } else {
            // The opponent wins inside this set, so every move outside it loses too.
            let carrier = result.carrier | child.position.support[!mover];
            let work = result.work.try_into().unwrap_or(u32::MAX);
            if work > entry.refutation_work {
                (entry.best, entry.refutation_work) = (Some(child.cell), work);
            }
            entry.refute_outside(carrier, carrier);
            self.window.retain(|child| entry.live.contains(child.cell));
        }
        dfpn.shrink_proof(&self.position, entry);
    }
}
