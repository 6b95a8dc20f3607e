//! The rules of Hex: colours, cells, boards and games.
//!
//! `a1` is the top-left acute corner. Black joins the first row to the last, and White the first
//! column to the last. A [`Cell`] means the same on every [`Size`], so no type here is generic.
//!
//! ```
//! use toluene::board::{Color, Game, Size};
//!
//! let mut game = Game::new(Size::square(2)?);
//! game.play(Color::Black, "a1".parse()?)?;
//! game.play(Color::White, "b1".parse()?)?;
//! game.play(Color::Black, "a2".parse()?)?;
//! assert_eq!(game.board().winner(), Some(Color::Black));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod board;
mod cell;
mod cell_set;
mod color;
#[cfg(test)]
pub(crate) mod exhaustive;
mod game;
mod moves;
mod orientation;
mod size;

pub(crate) use bits::Bits;
pub use board::Board;
pub use cell::Cell;
pub use cell_set::{CellSet, Cells};
pub use color::Color;
pub use game::{Game, IllegalMove};
pub use moves::Move;
pub(crate) use orientation::Orientation;
pub use size::Size;

/// A word that names no colour, cell, move or board size.
///
/// ```
/// use toluene::board::{Cell, ParseError};
///
/// let error: ParseError = "z9".parse::<Cell>().unwrap_err();
/// assert_eq!(error.to_string(), "'z9' is not a cell from a1 to s19");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{word}' is not {expected}")]
pub struct ParseError {
    word: String,
    expected: &'static str,
}

impl ParseError {
    fn new(word: &str, expected: &'static str) -> Self {
        Self { word: word.to_owned(), expected }
    }
}
