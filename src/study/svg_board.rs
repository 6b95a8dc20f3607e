//! A board as an SVG picture, with tinted cells, marks and a legend.

use std::collections::BTreeMap;
use std::fmt;

use crate::board::{Board, Cell, Color};

/// The distance between neighbouring cells, and between rows.
const PITCH: f32 = 40.0;
const ROW: f32 = PITCH * 0.866;
/// How far the coloured edges and their coordinates lie from the outer cells, in cells.
const BORDER: f32 = 1.3;
const COORDINATES: f32 = 0.98;
const MARGIN: f32 = 10.0;
const LEGEND_LINE: f32 = 26.0;
/// About the width of a letter of the legend.
const LETTER: f32 = 8.2;

const HEXAGON: &str = "M0-23.1l20 11.55v23.1l-20 11.55-20-11.55v-23.1z";
const WOOD: &str = "#ecd6a4";
pub const STONES: [&str; 2] = ["#222", "#fff"];

/// Something drawn on a cell.
#[derive(Clone)]
pub enum Mark {
    Tint(String),
    Label(String),
    Ring(&'static str),
    Dashes,
    Dot(Color),
    Triangle(Color),
    Cross,
    /// A line to another cell.
    Tie(Cell),
}

/// Display it for the text of the file.
pub struct SvgBoard {
    board: Board,
    marks: BTreeMap<Cell, Vec<Mark>>,
    legend: Vec<(Option<Mark>, String)>,
}

/// A picture of `board`, with nothing marked.
///
/// ```
/// let board = toluene::board::Board::new("5".parse()?);
/// assert!(toluene::study::board_svg(&board).contains(r#"data-cell="e5""#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn board_svg(board: &Board) -> String {
    SvgBoard::new(board).to_string()
}

/// The centre of a cell, or of a place between cells.
fn point(column: f32, row: f32) -> (f32, f32) {
    (PITCH * (column + row / 2.0), ROW * row)
}

fn centre(cell: Cell) -> (f32, f32) {
    point(cell.column() as f32, cell.row() as f32)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl SvgBoard {
    pub fn new(board: &Board) -> Self {
        Self { board: *board, marks: BTreeMap::new(), legend: Vec::new() }
    }

    pub fn mark(&mut self, cell: Cell, mark: Mark) {
        self.marks.entry(cell).or_default().push(mark);
    }

    /// Adds a line of text under the board, after a sample of the mark that it explains.
    pub fn note(&mut self, sample: Option<Mark>, text: impl Into<String>) {
        self.legend.push((sample, text.into()));
    }

    fn far_corner(&self) -> (f32, f32) {
        let size = self.board.size();
        (size.width() as f32 - 1.0, size.height() as f32 - 1.0)
    }

    /// Four bands in the players' colours, with the sharp corners cut off.
    fn write_edges(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((w, h), out, cut) = (self.far_corner(), BORDER, BORDER * 0.2);
        let mid = f32::midpoint(out, cut);
        let north = [(0.0, 0.0), (-mid, -mid), (-cut, -out), (w + out, -out), (w, 0.0)];
        let west = [(0.0, 0.0), (-mid, -mid), (-out, -cut), (-out, h + out), (0.0, h)];
        for (color, band) in Color::BOTH.into_iter().zip([north, west]) {
            for corners in [band, band.map(|(column, row)| (w - column, h - row))] {
                write!(f, r##"<polygon fill="{}" stroke="#222" points=""##, STONES[color])?;
                let mut points = corners.into_iter().map(|(column, row)| point(column, row));
                points.try_for_each(|(x, y)| write!(f, "{x:.1},{y:.1} "))?;
                writeln!(f, r#""/>"#)?;
            }
        }
        Ok(())
    }

    fn write_coordinates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (w, h) = self.far_corner();
        let mut coordinate = |(x, y): (f32, f32), text: String, color: Color| {
            let (y, ink) = (y + 4.5, STONES[!color]);
            writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" font-size="13" fill="{ink}">{text}</text>"#)
        };
        for (column, letter) in ('a'..).take(w as usize + 1).enumerate() {
            for row in [-COORDINATES, h + COORDINATES] {
                coordinate(point(column as f32, row), letter.into(), Color::Black)?;
            }
        }
        for row in 0..=h as usize {
            for column in [-COORDINATES, w + COORDINATES] {
                coordinate(point(column, row as f32), (row + 1).to_string(), Color::White)?;
            }
        }
        Ok(())
    }

    fn write_cells(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in self.board.size().cells() {
            write!(f, r#"<g data-cell="{cell}" transform="{}">"#, translation(centre(cell)))?;
            let mut marks = self.marks.get(&cell).into_iter().flatten();
            let tint = marks.find(|mark| matches!(mark, Mark::Tint(_)));
            tint.unwrap_or(&Mark::Tint(WOOD.into())).write(f, cell)?;
            if let Some(fill) = self.board.color_at(cell).map(|color| STONES[color]) {
                write!(f, r##"<circle r="16" fill="{fill}" stroke="#222"/>"##)?;
            }
            writeln!(f, "</g>")?;
        }
        // Marks come last, since a tie crosses other cells.
        for (&cell, marks) in &self.marks {
            for mark in marks.iter().filter(|mark| !matches!(mark, Mark::Tint(_))) {
                write!(f, r#"<g transform="{}">"#, translation(centre(cell)))?;
                mark.write(f, cell)?;
                writeln!(f, "</g>")?;
            }
        }
        Ok(())
    }

    fn write_legend(&self, f: &mut fmt::Formatter<'_>, (left, top): (f32, f32)) -> fmt::Result {
        for (line, (sample, text)) in self.legend.iter().enumerate() {
            let (mut x, y) = (left, top + LEGEND_LINE * (line as f32 + 0.5));
            if let Some(sample) = sample {
                write!(f, r#"<g transform="{} scale(.55)">"#, translation((x + 11.0, y)))?;
                Mark::Tint(WOOD.into()).write(f, Cell::at(0, 0))?;
                sample.write(f, Cell::at(0, 0))?;
                write!(f, "</g>")?;
                x += 30.0;
            }
            let (y, text) = (y + 5.0, escaped(text));
            writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="start">{text}</text>"#)?;
        }
        Ok(())
    }
}

fn translation((x, y): (f32, f32)) -> String {
    format!("translate({x:.1} {y:.1})")
}

impl Mark {
    /// Draws the mark round the origin, which is the centre of `cell`.
    fn write(&self, f: &mut fmt::Formatter<'_>, cell: Cell) -> fmt::Result {
        match self {
            Self::Tint(fill) => {
                write!(f, r##"<path d="{HEXAGON}" fill="{fill}" stroke="#7a6a45"/>"##)
            }
            Self::Label(text) => write!(f, r#"<text y="5">{}</text>"#, escaped(text)),
            Self::Ring(ink) => {
                write!(f, r#"<circle r="17" fill="none" stroke="{ink}" stroke-width="3"/>"#)
            }
            Self::Dashes => {
                write!(f, r##"<circle r="17" fill="none" stroke="#222" stroke-dasharray="4"/>"##)
            }
            Self::Dot(color) => {
                write!(f, r##"<circle cy="9" r="5" fill="{}" stroke="#222"/>"##, STONES[*color])
            }
            Self::Triangle(color) => {
                write!(
                    f,
                    r##"<path d="M0-16l6 10h-12z" fill="{}" stroke="#222"/>"##,
                    STONES[*color]
                )
            }
            Self::Cross => {
                write!(f, r##"<path d="M-4 5l8 8m0-8l-8 8" stroke="#555" stroke-width="2"/>"##)
            }
            Self::Tie(other) => {
                // A slight bow keeps a long tie off the centres of the cells between.
                let (x, y) = (centre(*other).0 - centre(cell).0, centre(*other).1 - centre(cell).1);
                let (bend_x, bend_y) = (x / 2.0 + y / 5.0, y / 2.0 - x / 5.0);
                write!(
                    f,
                    r##"<g fill="#b3261e"><circle r="3.5"/><circle cx="{x:.1}" cy="{y:.1}" r="3.5"/></g>"##
                )?;
                write!(f, r#"<path d="M0 0Q{bend_x:.1} {bend_y:.1} {x:.1} {y:.1}" fill="none" "#)?;
                write!(f, r##"stroke="#b3261e" stroke-width="2"/>"##)
            }
        }
    }
}

impl fmt::Display for SvgBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (w, h) = self.far_corner();
        let (left, top) = (-1.1 * BORDER * PITCH - MARGIN, -BORDER * ROW - MARGIN);
        let (board_width, board_height) = (point(w, h).0 - 2.0 * left, point(w, h).1 - 2.0 * top);
        let letters = self.legend.iter().map(|(_, text)| text.len()).max().unwrap_or(0);
        let width = board_width.max(LETTER * letters as f32 + 30.0 + 2.0 * MARGIN).ceil();
        let lines = self.legend.len() as f32;
        let height = (board_height + LEGEND_LINE * lines + MARGIN * lines.min(1.0)).ceil();
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        write!(f, r#"viewBox="{left:.0} {top:.0} {width} {height}" font-family="sans-serif" "#)?;
        writeln!(f, r##"font-size="15" text-anchor="middle" fill="#222">"##)?;
        write!(f, r#"<rect x="{left:.0}" y="{top:.0}" width="{width}" height="{height}" "#)?;
        writeln!(f, r##"rx="8" fill="#f4f1ea"/>"##)?;
        self.write_edges(f)?;
        self.write_coordinates(f)?;
        self.write_cells(f)?;
        self.write_legend(f, (left + MARGIN, top + board_height))?;
        writeln!(f, "</svg>")
    }
}

#[test]
fn text_stays_text() {
    let mut picture = SvgBoard::new(&crate::board::exhaustive::board("2", "a1", ""));
    picture.note(None, "<b>&");
    assert!(picture.to_string().contains(">&lt;b&gt;&amp;</text>"));
}
