//! Proofs on their way to disk.
//!
//! A proof moves from `fresh` to `writing` to `stored`, and each step is made under one lock, so
//! a reader always finds it. Nobody touches the disk while holding that lock.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::store::{Change, Snapshot, Store};
use super::{DatabaseFault as Fault, entry};

/// The most bytes that `fresh` or `writing` may hold. Together with redb's cache, they stay within
/// 25 MB.
const FULL_BYTES: usize = 4 << 20;
/// What an entry takes beyond its bytes: two vectors, their allocations and the map's slack.
const ENTRY_OVERHEAD: usize = 128;

/// Keys and values. They are sorted so that a checkpoint visits each page of the file once.
type Batch = BTreeMap<Vec<u8>, Vec<u8>>;

pub(super) struct Buffered {
    layers: Mutex<Layers>,
    /// Locked for the whole of each write.
    store: Mutex<Store>,
    /// The first failure. Proofs may have been lost to it, so every later checkpoint reports it.
    failure: OnceLock<Fault>,
}

struct Layers {
    fresh: Batch,
    fresh_bytes: usize,
    writing: Arc<Batch>,
    stored: Arc<Snapshot>,
}

impl Buffered {
    pub fn new(store: Store) -> Result<Self, Fault> {
        let stored = Arc::new(store.snapshot()?);
        let layers =
            Layers { fresh: Batch::new(), fresh_bytes: 0, writing: Arc::default(), stored };
        Ok(Self { layers: Mutex::new(layers), store: Mutex::new(store), failure: OnceLock::new() })
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        let layers = self.layers.lock();
        if let Some(value) = layers.fresh.get(key).or_else(|| layers.writing.get(key)) {
            return Ok(Some(value.clone()));
        }
        let stored = Arc::clone(&layers.stored);
        drop(layers);
        stored.get(key)
    }

    /// Adds a proof, and returns whether the buffer is half full, so that a checkpoint should
    /// start. If the disk has fallen so far behind that the buffer is full, this waits for it.
    pub fn put(&self, key: Vec<u8>, mut value: Vec<u8>) -> Result<bool, Fault> {
        self.health()?;
        let mut layers = self.layers.lock();
        match layers.fresh.get(&key) {
            Some(old) => value = entry::better(&key, old, &value)?.to_vec(),
            None => layers.fresh_bytes += key.len() + value.len() + ENTRY_OVERHEAD,
        }
        layers.fresh.insert(key, value);
        let bytes = layers.fresh_bytes;
        drop(layers);
        if bytes >= FULL_BYTES {
            return self.checkpoint().map(|()| false);
        }
        Ok(bytes >= FULL_BYTES / 2)
    }

    pub fn checkpoint(&self) -> Result<(), Fault> {
        let store = self.store.lock();
        let mut layers = self.layers.lock();
        let batch = Arc::new(std::mem::take(&mut layers.fresh));
        (layers.fresh_bytes, layers.writing) = (0, Arc::clone(&batch));
        drop(layers);
        if !batch.is_empty() {
            let write = || {
                let mut change = store.change()?;
                change.add(|add| batch.iter().try_for_each(|(key, value)| add(key, value)))?;
                self.commit(&store, change)
            };
            self.note(write());
        }
        self.layers.lock().writing = Arc::default();
        self.health()
    }

    /// Commits what `edit` adds, unless it fails. Returns the number of new positions.
    pub fn edit<E>(
        &self,
        edit: impl FnOnce(&mut Change) -> Result<(), E>,
        own_error: impl Fn(Fault) -> E,
    ) -> Result<u64, E> {
        self.checkpoint().map_err(&own_error)?;
        let store = self.store.lock();
        let mut change = store.change().map_err(&own_error)?;
        edit(&mut change)?;
        self.commit(&store, change).map_err(own_error)
    }

    /// The proofs as of the last checkpoint.
    pub fn stored(&self) -> Arc<Snapshot> {
        Arc::clone(&self.layers.lock().stored)
    }

    /// Returns the value in `result`, or keeps its failure for the next checkpoint to report.
    pub fn note<T>(&self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.failure.get_or_init(|| fault)).ok()
    }

    fn health(&self) -> Result<(), Fault> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn commit(&self, store: &Store, change: Change) -> Result<u64, Fault> {
        let added = change.commit()?;
        let stored = Arc::new(store.snapshot()?);
        self.layers.lock().stored = stored;
        Ok(added)
    }
}
