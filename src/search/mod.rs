//! Monte Carlo tree search, in steps that a driver takes one at a time.
//!
//! There are two searches: [`network`] values a leaf with the network, and [`playout`] with random
//! games. The files beside them are what both share. The classical player, [`alphabeta`], shares
//! only their goals and reports.
//!
//! A driver starts a tree at a [`Root`], makes a [`Run`], and runs simulations for as long as it
//! likes. Nothing here knows the time or starts a thread.
//!
//! Any number of threads may work on one tree without a lock (after Enzenberger and Müller, "A
//! Lock-free Multithreaded Monte-Carlo Tree Search Algorithm", 2009). One compare-and-swap claims
//! the right to give a node children, and a thread that loses the race does other work.
//!
//! Invariant: estimates are backed up by averaging and proofs by minimax, and the two never mix.

pub mod alphabeta;
mod arena;
mod memory;
mod merit_order;
pub mod network;
mod node;
pub mod playout;
mod report;
mod reusable_tree;
mod root;
mod run;
mod solver_share;
mod status;
mod tree;
mod tree_prover;

/// `tests/loom.rs` compiles the arena, the status and the nodes against its own version of this.
mod sync {
    pub use bytemuck::Zeroable;
    pub use once_cell::race::OnceBox;
    pub use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering};
}

pub use node::Node;
use node::Placement;
pub use report::{Candidate, Report, Value};
pub use reusable_tree::ReusableTree;
pub use root::{Goal, Root, RootPosition};
pub use run::{Outcome, Run};
pub use solver_share::SolverShare;
use status::AtomicStatus;
pub use tree::Priors;
pub use tree_prover::{EmbeddedSolverParams, TreeProver};
