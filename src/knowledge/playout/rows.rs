//! The stones as one word for each row, inside a margin of stones that stand for the edges.

use crate::board::{Board, Cell, CellSet, Color, Size};

/// A cell's place on the board with its margin: 32 times its row plus its column, both counted from
/// 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub u16);

impl Spot {
    /// The length of an array indexed by [`Spot::index`].
    pub const INDICES: usize = 32 * 32;

    // The remainders change no value. They let the compiler drop bounds checks.
    pub const fn index(self) -> usize {
        self.0 as usize % Self::INDICES
    }

    pub const fn row(self) -> usize {
        self.index() / 32
    }

    pub const fn column(self) -> usize {
        self.index() % 32
    }

    pub const fn cell(self) -> Cell {
        Cell::at(self.column() - 1, self.row() - 1)
    }
}

impl From<Cell> for Spot {
    fn from(cell: Cell) -> Self {
        Self(((cell.row() + 1) * 32 + cell.column() + 1) as u16)
    }
}

/// Black's stones are the low half of each word, and White's the high half. The margin holds each
/// edge as stones of its owner, so a bridge to an edge needs no code of its own.
#[derive(Clone, Copy)]
pub struct Rows([u64; 32]);

/// The bits of a [`Rows::ring`] that hold Black's stone on each neighbour, in the order of
/// [`Cell::STEPS`]. White's lie [`RING_BITS`] higher. Bit 1 of each half is always clear.
pub const RING_ORDER: [usize; 6] = [3, 4, 2, 6, 5, 0];
pub const RING_BITS: usize = 7;

const BOTH_HALVES: u64 = 1 << 32 | 1;

impl Rows {
    pub fn new(board: &Board) -> Self {
        let (width, height) = (board.size().width(), board.size().height());
        let mut rows = [0; 32];
        rows[0] = ((1 << width) - 1) << 1;
        rows[height + 1] = rows[0];
        for row in 0..height {
            let [black, white] =
                Color::BOTH.map(|color| u64::from(board.stones(color).row_bits(row)) << 1);
            rows[row + 1] = black | (white | 1 | 2 << width) << 32;
        }
        Self(rows)
    }

    pub fn board(&self, size: Size) -> Board {
        Color::BOTH.into_iter().fold(Board::new(size), |board, color| {
            let mut stones = CellSet::EMPTY;
            for row in 0..size.height() {
                stones.insert_row_bits(
                    row,
                    self.stones(color, row + 1) >> 1 & ((1 << size.width()) - 1),
                );
            }
            board.with(color, stones)
        })
    }

    #[inline]
    pub fn stones(&self, color: Color, row: usize) -> u32 {
        (self.0[row % 32] >> (32 * color as usize)) as u32
    }

    #[inline]
    pub fn place(&mut self, color: Color, spot: Spot) {
        self.0[spot.row()] |= 1 << (spot.column() + 32 * color as usize);
    }

    #[inline]
    pub fn erase(&mut self, spot: Spot) {
        self.0[spot.row()] &= !(BOTH_HALVES << spot.column());
    }

    /// The stones on the six neighbours of `spot`.
    #[inline]
    pub fn ring(&self, spot: Spot) -> usize {
        let near = |row: usize, mask: u64| {
            self.0[row % 32].wrapping_shr((spot.column() as u32).wrapping_sub(1))
                & (mask * BOTH_HALVES)
        };
        let row = spot.row();
        let halves = near(row + 31, 0b110) << 2 | near(row, 0b101) | near(row + 1, 0b011) << 5;
        (halves | halves >> (32 - RING_BITS)) as usize % (1 << (2 * RING_BITS))
    }

    /// Whether Black joins the first row to the last, by sweeping a flood down and up.
    pub fn black_connects(&self, height: usize) -> bool {
        let mut reached = [0_u32; 32];
        reached[0] = u32::MAX >> 1;
        let mut row = 1;
        // Rows from here on have seen nothing new since they were last flooded.
        let mut settled = 2;
        while row < settled {
            let (above, below) = (reached[(row - 1) % 32], reached[(row + 1) % 32]);
            let stones = self.stones(Color::Black, row);
            let seeds = (above | above >> 1 | below | below << 1) & stones & !reached[row % 32];
            if seeds == 0 {
                row += 1;
                continue;
            }
            if row == height {
                return true;
            }
            let gained = runs_holding(seeds, stones);
            reached[row % 32] |= gained;
            settled = settled.max(row + 2);
            let climbs = (gained | gained << 1) & self.stones(Color::Black, row - 1) & !above != 0;
            row = if climbs { row - 1 } else { row + 1 };
        }
        false
    }
}

/// The runs of adjacent bits in `stones` that hold a bit of `seeds`.
#[inline]
fn runs_holding(seeds: u32, stones: u32) -> u32 {
    // A carry runs from each seed to the top of its run; doubling shifts then fill downwards.
    let mut filled = ((stones + seeds) ^ stones) & stones | seeds;
    let mut open = stones;
    for shift in [1, 2, 4, 8, 16] {
        filled |= open & filled >> shift;
        open &= open >> shift;
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::{random_board, seeded};
    use rand::RngExt;

    #[test]
    fn rows_agree_with_the_board() {
        let mut rng = seeded(2);
        for _ in 0..5000 {
            let size = Size::new(rng.random_range(1..=19), rng.random_range(1..=19)).unwrap();
            let empty = rng.random_range(0..3);
            let board = random_board(&mut rng, size, empty);
            let rows = Rows::new(&board);
            assert_eq!(rows.board(size), board);
            assert_eq!(
                rows.black_connects(size.height()),
                board.connects(Color::Black),
                "{board:?}"
            );
        }
    }
}
