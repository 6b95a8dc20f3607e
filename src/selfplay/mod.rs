//! Games of the network against itself, and the training data that they yield.
//!
//! Invariant: a game depends only on the network, the parameters and its number, not on the threads.

mod batches;
mod game;
mod opening;
mod proofs;
mod self_play;
mod self_player;
mod shard;

pub use batches::Batches;
pub use self_play::{SelfPlay, WeightedSize};
pub use shard::{Origin, Shard};
