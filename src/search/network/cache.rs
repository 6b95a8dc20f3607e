//! Evaluations that the search has been given already, shared by its threads without a lock.
//!
//! An entry's key is mixed with its data, so a torn entry reads as a miss (Hyatt and Mann, "A
//! lockless transposition-table implementation for parallel search", 2002). All access is relaxed.
//!
//! The cache is a series of tables, each four times as large as the one before. New entries go to
//! the next table once one is half full, and only then is its memory reserved.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use bytemuck::{Pod, Zeroable};
use half::f16;
use once_cell::race::OnceBox;

use crate::board::Cell;
use crate::search::memory::try_slice;

/// The moves that fit in an entry of 128 bytes.
const MOVES: usize = 29;
const WORDS: usize = size_of::<Summary>() / 8;
/// The consecutive entries of a table that a key may use.
const PROBES: usize = 4;
/// No table has fewer entries, unless it is the only one.
const MIN_ENTRIES: usize = 2048;

/// A position's value and its likeliest moves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Summary {
    /// In 16-bit fixed point.
    win_rate: u16,
    certainty: f16,
    /// A cell's index and its prior in 16 bits, in row order. Unused places are zero.
    moves: [[u16; 2]; MOVES],
}

impl Summary {
    /// Keeps the highest of `priors`, and leaves them in any order.
    pub fn new(win_rate: f32, certainty: f32, priors: &mut [(Cell, f32)]) -> Self {
        let kept = priors.len().min(MOVES);
        priors.select_nth_unstable_by(kept - 1, |a, b| b.1.total_cmp(&a.1));
        priors[..kept].sort_unstable_by_key(|&(cell, _)| cell.index());
        let mut moves = [[0; 2]; _];
        for (place, &(cell, prior)) in moves.iter_mut().zip(&*priors) {
            *place = [cell.index() as u16, ((prior * f32::from(u16::MAX)) as u16).max(1)];
        }
        let win_rate = (win_rate * f32::from(u16::MAX)).round() as u16;
        Self { win_rate, certainty: f16::from_f32(certainty), moves }
    }

    pub fn win_rate(&self) -> f32 {
        f32::from(self.win_rate) / f32::from(u16::MAX)
    }

    pub fn certainty(&self) -> f32 {
        self.certainty.to_f32()
    }

    pub fn priors(&self) -> impl Iterator<Item = (Cell, f32)> {
        self.moves.iter().take_while(|[_, prior]| *prior > 0).map(|&[index, prior]| {
            (Cell::from_index(index.into()), f32::from(prior) / f32::from(u16::MAX))
        })
    }
}

#[derive(Zeroable)]
struct Entry {
    check: AtomicU64,
    words: [AtomicU64; WORDS],
}

impl Entry {
    fn is_empty(&self) -> bool {
        self.check.load(Ordering::Relaxed) == 0
    }

    fn read(&self, key: u64) -> Option<Summary> {
        let words = self.words.each_ref().map(|word| word.load(Ordering::Relaxed));
        (self.check.load(Ordering::Relaxed) == check(key, &words)).then(|| bytemuck::cast(words))
    }

    fn write(&self, key: u64, summary: Summary) {
        let words = bytemuck::cast(summary);
        self.check.store(check(key, &words), Ordering::Relaxed);
        for (word, value) in self.words.iter().zip(words) {
            word.store(value, Ordering::Relaxed);
        }
    }
}

fn check(key: u64, words: &[u64; WORDS]) -> u64 {
    words.iter().fold(key, |check, word| (check.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b1))
}

struct Table {
    length: usize,
    entries: OnceBox<Box<[Entry]>>,
    writes: AtomicUsize,
}

impl Table {
    /// The entries that `key` may use. There is none until the memory is reserved.
    fn probes(&self, key: u64) -> impl Iterator<Item = &Entry> {
        let first = ((u128::from(key) * self.length as u128) >> 64) as usize;
        self.entries.get().into_iter().flat_map(move |entries| entries[first..].iter().take(PROBES))
    }

    fn is_half_full(&self) -> bool {
        self.writes.load(Ordering::Relaxed) >= self.length / 2
    }

    /// False if the system refuses the memory.
    fn reserve(&self) -> bool {
        self.entries.get_or_try_init(|| try_slice(self.length, 0).map(Box::new).ok_or(())).is_ok()
    }
}

/// The tables, smallest first.
pub struct Cache(Vec<Table>);

impl Cache {
    /// An empty cache that may grow to `bytes`.
    pub fn new(bytes: usize) -> Self {
        let largest = (bytes / size_of::<Entry>() / 4 * 3).max(1);
        let smaller = |length: &usize| Some(length / 4).filter(|&length| length >= MIN_ENTRIES);
        let table = |length| Table { length, entries: OnceBox::new(), writes: AtomicUsize::new(0) };
        let mut tables: Vec<_> = std::iter::successors(Some(largest), smaller).map(table).collect();
        tables.reverse();
        Self(tables)
    }

    pub fn get(&self, key: u64) -> Option<Summary> {
        let mut used =
            self.0.iter().rev().flat_map(|table| table.probes(key).take_while(|it| !it.is_empty()));
        used.find_map(|entry| entry.read(key))
    }

    /// Once the last table has no free entry for `key`, this replaces an old one.
    pub fn put(&self, key: u64, summary: Summary) {
        let mut newest = None;
        for table in self.0.iter().take_while(|table| table.reserve()) {
            newest = Some(table);
            if !table.is_half_full() {
                table.writes.fetch_add(1, Ordering::Relaxed);
                break;
            }
        }
        let Some(table) = newest else { return };
        let free = table.probes(key).find(|entry| entry.is_empty());
        if let Some(entry) = free.or_else(|| table.probes(key).nth(key as usize % PROBES)) {
            entry.write(key, summary);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::board::Size;
    use crate::board::exhaustive::seeded;

    #[test]
    fn the_cache_returns_the_likeliest_moves_only_for_their_key() {
        let cells = Size::square(9).unwrap().cells();
        let mut priors: Vec<_> =
            cells.iter().map(|cell| (cell, cell.row() as f32 / 400.0)).collect();
        let cache = Cache::new(1);
        cache.put(7, Summary::new(0.25, 3.0, &mut priors));
        assert!(cache.get(8).is_none());
        let summary = cache.get(7).unwrap();
        assert!((summary.win_rate() - 0.25).abs() + (summary.certainty() - 3.0).abs() < 1e-4);
        assert!(summary.priors().map(|(cell, _)| cell.index()).is_sorted());
        assert!(summary.priors().all(|(cell, _)| cell.row() >= 5));
        assert_eq!(summary.priors().filter(|(cell, _)| cell.row() >= 6).count(), 27);
    }

    #[test]
    fn the_cache_grows_with_its_contents_and_keeps_nearly_all() {
        let (cache, mut rng) = (Cache::new(128 << 20), seeded(1));
        let reserved = || cache.0.iter().filter_map(|it| it.entries.get()).map(|it| it.len());
        assert_eq!(reserved().count(), 0);
        let keys: Vec<u64> = (0..20_000).map(|_| rng.random()).collect();
        let summary = Summary::new(0.5, 1.0, &mut [(Cell::at(0, 0), 1.0)]);
        for &key in &keys {
            cache.put(key, summary);
        }
        assert!(reserved().sum::<usize>() < 8 * keys.len());
        let kept = keys.iter().filter(|&&key| cache.get(key).is_some()).count();
        assert!(kept > keys.len() * 97 / 100, "{kept}");
    }
}
