//! A pattern as data: its cells, the mark on each, and what it claims.

use std::fmt;
use std::ops::{Add, Sub};

use crate::board::Cell;

/// A place relative to a pattern's origin. Offsets sort row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Offset {
    pub row: i8,
    pub column: i8,
}

impl Offset {
    pub const ORIGIN: Self = Self::new(0, 0);

    pub const fn new(column: i8, row: i8) -> Self {
        Self { row, column }
    }

    pub fn neighbours(self) -> [Self; 6] {
        Cell::STEPS.map(|(column, row)| self + Self::new(column as i8, row as i8))
    }

    /// The number of steps from the origin.
    pub fn length(self) -> usize {
        self.row.abs().max(self.column.abs()).max((self.row + self.column).abs()) as usize
    }

    /// The image under one of the twelve symmetries of the grid.
    pub fn turned(self, symmetry: usize) -> Self {
        let start = if symmetry < 6 { self } else { Self::new(self.row, self.column) };
        (0..symmetry % 6).fold(start, |at, _| Self::new(-at.row, at.column + at.row))
    }

    /// The cell at this offset from `origin`. It must be on the board.
    pub fn cell(self, origin: Cell) -> Cell {
        let step = self.row as isize * Cell::STRIDE as isize + self.column as isize;
        Cell::from_index(origin.index().wrapping_add_signed(step))
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.column + other.column, self.row + other.row)
    }
}

impl Sub for Offset {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.column - other.column, self.row - other.row)
    }
}

/// What a pattern asks of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mark {
    Black,
    White,
    /// An empty cell that the claim is about.
    Subject,
    /// The empty cell of White's answer, or of Black's better move.
    Reply,
    /// Any other empty cell that the claim relies on.
    Carrier,
}

impl Mark {
    pub const ALL: [Self; 5] =
        [Self::Black, Self::White, Self::Subject, Self::Reply, Self::Carrier];

    pub const fn symbol(self) -> char {
        ['B', 'W', '*', '!', '.'][self as usize]
    }

    pub const fn is_empty(self) -> bool {
        !matches!(self, Self::Black | Self::White)
    }
}

/// What a pattern says of its subjects, from the strongest claim to the weakest. The first three
/// are fills, which `inferior::FillIn` illustrates. The rest are prunings, which `inferior::Reason`
/// illustrates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Claim {
    Dead,
    Captured,
    PermanentlyInferior,
    Vulnerable,
    Reversible,
    Dominated,
}

impl Claim {
    pub const ALL: [Self; 6] = [
        Self::Dead,
        Self::Captured,
        Self::PermanentlyInferior,
        Self::Vulnerable,
        Self::Reversible,
        Self::Dominated,
    ];

    pub const fn name(self) -> &'static str {
        ["dead", "captured", "permanently-inferior", "vulnerable", "reversible", "dominated"]
            [self as usize]
    }

    /// Whether the subjects are filled in, and not just pruned as moves.
    pub const fn fills(self) -> bool {
        matches!(self, Self::Dead | Self::Captured | Self::PermanentlyInferior)
    }
}

/// A claim with the marked cells that it needs. Unmarked cells may hold anything.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pattern {
    claim: Claim,
    /// Sorted, so that equal patterns compare equal.
    cells: Vec<(Offset, Mark)>,
}

impl Pattern {
    pub const SYMMETRIES: usize = 12;
    /// The greatest distance between an empty cell and any other marked cell.
    pub const MAX_REACH: usize = 6;

    pub fn new(claim: Claim, cells: impl IntoIterator<Item = (Offset, Mark)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable();
        Self { claim, cells }
    }

    pub fn claim(&self) -> Claim {
        self.claim
    }

    pub fn cells(&self) -> &[(Offset, Mark)] {
        &self.cells
    }

    pub fn mark(&self, at: Offset) -> Option<Mark> {
        self.cells.iter().find(|cell| cell.0 == at).map(|cell| cell.1)
    }

    pub fn marked(&self, mark: Mark) -> impl Iterator<Item = Offset> {
        self.cells.iter().filter(move |cell| cell.1 == mark).map(|cell| cell.0)
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = Offset> {
        self.cells.iter().filter(|cell| cell.1.is_empty()).map(|cell| cell.0)
    }

    /// The unmarked cells beside the empty ones.
    pub fn unknown_cells(&self) -> Vec<Offset> {
        let beside = self.empty_cells().flat_map(Offset::neighbours);
        let mut unknown: Vec<_> = beside.filter(|&at| self.mark(at).is_none()).collect();
        unknown.sort_unstable();
        unknown.dedup();
        unknown
    }

    /// The distance from `origin` to the farthest marked cell.
    pub fn reach(&self, origin: Offset) -> usize {
        self.cells.iter().map(|cell| (cell.0 - origin).length()).max().unwrap_or(0)
    }

    /// The pattern moved so that `origin` is its origin, then turned about it.
    pub fn placed(&self, origin: Offset, symmetry: usize) -> Self {
        let moved = self.cells.iter().map(|&(at, mark)| ((at - origin).turned(symmetry), mark));
        Self::new(self.claim, moved)
    }

    /// The same form for all translations and orientations of the pattern.
    pub fn canonical(&self) -> Self {
        let turned = (0..Self::SYMMETRIES).map(|symmetry| self.placed(Offset::ORIGIN, symmetry));
        let forms = turned.map(|pattern| pattern.placed(pattern.cells[0].0, 0));
        forms.min().expect("there are twelve symmetries")
    }
}

/// The claim's name and the diagram, as in a pattern file.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut symbols: Vec<_> =
            self.cells.iter().map(|&(at, mark)| (at, mark.symbol())).collect();
        symbols.extend(self.unknown_cells().into_iter().map(|at| (at, '?')));
        symbols.sort_unstable();
        let indent = |at: Offset| 2 * at.column + at.row;
        let margin = symbols.iter().map(|&(at, _)| indent(at)).min().unwrap_or(0) - 2;
        writeln!(f, "{}", self.claim.name())?;
        let mut next_row = symbols.first().map_or(0, |(at, _)| at.row);
        for row in symbols.chunk_by(|a, b| a.0.row == b.0.row) {
            // The parser skips blank lines, so a row with no marks is written as one `?`.
            for skipped in next_row..row[0].0.row {
                writeln!(f, "{:>1$}", '?', 3 + (skipped - margin).rem_euclid(2) as usize)?;
            }
            next_row = row[0].0.row + 1;
            let mut written = 0;
            for &(at, symbol) in row {
                let end = (indent(at) - margin) as usize + 1;
                write!(f, "{symbol:>0$}", end - written)?;
                written = end;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
