//! Games of the network against itself, and the training data that they yield.
//!
//! Invariant: a game depends only on the network, the plan and its number, not on the threads.

mod batches;
mod game;
mod opening;
mod plan;
mod proofs;
mod shard;

pub use batches::Batches;
pub use plan::{Plan, WeightedSize};
pub use shard::{Origin, Shard};
