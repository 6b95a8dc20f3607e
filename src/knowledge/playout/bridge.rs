//! The reply that saves a bridge, looked up from the *ring*: the six neighbours of the intruding
//! stone.
//!
//! ```text
//! B W
//!  ! B
//! ```
//!
//! White has intruded into the bridge between the Black stones, and Black answers at `!`.

use super::rows::{RING_BITS, RING_ORDER};
use crate::board::{Cell, Color};

/// A ring leaves two bits unused. In the table's index, they hold the defender's colour and the
/// coin that chooses between two bridges.
const CHOICE_BIT: usize = 1;
const DEFENDER_BIT: usize = RING_BITS + 1;

/// The step, in spots, from an intrusion with neighbours `ring` to the cell that saves a bridge of
/// `defender`, or 0 if none is under attack. `coin` chooses when two are.
#[inline]
pub fn saving_step(ring: usize, defender: Color, coin: bool) -> i16 {
    STEPS[ring | (defender as usize) << DEFENDER_BIT | usize::from(coin) << CHOICE_BIT].into()
}

static STEPS: [i8; 1 << (2 * RING_BITS)] = {
    let mut steps = [0; _];
    let mut key = 0;
    while key < steps.len() {
        let own = key >> (RING_BITS * (key >> DEFENDER_BIT & 1));
        let occupied = key | key >> RING_BITS;
        let mut side = 0;
        while side < 6 {
            // Around an intrusion, a bridge reads: own stone, empty cell, own stone.
            let ends = own >> RING_ORDER[(side + 5) % 6] & own >> RING_ORDER[(side + 1) % 6];
            let saves = ends & !(occupied >> RING_ORDER[side]) & 1 != 0;
            if saves && (steps[key] == 0 || key >> CHOICE_BIT & 1 != 0) {
                let (columns, rows) = Cell::STEPS[side];
                steps[key] = (rows * 32 + columns) as i8;
            }
            side += 1;
        }
        key += 1;
    }
    steps
};
