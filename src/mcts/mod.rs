//! Lock-free parallel Monte Carlo tree search.
//!
//! All threads share one tree in an arena of atomics (after Enzenberger and Müller, "A Lock-free
//! Multithreaded Monte-Carlo Tree Search Algorithm", 2009). One compare-and-swap claims a node's
//! expansion and a release publishes it; a thread that loses the race does other work.
//! Leaves are valued by the network (`network_walk`) or by playouts (`playout_walk`).
//! Estimates are backed up by averaging and proofs by minimax, and the two never mix.

mod arena;
mod gumbel;
mod memory;
mod network_walk;
mod node;
mod pace;
mod playout_grow;
mod playout_walk;
mod prior;
mod puct;
mod rave;
mod report;
mod reuse;
mod run;
mod search;
mod select;
mod solver_budget;
mod tree;
mod walker;

/// The loom test compiles `arena` and `node` against its own version of this module.
mod sync {
    pub use bytemuck::Zeroable;
    pub use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering};
}

pub use gumbel::{Gumbel, Lesson};
pub use pace::Pace;
pub use report::{Candidate, Report, Value};
pub use reuse::RootPosition;
pub use search::{Goal, Outcome, Search, Task};
