//! An opening book as a program that embeds the engine sees it.

use std::path::Path;

use super::Value;
use crate::board::{Board, Cell, Color};
use crate::book::{self, Book, BookError, Source};
use crate::files::decode;

/// An opening book, to look positions up or to [play from](super::Engine::set_book).
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::{OpeningBook, Value};
///
/// let moves = OpeningBook::builtin().moves(&Board::new(Size::square(7)?), Color::Black);
/// assert!(moves.contains(&("d4".parse()?, Value::Win)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct OpeningBook(pub(super) Source);

/// Why an opening book could not be read.
///
/// ```
/// let error = toluene::engine::OpeningBook::from_bytes(b"a1 b2").err().unwrap();
/// assert!(error.to_string().contains("line 1: a book begins with"));
/// ```
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct OpeningBookError(BookError);

impl OpeningBook {
    /// The builder takes a first move that gives up `x` of win rate to be played in proportion to
    /// `exp(-OPENER_SENSITIVITY * x)`.
    pub const OPENER_SENSITIVITY: f64 = book::OPENER_SENSITIVITY;

    /// The books that are embedded in the program.
    pub fn builtin() -> Self {
        Self(Source::Shipped)
    }

    /// Reads a book's file.
    ///
    /// # Errors
    /// The file cannot be read, is larger than 256 MiB, or is not a whole book of a known version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, OpeningBookError> {
        Source::open(Some(path.as_ref())).map(Self).map_err(OpeningBookError)
    }

    /// Reads the contents of a book's file.
    ///
    /// # Errors
    /// They are not a whole book of a known version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, OpeningBookError> {
        let damaged =
            |(line, why)| OpeningBookError(BookError::Damaged("the book".into(), line, why));
        Ok(Self(Book::parse(&decode(bytes)).map_err(damaged)?.into()))
    }

    /// The number of positions.
    pub fn positions(&self) -> usize {
        self.0.positions()
    }

    /// The book's moves with their values for `mover`, best first.
    pub fn moves(&self, board: &Board, mover: Color) -> Vec<(Cell, Value)> {
        let scores = self.0.scores(board, mover).into_iter();
        scores.map(|score| (score.cell, score.worth.into())).collect()
    }
}
