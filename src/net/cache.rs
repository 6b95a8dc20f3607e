//! Evaluations that the search has made already, shared by its threads without a lock.
//!
//! An entry's key is mixed with its data, so a torn entry reads as a miss (Hyatt and Mann, "A
//! lockless transposition-table implementation for parallel search", 2002). All is relaxed.

use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};

use crate::board::Cell;

/// The moves that fit in an entry of 128 bytes.
const MOVES: usize = 29;
const WORDS: usize = size_of::<Summary>() / 8;

/// A position's value and its likeliest moves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Summary {
    pub win_rate: f32,
    /// A cell's index and its prior in 16 bits, in row order. Unused places are zero.
    moves: [[u16; 2]; MOVES],
}

impl Summary {
    /// Keeps the highest of `priors`, and leaves them in any order.
    pub fn new(win_rate: f32, priors: &mut [(Cell, f32)]) -> Self {
        let kept = priors.len().min(MOVES);
        priors.select_nth_unstable_by(kept - 1, |a, b| b.1.total_cmp(&a.1));
        priors[..kept].sort_unstable_by_key(|&(cell, _)| cell.index());
        let mut moves = [[0; 2]; _];
        for (place, &(cell, prior)) in moves.iter_mut().zip(&*priors) {
            *place = [cell.index() as u16, ((prior * f32::from(u16::MAX)) as u16).max(1)];
        }
        Self { win_rate, moves }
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

pub struct Cache(Box<[Entry]>);

impl Cache {
    /// The system commits the memory as it is first written.
    pub fn new(bytes: usize) -> Self {
        Self(bytemuck::zeroed_slice_box((bytes / size_of::<Entry>()).max(1)))
    }

    pub fn get(&self, key: u64) -> Option<Summary> {
        let entry = self.entry(key);
        let words = entry.words.each_ref().map(|word| word.load(Ordering::Relaxed));
        (entry.check.load(Ordering::Relaxed) == check(key, &words)).then(|| bytemuck::cast(words))
    }

    pub fn put(&self, key: u64, summary: Summary) {
        let (entry, words) = (self.entry(key), bytemuck::cast(summary));
        entry.check.store(check(key, &words), Ordering::Relaxed);
        for (word, value) in entry.words.iter().zip(words) {
            word.store(value, Ordering::Relaxed);
        }
    }

    fn entry(&self, key: u64) -> &Entry {
        &self.0[((u128::from(key) * self.0.len() as u128) >> 64) as usize]
    }
}

fn check(key: u64, words: &[u64; WORDS]) -> u64 {
    words.iter().fold(key, |check, word| (check.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b1))
}
