//! A database or an export that is only read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::store::Store;
use super::{DatabaseError, DatabaseFault as Fault, EntryVisitor, entry, export};
use crate::board::{Color, Size};
use crate::files::FileKind;

/// A file of solved positions that has passed its checks, and that is never written to.
pub(crate) struct Source {
    path: PathBuf,
    /// `None` for an export.
    store: Option<Store>,
}

/// How many stored positions the player to move wins and loses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub wins: u64,
    pub losses: u64,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, DatabaseError> {
        let store = || match FileKind::of(path)? {
            FileKind::Database => Store::inspect(path).map(Some),
            FileKind::Export => export::read(path, &mut |_, _| Ok(())).map(|()| None),
            FileKind::Missing => Err(Fault::Io("no such file".to_owned())),
            _ => Err(Fault::Foreign),
        };
        Ok(Self { path: path.to_owned(), store: store().map_err(|fault| fault.at(path))? })
    }

    pub fn is_export(&self) -> bool {
        self.store.is_none()
    }

    pub fn export(&self, path: &Path) -> Result<u64, DatabaseError> {
        export::write(path, |visit| self.for_each(visit)).map_err(|fault| fault.at(path))
    }

    /// The counts for each board size. A rectangle is listed with its shorter side first.
    pub fn counts(&self) -> Result<BTreeMap<Size, Counts>, DatabaseError> {
        let mut sizes = BTreeMap::<_, Counts>::new();
        let counted = self.for_each(&mut |key, value| {
            let (board, solved) = entry::read(key, value)?;
            let counts = sizes.entry(board.size().min(board.size().transposed())).or_default();
            match solved.winner {
                Color::Black => counts.wins += 1,
                Color::White => counts.losses += 1,
            }
            Ok(())
        });
        counted.map(|()| sizes).map_err(|fault| fault.at(&self.path))
    }

    pub(super) fn for_each(&self, visit: EntryVisitor<'_>) -> Result<(), Fault> {
        match &self.store {
            Some(store) => store.snapshot()?.for_each(visit),
            None => export::read(&self.path, visit),
        }
    }
}
