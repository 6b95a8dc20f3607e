//! Why a match cannot start or go on.

use std::io;
use std::path::{Path, PathBuf};

use crate::board::Size;

/// Why a match cannot start or go on. An engine's fault in a game is a result, not an error.
///
/// ```
/// use toluene::tournament::{Entrant, Event, Match, MatchError};
///
/// let alone = Event::new([Entrant::new("toluene")]);
/// assert!(matches!(Match::open("games", &alone), Err(MatchError::Invalid(_))));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// A file cannot be read or written, or holds something else than it should.
    #[error("{path}: {cause}")]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
    /// One line of a file is wrong.
    #[error("{path}, line {line}: {cause}")]
    Line {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The event cannot be played as it is described.
    #[error("{0}")]
    Invalid(String),
    /// Another match holds the folder.
    #[error("another match is running in {0}")]
    FolderInUse(PathBuf),
    /// The folder holds games that were played by other engines or rules.
    #[error("{folder} holds a different match: {difference}. Use another folder")]
    DifferentMatch {
        /// The folder.
        folder: PathBuf,
        /// The first difference that was found.
        difference: String,
    },
    /// An engine does not start, or refuses its set-up or the board.
    #[error("cannot set up engine '{name}': {cause}")]
    SetUp {
        /// The engine.
        name: String,
        /// What it did.
        cause: String,
    },
    /// An engine failed the trial that comes before the first game.
    #[error("engine '{name}' cannot play on {size}, so no game was started: {cause}")]
    CannotPlay {
        /// The engine.
        name: String,
        /// The board of the trial.
        size: Size,
        /// What it did.
        cause: String,
    },
    /// A file in the folder has a name that the match needs.
    #[error(
        "{0} was not made by this match, and would be replaced. Move it, or use another folder"
    )]
    NotOurs(PathBuf),
    /// The stop flag was raised before the last game. The finished games are saved.
    #[error("interrupted; run the same command to resume")]
    Interrupted,
}

impl MatchError {
    pub(super) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    pub(super) fn content(path: &Path, cause: impl Into<String>) -> Self {
        Self::file(path)(io::Error::other(cause.into()))
    }

    pub(super) fn line(path: &Path, line: usize, cause: impl Into<String>) -> Self {
        Self::Line { path: path.to_owned(), line, cause: cause.into() }
    }
}
