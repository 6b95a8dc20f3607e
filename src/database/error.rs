use std::io;
use std::path::{Path, PathBuf};

use super::FORMAT;
use super::store::REDB_FORMAT;
use crate::format_version;

/// A file of solved positions could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {fault}", path.display())]
#[non_exhaustive]
pub struct DatabaseError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: DatabaseFault,
}

/// What is wrong with a file of solved positions.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DatabaseFault {
    /// It is open elsewhere.
    #[error("the database is locked, because it is open elsewhere")]
    Locked,
    /// It is some other kind of file.
    #[error("not a Toluene database of solved positions")]
    Foreign,
    /// It is an export, and a database was needed.
    #[error("this is an export; import it into a database first")]
    IsExport,
    /// An export would have replaced it, and it is not an export itself.
    #[error("the file exists and is not an export, so it is not replaced")]
    InTheWay,
    /// It has this format version, which is unknown here.
    #[error("{}", format_version::refusal(*.0, FORMAT))]
    Version(u32),
    /// It has this version of redb's file format, which is older or newer than the one read here.
    #[error(
        "the file has redb's format {0}, and this Toluene reads redb's format {REDB_FORMAT}; \
         keep the file, run `toluene db export` on it with the Toluene that wrote it, \
         and `toluene db import` the export with this one"
    )]
    StorageVersion(u8),
    /// It failed a check.
    #[error("the file is damaged ({0})")]
    Damaged(String),
    /// Two proofs name different winners of the position described.
    #[error("two proofs disagree about the winner of {0}")]
    Contradiction(String),
    /// The system could not read or write it.
    #[error("{0}")]
    Io(String),
}

impl DatabaseFault {
    pub(super) fn damaged(cause: &str) -> Self {
        Self::Damaged(cause.to_owned())
    }

    pub(super) fn at(self, path: &Path) -> DatabaseError {
        DatabaseError { path: path.to_owned(), fault: self }
    }

    /// For `map_err`. It is not a `From`, which would make redb a part of the public API.
    pub(super) fn from_redb(error: impl Into<redb::Error>) -> Self {
        match error.into() {
            redb::Error::DatabaseAlreadyOpen | redb::Error::LockProtocolMismatch => Self::Locked,
            redb::Error::TableDoesNotExist(_)
            | redb::Error::TableTypeMismatch(_)
            | redb::Error::TableIsMultimap(_) => Self::Foreign,
            redb::Error::Corrupted(cause) => Self::Damaged(cause),
            redb::Error::Io(error) => error.into(),
            other => Self::Io(other.to_string()),
        }
    }
}

impl From<io::Error> for DatabaseFault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::damaged("it ends too soon"),
            io::ErrorKind::InvalidData => Self::Damaged(error.to_string()),
            _ => Self::Io(error.to_string()),
        }
    }
}
