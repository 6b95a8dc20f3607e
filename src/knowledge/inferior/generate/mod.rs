//! Finds the built-in patterns, the same ones on every run.
//!
//! Every small shape of empty cells is laid on sample positions. Each claim that would fill or
//! prune something more there goes to the prover. If it is true, the stones that it does not need
//! are removed. The pattern is then kept if it saves enough moves on the samples to pay for the
//! time that matching it takes.

mod candidates;
mod corner;
mod sample;
mod shape;

use super::{Inferior, Pruning};
use crate::board::Color;
use crate::knowledge::pattern::{Claim, Grid, Mark, Matcher, Pattern};
use sample::Sample;
use shape::Shape;

/// How widely to search.
#[derive(Clone, Copy)]
pub struct Effort {
    positions: usize,
    /// The most empty cells in a shape that may lie anywhere on the board.
    largest_shape: usize,
    /// The most empty cells in a shape that lies in an empty acute corner.
    largest_corner: usize,
}

impl Effort {
    /// The effort that gives the files in `patterns/`.
    pub const SHIPPED: Self = Self { positions: 3600, largest_shape: 5, largest_corner: 9 };
}

/// A pattern must save one move in this many positions. Fills get the easier test, because a fill
/// lasts for a whole subtree and makes more positions transpose.
const POSITIONS_PER_FILL: usize = 1200;
const POSITIONS_PER_PRUNING: usize = 400;
const PRUNINGS: &[Claim] = &[Claim::Vulnerable, Claim::Reversible, Claim::Dominated];

/// The patterns, sorted by claim.
pub fn generate(effort: Effort) -> Vec<Pattern> {
    let mut set = PatternSet::new(candidates::smallest_fills(), effort.positions);
    let mut shapes: Vec<_> = (3..=effort.largest_shape).map(Shape::all).collect();
    // Fills come first, since they change the positions that pruning sees.
    for claims in [&[Claim::Captured], &[Claim::PermanentlyInferior], PRUNINGS] {
        for shapes in &mut shapes {
            let least_count = set.least_saving(claims[0]).div_ceil(3);
            set.admit(candidates::seen_in_samples(&set.samples, shapes, claims, least_count));
        }
    }
    set.admit(candidates::derived(&set.patterns));
    for size in effort.largest_shape + 1..=effort.largest_corner {
        set.admit(corner::candidates(&Inferior::new(set.patterns.clone()), size as i8));
    }
    set.patterns.sort_by_key(Pattern::claim);
    set.patterns
}

/// The patterns accepted so far, and the samples as those patterns leave them.
struct PatternSet {
    patterns: Vec<Pattern>,
    samples: Vec<Sample>,
}

impl PatternSet {
    fn new(patterns: Vec<Pattern>, positions: usize) -> Self {
        let (inferior, mut pruning) = (Inferior::new(patterns.clone()), Pruning::default());
        let boards = sample::positions(&inferior, positions);
        let samples = boards.iter().map(|board| Sample::new(&inferior, board, &mut pruning));
        Self { patterns, samples: samples.collect() }
    }

    fn least_saving(&self, claim: Claim) -> usize {
        let positions = if claim.fills() { POSITIONS_PER_FILL } else { POSITIONS_PER_PRUNING };
        self.samples.len().div_ceil(positions)
    }

    /// Adds each of `candidates` in turn if it saves enough.
    fn admit(&mut self, candidates: Vec<Pattern>) {
        let (tried, mut pruning) = (candidates.len(), Pruning::default());
        for candidate in candidates {
            let (touched, least_saving) =
                (self.touched_by(&candidate), self.least_saving(candidate.claim()));
            if 4 * touched.len() < least_saving {
                continue;
            }
            self.patterns.push(candidate);
            let inferior = Inferior::new(self.patterns.clone());
            let old = || touched.iter().map(|&index| &self.samples[index]);
            let new: Vec<_> =
                old().map(|old| Sample::new(&inferior, &old.board, &mut pruning)).collect();
            if cost(&new) + least_saving <= cost(old()) {
                touched.into_iter().zip(new).for_each(|(index, new)| self.samples[index] = new);
            } else {
                self.patterns.pop();
            }
        }
        let cost = cost(&self.samples) as f64 / self.samples.len() as f64;
        log::info!("tried {tried}: {} patterns leave a cost of {cost:.2}", self.patterns.len());
    }

    /// The samples in which `pattern` fills a cell or applies to a kept move.
    fn touched_by(&self, pattern: &Pattern) -> Vec<usize> {
        let matcher = Matcher::new(pattern.marked(Mark::Subject).map(|at| (pattern, at)));
        let applies = |sample: &Sample, color: Color| {
            let grid = Grid::new(&sample.board);
            let fills = pattern.claim().fills();
            let cells = if fills { sample.board.empty_cells() } else { sample.kept[color] };
            cells.iter().any(|cell| matcher.matches(&grid, cell, color).next().is_some())
        };
        let touched =
            |&index: &usize| Color::BOTH.iter().any(|&c| applies(&self.samples[index], c));
        (0..self.samples.len()).filter(touched).collect()
    }
}

fn cost<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> usize {
    samples.into_iter().map(Sample::cost).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knowledge::inferior::files::builtin_patterns;
    use crate::knowledge::inferior::{file_texts, proved_patterns};

    #[test]
    fn a_short_run_repeats_itself_and_writes_files_that_prove() {
        let effort = Effort { positions: 20, largest_shape: 3, largest_corner: 4 };
        let patterns = generate(effort);
        assert_eq!(generate(effort), patterns);
        let read = file_texts(&patterns).map(|(_, text)| proved_patterns(&text).unwrap()).concat();
        assert_eq!(read.iter().map(Pattern::canonical).collect::<Vec<_>>(), patterns);
        assert!(patterns.iter().any(|pattern| pattern.claim() == Claim::Dominated));
    }

    #[test]
    fn the_five_known_dead_cells_are_found_and_shipped() {
        let shipped: Vec<_> = builtin_patterns().iter().map(Pattern::canonical).collect();
        let smallest = candidates::smallest_fills();
        assert!(smallest.iter().all(|pattern| shipped.contains(pattern)));
        assert_eq!(smallest.iter().filter(|pattern| pattern.claim() == Claim::Dead).count(), 5);
    }
}
