//! The all-moves-as-first (AMAF) record of a batch of playouts.

use std::ops::Range;

use super::rows::{Rows, Spot};
use crate::board::{Color, Size};

/// How often each side won, and how often Black then held each cell.
///
/// Playouts fill the board, so a cell that Black did not get went to White.
pub struct Tally {
    wins: [u32; 2],
    /// For each winner and spot, the playouts with that winner in which Black held the spot.
    black_held: [[u8; Spot::INDICES]; 2],
    /// The bytes that the board's rows cover.
    used: Range<usize>,
    bytes_in_row: usize,
}

/// Spreads the eight bits of the index over eight bytes, so that one addition updates eight
/// counters.
static SPREAD: [u64; 256] = {
    let mut spread = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (bits, bit) = (index / 8, index % 8);
        spread[bits] |= ((bits >> bit & 1) as u64) << (8 * bit);
        index += 1;
    }
    spread
};

impl Tally {
    /// The most playouts that the counters hold.
    pub const CAPACITY: u32 = u8::MAX as u32;

    pub fn new(size: Size) -> Self {
        Self {
            wins: [0; 2],
            black_held: [[0; _]; 2],
            used: 32..32 * (size.height() + 1),
            bytes_in_row: size.width() / 8 + 1,
        }
    }

    pub fn playouts(&self) -> u32 {
        self.wins[0] + self.wins[1]
    }

    pub fn wins(&self, color: Color) -> u32 {
        self.wins[color]
    }

    /// The playouts in which `color` held `spot`, and how many of those it won.
    #[inline]
    pub fn held(&self, color: Color, spot: Spot) -> (u32, u32) {
        let [won, lost] =
            Color::BOTH.map(|winner| u32::from(self.black_held[winner][spot.index()]));
        match color {
            Color::Black => (won + lost, won),
            Color::White => (self.playouts() - won - lost, self.wins[Color::White] - lost),
        }
    }

    pub fn clear(&mut self) {
        for winner in Color::BOTH {
            if std::mem::take(&mut self.wins[winner]) > 0 {
                self.black_held[winner][self.used.clone()].fill(0);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        for winner in Color::BOTH.into_iter().filter(|&winner| other.wins[winner] > 0) {
            self.wins[winner] += other.wins[winner];
            let added = &other.black_held[winner][self.used.clone()];
            for (count, added) in self.black_held[winner][self.used.clone()].iter_mut().zip(added) {
                *count += added;
            }
        }
    }

    pub(super) fn record(&mut self, full_board: &Rows, winner: Color) {
        self.wins[winner] += 1;
        let (rows, _) = self.black_held[winner][self.used.clone()].as_chunks_mut::<32>();
        for (row, counts) in rows.iter_mut().enumerate() {
            let stones = full_board.stones(Color::Black, row + 1).to_le_bytes();
            let (words, _) = counts.as_chunks_mut::<8>();
            for (word, bits) in words.iter_mut().zip(stones).take(self.bytes_in_row) {
                *word = (u64::from_le_bytes(*word) + SPREAD[usize::from(bits)]).to_le_bytes();
            }
        }
    }
}
