//! Compares unfinished local games.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::iter;

use super::Order;

/// A position in the local game: the stones that have been played on a pattern's empty cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LocalGame {
    pub black: u16,
    pub white: u16,
}

impl LocalGame {
    fn with_black(self, cell: u16) -> Self {
        Self { black: self.black | cell, ..self }
    }

    fn with_white(self, cell: u16) -> Self {
        Self { white: self.white | cell, ..self }
    }
}

/// Compares positions of one local game, and remembers the answers.
pub struct Comparer<'a> {
    order: &'a Order,
    known: HashMap<u64, bool, BuildHasherDefault<WordHasher>>,
}

impl<'a> Comparer<'a> {
    pub const BUDGET: usize = 3_000_000;

    pub fn new(order: &'a Order) -> Self {
        Self { order, known: HashMap::default() }
    }

    pub fn cells(&self) -> u16 {
        self.order.cells()
    }

    /// Whether `upper` is at least as good for Black as `lower`: on any surrounding board, and
    /// whoever moves, if Black wins with `lower` then Black wins with `upper`. Returns `None` if
    /// the budget ran out first.
    pub fn proves_at_most(&mut self, lower: LocalGame, upper: LocalGame) -> Option<bool> {
        let proved = self.at_most(lower, upper);
        (proved || self.known.len() < Self::BUDGET).then_some(proved)
    }

    fn free(&self, game: LocalGame) -> u16 {
        self.cells() & !(game.black | game.white)
    }

    fn at_most(&mut self, lower: LocalGame, upper: LocalGame) -> bool {
        let (lower_free, upper_free) = (self.free(lower), self.free(upper));
        let stone_for_stone = lower.black & !upper.black == 0 && upper.white & !lower.white == 0;
        if stone_for_stone || self.order.at_most(lower.black | lower_free, upper.black) {
            return true;
        }
        if !self.order.at_most(lower.black, upper.black | upper_free) {
            return false;
        }
        let key = [lower.black, lower.white, upper.black, upper.white];
        let key = key.into_iter().fold(0, |key, stones| key << 16 | u64::from(stones));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        // An unproved comparison never helps a proof, so giving up is safe.
        if self.known.len() >= Self::BUDGET {
            return false;
        }
        // Black needs an answer to each Black move in `lower` and to each White move in `upper`.
        let holds = bits(lower_free).all(|cell| self.answers(lower.with_black(cell), upper, cell))
            && bits(upper_free).all(|cell| self.answers(lower, upper.with_white(cell), cell))
            && (lower_free != 0 && upper_free != 0 || self.answers(lower, upper, 0));
        self.known.insert(key, holds);
        holds
    }

    /// Whether Black wins `upper` moving first, whenever Black wins `lower` moving second. It is
    /// enough to find a Black move in `upper`, or a White move in `lower`, after which `lower` is
    /// at most `upper`. The cell of the `last` move is tried first, because copying it works most
    /// often.
    fn answers(&mut self, lower: LocalGame, upper: LocalGame, last: u16) -> bool {
        let (lower_free, upper_free) = (self.free(lower), self.free(upper));
        if lower_free | upper_free == 0 {
            return self.order.at_most(lower.black, upper.black);
        }
        [last, !last].into_iter().any(|cells| {
            bits(upper_free & cells).any(|cell| self.at_most(lower, upper.with_black(cell)))
                || bits(lower_free & cells).any(|cell| self.at_most(lower.with_white(cell), upper))
        })
    }
}

fn bits(mut set: u16) -> impl Iterator<Item = u16> {
    iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The standard hasher would take most of a proof's time.
#[derive(Default)]
pub struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product ^ product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
