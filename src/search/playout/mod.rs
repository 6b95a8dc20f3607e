//! The search under playouts, which uses no trained data.
//!
//! A [`Walker`] takes one step at a time: it sends a batch of simulations from the root, and values
//! each leaf with a random game of its own. Pick blends a move's mean with its AMAF (all moves
//! as first) value, which credits a playout's result to every move in it.

mod grow;
mod node;
mod params;
mod prior;
mod rave;
mod walker;

use super::{AtomicStatus, Node, Placement, Priors, ReusableTree, Root, sync};
use crate::knowledge::playout::PlayoutBoard;
use crate::stop::Stop;
pub use node::PlayoutNode;
pub use params::PlayoutParams;
pub use prior::Currents;
pub use walker::Walker;

/// Starts a tree at `root`. With `reuse`, it starts from what the last tree knows, as far as that
/// can be copied before `stop`.
pub fn plant(trees: &mut ReusableTree<PlayoutNode>, root: &Root, reuse: bool, stop: &dyn Stop) {
    let hints = prior::Hints {
        board: &PlayoutBoard::new(&root.position.filled),
        mover: root.position.mover,
        last: root.last_move.map(Into::into),
        ancestor: &[],
        currents: root.currents.as_deref(),
    };
    let mut priors = Priors::new();
    hints.weigh(root.moves, &mut priors);
    trees.plant(&root.position, &priors, reuse, stop);
}
