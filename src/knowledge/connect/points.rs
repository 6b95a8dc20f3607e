//! The ends that one colour's connections can have: empty cells, its two edges and its groups.

use super::Carrier;
use crate::board::{Board, Cell, CellSet, Color};

/// An index into [`Points`]. An empty cell's point is also its bit in a carrier.
pub type Point = usize;

/// The numbering of one colour's points. The empty cells come first, in row order. Then come the
/// two edges, each with the stones that are joined to it, and then the other groups.
pub struct Points {
    empty: Vec<Cell>,
    groups: Vec<Group>,
    point_at: [u16; Cell::INDICES],
    /// The empty cells and own stones, for which `point_at` is valid.
    covered: CellSet,
}

pub struct Group {
    pub stones: CellSet,
    /// The empty cells beside the group.
    pub liberties: CellSet,
}

impl Default for Points {
    fn default() -> Self {
        let point_at = [0; Cell::INDICES];
        Self { empty: Vec::new(), groups: Vec::new(), point_at, covered: CellSet::EMPTY }
    }
}

impl Points {
    pub(super) fn number(&mut self, board: &Board, color: Color) {
        let (empty, own) = (board.empty_cells(), board.stones(color));
        self.covered = empty | own;
        self.empty.clear();
        self.groups.clear();
        for cell in empty {
            self.point_at[cell.index()] = self.empty.len() as u16;
            self.empty.push(cell);
        }
        let mut loose = own;
        for edge in board.size().edges(color) {
            let stones = edge.flooded(own);
            self.add_group(stones, stones.grown(empty) | (edge & empty));
            loose -= stones;
        }
        while let Some(stone) = loose.first() {
            let stones = CellSet::from(stone).flooded(loose);
            self.add_group(stones, stones.grown(empty));
            loose -= stones;
        }
    }

    fn add_group(&mut self, stones: CellSet, liberties: CellSet) {
        for stone in stones {
            self.point_at[stone.index()] = self.count() as u16;
        }
        self.groups.push(Group { stones, liberties });
    }

    pub fn count(&self) -> usize {
        self.empty.len() + self.groups.len()
    }

    /// The empty cells, each at the index of its point.
    pub fn empty_cells(&self) -> &[Cell] {
        &self.empty
    }

    /// North and south, or west and east.
    pub fn edges(&self) -> [Point; 2] {
        [self.empty.len(), self.empty.len() + 1]
    }

    /// The edges and the other groups.
    pub fn groups(&self) -> impl Iterator<Item = (Point, &Group)> {
        (self.empty.len()..).zip(&self.groups)
    }

    /// The empty cells and own stones.
    pub fn covered(&self) -> CellSet {
        self.covered
    }

    /// The point of an empty cell or an own stone.
    pub fn at(&self, cell: Cell) -> Option<Point> {
        self.covered.contains(cell).then(|| self.point_at[cell.index()].into())
    }

    /// The empty cell or the stones that make up `point`.
    pub fn cells(&self, point: Point) -> CellSet {
        match self.empty.get(point) {
            Some(&cell) => cell.into(),
            None => self.groups[point - self.empty.len()].stones,
        }
    }

    /// `cells`, which must be empty, as a carrier.
    pub(super) fn narrow<const WORDS: usize>(&self, cells: CellSet) -> Carrier<WORDS> {
        let bit = |cell: Cell| Carrier::single(self.point_at[cell.index()].into());
        cells.iter().fold(Carrier::EMPTY, |carrier, cell| carrier | bit(cell))
    }

    pub(super) fn widen<const WORDS: usize>(&self, carrier: Carrier<WORDS>) -> CellSet {
        let mut cells = CellSet::EMPTY;
        carrier.for_each(|bit| cells.insert(self.empty[bit]));
        cells
    }
}
