//! A move in the tree of the search under playouts.

use super::sync::{AtomicU32, AtomicU64, Ordering, Zeroable};
use super::{AtomicStatus, Node, Placement};

/// A batch is one simulation, plus one for each time that the node has had this many visits.
const VISITS_PER_BATCHED_SIMULATION: u32 = 16;
pub const MAX_BATCH: u32 = 128;

#[derive(Default, Zeroable)]
pub struct PlayoutNode {
    status: AtomicStatus,
    /// The playouts through the node: their number in the low half, and the wins in the high half.
    score: AtomicU64,
    /// The same, in 16 bits each, for the parent's playouts in which the move was made at any time.
    amaf: AtomicU32,
    placement: Placement,
}

/// A number of playouts, and how many of them were won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub visits: u32,
    pub wins: u32,
}

impl PlayoutNode {
    #[inline]
    pub fn score(&self) -> Score {
        let score = self.score.load(Ordering::Relaxed);
        Score { visits: score as u32, wins: (score >> 32) as u32 }
    }

    /// Adds to the score. `visits` is negative when virtual losses are taken back.
    #[inline]
    pub fn add(&self, visits: i32, wins: u32) {
        let change = (i64::from(wins) << 32) + i64::from(visits);
        if change != 0 {
            self.score.fetch_add(change as u64, Ordering::Relaxed);
        }
    }

    #[inline]
    pub fn amaf(&self) -> Score {
        let amaf = self.amaf.load(Ordering::Relaxed);
        Score { visits: amaf & 0xffff, wins: amaf >> 16 }
    }

    /// Adds at most 255 playouts to the AMAF counts. Both counts are halved before they can
    /// overflow.
    ///
    /// If two threads race, one update may be lost. That is accepted, because an atomic addition on
    /// every child would cost more.
    #[inline]
    pub fn add_amaf(&self, visits: u32, wins: u32) {
        let mut amaf = self.amaf.load(Ordering::Relaxed) + (wins << 16 | visits);
        if amaf & 0x8000 != 0 {
            std::hint::cold_path();
            amaf = amaf >> 1 & 0x7fff_7fff;
        }
        self.amaf.store(amaf, Ordering::Relaxed);
    }
}

impl Node for PlayoutNode {
    const SIMULATION_COST: f32 = 0.04;

    #[inline]
    fn status(&self) -> &AtomicStatus {
        &self.status
    }

    #[inline]
    fn placement(&self) -> &Placement {
        &self.placement
    }

    #[inline]
    fn visits(&self) -> u32 {
        self.score().visits
    }

    fn win_rate(&self) -> f32 {
        let Score { visits, wins } = self.score();
        (wins as f32 + 0.5) / (visits as f32 + 1.0)
    }

    fn trust(&self, visits: u32) -> u64 {
        visits.into()
    }

    #[inline]
    fn batch_size(&self) -> u32 {
        (1 + self.visits() / VISITS_PER_BATCHED_SIMULATION).min(MAX_BATCH)
    }

    #[inline]
    fn clear_statistics(&self) {
        self.score.store(0, Ordering::Relaxed);
        self.amaf.store(0, Ordering::Relaxed);
    }

    fn copy_statistics(&self, from: &Self) {
        self.score.store(from.score.load(Ordering::Relaxed), Ordering::Relaxed);
        self.amaf.store(from.amaf.load(Ordering::Relaxed), Ordering::Relaxed);
    }
}
