//! What the nodes of both searches have in common.

use super::status::AtomicStatus;
use super::sync::{AtomicU16, Ordering, Zeroable};
use crate::board::{Cell, Color};
use crate::knowledge::playout::Spot;

/// What a prior of 1 is stored as.
pub const PRIOR_SCALE: f32 = u16::MAX as f32;

/// One move in a tree, made of atomics that every thread reads and writes without a lock.
///
/// Statistics are from the view of the player who makes the move. All access to them is relaxed,
/// because they steer the search and prove nothing.
pub trait Node: Default + Zeroable + Send + Sync {
    /// The time of one simulation, in evaluations by the network.
    const SIMULATION_COST: f32;

    fn status(&self) -> &AtomicStatus;

    fn placement(&self) -> &Placement;

    fn visits(&self) -> u32;

    /// The estimated chance that the move wins.
    fn win_rate(&self) -> f32;

    /// The measure by which the move to play is chosen, if this move had `visits`. Higher is
    /// better.
    fn trust(&self, visits: u32) -> u64;

    /// How many simulations may be sent through the node each time that it is selected.
    fn batch_size(&self) -> u32;

    /// Resets the statistics. The node must not be published yet.
    fn clear_statistics(&self);

    /// Copies the statistics of another node. This node must not be published yet.
    fn copy_statistics(&self, from: &Self);

    /// The winner after the move, if that is proved.
    #[inline]
    fn winner(&self) -> Option<Color> {
        self.status().load().winner()
    }

    /// Records who wins after the move. It panics if the other player has been proved to win.
    fn prove(&self, winner: Color) {
        self.status().prove(winner);
    }

    #[inline]
    fn spot(&self) -> Spot {
        Spot(self.placement().spot.load(Ordering::Relaxed))
    }

    fn cell(&self) -> Cell {
        self.spot().cell()
    }

    /// The move's prior, times [`PRIOR_SCALE`].
    #[inline]
    fn prior(&self) -> u16 {
        self.placement().prior_or_color.load(Ordering::Relaxed)
    }

    /// The colour of a node that stands for a filled-in stone.
    fn color(&self) -> Color {
        Color::BOTH[usize::from(self.prior() != 0)]
    }

    /// Makes a node that is not yet published an untried move.
    fn set_move(&self, spot: Spot, prior: u16) {
        self.status().clear();
        self.clear_statistics();
        self.placement().spot.store(spot.0, Ordering::Relaxed);
        self.placement().prior_or_color.store(prior, Ordering::Relaxed);
    }

    /// Makes a node that is not yet published stand for a filled-in stone.
    fn set_stone(&self, spot: Spot, color: Color) {
        self.set_move(spot, u16::from(color == Color::White));
    }
}

/// Where a node's stone goes. A move has a prior, and a filled-in stone has a colour in its place.
#[derive(Default, Zeroable)]
pub struct Placement {
    spot: AtomicU16,
    prior_or_color: AtomicU16,
}

/// The outcome of selecting among a node's children.
#[derive(Clone, Copy)]
pub enum Pick {
    /// Go on with the child of this index.
    Try(usize),
    /// Minimax names the winner: one child wins for the mover, or all win for the opponent.
    Decided(Color),
}
