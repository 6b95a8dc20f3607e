use std::fmt;
use std::str::FromStr;

use super::{ParseError, Size};

/// A cell such as `c2`. Cells sort row by row.
///
/// ```
/// use toluene::board::Cell;
///
/// let cell: Cell = "c2".parse()?;
/// assert_eq!((cell.column(), cell.row()), (2, 1));
/// assert_eq!(cell.to_string(), "c2");
/// assert!(cell < "a3".parse::<Cell>()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(u16);

impl Cell {
    /// The distance between the indices of two rows. It leaves one column unused, so that a shifted
    /// bit cannot wrap into the next row.
    pub(crate) const STRIDE: usize = Size::MAX_SIDE + 1;
    /// The length of an array indexed by [`Cell::index`].
    pub(crate) const INDICES: usize = Self::STRIDE * Size::MAX_SIDE;
    /// The (column, row) steps to the six neighbours, clockwise from the upper left.
    pub(crate) const STEPS: [(isize, isize); 6] =
        [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)];

    /// The cell at a zero-based column and row, if the largest board has one there.
    ///
    /// ```
    /// use toluene::board::Cell;
    ///
    /// assert_eq!(Cell::new(2, 1), Some("c2".parse::<Cell>()?));
    /// assert_eq!(Cell::new(19, 0), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn new(column: usize, row: usize) -> Option<Self> {
        if column < Size::MAX_SIDE && row < Size::MAX_SIDE {
            Some(Self::at(column, row))
        } else {
            None
        }
    }

    pub(crate) const fn at(column: usize, row: usize) -> Self {
        Self::from_index(row * Self::STRIDE + column)
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The zero-based column.
    pub const fn column(self) -> usize {
        self.index() % Self::STRIDE
    }

    /// The zero-based row.
    pub const fn row(self) -> usize {
        self.index() / Self::STRIDE
    }

    /// The mirror image in the long diagonal: `c2` becomes `b3`.
    ///
    /// ```
    /// use toluene::board::Cell;
    ///
    /// let cell: Cell = "c2".parse()?;
    /// assert_eq!(cell.transposed().to_string(), "b3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn transposed(self) -> Self {
        Self::at(self.row(), self.column())
    }

    /// The cell a (column, row) step away, if the largest board has one there.
    pub(crate) fn offset(self, (columns, rows): (isize, isize)) -> Option<Self> {
        Self::new(self.column().checked_add_signed(columns)?, self.row().checked_add_signed(rows)?)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", char::from(b'a' + self.column() as u8), self.row() + 1))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Cell {
    type Err = ParseError;

    fn from_str(word: &str) -> Result<Self, ParseError> {
        let cell = match word.as_bytes() {
            [letter, b'1'..=b'9', ..] if letter.is_ascii_alphabetic() => {
                let column = usize::from(letter.to_ascii_lowercase() - b'a');
                word[1..].parse().ok().and_then(|row: usize| Self::new(column, row - 1))
            }
            _ => None,
        };
        cell.ok_or_else(|| ParseError::new(word, "a cell from a1 to s19"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_reads_back_in_either_case() {
        for cell in Size::square(19).unwrap().cells() {
            assert_eq!(cell.to_string().parse(), Ok(cell));
            assert_eq!(cell.to_string().to_uppercase().parse(), Ok(cell));
        }
    }

    #[test]
    fn other_words_are_quoted_in_the_error() {
        for word in ["", "a", "a0", "a+1", "a20", "t1", "1a", "é1", "a1x"] {
            let error = word.parse::<Cell>().unwrap_err().to_string();
            assert!(error.starts_with(&format!("'{word}'")), "{error}");
        }
    }
}
