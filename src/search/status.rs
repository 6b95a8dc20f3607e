//! The one word of a node that threads must agree on. It holds the place of the node's children,
//! whether a thread has claimed the right to build them, and the proved winner.

use super::sync::{AtomicU64, Ordering, Zeroable};
use crate::board::Color;

/// A run of nodes in the arena: a node's children, and then the stones filled in at that node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The arena's index of the first child.
    pub first: u32,
    pub moves: u16,
    pub filled: u16,
}

/// What an [`AtomicStatus`] held at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(u64);

const MOVES_SHIFT: u32 = 32;
const FILLED_SHIFT: u32 = 44;
const COUNT_MASK: u64 = 0xfff;
/// A simulation is building the node's children.
const CLAIMED: u64 = 1 << 56;
/// The children are all the moves that are worth considering.
const ANALYSED: u64 = 1 << 57;
const BLACK_WINS: u64 = 1 << 58;
const WHITE_WINS: u64 = 1 << 59;
const PROOF: u64 = BLACK_WINS | WHITE_WINS;

impl Status {
    /// None at a leaf.
    #[inline]
    pub fn block(self) -> Option<Block> {
        let count = |shift: u32| (self.0 >> shift & COUNT_MASK) as u16;
        let (moves, filled) = (count(MOVES_SHIFT), count(FILLED_SHIFT));
        (moves > 0).then_some(Block { first: self.0 as u32, moves, filled })
    }

    pub fn is_analysed(self) -> bool {
        self.0 & ANALYSED != 0
    }

    /// The winner after the node's move, if that is proved.
    #[inline]
    pub fn winner(self) -> Option<Color> {
        let winner = if self.0 & BLACK_WINS != 0 { Color::Black } else { Color::White };
        (self.0 & PROOF != 0).then_some(winner)
    }
}

#[derive(Default, Zeroable)]
pub struct AtomicStatus(AtomicU64);

impl AtomicStatus {
    #[inline]
    pub fn load(&self) -> Status {
        // Acquire pairs with the release in `publish`, so children are whole when they are seen.
        Status(self.0.load(Ordering::Acquire))
    }

    /// Makes a node that is not yet published an unproved leaf.
    pub fn clear(&self) {
        self.0.store(0, Ordering::Relaxed);
    }

    /// Copies the children and the proof of `other`, a node for the same position. This node must
    /// not be published yet.
    pub fn copy_from(&self, other: &Self) {
        // The claim is not copied. Its holder will end it only on `other`, so here it would last
        // for ever.
        self.0.store(other.load().0 & !CLAIMED, Ordering::Relaxed);
    }

    /// Tries to get the sole right to build the children. It fails if the status is no longer `seen`.
    pub fn claim(&self, seen: Status) -> bool {
        // Relaxed: the claimant reads nothing that `seen` did not already give it.
        let order = Ordering::Relaxed;
        seen.0 & CLAIMED == 0
            && self.0.compare_exchange(seen.0, seen.0 | CLAIMED, order, order).is_ok()
    }

    /// Ends a claim with nothing changed.
    pub fn release(&self) {
        // Relaxed: nothing is published.
        self.0.fetch_and(!CLAIMED, Ordering::Relaxed);
    }

    /// Ends a claim by showing `block` to all threads. A proof that was found meanwhile is kept.
    pub fn publish(&self, block: Block, analysed: bool) {
        let status = u64::from(block.first)
            | u64::from(block.moves) << MOVES_SHIFT
            | u64::from(block.filled) << FILLED_SHIFT
            | if analysed { ANALYSED } else { 0 };
        self.0
            .fetch_update(Ordering::Release, Ordering::Relaxed, |old| Some(old & PROOF | status))
            .ok();
    }

    /// Records who wins after the node's move.
    ///
    /// # Panics
    /// The other player has been proved to win, so one of the two proofs is false.
    pub fn prove(&self, winner: Color) {
        let flag = if winner == Color::Black { BLACK_WINS } else { WHITE_WINS };
        // Relaxed: the flag is the whole message, and a read-modify-write keeps the release
        // sequence of `publish` intact.
        let before = self.0.fetch_or(flag, Ordering::Relaxed);
        assert!(before & PROOF & !flag == 0, "a node of the tree is proved for both players");
    }
}
