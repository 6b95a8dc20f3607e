//! A backend for redb that reads a file but never changes it, because writes stay in memory.
//!
//! redb writes to a file as it opens it, and must repair one that a killed process left. With this
//! backend it can do both before we know whether the file is ours and undamaged.

use std::fs::File;
use std::ops::Bound;

use parking_lot::Mutex;
use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

type Result<T> = std::result::Result<T, BackendError>;

#[derive(Debug)]
pub(super) struct Overlay {
    file: FileBackend,
    changes: Mutex<Changes>,
}

#[derive(Debug)]
struct Changes {
    len: u64,
    /// The shortest length that redb has set. Bytes beyond it no longer come from the real file.
    kept: u64,
    /// Offsets and bytes, oldest first. Opening and closing write only a few pages.
    writes: Vec<(u64, Vec<u8>)>,
}

impl Overlay {
    pub fn new(file: File) -> std::io::Result<Self> {
        let len = file.metadata()?.len();
        let changes = Mutex::new(Changes { len, kept: len, writes: Vec::new() });
        Ok(Self { file: FileBackend::new(file), changes })
    }
}

impl StorageBackend for Overlay {
    fn len(&self) -> Result<u64> {
        Ok(self.changes.lock().len)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        let changes = self.changes.lock();
        let end = offset.saturating_add(out.len() as u64);
        if end > changes.len {
            return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into());
        }
        let (stored, added) = out.split_at_mut((changes.kept.clamp(offset, end) - offset) as usize);
        self.file.read(offset, stored)?;
        added.fill(0);
        for (at, bytes) in &changes.writes {
            let (from, to) = (offset.max(*at), end.min(at + bytes.len() as u64));
            if from < to {
                let overlap = |start: u64| (from - start) as usize..(to - start) as usize;
                out[overlap(offset)].copy_from_slice(&bytes[overlap(*at)]);
            }
        }
        Ok(())
    }

    fn set_len(&self, len: u64) -> Result<()> {
        let mut changes = self.changes.lock();
        (changes.len, changes.kept) = (len, changes.kept.min(len));
        for (at, bytes) in &mut changes.writes {
            bytes.truncate(len.saturating_sub(*at) as usize);
        }
        Ok(())
    }

    fn sync_data(&self) -> Result<()> {
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<()> {
        self.changes.lock().writes.push((offset, data.to_vec()));
        Ok(())
    }

    fn close(&self) -> Result<()> {
        self.file.close()
    }

    /// A shared lock is enough: it keeps a real writer out, and lets other readers in.
    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.file.try_lock_shared_range(start, end)
    }

    fn try_lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.file.try_lock_shared_range(start, end)
    }

    fn lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.file.lock_shared_range(start, end)
    }

    fn lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.file.lock_shared_range(start, end)
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.file.unlock_range(start, end)
    }

    fn query_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.file.query_lock_range(start, end)
    }
}
