//! A move in the tree of the search under the network.

use super::sync::{AtomicU16, AtomicU64, Ordering, Zeroable};
use super::{AtomicStatus, Node, Placement};

/// A move that is found late has the better win rate long before it has the most visits. So 3.5
/// points of win rate count as much as twice the visits.
const LOG_VISITS_PER_WIN: f32 = 20.0;

#[derive(Default, Zeroable)]
pub struct NetworkNode {
    status: AtomicStatus,
    /// An [`Estimate`]: the visits in the low half, and the bits of the mean in the high half.
    estimate: AtomicU64,
    /// A [`Certainty`], as the bits of two floats. Each is less 1, so that zeros are the usual one.
    certainty: AtomicU64,
    /// The network's own win rate for the move, in 16-bit fixed point.
    evaluation: AtomicU16,
    /// The simulations that have gone through the node and are not yet backed up.
    pending: AtomicU16,
    placement: Placement,
}

/// A number of simulations, and the mean win rate that they found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub visits: u32,
    pub mean: f32,
}

/// How many usual visits the evaluations at and below a node are worth.
#[derive(Clone, Copy)]
pub struct Certainty {
    /// Of the node's own evaluation.
    pub own: f32,
    /// Of its visits, on average.
    pub mean: f32,
}

impl NetworkNode {
    #[inline]
    pub fn estimate(&self) -> Estimate {
        let bits = self.estimate.load(Ordering::Relaxed);
        Estimate { visits: bits as u32, mean: f32::from_bits((bits >> 32) as u32) }
    }

    /// Counts a visit and replaces the mean.
    pub fn record(&self, mean: f32) {
        let update = |old| Some(u64::from(mean.to_bits()) << 32 | u64::from(old as u32 + 1));
        self.estimate.fetch_update(Ordering::Relaxed, Ordering::Relaxed, update).ok();
    }

    /// Counts the visit in which the network gave the move this `win_rate`.
    pub fn record_evaluation(&self, win_rate: f32, certainty: f32) {
        self.set_certainty(Certainty { own: certainty, mean: certainty });
        self.evaluation.store((win_rate * f32::from(u16::MAX)) as u16, Ordering::Relaxed);
        self.record(win_rate);
    }

    pub fn evaluation(&self) -> f32 {
        f32::from(self.evaluation.load(Ordering::Relaxed)) / f32::from(u16::MAX)
    }

    #[inline]
    pub fn certainty(&self) -> Certainty {
        let bits = self.certainty.load(Ordering::Relaxed);
        let [own, mean] = [bits, bits >> 32].map(|half| 1.0 + f32::from_bits(half as u32));
        Certainty { own, mean }
    }

    pub fn set_certainty(&self, Certainty { own, mean }: Certainty) {
        let [own, mean] = [own, mean].map(|it| u64::from((it - 1.0).to_bits()));
        self.certainty.store(mean << 32 | own, Ordering::Relaxed);
    }

    #[inline]
    pub fn pending(&self) -> u32 {
        self.pending.load(Ordering::Relaxed).into()
    }

    pub fn add_pending(&self) {
        self.pending.fetch_add(1, Ordering::Relaxed);
    }

    pub fn remove_pending(&self) {
        self.pending.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Node for NetworkNode {
    const SIMULATION_COST: f32 = 1.0;

    #[inline]
    fn status(&self) -> &AtomicStatus {
        &self.status
    }

    #[inline]
    fn placement(&self) -> &Placement {
        &self.placement
    }

    fn visits(&self) -> u32 {
        self.estimate().visits
    }

    fn win_rate(&self) -> f32 {
        let Estimate { visits, mean } = self.estimate();
        if visits == 0 { 0.5 } else { mean }
    }

    fn trust(&self, visits: u32) -> u64 {
        (visits as f32 * libm::expf(self.win_rate() * LOG_VISITS_PER_WIN)) as u64
    }

    fn batch_size(&self) -> u32 {
        1
    }

    fn clear_statistics(&self) {
        self.estimate.store(0, Ordering::Relaxed);
        self.certainty.store(0, Ordering::Relaxed);
        self.evaluation.store(0, Ordering::Relaxed);
        self.pending.store(0, Ordering::Relaxed);
    }

    /// Pending simulations are not copied, because they will be backed up through the original.
    fn copy_statistics(&self, from: &Self) {
        self.estimate.store(from.estimate.load(Ordering::Relaxed), Ordering::Relaxed);
        self.certainty.store(from.certainty.load(Ordering::Relaxed), Ordering::Relaxed);
        self.evaluation.store(from.evaluation.load(Ordering::Relaxed), Ordering::Relaxed);
    }
}
