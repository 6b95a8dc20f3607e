//! All that is known about a position without search: a proof, or the moves worth trying.
//!
//! An [`Analyzer`] combines [`inferior`] cells with the virtual connections of [`connect`], as in
//! Henderson, "Playing and solving the game of Hex" (2010). Resistance and two-distance are only
//! estimates. They order moves and score positions, and never prove anything.
//!
//! Invariant: a [`Proof`] is true. If the player to move wins a position that is left open, then
//! one of the moves to consider wins it.
//!
//! Diagrams in these modules use the grid of the pattern files, in which each row is shifted by
//! half a cell. `B` and `W` are stones, `=` is Black's edge, and a cell that is not drawn may hold
//! anything. Dots, lower-case letters and other marks are empty cells, unless the text says
//! otherwise.

mod analyzer;
mod concession;
pub mod connect;
mod endgame;
mod immediate;
pub mod inferior;
mod pairing;
pub mod pattern;
pub mod playout;
mod rectangle;
mod resistance;
mod symmetry;
#[cfg(test)]
mod tests;
mod two_distance;
mod verdict;

pub use analyzer::Analyzer;
pub use concession::Concession;
pub use endgame::{finishing_move, next_on_shortest_chain};
pub use immediate::{Immediate, completing_cells};
pub use pairing::Pairing;
pub use rectangle::Mirror;
pub use two_distance::two_distances;
pub use verdict::{Analysis, Choices, Proof, Verdict};
