//! The patterns, compiled into a matcher for each of their uses.
//!
//! A matcher looks for each pattern at one of its empty cells, the pattern's *origin*.

use std::sync::{Arc, LazyLock};

use super::files::builtin_patterns;
use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::pattern::{Claim, Grid, Mark, Matcher, Offset, Pattern};

/// The largest captured set that H-search is told about. Larger ones would swell its carriers.
const MAX_CAPTURED_BY_MOVE: usize = 2;

/// Inferior-cell analysis with a set of proved patterns. Clones share the patterns.
#[derive(Clone)]
pub struct Inferior(pub(super) Arc<CompiledPatterns>);

pub(super) struct CompiledPatterns {
    /// The fills. The origin of each is its most central empty cell.
    pub fills: Matcher,
    /// How far a new stone can be from the origin of a fill that it completes.
    pub fill_reach: usize,
    /// The prunings. The origin of each is the move that it prunes.
    pub prunings: Matcher,
    /// Small captures that lack one stone. The origin of each is the move that completes it.
    captures: Matcher,
}

impl Inferior {
    /// The analysis with the patterns in `patterns/`.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Inferior> = LazyLock::new(|| Inferior::new(builtin_patterns()));
        BUILTIN.clone()
    }

    /// The same without permanently inferior cells, for which a certificate has no rule.
    pub fn lasting() -> Self {
        static LASTING: LazyLock<Inferior> = LazyLock::new(|| {
            let is_lasting = |pattern: &Pattern| pattern.claim() != Claim::PermanentlyInferior;
            Inferior::new(builtin_patterns().into_iter().filter(is_lasting).collect())
        });
        LASTING.clone()
    }

    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The analysis with these patterns, which the caller must have proved.
    pub fn new(mut patterns: Vec<Pattern>) -> Self {
        // The first match is used, so the strongest claims and smallest carriers come first.
        patterns.sort_by_key(|pattern| (pattern.claim(), pattern.empty_cells().count()));
        let (fills, prunings) = patterns.split_at(patterns.partition_point(|p| p.claim().fills()));
        let captures: Vec<_> = fills.iter().flat_map(capturing_moves).collect();
        Self(Arc::new(CompiledPatterns {
            fills: Matcher::new(fills.iter().map(|fill| (fill, centre(fill)))),
            fill_reach: fills.iter().map(|fill| fill.reach(centre(fill))).max().unwrap_or(0),
            prunings: Matcher::new(prunings.iter().flat_map(|pattern| {
                pattern.marked(Mark::Subject).map(move |subject| (pattern, subject))
            })),
            captures: Matcher::new(captures.iter().map(|(pattern, stone)| (pattern, *stone))),
        }))
    }

    /// Every empty cell in row order, each with the cells that `color` would capture by playing it.
    /// These captures hold whatever is played outside the captured cells.
    pub fn captures(&self, board: &Board, color: Color) -> impl Iterator<Item = (Cell, CellSet)> {
        let grid = Grid::new(board);
        board.empty_cells().iter().map(move |cell| (cell, self.captured_by(&grid, color, cell)))
    }

    fn captured_by(&self, grid: &Grid, color: Color, cell: Cell) -> CellSet {
        // The union is captured even if the sets overlap, because filling one set leaves the rest
        // of another captured.
        let captures = &self.0.captures;
        let sets = captures.matches(grid, cell, color).map(|found| captures.subjects(found, cell));
        sets.fold(CellSet::EMPTY, |all, set| all | set)
    }
}

fn centre(pattern: &Pattern) -> Offset {
    pattern.empty_cells().min_by_key(|&at| pattern.reach(at)).expect("a pattern has a subject")
}

/// The patterns of the moves that complete `fill`, one for each of its Black stones. There are none
/// unless `fill` is a small capture.
fn capturing_moves(fill: &Pattern) -> impl Iterator<Item = (Pattern, Offset)> {
    let wanted =
        fill.claim() == Claim::Captured && fill.empty_cells().count() <= MAX_CAPTURED_BY_MOVE;
    let in_reach = move |&stone: &Offset| wanted && fill.reach(stone) <= Pattern::MAX_REACH;
    fill.marked(Mark::Black).filter(in_reach).map(|stone| {
        let lift = |&(at, mark): &_| (at, if at == stone { Mark::Reply } else { mark });
        (Pattern::new(Claim::Dominated, fill.cells().iter().map(lift)), stone)
    })
}
