//! Fill-in, in a certificate's terms.
//!
//! The loser's fills need no argument, since a link gives the loser every cell that it does not
//! name. The winner's fills are *borrowed*: a link is derived with them as stones, and then they are
//! given back, the last first, by the rules `capture` and `concede`.

use super::local::{Holding, MAX_LOCAL_CELLS, View};
use super::steps::{Id, Steps};
use crate::board::CellSet;

/// Sets of cells, each of which is captured once those before it are stones.
#[derive(Default)]
pub struct Loan {
    /// Each set, and the stones that the winner had before it.
    sets: Vec<(CellSet, CellSet)>,
    pub cells: CellSet,
}

impl Loan {
    /// As many of the `wanted` cells as the rules can show to be captured or dead.
    pub fn of(view: &View, mut wanted: CellSet, mut holding: Holding) -> Self {
        let mut loan = Self::default();
        holding.carrier |= wanted;
        while let Some(cells) = find_captured(view, wanted, holding) {
            loan.sets.push((cells, holding.stones));
            holding = Holding { stones: holding.stones | cells, carrier: holding.carrier - cells };
            loan.cells |= cells;
            wanted -= cells;
        }
        loan
    }

    /// The link `id` without any of these cells among its stones.
    pub fn repay(&self, steps: &mut Steps, mut id: Id) -> Option<Id> {
        for &(cells, stones) in self.sets.iter().rev() {
            let used = steps.holding(id).stones & cells;
            if !used.is_empty() {
                id =
                    steps.concede(id, used, stones).or_else(|| steps.capture(id, cells, stones))?;
            }
        }
        Some(id)
    }
}

/// Some cells of `among` that are captured together. Small sets are tried first.
fn find_captured(view: &View, among: CellSet, holding: Holding) -> Option<CellSet> {
    let is_captured = |&cells: &CellSet| view.captures(cells, holding);
    let mut sets: Vec<CellSet> = among.iter().map(CellSet::from).collect();
    for count in 1..=MAX_LOCAL_CELLS {
        // A dead region may be of any size, and two cells may be captured without touching.
        let regions =
            among.iter().filter(|_| count == 3).map(|it| CellSet::from(it).flooded(among));
        let pairs = among.iter().filter(|_| count == 3).flat_map(|first| {
            among
                .iter()
                .filter(move |&it| it > first)
                .map(move |it| [first, it].into_iter().collect())
        });
        if let Some(cells) = sets.iter().copied().chain(regions).chain(pairs).find(is_captured) {
            return Some(cells);
        }
        let larger =
            |&set: &CellSet| (set.grown(among) - set).iter().map(move |it| set | it.into());
        sets = sets.iter().flat_map(larger).collect();
        sets.sort_unstable();
        sets.dedup();
    }
    None
}

/// The link `id` without the cells that are plainly of no use to it, so that it answers more moves
/// and fits more positions. It may take other `stones` in exchange for cells of its carrier.
pub fn trim(steps: &mut Steps, mut id: Id, stones: CellSet) -> Id {
    loop {
        let before = steps.holding(id).carrier;
        for cell in before {
            let carrier = steps.holding(id).carrier;
            let later = (CellSet::from(cell).grown(carrier)).iter().filter(|&other| other >= cell);
            let mut sets = later.map(|other| [cell, other].into_iter().collect::<CellSet>());
            if carrier.contains(cell) {
                id = sets.find_map(|cells| steps.concede(id, cells, stones)).unwrap_or(id);
            }
        }
        if steps.holding(id).carrier == before {
            return drop_stones(steps, id);
        }
    }
}

fn drop_stones(steps: &mut Steps, id: Id) -> Id {
    let link = steps.link(id);
    let (mut holding, ends) = (link.holding, link.ends[0].cell() | link.ends[1].cell());
    let mut unchecked = holding.stones - ends;
    while let Some(stone) = unchecked.first() {
        unchecked.remove(stone);
        if steps.view.can_spare(stone.into(), holding) {
            holding.stones.remove(stone);
            unchecked |= CellSet::from(stone).grown(holding.stones - ends);
        }
    }
    let dropped = link.holding.stones - holding.stones;
    (!dropped.is_empty())
        .then(|| steps.concede(id, dropped, CellSet::EMPTY))
        .flatten()
        .unwrap_or(id)
}
