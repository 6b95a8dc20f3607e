//! 256 bridge playouts at once, one in each bit of a wide word for each cell.
//!
//! Each empty cell gets a random colour, except that a bridge's two cells get opposite ones. The
//! random bits are a fixed table, so similar positions get similar noise.

#![expect(clippy::inline_always, reason = "the loops must be compiled into `Kernel::vectorise`")]

use std::array::from_fn;

use super::frame::{Frame, SLOTS, Stone, neighbours};

pub const PLAYOUTS: u32 = 256;
const WORDS: usize = PLAYOUTS as usize / 64;

/// One bit for each playout.
type Lanes = [u64; WORDS];

/// The playouts in which a cell lies on a chain to the top, bottom, left and right.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Reach([u64; 4 * WORDS]);

/// In how many playouts a cell touches chains.
#[derive(Clone, Copy, Default)]
pub struct Touches {
    /// To the top, bottom, left and right.
    pub edges: [u16; 4],
    /// To both of the mover's edges; to both of the opponent's.
    pub sides: [u16; 2],
    /// To all four, so that its colour decides the game.
    pub decisive: u16,
}

pub struct Playouts {
    /// By slot: where the mover holds the cell.
    held: Vec<Lanes>,
    reach: Vec<Reach>,
    /// By cell, row by row.
    pub touches: Vec<Touches>,
    pub wins: u16,
}

static COINS: [Lanes; SLOTS] = {
    let mut coins = [[0; WORDS]; SLOTS];
    let mut index = 0;
    while index < SLOTS * WORDS {
        // SplitMix64. Networks are trained on these very bits.
        let mut bits = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        coins[index / WORDS][index % WORDS] = bits ^ bits >> 31;
        index += 1;
    }
    coins
};

impl Playouts {
    pub fn new() -> Self {
        Self { held: Vec::new(), reach: Vec::new(), touches: Vec::new(), wins: 0 }
    }

    #[inline(always)]
    pub fn run(&mut self, frame: &Frame) {
        self.deal(frame);
        self.flood(frame);
        self.count(frame);
    }

    /// Whether the mover holds a slot in one playout.
    #[cfg(test)]
    pub fn holds(&self, slot: usize, playout: usize) -> bool {
        self.held[slot][playout / 64] >> (playout % 64) & 1 != 0
    }

    #[inline(always)]
    fn deal(&mut self, frame: &Frame) {
        self.held.resize(SLOTS, [0; _]);
        for slot in frame.slots.iter().map(|&slot| usize::from(slot)) {
            let is = |stone| u64::from(frame.stones[slot] == stone).wrapping_neg();
            self.held[slot] = from_fn(|word| COINS[slot][word] & is(Stone::None) | is(Stone::Own));
        }
        let mut paired = [false; SLOTS];
        for [first, second] in frame.bridges.iter().map(|bridge| bridge.carrier) {
            if !paired[first] && !paired[second] {
                (paired[first], paired[second]) = (true, true);
                self.held[second] = from_fn(|word| !self.held[first][word]);
            }
        }
    }

    /// Sweeps down and up the board until no chain grows.
    #[inline(always)]
    fn flood(&mut self, frame: &Frame) {
        let (stride, width, height) = (frame.stride(), frame.size.width(), frame.size.height());
        self.reach.clear();
        self.reach.resize(stride * (height + 2), Reach([0; _]));
        for (edge, slots) in frame.edges().into_iter().enumerate() {
            slots.for_each(|slot| self.reach[slot].0[edge * WORDS..][..WORDS].fill(u64::MAX));
        }
        loop {
            for first in (1..=height).map(|row| row * stride + 1) {
                let mut last = self.reach[first - 1];
                for slot in first..first + width {
                    last = self.spread(slot, last, slot - stride);
                    self.reach[slot] = last;
                }
            }
            let mut grown = [0; 4 * WORDS];
            for first in (1..=height).rev().map(|row| row * stride + 1) {
                let mut last = self.reach[first + width];
                for slot in (first..first + width).rev() {
                    last = self.spread(slot, last, slot + stride - 1);
                    let old = std::mem::replace(&mut self.reach[slot], last);
                    grown = from_fn(|word| grown[word] | old.0[word] ^ last.0[word]);
                }
            }
            if grown.iter().fold(0, |any, word| any | word) == 0 {
                return;
            }
        }
    }

    /// What reaches `slot` from its neighbour in the row, and from the two at `pair` in the next.
    #[inline(always)]
    fn spread(&self, slot: usize, beside: Reach, pair: usize) -> Reach {
        let (held, old) = (self.held[slot], &self.reach[slot].0);
        let (first, second) = (&self.reach[pair].0, &self.reach[pair + 1].0);
        Reach(from_fn(|word| {
            let mask = if word < 2 * WORDS { held[word % WORDS] } else { !held[word % WORDS] };
            (old[word] | first[word] | second[word] | beside.0[word]) & mask
        }))
    }

    #[inline(always)]
    fn count(&mut self, frame: &Frame) {
        self.touches.resize(frame.slots.len(), Touches::default());
        for (touches, &slot) in self.touches.iter_mut().zip(&frame.slots) {
            let mut around = [0; 4 * WORDS];
            for neighbour in neighbours(slot.into(), frame.stride()) {
                let reach = &self.reach[neighbour].0;
                around = from_fn(|word| around[word] | reach[word]);
            }
            let edge = |edge: usize| -> Lanes { from_fn(|word| around[edge * WORDS + word]) };
            let sides = [both(edge(0), edge(1)), both(edge(2), edge(3))];
            *touches = Touches {
                edges: [ones(edge(0)), ones(edge(1)), ones(edge(2)), ones(edge(3))],
                sides: [ones(sides[0]), ones(sides[1])],
                decisive: ones(both(sides[0], sides[1])),
            };
        }
        let last_row = &frame.slots[frame.slots.len() - frame.size.width()..];
        let reached = last_row.iter().map(|&slot| &self.reach[usize::from(slot)].0);
        self.wins = ones(reached.fold([0; _], |won, top| from_fn(|word| won[word] | top[word])));
    }
}

#[inline(always)]
fn both(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|word| a[word] & b[word])
}

#[inline(always)]
fn ones(lanes: Lanes) -> u16 {
    lanes.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() as u16
}
