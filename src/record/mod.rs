//! Game records: SGF (<https://www.red-bean.com/sgf/hex.html>) in its dialects, HexWorld links and
//! lists of moves.
//!
//! A record is read whole or not at all, and an error names its line and column. Only the main
//! line of one game is kept.
//!
//! ```
//! use toluene::record::Record;
//!
//! let record = Record::from_sgf("(;GM[11]SZ[5]PB[Ada];B[c2];W[swap-pieces];B[c3])")?;
//! assert_eq!(record.black, "Ada");
//! assert_eq!(record.game.moves().len(), 3);
//! assert_eq!(Record::from_sgf(&record.to_sgf())?, record);
//!
//! let listed: Record = "c2 swap f7".parse()?;
//! assert_eq!(listed.to_link(), "https://hexworld.org/board/#11c1,c2:sf7");
//! # Ok::<(), toluene::record::RecordError>(())
//! ```

mod dialect;
mod fault;
mod link;
mod list;
mod selection;
mod sgf;
mod syntax;
mod words;
mod write;

use std::io;
use std::path::Path;
use std::str::FromStr;

pub(crate) use selection::{Reading, Selection};
pub(crate) use write::escaped;

use crate::board::Game;
use crate::files::{decode, read_stream, read_text, write_atomically};

/// The size of the largest record file.
const MAX_BYTES: u64 = 8 << 20;

/// A game, and what its file says about it. Text that the file lacks is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The main line. It starts from the last node that sets up stones, if there is one.
    pub game: Game,
    /// The name of the player who began as Black.
    pub black: String,
    /// The name of the player who began as White.
    pub white: String,
    /// The result as SGF spells it, such as `B+` or `W+Resign`.
    pub result: String,
    /// The comment on the game as a whole.
    pub comment: String,
}

/// Why a record could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The file could not be read, or is larger than 8 MiB.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is not a legal game of Hex, or nests variations more than 10,000 deep.
    #[error("line {line}, column {column}: {cause}")]
    Invalid {
        /// The line of the fault, from 1.
        line: usize,
        /// The character of the fault in its line, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
}

impl Record {
    /// A record of `game` with no names, result or comment.
    pub fn new(game: Game) -> Self {
        let [black, white, result, comment] = Default::default();
        Self { game, black, white, result, comment }
    }

    /// Reads SGF text.
    ///
    /// # Errors
    /// The text is not a legal game of Hex in SGF.
    pub fn from_sgf(text: &str) -> Result<Self, RecordError> {
        let reading = sgf::read(text, Selection::default());
        Ok(reading.map_err(|fault| fault.placed_in(text))?.record)
    }

    /// Reads a file that holds SGF, a HexWorld link or a list of moves.
    ///
    /// # Errors
    /// The file cannot be read, or is not a legal game of Hex.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RecordError> {
        read_text(path.as_ref(), MAX_BYTES)?.parse()
    }

    /// Reads any kind of record as the position that `selection` picks. As in play, a resignation
    /// is then a result and not a move.
    pub(crate) fn select(text: &str, selection: Selection) -> Result<Reading, RecordError> {
        Ok(read_any(text, selection)?.with_plain_result())
    }

    /// [`Record::select`] on a file or a pipe.
    pub(crate) fn select_from(
        source: impl io::Read,
        selection: Selection,
    ) -> Result<Reading, RecordError> {
        Self::select(&decode(&read_stream(source, MAX_BYTES)?), selection)
    }

    /// Writes an SGF file.
    ///
    /// # Errors
    /// The file cannot be written. Any file of that name is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        write_atomically(path.as_ref(), self.to_sgf())
    }
}

/// Reads SGF, a HexWorld link (up to its cursor) or a list of moves.
impl FromStr for Record {
    type Err = RecordError;

    fn from_str(text: &str) -> Result<Self, RecordError> {
        Ok(read_any(text, Selection::default())?.record)
    }
}

fn read_any(text: &str, selection: Selection) -> Result<Reading, RecordError> {
    let text = text.trim_start_matches('\u{feff}');
    // SGF comes first, because its comments may quote anything.
    let read = match syntax::next_game(text) {
        Some(_) => sgf::read,
        None if link::links(text).next().is_some() => link::read,
        None if text.trim_start().starts_with('(') => sgf::read,
        None => list::read,
    };
    read(text, selection).map_err(|fault| fault.placed_in(text))
}
