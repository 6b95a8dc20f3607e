//! The one form in which a book holds all the symmetric forms of a position.

use std::fmt;
use std::str::FromStr;

use crate::board::{Board, Cell, Color, Orientation, ParseError};

/// No position in a book has more stones, so later moves of a game cost no probe.
pub const MAX_STONES: usize = 60;

/// A position with Black to move. Of the board and its half turn, it is the one whose stones come
/// first in row order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(Board);

impl Key {
    /// The key, and the symmetry that takes the cells of `board` to it.
    pub fn oriented(board: &Board, mover: Color) -> (Self, Orientation) {
        let [unturned, turned] = Orientation::for_mover(board.size(), mover);
        let board = if mover == Color::White { board.transposed() } else { *board };
        let rotated = board.rotated();
        let stones = |board: &Board| Color::BOTH.map(|color| board.stones(color)).into_iter();
        if stones(&rotated).flatten().lt(stones(&board).flatten()) {
            (Self(rotated), turned)
        } else {
            (Self(board), unturned)
        }
    }

    pub fn new(board: &Board, mover: Color) -> Self {
        Self::oriented(board, mover).0
    }

    pub fn board(&self) -> &Board {
        &self.0
    }

    pub fn stones(&self) -> usize {
        self.0.occupied().len()
    }

    pub fn after(&self, cell: Cell) -> Self {
        Self::new(&self.0.with(Color::Black, cell), Color::White)
    }

    /// The position after each move.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.0.empty_cells().iter().map(move |cell| self.after(cell))
    }
}

/// Writes `7x7/c3/a2,d4`: the size, Black's stones and White's.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] =
            Color::BOTH.map(|color| self.0.stones(color).to_string().replace(' ', ","));
        write!(f, "{}/{black}/{white}", self.0.size())
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let [size, black, white] = word.split('/').collect::<Vec<_>>()[..] else {
            return Err(format!("'{word}' is not a position such as 7x7/c3/a2,d4"));
        };
        let quote = |error: ParseError| error.to_string();
        let mut board = Board::new(size.parse().map_err(quote)?);
        for (color, cells) in Color::BOTH.into_iter().zip([black, white]) {
            for cell in cells.split_terminator(',') {
                let placed = board.place(color, cell.parse().map_err(quote)?);
                placed.map_err(|error| error.to_string())?;
            }
        }
        let key = Self::new(&board, Color::Black);
        if key.stones() > MAX_STONES {
            return Err(format!("the position has more than {MAX_STONES} stones"));
        }
        if key.0 == board { Ok(key) } else { Err(format!("'{word}' must be written {key}")) }
    }
}
