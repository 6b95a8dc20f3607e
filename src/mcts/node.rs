//! One move in the tree: 24 bytes of atomics that every thread reads and writes without a lock.

use super::sync::{AtomicU16, AtomicU32, AtomicU64, Ordering, Zeroable};

/// Statistics are from the view of the player who makes the node's move. They are all relaxed,
/// because they steer the search and prove nothing.
#[derive(Default, Zeroable)]
pub struct Node {
    link: AtomicU64,
    /// Visits in the low half. The high half holds the playouts won, or the network's mean.
    stats: AtomicU64,
    /// Under playouts: all-moves-as-first visits and wins. Under the network: the simulations in
    /// flight and the node's own evaluation. Each has 16 bits.
    side_stats: AtomicU32,
    spot: AtomicU16,
    /// A move's prior in 16-bit fixed point, or the colour of a filled-in stone.
    label: AtomicU16,
}

/// A run of nodes in the arena: the children, then the stones that knowledge filled in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub first: u32,
    pub moves: u16,
    pub filled: u16,
}

/// A node's children and flags, which are read and changed as one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(u64);

const MOVES_SHIFT: u32 = 32;
const FILLED_SHIFT: u32 = 44;
const COUNT_MASK: u64 = 0xfff;
/// A thread is building the node's children.
const CLAIMED: u64 = 1 << 56;
/// Knowledge has chosen the children.
const ANALYSED: u64 = 1 << 57;
const WINS: u64 = 1 << 58;
const LOSES: u64 = 1 << 59;
const PROOF: u64 = WINS | LOSES;

impl Link {
    pub fn block(self) -> Option<Block> {
        let count = |shift: u32| (self.0 >> shift & COUNT_MASK) as u16;
        let (moves, filled) = (count(MOVES_SHIFT), count(FILLED_SHIFT));
        (moves > 0).then_some(Block { first: self.0 as u32, moves, filled })
    }

    pub fn is_analysed(self) -> bool {
        self.0 & ANALYSED != 0
    }

    /// Whether the node's move wins, if that is proved.
    #[inline]
    pub fn proved(self) -> Option<bool> {
        (self.0 & PROOF != 0).then_some(self.0 & WINS != 0)
    }
}

/// A number of simulations, and how many of them were won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub visits: u32,
    pub wins: u32,
}

/// A number of simulations, and the mean of the network's values in them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub visits: u32,
    pub mean: f32,
}

impl Node {
    /// Makes an unpublished node a leaf with no history.
    pub fn reset(&self, spot: u16, label: u16) {
        self.link.store(0, Ordering::Relaxed);
        self.stats.store(0, Ordering::Relaxed);
        self.side_stats.store(0, Ordering::Relaxed);
        self.spot.store(spot, Ordering::Relaxed);
        self.label.store(label, Ordering::Relaxed);
    }

    /// Gives an unpublished node the statistics of another.
    pub fn copy_statistics(&self, from: &Self) {
        self.stats.store(from.stats.load(Ordering::Relaxed), Ordering::Relaxed);
        self.side_stats.store(from.side_stats.load(Ordering::Relaxed), Ordering::Relaxed);
    }

    /// Gives an unpublished node the children and proof of another for the same position.
    pub fn copy_link(&self, from: &Self) {
        // The claimant will publish to `from`, so a copied claim would never be released.
        self.link.store(from.link().0 & !CLAIMED, Ordering::Relaxed);
    }

    #[inline]
    pub fn spot(&self) -> u16 {
        self.spot.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn label(&self) -> u16 {
        self.label.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn link(&self) -> Link {
        // Acquire pairs with the release in `publish`: the children are whole when seen.
        Link(self.link.load(Ordering::Acquire))
    }

    /// Tries to become the one thread that builds the children, if the link is still `seen`.
    pub fn claim(&self, seen: Link) -> bool {
        // Relaxed: the claimant reads nothing that `seen` did not already give it.
        let order = Ordering::Relaxed;
        seen.0 & CLAIMED == 0
            && self.link.compare_exchange(seen.0, seen.0 | CLAIMED, order, order).is_ok()
    }

    /// Ends a claim with nothing changed.
    pub fn release(&self) {
        // Relaxed: nothing is published.
        self.link.fetch_and(!CLAIMED, Ordering::Relaxed);
    }

    /// Ends a claim by showing `block` to all threads. A proof found meanwhile is kept.
    pub fn publish(&self, block: Block, analysed: bool) {
        let link = u64::from(block.first)
            | u64::from(block.moves) << MOVES_SHIFT
            | u64::from(block.filled) << FILLED_SHIFT
            | if analysed { ANALYSED } else { 0 };
        // Release pairs with the acquire in `link`.
        self.link
            .fetch_update(Ordering::Release, Ordering::Relaxed, |old| Some(old & PROOF | link))
            .ok();
    }

    /// Records whether the node's move wins.
    pub fn prove(&self, wins: bool) {
        // Relaxed: the flag is the whole message, and a read-modify-write keeps the release
        // sequence of `publish` intact.
        self.link.fetch_or(if wins { WINS } else { LOSES }, Ordering::Relaxed);
    }

    #[inline]
    pub fn visits(&self) -> u32 {
        self.stats.load(Ordering::Relaxed) as u32
    }
}

/// Statistics under playouts.
impl Node {
    #[inline]
    pub fn score(&self) -> Score {
        let stats = self.stats.load(Ordering::Relaxed);
        Score { visits: stats as u32, wins: (stats >> 32) as u32 }
    }

    /// Adds to the score. `visits` is negative when simulations counted in advance were not run.
    #[inline]
    pub fn add(&self, visits: i32, wins: u32) {
        let change = (i64::from(wins) << 32) + i64::from(visits);
        if change != 0 {
            self.stats.fetch_add(change as u64, Ordering::Relaxed);
        }
    }

    #[inline]
    pub fn amaf(&self) -> Score {
        let amaf = self.side_stats.load(Ordering::Relaxed);
        Score { visits: amaf & 0xffff, wins: amaf >> 16 }
    }

    /// Adds at most 255 playouts. Racing updates may lose one, which is cheaper than a locked add
    /// on every child. Both counts are halved before they overflow.
    #[inline]
    pub fn add_amaf(&self, visits: u32, wins: u32) {
        let mut amaf = self.side_stats.load(Ordering::Relaxed) + (wins << 16 | visits);
        if amaf & 0x8000 != 0 {
            std::hint::cold_path();
            amaf = amaf >> 1 & 0x7fff_7fff;
        }
        self.side_stats.store(amaf, Ordering::Relaxed);
    }
}

/// Statistics under the network.
impl Node {
    #[inline]
    pub fn estimate(&self) -> Estimate {
        let Score { visits, wins } = self.score();
        Estimate { visits, mean: f32::from_bits(wins) }
    }

    /// Counts a visit and replaces the mean.
    pub fn record(&self, mean: f32) {
        let update = |old| Some(u64::from(mean.to_bits()) << 32 | u64::from(old as u32 + 1));
        self.stats.fetch_update(Ordering::Relaxed, Ordering::Relaxed, update).ok();
    }

    pub fn evaluation(&self) -> f32 {
        self.amaf().wins as f32 / f32::from(u16::MAX)
    }

    pub fn set_evaluation(&self, win_rate: f32) {
        let high = u32::from((win_rate * f32::from(u16::MAX)) as u16) << 16;
        let update = |old| Some(high | old & 0xffff);
        self.side_stats.fetch_update(Ordering::Relaxed, Ordering::Relaxed, update).ok();
    }

    #[inline]
    pub fn pending(&self) -> u32 {
        self.amaf().visits
    }

    #[inline]
    pub fn add_pending(&self, change: i32) {
        if change != 0 {
            self.side_stats.fetch_add(change as u32, Ordering::Relaxed);
        }
    }

    /// Forgets the simulations in flight that an unpublished node was copied with. They will end
    /// at the original.
    pub fn clear_pending(&self) {
        self.side_stats.fetch_and(!0xffff, Ordering::Relaxed);
    }
}
