//! All that is known about a position without search: a proof, or the moves worth trying.
//!
//! Joins inferior cells and virtual connections as in Henderson, "Playing and solving the game of
//! Hex" (2010). Invariant: a [`Proof`] is true, and if the mover wins an open position, one of the
//! moves to consider wins it. Resistance and two-distance are estimates, and only order moves.

mod analyzer;
mod concession;
pub mod connect;
mod endgame;
mod immediate;
pub mod inferior;
mod pairing;
pub mod pattern;
pub mod playout;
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
pub use two_distance::two_distances;
pub use verdict::{Analysis, Choices, Proof, Verdict};
