//! True patterns that may be worth keeping.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::sample::Sample;
use super::shape::{Border, Shape};
use crate::board::Color;
use crate::knowledge::inferior::proof::{Statement, prove};
use crate::knowledge::pattern::{Claim, Grid, Mark, Offset, Pattern};

/// Every pattern of one dead cell, and every pattern of a captured pair in which neither cell is
/// dead.
pub fn smallest_fills() -> Vec<Pattern> {
    let mut patterns = BTreeSet::new();
    for (size, claim) in [(1, Claim::Dead), (2, Claim::Captured)] {
        let statement = Statement { claim, subjects: (1 << size) - 1, reply: 0 };
        for mut shape in Shape::all(size) {
            for border in shape.borders() {
                if shape.holds(border, statement) && shape.loosened(border, statement) == border {
                    patterns.insert(shape.pattern(border, statement));
                }
            }
        }
    }
    let has_dead_cell = |pair: &Pattern| {
        pair.empty_cells().any(|spare| prove(&without(pair, spare, Claim::Dead)).is_ok())
    };
    patterns.into_iter().filter(|p| p.claim() == Claim::Dead || !has_dead_cell(p)).collect()
}

/// The true patterns that would fill or prune something more in the samples, at least `least_count`
/// times. The commonest come first.
pub fn seen_in_samples(
    samples: &[Sample],
    shapes: &mut [Shape],
    claims: &[Claim],
    least_count: usize,
) -> Vec<Pattern> {
    let mut counts = BTreeMap::new();
    for shape in shapes {
        for ((border, statement), count) in sightings(samples, shape, claims) {
            let border = shape.loosened(border, statement);
            *counts.entry(shape.pattern(border, statement)).or_insert(0) += count;
        }
    }
    let mut found: Vec<_> = counts.into_iter().collect();
    found.retain(|(pattern, count)| *count >= least_count && is_minimal(pattern));
    found.sort_by_key(|&(_, count)| Reverse(count));
    found.into_iter().map(|(pattern, _)| pattern).collect()
}

fn sightings(
    samples: &[Sample],
    shape: &mut Shape,
    claims: &[Claim],
) -> BTreeMap<(Border, Statement), usize> {
    let mut sightings = BTreeMap::new();
    let orientations = shape.orientations();
    for sample in samples {
        let grid = Grid::new(&sample.board);
        for origin in sample.board.empty_cells() {
            for (cells, color) in orientations.iter().flat_map(|o| Color::BOTH.map(|c| (o, c))) {
                let Some(border) = Shape::read(cells, &grid, origin, color) else { continue };
                if border.is_bare() {
                    continue;
                }
                let empty: Vec<_> = cells[0].iter().map(|at| at.cell(origin)).collect();
                let mut statements = sample.wanted(color, claims, &empty);
                shape.retain_true(border, &mut statements);
                for statement in statements {
                    *sightings.entry((border, statement)).or_insert(0) += 1;
                }
            }
        }
    }
    sightings
}

/// Pruning patterns that come from a fill by taking one of its stones away. If that stone was
/// Black, a Black move there dominates each filled cell. If it was White, a White move there
/// reverses a Black move on each. Only those that the prover confirms are returned.
pub fn derived(patterns: &[Pattern]) -> Vec<Pattern> {
    let mut derived = BTreeSet::new();
    for fill in patterns.iter().filter(|pattern| pattern.claim().fills()) {
        for &(stone, color) in fill.cells().iter().filter(|cell| !cell.1.is_empty()) {
            let claim = if color == Mark::Black { Claim::Dominated } else { Claim::Reversible };
            for subject in fill.marked(Mark::Subject) {
                let cells = fill.cells().iter().map(|&(at, mark)| match mark {
                    _ if at == stone => (at, Mark::Reply),
                    Mark::Subject if at != subject => (at, Mark::Carrier),
                    _ => (at, mark),
                });
                derived.insert(Pattern::new(claim, cells).canonical());
            }
        }
    }
    derived.into_iter().filter(|pattern| prove(pattern).is_ok()).collect()
}

/// Whether the pattern needs every cell of its carrier.
pub fn is_minimal(pattern: &Pattern) -> bool {
    let needed = |spare| prove(&without(pattern, spare, pattern.claim())).is_err();
    pattern.marked(Mark::Carrier).all(needed)
}

fn without(pattern: &Pattern, spare: Offset, claim: Claim) -> Pattern {
    Pattern::new(claim, pattern.cells().iter().copied().filter(|cell| cell.0 != spare))
}
