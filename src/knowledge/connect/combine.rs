//! The heart of the OR rule: choosing a set of semis that no single move of the opponent can break.

use super::Carrier;

/// The limited OR rule. It does not try every set of semis: for each cell of `wanted`, it looks for
/// one full that avoids that cell.
///
/// `semis` come newest first. The oldest are preferred, because they tend to be the smallest.
///
/// `captured` holds the cells that a stone on each end would capture. The semis may overlap there,
/// but that end's whole captured set then joins the carrier.
#[inline]
pub fn fulls_avoiding<const WORDS: usize>(
    mut wanted: Carrier<WORDS>,
    semis: &[Carrier<WORDS>],
    captured: [Carrier<WORDS>; 2],
    mut found: impl FnMut(Carrier<WORDS>),
) {
    while let Some(cell) = wanted.first().map(Carrier::single) {
        // These are the cells common to the semis that avoid `cell`, and to those that use it.
        let (mut avoiding, mut using) = (Carrier::ALL, Carrier::ALL);
        for &semi in semis {
            avoiding &= semi.or_all_unless(!semi.intersects(cell));
            using &= semi.or_all_unless(semi.intersects(cell));
        }
        let usable = captured.map(|cells| cells.only_if(!cells.intersects(cell)));
        if avoiding.is_subset(usable[0] | usable[1]) {
            let full = greedy_union(semis, cover(avoiding, usable), cell);
            found(full);
            wanted &= full;
        } else {
            // No full avoids this cell, and two more kinds of cell need no try. A cell of `using`
            // leaves only a subset of the same semis. A cell of `avoiding` leaves only semis that
            // overlap in this cell, unless it is captured.
            wanted -=
                cell | (using | avoiding).only_if(!cell.intersects(captured[0] | captured[1]));
        }
    }
}

/// Any one full, if `semis` make one.
#[inline]
pub fn any_full<const WORDS: usize>(
    semis: &[Carrier<WORDS>],
    captured: [Carrier<WORDS>; 2],
) -> Option<Carrier<WORDS>> {
    let overlap = semis.iter().fold(Carrier::ALL, |overlap, &semi| overlap & semi);
    let holds = overlap.is_subset(captured[0] | captured[1]);
    holds.then(|| greedy_union(semis, cover(overlap, captured), Carrier::EMPTY))
}

/// The carrier of a full: `captured`, and a set of semis that avoid `blocked` and of which none can
/// be spared. The semis that avoid `blocked` must have no common cell outside `captured`.
fn greedy_union<const WORDS: usize>(
    semis: &[Carrier<WORDS>],
    captured: Carrier<WORDS>,
    blocked: Carrier<WORDS>,
) -> Carrier<WORDS> {
    let (mut weak, mut union) = (Carrier::ALL - captured, captured);
    while !weak.is_empty() {
        // Intersect the semis, oldest first, until nothing is left. The last one taken is needed,
        // so it is kept, and the next pass has only its cells to get rid of.
        let mut overlap = weak;
        let completes = |&semi: &Carrier<WORDS>| {
            overlap &= semi.or_all_unless(!semi.intersects(blocked));
            overlap.is_empty()
        };
        let needed = semis.iter().rev().copied().find(completes).expect("the semis make a full");
        weak &= needed;
        union |= needed;
    }
    union
}

/// The union of the `captured` sets that are needed to cover `overlap`. A set is taken if it covers
/// a cell that the sets before it do not.
#[inline]
pub fn cover<const WORDS: usize, const SETS: usize>(
    overlap: Carrier<WORDS>,
    captured: [Carrier<WORDS>; SETS],
) -> Carrier<WORDS> {
    let add =
        |union, cells: Carrier<WORDS>| union | cells.only_if(cells.intersects(overlap - union));
    captured.into_iter().fold(Carrier::EMPTY, add)
}
