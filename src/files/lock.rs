//! One writer at a time for a file that is read, changed and written back.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::output::{has_hard_links, without_links};

/// Keeps other writers out until it is dropped or the process ends. Readers are not held up.
pub struct WriteLock {
    /// Each save makes a new file, so the lock is on an empty one beside it.
    marker_path: PathBuf,
    _marker: Handle,
    /// A file with hard links is saved in place, and each of its names has another marker.
    _linked: Option<File>,
}

impl WriteLock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let target = without_links(path)?;
        let linked = has_hard_links(&target).then(|| locked(File::open(&target)?)).transpose()?;
        let marker_path = target.with_added_extension("toluene-lock");
        loop {
            let marker = File::options().create(true).append(true).open(&marker_path)?;
            let marker = Handle::from_file(locked(marker)?)?;
            // The last writer may have removed the marker between its opening and its locking.
            if Handle::from_path(&marker_path).is_ok_and(|current| current == marker) {
                return Ok(Self { marker_path, _marker: marker, _linked: linked });
            }
        }
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        // A marker that stays behind is unlocked, and so does no harm.
        let _ = fs::remove_file(&self.marker_path);
    }
}

fn locked(file: File) -> io::Result<File> {
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("it is locked, because another command is writing it"))
        }
        Err(TryLockError::Error(error)) => Err(error),
    }
}
