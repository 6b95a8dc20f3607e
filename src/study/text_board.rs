//! A board for a terminal. It reads the same without colour, which only adds clarity.

use std::collections::BTreeMap;
use std::fmt;

use crate::board::{Board, Cell, Color};

/// The width of a terminal. A larger board is drawn closer together, if its marks allow.
const COLUMNS: usize = 80;

/// ANSI styles. The board has a background of its own, so that black and white stones are black
/// and white in light and dark terminals alike.
const BLANK: &str = "0";
const WOOD: &str = "0;38;5;94;48;5;179";
const MARK: &str = "0;1;38;5;88;48;5;179";
const STONES: [&str; 2] = ["0;38;5;16;48;5;179", "0;38;5;231;48;5;179"];
const EDGES: [&str; 2] = ["0;38;5;231;48;5;16", "0;38;5;16;48;5;231"];

/// A rhombus of cells, with letters along Black's edges and numbers along White's. Display it.
#[derive(Clone, Debug)]
pub(crate) struct TextBoard {
    board: Board,
    marks: BTreeMap<Cell, String>,
    last_move: Option<Cell>,
    colored: bool,
}

/// The characters of one line, each with its style.
#[derive(Default)]
struct Line(Vec<(char, &'static str)>);

impl TextBoard {
    pub fn new(board: &Board) -> Self {
        Self { board: *board, marks: BTreeMap::new(), last_move: None, colored: false }
    }

    /// Uses ANSI colour, and discs for stones in place of `B` and `W`.
    pub fn colored(self, colored: bool) -> Self {
        Self { colored, ..self }
    }

    /// Puts brackets round a cell.
    pub fn last_move(self, last_move: Option<Cell>) -> Self {
        Self { last_move, ..self }
    }

    /// Shows up to three characters in place of a cell.
    pub fn mark(mut self, cell: Cell, text: impl fmt::Display) -> Self {
        self.marks.insert(cell, text.to_string().chars().take(3).collect());
        self
    }

    /// How far each row lies to the right of the one above: half the distance between cells.
    fn slant(&self) -> usize {
        let size = self.board.size();
        let fits = 4 * size.width() + 2 * size.height() + 6 <= COLUMNS;
        if fits || self.marks.values().any(|mark| mark.chars().count() > 1) { 2 } else { 1 }
    }

    /// Where a column's cell lies on a line. Line 0 holds the upper letters.
    fn centre(&self, line: usize, column: usize) -> usize {
        3 + self.slant() * (line + 2 * column + 1)
    }

    /// The line's share of the board, filled with one style.
    fn band(&self, line: usize, style: &'static str) -> Line {
        let mut band = Line::default();
        let width = 2 * self.slant() * self.board.size().width() + 1;
        band.put(self.centre(line, 0) - self.slant(), &" ".repeat(width), style);
        band
    }

    fn letters(&self, line: usize) -> Line {
        let mut letters = self.band(line, EDGES[Color::Black]);
        for (column, letter) in ('a'..).take(self.board.size().width()).enumerate() {
            letters.put(self.centre(line, column), &letter.to_string(), EDGES[Color::Black]);
        }
        letters
    }

    fn row(&self, row: usize) -> Line {
        let (number, width) = (row + 1, self.board.size().width());
        let mut line = self.band(number, WOOD);
        let (left, right) = (self.centre(number, 0) - self.slant() - 3, line.0.len());
        line.put(left, &format!("{number:>2} "), EDGES[Color::White]);
        line.put(right, &format!(" {number:<2}"), EDGES[Color::White]);
        for column in 0..width {
            let (cell, centre) = (Cell::at(column, row), self.centre(number, column));
            if self.last_move == Some(cell) {
                line.put(centre - 1, "( )", MARK);
            }
            let (text, style) = self.face(cell);
            line.put(centre - text.chars().count() / 2, &text, style);
        }
        line
    }

    fn face(&self, cell: Cell) -> (String, &'static str) {
        match (self.marks.get(&cell), self.board.color_at(cell)) {
            (Some(mark), _) => (mark.clone(), MARK),
            (None, Some(color)) if self.colored => ("●".into(), STONES[color]),
            (None, Some(color)) => (color.letter().into(), BLANK),
            (None, None) => (if self.colored { "·" } else { "." }.into(), WOOD),
        }
    }
}

/// Ends with a line break.
impl fmt::Display for TextBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let height = self.board.size().height();
        let rows = (0..height).map(|row| self.row(row));
        let mut lines = [self.letters(0)].into_iter().chain(rows).chain([self.letters(height + 1)]);
        lines.try_for_each(|line| line.write(f, self.colored))
    }
}

impl Line {
    fn put(&mut self, start: usize, text: &str, style: &'static str) {
        for (place, character) in (start..).zip(text.chars()) {
            self.0.resize(self.0.len().max(place + 1), (' ', BLANK));
            self.0[place] = (character, style);
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, colored: bool) -> fmt::Result {
        let text = |run: &[(char, &str)]| run.iter().map(|place| place.0).collect::<String>();
        if !colored {
            return writeln!(f, "{}", text(&self.0).trim_end());
        }
        for run in self.0.chunk_by(|a, b| a.1 == b.1) {
            write!(f, "\x1b[{}m{}", run[0].1, text(run))?;
        }
        writeln!(f, "\x1b[{BLANK}m")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::board;

    #[test]
    fn stones_marks_and_the_last_move_keep_their_columns() {
        let drawn = TextBoard::new(&board("3x2", "a1", "c2"))
            .last_move("c2".parse().ok())
            .mark("b1".parse().unwrap(), 57);
        let expected = [
            "     a   b   c",
            "   1   B  57   .   1",
            "     2   .   .  (W)  2",
            "           a   b   c\n",
        ];
        assert_eq!(drawn.to_string(), expected.join("\n"));
    }

    #[test]
    fn every_board_fits_a_terminal_and_colour_changes_no_position() {
        let styles = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap();
        for side in 1..=19 {
            let drawn = TextBoard::new(&board(&side.to_string(), "a1", ""));
            let colored = drawn.clone().colored(true).to_string();
            let bare = styles.replace_all(&colored, "").replace('●', "B").replace('·', ".");
            assert!(bare.lines().all(|line| line.len() <= COLUMNS), "{bare}");
            assert!(bare.lines().map(str::trim_end).eq(drawn.to_string().lines()));
        }
    }
}
