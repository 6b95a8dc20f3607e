//! The compiled patterns.

use std::sync::{Arc, LazyLock};

use super::files::builtin_patterns;
use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::pattern::{Claim, Grid, Mark, Matcher, Offset, Pattern};

/// Larger captured sets would swell the carriers of connections.
const MAX_CAPTURED_BY_MOVE: usize = 2;

/// Inferior-cell analysis with a set of proved patterns. Clones share the patterns.
#[derive(Clone)]
pub struct Inferior(pub(super) Arc<CompiledPatterns>);

pub(super) struct CompiledPatterns {
    /// Anchored on their most central empty cell.
    pub fills: Matcher,
    /// How far a new stone can be from the anchor of a fill that it completes.
    pub fill_reach: usize,
    /// Anchored on the move that they prune.
    pub prunings: Matcher,
    /// Anchored on the move that completes the capture.
    captures: Matcher,
}

impl Inferior {
    /// The analysis with the patterns in `patterns/`.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Inferior> = LazyLock::new(|| Inferior::new(builtin_patterns()));
        BUILTIN.clone()
    }

    /// The patterns must have been proved.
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

    /// Every empty cell, in order, with the cells that `color` strictly captures by playing it,
    /// whatever happens outside them.
    pub fn captures(&self, board: &Board, color: Color) -> impl Iterator<Item = (Cell, CellSet)> {
        let grid = Grid::new(board);
        board.empty_cells().iter().map(move |cell| (cell, self.captured_by(&grid, color, cell)))
    }

    fn captured_by(&self, grid: &Grid, color: Color, cell: Cell) -> CellSet {
        // Sets may overlap: what is left of one stays captured when another is filled.
        let captures = &self.0.captures;
        let sets = captures.matches(grid, cell, color).map(|found| captures.subjects(found, cell));
        sets.fold(CellSet::EMPTY, |all, set| all | set)
    }
}

fn centre(pattern: &Pattern) -> Offset {
    pattern.empty_cells().min_by_key(|&at| pattern.reach(at)).expect("a pattern has a subject")
}

/// A small captured set with each of its Black stones in turn not yet played.
fn capturing_moves(fill: &Pattern) -> impl Iterator<Item = (Pattern, Offset)> {
    let wanted =
        fill.claim() == Claim::Captured && fill.empty_cells().count() <= MAX_CAPTURED_BY_MOVE;
    let in_reach = move |&stone: &Offset| wanted && fill.reach(stone) <= Pattern::MAX_REACH;
    fill.marked(Mark::Black).filter(in_reach).map(|stone| {
        let lift = |&(at, mark): &_| (at, if at == stone { Mark::Reply } else { mark });
        (Pattern::new(Claim::Dominated, fill.cells().iter().map(lift)), stone)
    })
}
