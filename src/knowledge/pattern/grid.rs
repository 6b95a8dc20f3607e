//! The board with its edges drawn as stones, laid out so that a neighbourhood is one word.

use super::{Mark, Offset, Pattern};
use crate::board::{Board, Cell, Color, Size};

const MARGIN: usize = Pattern::MAX_REACH;
/// Black's stones are in the low half of a word, and White's in the high half.
const STONE: [u64; 2] = [1, 1 << 32];
const EITHER: u64 = STONE[0] | STONE[1];

/// A board inside a margin, in which each edge is a wall of its owner's stones.
///
/// The cells beyond a corner hold both colours at once. A stone there would join nothing that its
/// owner's edge does not, so a pattern may take such a cell for either colour.
#[derive(Clone)]
pub struct Grid([u64; Size::MAX_SIDE + 2 * MARGIN]);

impl Grid {
    pub fn new(board: &Board) -> Self {
        let sides = u64::from(!(((1u32 << board.size().width()) - 1) << MARGIN)) << 32;
        let mut rows = [sides | u64::from(u32::MAX); _];
        let [black, white] = Color::BOTH.map(|color| board.stones(color));
        for row in 0..board.size().height() {
            let stones = u64::from(black.row_bits(row)) | u64::from(white.row_bits(row)) << 32;
            rows[row + MARGIN] = sides | stones << MARGIN;
        }
        Self(rows)
    }

    pub fn place(&mut self, color: Color, cell: Cell) {
        self.0[cell.row() + MARGIN] |= STONE[color] << (cell.column() + MARGIN);
    }

    /// The cells within two steps of `cell`, with `color` shown as Black.
    #[inline]
    pub(super) fn window(&self, cell: Cell, color: Color) -> Window {
        let rows = self.0[cell.row() + MARGIN - 2..][..5].iter().rev();
        let shift = cell.column() + MARGIN - 2;
        let bits = rows.fold(0, |bits, row| bits << 5 | row >> shift & (0b1_1111 * EITHER));
        Window(bits.rotate_left(32 * color as u32))
    }

    /// Whether the cell at `at` from `origin` is as `mark` asks, with `color` shown as Black.
    #[inline]
    pub fn has(&self, origin: Cell, color: Color, (at, mark): (Offset, Mark)) -> bool {
        let row = self.0[(origin.row() + MARGIN).wrapping_add_signed(at.row.into())];
        let bits = row >> (origin.column() + MARGIN).wrapping_add_signed(at.column.into());
        WindowTest::of(mark).passes(Window(bits.rotate_left(32 * color as u32)))
    }
}

/// Five rows of five cells for each colour.
#[derive(Clone, Copy)]
pub(super) struct Window(u64);

impl Window {
    pub const RING_CODES: usize = 1 << 12;
    const RING: u64 = 0b00110_01010_01100 << 5;

    /// A number for the state of the centre's six neighbours.
    #[inline]
    pub fn ring_code(self) -> usize {
        let ring = self.0 & (Self::RING * EITHER);
        // Bits 7, 8, 11, 13, 16 and 17 go to 0, 1, 4, 5, 2 and 3.
        let packed = ring >> 7 & (0b01_0011 * EITHER)
            | ring >> 8 & (0b10_0000 * EITHER)
            | ring >> 14 & (0b00_1100 * EITHER);
        (packed | packed >> 26) as usize % Self::RING_CODES
    }
}

/// What a pattern asks of a window.
#[derive(Clone, Copy, Default)]
pub(super) struct WindowTest {
    mask: u64,
    value: u64,
}

impl WindowTest {
    pub const REACH: usize = 2;

    /// The test for those `cells` of a pattern that lie within two steps of the origin.
    pub fn new(cells: impl Iterator<Item = (Offset, Mark)>) -> Self {
        let inner = cells.filter(|cell| cell.0.length() <= Self::REACH);
        inner.fold(Self::default(), |test, (at, mark)| {
            let (cell, shift) = (Self::of(mark), 5 * (at.row + 2) + at.column + 2);
            Self { mask: test.mask | cell.mask << shift, value: test.value | cell.value << shift }
        })
    }

    fn of(mark: Mark) -> Self {
        match mark {
            Mark::Black => Self { mask: STONE[0], value: STONE[0] },
            Mark::White => Self { mask: STONE[1], value: STONE[1] },
            _ => Self { mask: EITHER, value: 0 },
        }
    }

    #[inline]
    pub fn passes(self, window: Window) -> bool {
        window.0 & self.mask == self.value
    }

    /// Whether the six neighbours of the centre pass, whatever the rest of the window holds.
    pub fn passes_ring(self, window: Window) -> bool {
        (window.0 ^ self.value) & self.mask & (Window::RING * EITHER) == 0
    }
}
