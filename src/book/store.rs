//! A book in memory, as it is built and merged.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::BookError;
use super::entry::{BookEntry, Score};
use super::key::Key;
use crate::board::Size;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    pub(super) entries: HashMap<Key, BookEntry>,
}

impl Book {
    pub fn positions(&self) -> usize {
        self.entries.len()
    }

    pub fn proved_positions(&self) -> usize {
        self.entries.values().filter(|entry| entry.worth().is_proved()).count()
    }

    pub fn sizes(&self) -> BTreeSet<Size> {
        self.entries.keys().map(|key| key.board().size()).collect()
    }

    /// Joins books. The result depends neither on their order nor on how they are grouped.
    pub fn merged(books: impl IntoIterator<Item = Self>) -> Result<Self, BookError> {
        let mut merged = Self::default();
        for (key, entry) in books.into_iter().flat_map(|book| book.entries) {
            merged.add(key, &entry)?;
        }
        merged.back_up()?;
        // A position and the one after it cannot both be lost. Backing up misses that
        // contradiction, because a lost position lists no moves.
        let is_lost = |key: Key| merged.entries.get(&key).is_some_and(|entry| entry.lost);
        match merged.entries.keys().find(|key| is_lost(**key) && key.children().any(is_lost)) {
            Some(key) => Err(BookError::Contradiction(key.to_string())),
            None => Ok(merged),
        }
    }

    pub(super) fn add(&mut self, key: Key, entry: &BookEntry) -> Result<(), BookError> {
        let known = self.entries.entry(key).or_default();
        *known = known.joined(entry).ok_or_else(|| BookError::Contradiction(key.to_string()))?;
        Ok(())
    }

    /// Gives each move the value of the entry that it leads to, if there is one.
    pub(super) fn back_up(&mut self) -> Result<(), BookError> {
        let mut keys: Vec<_> = self.entries.keys().copied().collect();
        keys.sort_by_cached_key(|key| Reverse(key.stones()));
        for key in keys {
            let mut entry = self.entries[&key].clone();
            for score in &mut entry.moves {
                let Some(child) = self.entries.get(&key.after(score.cell)) else { continue };
                let backed_up = child.score_of(score.cell);
                if score.worth.contradicts(backed_up.worth) {
                    return Err(BookError::Contradiction(key.to_string()));
                }
                if !score.worth.is_proved() {
                    *score = backed_up;
                }
            }
            entry.moves.sort_by_key(Score::rank);
            self.entries.insert(key, entry);
        }
        Ok(())
    }
}
