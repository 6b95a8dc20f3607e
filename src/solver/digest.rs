//! The quick test by which lemmas are scanned, in the solver and in the writer of certificates.

use crate::board::{CellSet, Size};

/// The first 128 cells of two sets: a player's stones, and the cells that must not be the
/// opponent's. A lemma's digest has those that it needs, and a position's those that it offers.
///
/// Comparing them rules out nearly every lemma in a few instructions, and never one that fits.
#[derive(Clone, Copy)]
pub struct Digest {
    stones: u128,
    cells: u128,
}

impl Digest {
    pub fn new(size: Size, stones: CellSet, cells: CellSet) -> Self {
        Self { stones: packed(size, stones), cells: packed(size, cells) }
    }

    pub fn may_fit(self, position: Self) -> bool {
        self.stones & !position.stones | self.cells & !position.cells == 0
    }

    pub fn may_fit_with_one_more_stone(self, position: Self) -> bool {
        self.cells & !position.cells == 0 && (self.stones & !position.stones).count_ones() <= 1
    }
}

fn packed(size: Size, cells: CellSet) -> u128 {
    let rows = (0..size.height())
        .map(|row| u128::from(cells.row_bits(row)).unbounded_shl((row * size.width()) as u32));
    rows.fold(0, |packed, row| packed | row)
}
