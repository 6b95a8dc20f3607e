//! `toluene.Game`: a game, with all that its record says.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use toluene::board::{self, Board, Color, Move, Size};
use toluene::record::{Record, RecordError};

use crate::results::names;
use crate::value_error;

/// A game of Hex. `size` is a side from 1 to 19, a width and a height, or text such as `"7x5"`.
///
/// Black joins the top to the bottom, and moves first. A cell is named by its column and its row,
/// from `"a1"`.
#[pyclass(eq, module = "toluene")]
#[derive(Clone, PartialEq)]
pub struct Game(pub Record);

#[derive(FromPyObject)]
pub enum AnySize {
    Side(i64),
    Sides((i64, i64)),
    Text(String),
}

impl AnySize {
    pub fn size(&self) -> PyResult<Size> {
        match self {
            Self::Side(side) => side.to_string().parse(),
            Self::Sides((width, height)) => format!("{width}x{height}").parse(),
            Self::Text(text) => text.parse(),
        }
        .map_err(value_error)
    }
}

impl Game {
    pub fn position(&self) -> (Board, Color) {
        (*self.0.game.board(), self.0.game.to_move())
    }
}

fn read(record: Result<Record, RecordError>) -> PyResult<Game> {
    record.map(Game).map_err(|error| match error {
        RecordError::Io(error) => error.into(),
        error => value_error(error),
    })
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (size = AnySize::Side(11)), text_signature = "(size=11)")]
    fn new(size: AnySize) -> PyResult<Self> {
        Ok(Self(Record::new(board::Game::new(size.size()?))))
    }

    /// Reads SGF, a link, a list of moves or a diagram.
    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        read(text.parse())
    }

    /// Reads a file that holds any of those.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        read(Record::load(path))
    }

    /// A game that starts from these stones.
    #[staticmethod]
    #[pyo3(signature = (size, black, white, to_move))]
    fn from_stones(
        size: AnySize,
        black: Vec<String>,
        white: Vec<String>,
        to_move: &str,
    ) -> PyResult<Self> {
        let mut board = Board::new(size.size()?);
        for (color, cells) in Color::BOTH.into_iter().zip([black, white]) {
            for cell in cells {
                board.place(color, cell.parse().map_err(value_error)?).map_err(value_error)?;
            }
        }
        Ok(Self(Record::new(board::Game::from_setup(board, to_move.parse().map_err(value_error)?))))
    }

    /// Plays a cell, `"swap-pieces"`, `"swap-sides"`, `"pass"` or `"resign"`, by default in turn.
    #[pyo3(signature = (r#move, color = None))]
    fn play(&mut self, r#move: &str, color: Option<&str>) -> PyResult<()> {
        let color = color.map_or(Ok(self.0.game.to_move()), str::parse).map_err(value_error)?;
        self.0.game.play(color, r#move.parse().map_err(value_error)?).map_err(value_error)
    }

    /// Takes back the last move, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        let (_, action) =
            self.0.game.undo().ok_or_else(|| value_error("there is no move to undo"))?;
        Ok(action.to_string())
    }

    /// The width and the height.
    #[getter]
    fn size(&self) -> (usize, usize) {
        let size = self.0.game.board().size();
        (size.width(), size.height())
    }

    /// The moves so far.
    #[getter]
    fn moves(&self) -> Vec<String> {
        names(self.0.game.moves().iter().map(|(_, action)| action))
    }

    /// The player whose turn it is.
    #[getter]
    fn to_move(&self) -> String {
        self.0.game.to_move().to_string()
    }

    /// The player who has a chain, or whose opponent has resigned.
    #[getter]
    fn winner(&self) -> Option<String> {
        let resigned = self.0.game.moves().last().filter(|(_, action)| *action == Move::Resign);
        let winner = self.0.game.board().winner().or(resigned.map(|&(loser, _)| !loser));
        winner.map(|winner| winner.to_string())
    }

    /// Whether the player to move could swap, if the swap rule applies.
    #[getter]
    fn can_swap(&self) -> bool {
        self.0.game.can_swap(self.0.game.to_move())
    }

    /// The names of the players who began as Black and as White.
    #[getter]
    fn players(&self) -> (&str, &str) {
        (&self.0.black, &self.0.white)
    }

    #[setter]
    fn set_players(&mut self, players: (String, String)) {
        (self.0.black, self.0.white) = players;
    }

    /// The result as SGF spells it, such as `"B+"`.
    #[getter]
    fn result(&self) -> &str {
        &self.0.result
    }

    #[setter]
    fn set_result(&mut self, result: String) {
        self.0.result = result;
    }

    /// The cells of one player, row by row.
    fn stones(&self, color: &str) -> PyResult<Vec<String>> {
        Ok(names(self.0.game.board().stones(color.parse().map_err(value_error)?)))
    }

    /// The empty cells, row by row.
    fn empty_cells(&self) -> Vec<String> {
        names(self.0.game.board().empty_cells())
    }

    /// The cells of this board, with only one of each two that a half turn exchanges.
    fn distinct_openings(&self) -> Vec<String> {
        names(self.0.game.board().size().distinct_openings())
    }

    /// The board by row and column: 1 for Black, -1 for White and 0 for an empty cell.
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let (board, size) = (self.0.game.board(), self.0.game.board().size());
        let sign = |cell| board.color_at(cell).map_or(0, |color| [1, -1][color]);
        PyArray1::from_iter(py, size.cells().iter().map(sign))
            .reshape([size.height(), size.width()])
    }

    /// Standard SGF, with all that the record held when it was read.
    fn to_sgf(&self) -> String {
        self.0.to_sgf()
    }

    /// A link to the game on hexworld.org.
    fn to_link(&self) -> String {
        self.0.to_link()
    }

    /// Writes an SGF file.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        Ok(self.0.save(path)?)
    }

    /// A game that can be played on without changing this one.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((slf.get_type().getattr("parse")?, (slf.borrow().to_sgf(),)))
    }

    fn __str__(&self) -> String {
        self.0.game.board().to_string()
    }

    fn __repr__(&self) -> String {
        format!("Game.parse('{}')", self.0.to_link())
    }

    /// A notebook draws the board by this.
    fn _repr_svg_(&self) -> String {
        toluene::study::board_svg(self.0.game.board())
    }
}
