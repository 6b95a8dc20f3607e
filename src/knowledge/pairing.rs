//! Pairing strategies: disjoint pairs of cells, such that holding either cell of every pair joins
//! two ends.
//!
//! The owner answers a stone on one cell of a pair by taking the other. The search adds one pair at
//! a time. It looks for a *cut*: a set of cells that separates the ends, and that the opponent
//! could still take despite the pairs so far. A complete pairing must have a pair inside that cut,
//! so only those pairs are tried next.
//!
//! Invariant: pairs are returned only once no cut is left.

use crate::board::{Cell, CellSet};

/// The search for one pairing.
pub struct Pairing {
    /// Each end is given as the cells along an edge, or as one stone.
    pub ends: [CellSet; 2],
    pub stones: CellSet,
    pub carrier: CellSet,
    /// How many more times the search may test whether the ends are joined, before it gives up.
    pub budget: usize,
}

struct OutOfBudget;

impl Pairing {
    /// Extends `pairs`, which must be disjoint and inside the carrier, to a complete pairing.
    /// Returns None if there is none, or if the budget runs out.
    pub fn extend(mut self, mut pairs: Vec<[Cell; 2]>) -> Option<Vec<[Cell; 2]>> {
        self.complete(&mut pairs).ok()?.then(|| {
            pairs.sort_unstable();
            pairs
        })
    }

    fn complete(&mut self, pairs: &mut Vec<[Cell; 2]>) -> Result<bool, OutOfBudget> {
        let paired: CellSet = pairs.as_flattened().iter().copied().collect();
        let Some(mut own) = self.failing_choice(CellSet::EMPTY, pairs, paired)? else {
            return Ok(true);
        };
        // The smaller the cut, the fewer pairs there are to try.
        let mut cut = Vec::new();
        for cell in self.carrier - paired {
            if self.joins(own | cell.into())? { cut.push(cell) } else { own.insert(cell) }
        }
        for (place, &second) in cut.iter().enumerate() {
            for &first in cut[..place].iter().rev() {
                pairs.push([first, second]);
                if self.complete(pairs)? {
                    return Ok(true);
                }
                pairs.pop();
            }
        }
        Ok(false)
    }

    /// Looks for a way to give the owner `own` and at least one cell of each pair, that still
    /// leaves the ends apart. Returns the owner's cells if there is one.
    fn failing_choice(
        &mut self,
        own: CellSet,
        pairs: &[[Cell; 2]],
        paired: CellSet,
    ) -> Result<Option<CellSet>, OutOfBudget> {
        if !self.joins(own | paired)? {
            return Ok(Some(own | paired));
        }
        let Some((&pair, rest)) = pairs.split_last() else { return Ok(None) };
        for cell in pair {
            let paired = paired - CellSet::from_iter(pair);
            if let Some(failing) = self.failing_choice(own | cell.into(), rest, paired)? {
                return Ok(Some(failing));
            }
        }
        Ok(None)
    }

    fn joins(&mut self, own: CellSet) -> Result<bool, OutOfBudget> {
        self.budget = self.budget.checked_sub(1).ok_or(OutOfBudget)?;
        Ok(self.ends[0].flooded(self.stones | own).intersects(self.ends[1]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::board;
    use crate::board::{Board, Color};

    fn pair_count(board: &Board) -> Option<usize> {
        let (ends, stones) = (board.size().edges(Color::Black), board.stones(Color::Black));
        let search = Pairing { ends, stones, carrier: board.empty_cells(), budget: 10_000_000 };
        search.extend(Vec::new()).map(|pairs| pairs.len())
    }

    #[test]
    fn the_player_with_the_shorter_way_has_a_pairing_and_the_second_player_has_none() {
        assert_eq!(pair_count(&board("4x3", "", "")), Some(6));
        assert_eq!(pair_count(&board("3", "b2", "")), Some(2));
        assert_eq!(pair_count(&board("3", "", "")), None);
    }
}
