//! The redb file: a table that names the format, and a table of proofs with a checksum each.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use redb::{ReadableDatabase, ReadableTable, TableDefinition};

use super::overlay::Overlay;
use super::{DatabaseFault as Fault, EntryVisitor, FORMAT, entry};
use crate::files::{FileKind, temporary_beside, without_links};

type Bytes = &'static [u8];

pub(super) const ABOUT: TableDefinition<&str, u32> = TableDefinition::new("toluene");
pub(super) const PROOFS: TableDefinition<Bytes, Bytes> = TableDefinition::new("proofs");
const CACHE_BYTES: usize = 7 << 20;
/// The version of redb's own file format, and the places in its header that hold it.
pub(super) const REDB_FORMAT: u8 = 3;
pub(super) const REDB_FORMAT_OFFSETS: [usize; 2] = [64, 192];
const REDB_MAGIC: &[u8] = b"redb\x1a\n\xa9\r\n";

pub(super) struct Store(redb::Database);

impl Store {
    /// Opens the file for writing once it has passed every check, or creates it.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        match FileKind::of(path)? {
            FileKind::Missing => {
                // A kill during creation must not leave half a database under the final name.
                let path = without_links(path)?;
                let draft = temporary_beside(&path)?.into_temp_path();
                drop(Self::create(&draft)?);
                draft.persist_noclobber(path).map_err(io::Error::from)?;
            }
            FileKind::Empty => return Self::create(path),
            FileKind::Database => drop(Self::inspect(path)?.snapshot()?),
            FileKind::Export => return Err(Fault::IsExport),
            _ => return Err(Fault::Foreign),
        }
        builder().open(path).map(Self).map_err(Fault::from_redb)
    }

    /// Verifies every page and the format, and opens the file for reading. No byte of it changes.
    pub fn inspect(path: &Path) -> Result<Self, Fault> {
        let overlay = Overlay::new(File::open(path)?)?;
        let file = builder().set_check_integrity_on_open(true).create_with_backend(overlay);
        let file = file.map_err(|error| match other_redb_format(path) {
            Some(version) => Fault::StorageVersion(version),
            None => Fault::from_redb(error),
        })?;
        let format = || -> Result<_, redb::Error> {
            Ok(file.begin_read()?.open_table(ABOUT)?.get("format")?.map(|format| format.value()))
        };
        match format().map_err(Fault::from_redb)? {
            Some(FORMAT) => Ok(Self(file)),
            Some(other) => Err(Fault::Version(other)),
            None => Err(Fault::Foreign),
        }
    }

    fn create(path: &Path) -> Result<Self, Fault> {
        let create = || -> Result<_, redb::Error> {
            let file = builder().create(path)?;
            let transaction = file.begin_write()?;
            transaction.open_table(ABOUT)?.insert("format", FORMAT)?;
            transaction.open_table(PROOFS)?;
            transaction.commit()?;
            Ok(Self(file))
        };
        create().map_err(Fault::from_redb)
    }

    /// The proofs as of the last commit.
    pub fn snapshot(&self) -> Result<Snapshot, Fault> {
        let transaction = self.0.begin_read().map_err(Fault::from_redb)?;
        transaction.open_table(PROOFS).map(Snapshot).map_err(Fault::from_redb)
    }

    /// Starts a change, which is undone unless it is committed.
    pub fn change(&self) -> Result<Change, Fault> {
        let mut transaction = self.0.begin_write().map_err(Fault::from_redb)?;
        // After a one-phase commit, redb would mistake damage to the last commit for a crash, and
        // roll it back without a word.
        transaction.set_two_phase_commit(true);
        Ok(Change { transaction, added: 0 })
    }
}

/// redb reports a newer format as corruption, so the header is consulted when it refuses a file.
fn other_redb_format(path: &Path) -> Option<u8> {
    let mut header = [0; REDB_FORMAT_OFFSETS[1] + 1];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).ok()?;
    let versions = REDB_FORMAT_OFFSETS.map(|offset| header[offset]);
    // No format has the number 0, so a wiped header is damage.
    let other = versions.into_iter().find(|&version| version != REDB_FORMAT && version != 0);
    other.filter(|_| header.starts_with(REDB_MAGIC))
}

fn builder() -> redb::Builder {
    let mut builder = redb::Builder::new();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

pub(super) struct Snapshot(redb::ReadOnlyTable<Bytes, Bytes>);

impl Snapshot {
    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        let stored = self.0.get(key).map_err(Fault::from_redb)?;
        stored.map(|stored| Ok(unseal(key, stored.value())?.to_vec())).transpose()
    }

    /// Visits every entry, in the order of the keys.
    pub fn for_each(&self, visit: EntryVisitor<'_>) -> Result<(), Fault> {
        for item in self.0.iter().map_err(Fault::from_redb)? {
            let (key, stored) = item.map_err(Fault::from_redb)?;
            visit(key.value(), unseal(key.value(), stored.value())?)?;
        }
        Ok(())
    }
}

pub(super) struct Change {
    transaction: redb::WriteTransaction,
    added: u64,
}

impl Change {
    /// Adds the entries that `entries` visits. Of two proofs of a position, the better is kept.
    pub fn add(
        &mut self,
        entries: impl FnOnce(EntryVisitor) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut table = self.transaction.open_table(PROOFS).map_err(Fault::from_redb)?;
        entries(&mut |key, value| {
            let old = table.insert(key, &*seal(key, value)).map_err(Fault::from_redb)?;
            match old.map(|old| old.value().to_vec()) {
                None => self.added += 1,
                Some(old) if entry::better(key, unseal(key, &old)?, value)? != value => {
                    table.insert(key, &*old).map_err(Fault::from_redb)?;
                }
                Some(_) => {}
            }
            Ok(())
        })
    }

    /// Returns the number of new positions once they are safely on disk.
    pub fn commit(self) -> Result<u64, Fault> {
        self.transaction.commit().map_err(Fault::from_redb)?;
        Ok(self.added)
    }
}

/// Each proof has a checksum of its own, because redb verifies its pages only on opening. This
/// catches damage done since then.
fn checksum(key: &[u8], value: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key);
    hasher.update(value);
    hasher.finalize().to_le_bytes()
}

fn seal(key: &[u8], value: &[u8]) -> Vec<u8> {
    [value, &checksum(key, value)].concat()
}

fn unseal<'a>(key: &[u8], stored: &'a [u8]) -> Result<&'a [u8], Fault> {
    match stored.split_last_chunk() {
        Some((value, sum)) if *sum == checksum(key, value) => Ok(value),
        _ => Err(Fault::damaged("a proof fails its checksum")),
    }
}
