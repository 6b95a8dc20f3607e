//! Opening books, to look positions up.

use std::path::PathBuf;

use pyo3::prelude::*;
use toluene::engine::OpeningBook;

use crate::game::Game;
use crate::value_error;

/// The opening book in a file, or else the embedded ones.
#[pyclass(frozen, module = "toluene")]
pub struct Book(OpeningBook);

#[pymethods]
impl Book {
    #[classattr]
    const OPENER_SENSITIVITY: f64 = OpeningBook::OPENER_SENSITIVITY;

    #[new]
    #[pyo3(signature = (path = None))]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let book = py.detach(|| path.map_or_else(|| Ok(OpeningBook::builtin()), OpeningBook::load));
        book.map(Self).map_err(value_error)
    }

    /// Reads the contents of a book's file.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, contents: &[u8]) -> PyResult<Self> {
        py.detach(|| OpeningBook::from_bytes(contents)).map(Self).map_err(value_error)
    }

    /// The book's moves, best first, each with its win rate and whether that is proved.
    fn moves(&self, game: &Game) -> Vec<(String, f32, bool)> {
        let (board, mover) = game.position();
        let moves = self.0.moves(&board, mover).into_iter();
        moves.map(|(cell, value)| (cell.to_string(), value.win_rate(), value.is_proved())).collect()
    }

    fn __len__(&self) -> usize {
        self.0.positions()
    }
}
