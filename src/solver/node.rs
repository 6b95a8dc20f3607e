//! A position on the search path, with the window of moves that the search is focused on.

use super::Dfpn;
use super::entry::{Entry, Numbers, Side};
use super::position::Position;
use crate::board::Cell;

pub struct Child {
    pub cell: Cell,
    pub position: Position,
    /// None until the position is analysed.
    pub entry: Option<Entry>,
    /// What selection goes by. It differs from the entry's numbers only where other threads work.
    pub virtual_numbers: Numbers,
    /// The guess that stands for its numbers while it has no entry.
    untried: Numbers,
}

impl Child {
    fn numbers(&self) -> Numbers {
        self.entry.as_ref().map_or(self.untried, |entry| entry.numbers)
    }
}

pub struct Node {
    pub position: Position,
    pub entry: Entry,
    /// The best live moves, in order.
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

    /// Takes in the store's result for each move, in focus or not.
    pub fn absorb_stored(&mut self, dfpn: &Dfpn) {
        for cell in self.position.board.empty_cells() {
            if self.entry.is_solved() {
                return;
            }
            let position = self.position.after(&dfpn.inferior, cell);
            let (entry, untried) = (dfpn.stored(&position), Numbers::UNSEEN);
            self.absorb(dfpn, &Child { cell, position, entry, virtual_numbers: untried, untried });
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
        let disproof = |index: &usize| self.window[*index].virtual_numbers.disproof;
        let best = (0..self.window.len()).min_by_key(disproof).expect("an open node has a move");
        let others = (0..self.window.len()).filter(|&index| index != best);
        let second = others.map(|index| disproof(&index)).min().unwrap_or(Numbers::INFINITY);
        // The 1+ε rule: staying a while past the tie saves switching back and forth.
        let patience = second.saturating_add(1).max((f64::from(second) * (1.0 + epsilon)) as u32);
        let slack = thresholds.disproof - self.virtual_numbers().disproof;
        let proof = self.window[best].virtual_numbers.proof.saturating_add(slack);
        (best, Numbers { proof, disproof: thresholds.proof.min(patience) })
    }

    /// The mover needs one child to be lost, and is lost once all are won.
    fn combine(&self, numbers: impl Fn(&Child) -> Numbers) -> Numbers {
        let unseen = self.entry.ranking.cost_to_refute(self.entry.live.len() - self.window.len());
        let start = Numbers { proof: Numbers::INFINITY, disproof: unseen };
        let sum = self.window.iter().map(numbers).fold(start, |sum, child| Numbers {
            proof: sum.proof.min(child.disproof),
            disproof: sum.disproof.saturating_add(child.proof),
        });
        // Only a result may be infinite.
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
        let Some((cell, untried)) = self.entry.ranking.best_of(outside) else { return false };
        let position = self.position.after(&dfpn.inferior, cell);
        let entry = dfpn.table.get(&position);
        let mut child = Child { cell, position, entry, virtual_numbers: untried, untried };
        child.virtual_numbers = child.numbers();
        self.window.push(child);
        true
    }

    fn absorb(&mut self, dfpn: &Dfpn, child: &Child) {
        let Some(result) = &child.entry else { return };
        let (mover, entry) = (self.position.mover, &mut self.entry);
        if result.winner() == Some(Side::Opponent) {
            // The mover here is the opponent there.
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
