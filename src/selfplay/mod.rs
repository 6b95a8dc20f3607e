//! Games of the network against itself, and the training data that they yield.
//!
//! ```
//! use toluene::engine::StopFlag;
//! use toluene::selfplay::{SelfPlay, Shard};
//!
//! let mut games = SelfPlay::new("5,6:2".parse()?);
//! (games.games, games.simulations) = (3, 8);
//! let mut shard = Shard::default();
//! games.play(&StopFlag::new(), |played| shard.add(&played));
//! assert!(!shard.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A game depends only on the network, the parameters and its number. It does not depend on the
//! threads, or on the games that are played beside it.

// A game is an `async` function that waits for each evaluation, so its rules read from top to bottom
// while `table` advances many games together. No runtime is involved.

mod batches;
mod evaluator;
mod game;
mod opening;
mod player;
mod proofs;
mod self_play;
mod shard;
mod sizes;
mod table;
#[cfg(test)]
mod tests;

pub use crate::net::{InputBatch, OutputBatch};
pub use batches::{Batches, TrainingBatch};
pub use game::PlayedGame;
pub use self_play::{SelfPlay, Share};
pub(crate) use shard::Origin;
pub use shard::{Shard, ShardError};
pub use sizes::{SizeMix, SizeMixError};
