//! Edge templates: fulls from one cell to an edge, read from `patterns/edge-templates.txt`.
//!
//! A template gives H-search a connection that the rules would find slowly or not at all. In this
//! one, a stone on `X` reaches the edge inside the dots, whoever owns the gap:
//!
//! ```text
//!   . X .
//!  . . . .
//! . .   . .
//! =========
//! ```
//!
//! The cell `X` is the template's *apex*. A template is matched at every place along both edges at
//! once. The rows beside an edge are bit masks, with one lane for each edge and each mirror image.

use std::array;
use std::sync::LazyLock;

use nom::branch::alt;
use nom::character::complete::{char, line_ending, not_line_ending, one_of, space0};
use nom::combinator::all_consuming;
use nom::multi::{many0, many1};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::board::{Board, Cell, CellSet, Color};

/// The rows that a template may span, and its reach in columns to either side of its apex.
const ROWS: usize = 5;
const REACH: usize = 12;

/// The built-in templates. The smallest come first, so that a larger one that adds nothing to them
/// is not kept as a full.
pub static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let text = include_str!("../../../patterns/edge-templates.txt");
    let filler = || many0(alt((line_ending, preceded(char('#'), not_line_ending))));
    let mut file = all_consuming(preceded(filler(), many1(terminated(template, filler()))));
    let (_, mut templates) = file.parse(text).expect("a test reads the built-in templates");
    templates.sort_by_key(|template| template.carrier.len());
    templates
});

/// A cell of a template on the south edge. The apex is in column `REACH`.
#[derive(Clone, Copy)]
struct TemplateOffset {
    column: u8,
    /// The number of rows between the cell and the edge.
    height: u8,
}

pub struct Template {
    apex: TemplateOffset,
    /// The other own stones that must be there.
    stones: Vec<TemplateOffset>,
    carrier: Vec<TemplateOffset>,
}

fn template(text: &str) -> IResult<&str, Template> {
    let row = terminated(many1((space0, one_of("XB."))), line_ending);
    let edge = (space0, many1(char('=')));
    terminated(many1(row), edge).map_opt(|rows| Template::from_rows(&rows)).parse(text)
}

impl Template {
    /// `rows` hold each symbol with the spaces before it.
    fn from_rows(rows: &[Vec<(&str, char)>]) -> Option<Self> {
        // Each row up starts half a cell further left, so this counts half columns.
        let mut symbols = Vec::new();
        for (height, row) in rows.iter().rev().enumerate() {
            let mut x = height;
            for &(gap, symbol) in row {
                x += gap.len() + 1;
                symbols.push((symbol, x, height));
            }
        }
        let &(_, apex_x, _) = symbols.iter().find(|(symbol, ..)| *symbol == 'X')?;
        let offset = |&(_, x, height): &(char, usize, usize)| {
            let half = (x + 2 * REACH).checked_sub(apex_x)?;
            let fits = half % 2 == 0 && half <= 4 * REACH && height < ROWS;
            fits.then_some(TemplateOffset { column: half as u8 / 2, height: height as u8 })
        };
        let offsets = |wanted| -> Option<Vec<_>> {
            symbols.iter().filter(|(symbol, ..)| *symbol == wanted).map(offset).collect()
        };
        Some(Self { apex: offsets('X')?[0], stones: offsets('B')?, carrier: offsets('.')? })
    }
}

#[cfg(test)]
impl Template {
    /// A board that Black, moving second, wins only if the template holds. One stone joins the apex
    /// to the north edge, and touches no cell that the apex does not.
    pub fn as_board(&self) -> Board {
        let offsets = || self.stones.iter().chain(&self.carrier).chain([&self.apex]);
        assert!(
            offsets().all(|offset| offset.height <= self.apex.height),
            "the apex is in the top row"
        );
        let left = offsets().map(|offset| offset.column).min().unwrap();
        let cell = |offset: &TemplateOffset| {
            Cell::at((offset.column - left).into(), (1 + self.apex.height - offset.height).into())
        };
        let columns = offsets().map(|offset| cell(offset).column() + 1).max().unwrap();
        let size = crate::board::Size::new(columns, usize::from(self.apex.height) + 2).unwrap();
        let apex = cell(&self.apex);
        let black: CellSet =
            self.stones.iter().map(cell).chain([apex, Cell::at(apex.column(), 0)]).collect();
        let white = size.cells() - black - self.carrier.iter().map(cell).collect();
        Board::new(size).with(Color::Black, black).with(Color::White, white)
    }
}

/// A mask of columns for each of four views: the first edge, its mirror image, the second edge and
/// its mirror image.
type Lanes = [u32; 4];

/// Where templates fit a given set of cells. For each offset, it holds the columns of the apex that
/// put that offset inside the set.
struct Hits([[Lanes; 2 * REACH + 1]; ROWS]);

impl Hits {
    fn new(view: View, cells: CellSet) -> Self {
        let cells = if view.color == Color::Black { cells } else { cells.map(Cell::transposed) };
        Self(array::from_fn(|height| {
            let Some(far_row) = usize::from(view.rows).checked_sub(height + 1) else {
                return [[0; 4]; 2 * REACH + 1];
            };
            let turned = |bits: u32| bits.reverse_bits() >> (32 - view.columns);
            let (near, far) = (cells.row_bits(height), cells.row_bits(far_row));
            let row = [turned(near), near << height, far, turned(far) << height];
            array::from_fn(|column| row.map(|bits| (u64::from(bits) << REACH >> column) as u32))
        }))
    }

    fn narrow(&self, places: Lanes, offsets: &[TemplateOffset]) -> Lanes {
        offsets.iter().fold(places, |places, offset| {
            let hits = self.0[usize::from(offset.height)][usize::from(offset.column)];
            array::from_fn(|lane| places[lane] & hits[lane])
        })
    }
}

/// The board, turned so that `color` plays from top to bottom.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct View {
    color: Color,
    columns: u8,
    rows: u8,
}

/// One of the built-in templates, at one place on a board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Placement {
    template: u16,
    view: View,
    lane: u8,
    /// The apex's column in that lane.
    column: u8,
}

impl Placement {
    /// Its index in [`TEMPLATES`].
    pub fn template(self) -> usize {
        self.template.into()
    }

    /// An index into `Size::edges`.
    pub fn edge(self) -> usize {
        usize::from(self.lane / 2)
    }

    pub fn apex(self) -> Cell {
        self.cell(TEMPLATES[self.template()].apex)
    }

    pub fn apex_and_carrier(self) -> (Cell, CellSet) {
        let template = &TEMPLATES[self.template()];
        (self.cell(template.apex), self.cells(&template.carrier))
    }

    /// The other own stones that it asks for.
    pub fn stones(self) -> CellSet {
        self.cells(&TEMPLATES[self.template()].stones)
    }

    /// The straight line from the apex to the far edge. It touches no cell of the template that the
    /// apex does not.
    pub fn stem(self) -> CellSet {
        let is_black = self.view.color == Color::Black;
        let upright = |cell: Cell| if is_black { cell } else { cell.transposed() };
        let apex = upright(self.apex());
        let rows =
            if self.edge() == 0 { apex.row() + 1..self.view.rows.into() } else { 0..apex.row() };
        rows.map(|row| upright(Cell::at(apex.column(), row))).collect()
    }

    /// The same after a half turn of the board.
    pub fn turned(self) -> Self {
        Self { lane: self.lane ^ 2, ..self }
    }

    fn cells(self, offsets: &[TemplateOffset]) -> CellSet {
        offsets.iter().map(|&offset| self.cell(offset)).collect()
    }

    /// This undoes the turning in [`Hits::new`].
    fn cell(self, offset: TemplateOffset) -> Cell {
        let [columns, rows, lane, height] =
            [self.view.columns, self.view.rows, self.lane, offset.height].map(usize::from);
        let bit = usize::from(self.column + offset.column) - REACH - lane % 2 * height;
        let column = if matches!(lane, 0 | 3) { columns - 1 - bit } else { bit };
        let row = if lane < 2 { height } else { rows - 1 - height };
        if self.view.color == Color::Black { Cell::at(column, row) } else { Cell::at(row, column) }
    }
}

/// Visits each place at which one of the first `count` templates fits. It fits if `color` has the
/// stones that it asks for, and the opponent has neither its apex nor any of its other cells.
pub fn each_match(count: usize, board: &Board, color: Color, mut visit: impl FnMut(Placement)) {
    let size = if color == Color::Black { board.size() } else { board.size().transposed() };
    let view = View { color, columns: size.width() as u8, rows: size.height() as u8 };
    let own = Hits::new(view, board.stones(color));
    let usable = Hits::new(view, board.stones(color) | board.empty_cells());
    for (shape, template) in TEMPLATES.iter().take(count).zip(0..) {
        let places = own.narrow(usable.narrow([u32::MAX; 4], &[shape.apex]), &shape.stones);
        if places == [0; 4] {
            continue;
        }
        for (mut places, lane) in usable.narrow(places, &shape.carrier).into_iter().zip(0..) {
            while places != 0 {
                visit(Placement { template, view, lane, column: places.trailing_zeros() as u8 });
                places &= places - 1;
            }
        }
    }
}
