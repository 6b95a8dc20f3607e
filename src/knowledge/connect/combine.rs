//! Choosing semis that no single enemy move can all break.

use super::Carrier;

/// The limited OR rule: for each cell of `wanted`, seeks one full that avoids it. `semis` are
/// newest first, and the oldest, which tend to be the smallest, are preferred.
///
/// The semis may overlap in `captured`, the cells that each end captures, at the price of adding
/// those cells to the carrier.
#[inline]
pub fn fulls_avoiding<const WORDS: usize>(
    mut wanted: Carrier<WORDS>,
    semis: &[Carrier<WORDS>],
    captured: [Carrier<WORDS>; 2],
    mut found: impl FnMut(Carrier<WORDS>),
) {
    while let Some(cell) = wanted.first().map(Carrier::single) {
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
            // A cell that breaks the same semis fails too, and so does one that breaks the rest.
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

/// The union of `captured` and of semis that avoid `blocked`, none of which could be left out.
/// Together those semis must overlap only in `captured`.
fn greedy_union<const WORDS: usize>(
    semis: &[Carrier<WORDS>],
    captured: Carrier<WORDS>,
    blocked: Carrier<WORDS>,
) -> Carrier<WORDS> {
    let (mut weak, mut union) = (Carrier::ALL - captured, captured);
    while !weak.is_empty() {
        // The semi that completes a full is surely needed, so the next pass starts from it.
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

/// The union of as few of the `captured` sets as cover `overlap`, chosen greedily.
#[inline]
pub fn cover<const WORDS: usize, const SETS: usize>(
    overlap: Carrier<WORDS>,
    captured: [Carrier<WORDS>; SETS],
) -> Carrier<WORDS> {
    let add =
        |union, cells: Carrier<WORDS>| union | cells.only_if(cells.intersects(overlap - union));
    captured.into_iter().fold(Carrier::EMPTY, add)
}
