//! The search under the network: PUCT, in which each simulation evaluates one new leaf.
//!
//! The search never runs the network itself. A [`Simulation`] walks down the tree, and hands out
//! the [`Leaf`] that it needs evaluated. Whoever holds the leaf evaluates it, alone or in a batch
//! with others, and hands the evaluation back:
//!
//! ```text
//! let mut step = simulation.start(&context, &root, workspace);
//! while let Step::Evaluate(leaf) = step {
//!     step = simulation.resume(&context, &evaluate(leaf), workspace);
//! }
//! ```
//!
//! A new leaf is filled in, and gets only its likeliest moves as children. It is *completed* with
//! every move worth considering once it is well visited, and before it can be proved lost.

mod cache;
mod certainty;
mod grow;
mod gumbel;
mod history;
mod node;
mod params;
mod puct;
mod search;
mod simulation;
#[cfg(test)]
mod tests;

use super::{AtomicStatus, Node, Placement, sync};
pub use gumbel::{Gumbel, Targets};
pub use node::NetworkNode;
pub use params::NetworkParams;
pub use search::NetworkSearch;
pub use simulation::{Context, Leaf, Simulation, Step};
