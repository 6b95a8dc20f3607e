//! Game records: SGF (<https://www.red-bean.com/sgf/hex.html>) in its dialects, links, lists of
//! moves and HexWiki diagrams.
//!
//! A record is read whole or not at all, and an error names its line and column. Its game is the
//! main line. Variations, comments and other properties are kept, and written again with it.
//!
//! ```
//! use toluene::record::Record;
//!
//! let record = Record::from_sgf("(;GM[11]SZ[5]PB[Ada];B[c2]C[Bold.];W[swap-pieces];B[c3])")?;
//! assert_eq!(record.black, "Ada");
//! assert_eq!(record.game.moves().len(), 3);
//! assert!(record.to_sgf().contains("C[Bold.]"));
//! assert_eq!(Record::from_sgf(&record.to_sgf())?, record);
//!
//! let listed: Record = "c2 swap f7".parse()?;
//! assert_eq!(listed.to_link(), "https://hexworld.org/board/#11c1,c2:sf7");
//! # Ok::<(), toluene::record::RecordError>(())
//! ```

mod diagram;
mod fault;
mod foreign;
mod link;
mod list;
mod merge;
mod outline;
mod read;
mod replay;
mod selection;
mod sgf;
mod surroundings;
mod tree;
mod variations;
mod words;

use std::io;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use merge::Merged;
pub(crate) use outline::Outline;
pub(crate) use read::Reading;
pub(crate) use selection::Selection;
pub(crate) use tree::Tree;

use crate::board::Game;
#[cfg(feature = "save")]
use crate::files::{is_same_file, write_atomically};
use merge::Source;

/// The size of the largest record file.
pub(crate) const MAX_BYTES: u64 = 8 << 20;

/// A game, and what its file says about it. Text that the file lacks is empty.
///
/// Two records are equal if their public fields are.
#[derive(Clone, Debug)]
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
    /// All that was read, if the record was read.
    source: Option<Arc<Source>>,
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
    /// The text is a game's web address, a web page or JSON. The message says what to download.
    #[error("{0}")]
    Foreign(String),
}

impl Record {
    /// A record of `game` with no names, result or comment.
    pub fn new(game: Game) -> Self {
        let [black, white, result, comment] = Default::default();
        Self { game, black, white, result, comment, source: None }
    }

    /// Reads SGF text.
    ///
    /// # Errors
    /// The text is not a legal game of Hex in SGF.
    pub fn from_sgf(text: &str) -> Result<Self, RecordError> {
        Ok(Reading::of_sgf(text)?.record)
    }

    /// Reads a file that holds SGF, a link, a list of moves or a diagram.
    ///
    /// # Errors
    /// The file cannot be read, or is not a legal game of Hex.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RecordError> {
        Ok(Reading::of_file(path.as_ref(), Selection::default())?.record)
    }

    /// The record as standard SGF, which HexGui opens. All that was read is in it; moves that the
    /// game no longer has are a variation.
    pub fn to_sgf(&self) -> String {
        self.merged().tree.into_sgf()
    }

    /// The same without the moves that followed the game's last.
    pub(crate) fn to_cut_sgf(&self) -> String {
        self.merged().cut().into_sgf()
    }

    /// Writes an SGF file.
    ///
    /// # Errors
    /// The file cannot be written; it is a database, network, shard or book; or the record came
    /// from it and is only a part of it. Any file of that name is then as it was.
    #[cfg(feature = "save")]
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let part_of = self.source.as_ref().and_then(|source| source.part_of.as_ref());
        if let Some((_, rest)) = part_of.filter(|(file, _)| is_same_file(file, path.as_ref())) {
            return Err(io::Error::other(format!("its {rest} would be lost; give another name")));
        }
        write_atomically(path.as_ref(), self.to_sgf())
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.game == other.game
            && [&self.black, &self.white, &self.result, &self.comment]
                == [&other.black, &other.white, &other.result, &other.comment]
    }
}

impl Eq for Record {}

/// Reads SGF, a link (up to its cursor), a list of moves or a diagram.
impl FromStr for Record {
    type Err = RecordError;

    fn from_str(text: &str) -> Result<Self, RecordError> {
        Ok(Reading::of_text(text, Selection::default())?.record)
    }
}
