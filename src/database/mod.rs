//! Solved positions on disk, so that a solve can be resumed and its proofs reused.
//!
//! A key is a whole position, never a hash, and every stored proof carries a checksum: neither a
//! collision nor damage can become a false proof. A file is verified before a byte of it changes.

mod buffer;
mod entry;
mod error;
mod export;
mod overlay;
mod source;
mod store;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam::channel::{self, RecvTimeoutError, Sender};

use crate::board::{Board, Color};
use crate::solver::{ProofStore, Solved};
use buffer::Buffered;
use entry::Canonical;
pub use error::{DatabaseError, DatabaseFault};
pub(crate) use source::Source;
use store::{Change, Store};

/// The version of both the database and the export.
pub(crate) const FORMAT: u32 = 1;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(3);

/// Receives the key and the value of each entry in turn.
type EntryVisitor<'a> = &'a mut dyn FnMut(&[u8], &[u8]) -> Result<(), DatabaseFault>;

/// A file of solved positions, which several threads and solvers of one process can share.
///
/// New proofs are saved every three seconds and on drop. Only [`Database::checkpoint`] can tell
/// that saving failed, so call it when the work is done.
///
/// ```
/// use toluene::solver::Database;
///
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
/// let laptop = Database::open(folder.join("laptop.db"))?;
/// laptop.export(folder.join("laptop.proofs"))?;
///
/// let all = Database::open(folder.join("all.db"))?;
/// let new_positions = all.merge(&[folder.join("laptop.proofs")])?;
/// # assert_eq!(new_positions, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Database {
    path: PathBuf,
    proofs: Arc<Buffered>,
    /// The thread that makes the checkpoints, and a way to ask it for one early.
    saver: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Database {
    /// Opens and locks a database, or creates it if the file is missing or empty. This reads the
    /// whole file to verify it.
    ///
    /// # Errors
    /// The file is locked, damaged, too new or not a database; it is then left untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, DatabaseError> {
        let path = path.as_ref();
        let proofs = Store::open(path).and_then(Buffered::new).map_err(|fault| fault.at(path))?;
        let proofs = Arc::new(proofs);
        let (wake, woken) = channel::bounded(1);
        let (shared, name) = (Arc::clone(&proofs), path.to_owned());
        let thread = thread::spawn(move || {
            let mut open = true;
            while open {
                open =
                    woken.recv_timeout(CHECKPOINT_INTERVAL) != Err(RecvTimeoutError::Disconnected);
                if let Err(fault) = shared.checkpoint() {
                    return log::error!("{}; no more proofs are saved", fault.at(&name));
                }
            }
        });
        Ok(Self { path: path.to_owned(), proofs, saver: Some((wake, thread)) })
    }

    /// Returns once every proof so far is on disk, where it survives a crash.
    ///
    /// # Errors
    /// A read or a write has failed, now or at any time since the database was opened.
    pub fn checkpoint(&self) -> Result<(), DatabaseError> {
        self.proofs.checkpoint().map_err(|fault| fault.at(&self.path))
    }

    /// Adds the proofs in other databases and exports, which are only read. Returns the number of
    /// new positions.
    ///
    /// # Errors
    /// A file cannot be used, or two proofs disagree about a winner; nothing is then added.
    pub fn merge(&self, sources: &[impl AsRef<Path>]) -> Result<u64, DatabaseError> {
        let add_all = |change: &mut Change| {
            sources.iter().map(AsRef::as_ref).try_for_each(|path| {
                let source = Source::open(path)?;
                change.add(|add| source.for_each(add)).map_err(|fault| fault.at(path))
            })
        };
        self.proofs.edit(add_all, |fault| fault.at(&self.path))
    }

    /// Writes every proof to a compact sorted file that [`Database::merge`] reads. Returns the
    /// number of positions.
    ///
    /// # Errors
    /// Reading or writing fails, or `path` is an existing file that is not an export.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<u64, DatabaseError> {
        self.checkpoint()?;
        let (path, stored) = (path.as_ref(), self.proofs.stored());
        export::write(path, |visit| stored.for_each(visit)).map_err(|fault| fault.at(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

impl ProofStore for Database {
    /// A proof that cannot be read counts as missing, and fails the next checkpoint.
    fn get(&self, board: &Board, mover: Color) -> Option<Solved> {
        let position = Canonical::new(board, mover);
        let value = self.proofs.note(self.proofs.get(&position.key))??;
        self.proofs.note(position.decode(&value))
    }

    /// Panics if the position has been proved for the other player, because one of the two proofs
    /// is then false.
    fn put(&self, board: &Board, mover: Color, solved: Solved) {
        assert!(
            self.get(board, mover).is_none_or(|known| known.winner == solved.winner),
            "{board:?} with {mover} to move is proved for both players"
        );
        let position = Canonical::new(board, mover);
        let value = position.encode(solved);
        let is_due = self.proofs.note(self.proofs.put(position.key, value));
        if let (Some(true), Some((wake, _))) = (is_due, &self.saver) {
            // If this fails, the saver has been woken already.
            wake.try_send(()).ok();
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if let Some((wake, thread)) = self.saver.take() {
            // The saver makes a last checkpoint when its channel closes.
            drop(wake);
            thread.join().ok();
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Database").field(&self.path).finish()
    }
}
