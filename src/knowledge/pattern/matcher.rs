use std::ops::Range;
use std::sync::OnceLock;

use super::grid::{Window, WindowTest};
use super::{Claim, Grid, Mark, Offset, Pattern};
use crate::board::{Cell, CellSet, Color};

/// Finds the patterns that match at a cell.
///
/// The cell's six neighbours, its *ring*, select a short list of patterns. For each of those, one
/// comparison tests all cells within two steps. Any cells further out are then tested one by one.
pub struct Matcher {
    patterns: Vec<OrientedPattern>,
    /// The cells of all oriented patterns, as offsets from their origins.
    cells: Vec<(Offset, Mark)>,
    /// Most rings never occur, so each list is made when it is first needed.
    by_ring: Box<[OnceLock<RingList>]>,
}

type RingList = Box<[(WindowTest, Match)]>;

/// A pattern in one orientation.
struct OrientedPattern {
    test: WindowTest,
    claim: Claim,
    reply: Offset,
    empty: Range<u32>,
    beyond_window: Range<u32>,
}

/// A pattern that a [`Matcher`] found, which that matcher can describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match(u32);

impl Matcher {
    /// Each pattern comes with the empty cell that is to be its origin, and is stored in every
    /// orientation about that cell.
    pub fn new<'a>(with_origins: impl IntoIterator<Item = (&'a Pattern, Offset)>) -> Self {
        let by_ring = (0..Window::RING_CODES).map(|_| OnceLock::new()).collect();
        let mut matcher = Self { patterns: Vec::new(), cells: Vec::new(), by_ring };
        for (pattern, origin) in with_origins {
            let centred = pattern.placed(origin, 0);
            let maps_to_itself = |symmetry| {
                centred
                    .cells()
                    .iter()
                    .all(|&(at, mark)| centred.mark(at.turned(symmetry)) == Some(mark))
            };
            // The reflections of a pattern with a mirror line repeat its rotations.
            let distinct = if (6..Pattern::SYMMETRIES).any(maps_to_itself) { 6 } else { 12 };
            (0..distinct).for_each(|symmetry| matcher.add(&centred, symmetry));
        }
        matcher
    }

    fn add(&mut self, pattern: &Pattern, symmetry: usize) {
        let cells = || pattern.cells().iter().map(|&(at, mark)| (at.turned(symmetry), mark));
        let mut store = |wanted: &dyn Fn(&(Offset, Mark)) -> bool| {
            let start = self.cells.len() as u32;
            self.cells.extend(cells().filter(wanted));
            start..self.cells.len() as u32
        };
        self.patterns.push(OrientedPattern {
            test: WindowTest::new(cells()),
            claim: pattern.claim(),
            reply: pattern.marked(Mark::Reply).next().unwrap_or(Offset::ORIGIN).turned(symmetry),
            empty: store(&|cell| cell.1.is_empty()),
            beyond_window: store(&|cell| cell.0.length() > WindowTest::REACH),
        });
    }

    /// The patterns that hold for `color` at the empty `origin`, in the order they were given.
    #[inline]
    pub fn matches(&self, grid: &Grid, origin: Cell, color: Color) -> impl Iterator<Item = Match> {
        let window = grid.window(origin, color);
        let mut list =
            self.by_ring[window.ring_code()].get_or_init(|| self.ring_list(window)).iter();
        std::iter::from_fn(move || {
            loop {
                let &(_, found) = list.find(|(test, _)| test.passes(window))?;
                let beyond = self.stored(&self.oriented(found).beyond_window);
                if beyond.iter().all(|&marked| grid.has(origin, color, marked)) {
                    return Some(found);
                }
            }
        })
    }

    pub fn claim(&self, found: Match) -> Claim {
        self.oriented(found).claim
    }

    pub fn reply(&self, found: Match, origin: Cell) -> Cell {
        self.oriented(found).reply.cell(origin)
    }

    pub fn subjects(&self, found: Match, origin: Cell) -> CellSet {
        let empty = self.stored(&self.oriented(found).empty).iter();
        empty.filter(|cell| cell.1 == Mark::Subject).map(|cell| cell.0.cell(origin)).collect()
    }

    pub fn empty_cells(&self, found: Match, origin: Cell) -> CellSet {
        self.stored(&self.oriented(found).empty).iter().map(|cell| cell.0.cell(origin)).collect()
    }

    fn oriented(&self, found: Match) -> &OrientedPattern {
        &self.patterns[found.0 as usize]
    }

    fn stored(&self, range: &Range<u32>) -> &[(Offset, Mark)] {
        &self.cells[range.start as usize..range.end as usize]
    }

    fn ring_list(&self, window: Window) -> RingList {
        let all = self.patterns.iter().zip(0..).map(|(placed, index)| (placed.test, Match(index)));
        all.filter(|(test, _)| test.passes_ring(window)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::RngExt;

    use super::*;
    use crate::board::exhaustive::{random_open_board, seeded};
    use crate::board::{Board, Size};

    fn fits(board: &Board, origin: Cell, color: Color, (at, mark): (Offset, Mark)) -> bool {
        let column = origin.column().wrapping_add_signed(at.column.into());
        let row = origin.row().wrapping_add_signed(at.row.into());
        let size: Size = board.size();
        let beyond = [row >= size.height(), column >= size.width()];
        let holds = |color: Color| {
            beyond[color] || !beyond[!color] && board.stones(color).contains(Cell::at(column, row))
        };
        match mark {
            Mark::Black => holds(color),
            Mark::White => holds(!color),
            _ => !holds(color) && !holds(!color),
        }
    }

    #[test]
    fn matching_agrees_with_reading_the_board_cell_by_cell() {
        let mut rng = seeded(1);
        let mut found = 0;
        for _ in 0..100 {
            let mut cells = Vec::new();
            for reach in [1, 1, 2, 3] {
                let at = Offset::new(rng.random_range(-reach..=reach), rng.random_range(-1..=1));
                cells.push((at, Mark::ALL[rng.random_range(0..3)]));
            }
            cells.sort_unstable();
            cells.dedup_by_key(|cell| cell.0);
            cells.retain(|cell| cell.0 != Offset::ORIGIN);
            cells.push((Offset::ORIGIN, Mark::Subject));
            let pattern = Pattern::new(Claim::Dead, cells);
            let matcher = Matcher::new([(&pattern, Offset::ORIGIN)]);
            let board = random_open_board(&mut rng, 19, 150);
            let grid = Grid::new(&board);
            for (cell, color) in board.empty_cells().iter().zip(Color::BOTH.into_iter().cycle()) {
                let placed =
                    (0..Pattern::SYMMETRIES).map(|turn| pattern.placed(Offset::ORIGIN, turn));
                let holding =
                    placed.filter(|p| p.cells().iter().all(|&c| fits(&board, cell, color, c)));
                let expected: BTreeSet<CellSet> =
                    holding.map(|p| p.empty_cells().map(|at| at.cell(cell)).collect()).collect();
                let seen = matcher.matches(&grid, cell, color);
                assert_eq!(
                    seen.map(|m| matcher.empty_cells(m, cell)).collect::<BTreeSet<_>>(),
                    expected
                );
                found += expected.len();
            }
        }
        assert!(found > 1000, "{found}");
    }
}
