//! The transposition table that all threads share.
//!
//! Each shard has a lock, because a torn entry would be a false proof. A shard doubles as it fills,
//! up to its share of the size asked for; from then on a new entry evicts the one that cost least.

use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::entry::Entry;
use super::position::{Key, Position};

/// The consecutive slots that a key may use.
const PROBES: usize = 8;
const MAX_SHARDS: usize = 1024;
/// The fewest slots of a full-grown shard, in a table that has that many.
const SHARD_SLOTS: usize = 1024;

type Slot = Option<(Key, Entry)>;

pub struct Table {
    shards: Box<[Mutex<Shard>]>,
    slots_per_shard: usize,
    /// The entries evicted so far. It is only a statistic, so relaxed ordering is enough.
    evictions: AtomicU64,
}

#[derive(Default)]
struct Shard {
    slots: Vec<Slot>,
    used: usize,
}

impl Table {
    pub const ENTRY_BYTES: usize = size_of::<Slot>();

    pub fn new(entries: u64) -> Self {
        let entries = usize::try_from(entries).unwrap_or(usize::MAX);
        let shards = (entries / SHARD_SLOTS).clamp(1, MAX_SHARDS);
        Self {
            shards: (0..shards).map(|_| Mutex::default()).collect(),
            slots_per_shard: entries / shards,
            evictions: AtomicU64::new(0),
        }
    }

    /// How many times over the table's contents have been evicted.
    pub fn turnover(&self) -> u64 {
        self.evictions.load(Ordering::Relaxed) / (self.shards.len() * self.slots_per_shard) as u64
    }

    pub fn get(&self, position: &Position) -> Option<Entry> {
        let entry = *self.shard(position.key).lock().find(position.key)?;
        Some(entry.mapped(|cell| position.orientation.revert(cell)))
    }

    /// Stores `entry`, which took `added_work` since it was read, and brings it up to date with
    /// the work and any result that other threads have stored meanwhile.
    ///
    /// An open entry replaces another, and the two are never merged. Each may have kept a different
    /// one of several equivalent moves, so the intersection of their live moves might hold no
    /// winning move.
    ///
    /// # Panics
    /// `entry` and the table name different winners, so one of the two proofs is false.
    pub fn update(&self, position: &Position, entry: &mut Entry, added_work: u64) {
        let mut stored = entry.mapped(|cell| position.orientation.apply(cell));
        let mut shard = self.shard(position.key).lock();
        match shard.find(position.key) {
            Some(known) if known.is_solved() => {
                assert!(
                    !entry.is_solved() || entry.winner() == known.winner(),
                    "{:?} with {} to move is proved for both players",
                    position.board,
                    position.mover
                );
                *entry = known.mapped(|cell| position.orientation.revert(cell));
            }
            Some(known) => {
                entry.work = entry.work.max(known.work) + added_work;
                stored.work = entry.work;
                *known = stored;
            }
            None => {
                entry.work += added_work;
                stored.work = entry.work;
                shard.make_room(self.slots_per_shard);
                if shard.insert(position.key, &stored) {
                    self.evictions.fetch_add(1, Ordering::Relaxed);
                }
            }
        }
    }

    fn shard(&self, key: Key) -> &Mutex<Shard> {
        &self.shards[(key >> 64) as u32 as usize % self.shards.len()]
    }
}

impl Shard {
    fn probes(&self, key: Key) -> impl Iterator<Item = usize> + use<> {
        let length = self.slots.len();
        let first = ((u64::from(key as u32) * length as u64) >> 32) as usize;
        (first..length).chain(0..first).take(PROBES)
    }

    fn find(&mut self, key: Key) -> Option<&mut Entry> {
        let holds_key =
            |&index: &usize| matches!(&self.slots[index], Some((held, _)) if *held == key);
        let index = self.probes(key).find(holds_key)?;
        self.slots[index].as_mut().map(|(_, entry)| entry)
    }

    /// Stores a new entry, and returns whether it evicted another.
    fn insert(&mut self, key: Key, entry: &Entry) -> bool {
        let work = |&index: &usize| self.slots[index].as_ref().map(|(_, entry)| entry.work);
        let cheapest = self.probes(key).min_by_key(work).expect("a shard in use has slots");
        let evicted = self.slots[cheapest].replace((key, *entry)).is_some();
        self.used += usize::from(!evicted);
        evicted
    }

    fn make_room(&mut self, max_slots: usize) {
        if 2 * self.used >= self.slots.len() && self.slots.len() < max_slots {
            let slots = vec![None; (2 * self.slots.len()).max(PROBES).min(max_slots)];
            let old = std::mem::replace(self, Self { slots, used: 0 });
            for (key, entry) in old.slots.iter().flatten() {
                self.insert(*key, entry);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::board;
    use crate::board::{CellSet, Color};
    use crate::knowledge::inferior::Inferior;
    use crate::solver::entry::Side;

    #[test]
    #[should_panic(expected = "proved for both players")]
    fn an_entry_that_is_proved_both_ways_is_a_panic() {
        let position = Position::root(&Inferior::builtin(), &board("7", "a3", ""), Color::White);
        let table = Table::new(16);
        for winner in [Side::Mover, Side::Opponent] {
            table.update(&position, &mut Entry::solved(winner, None, CellSet::EMPTY, 1), 0);
        }
    }
}
