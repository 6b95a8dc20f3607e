//! Random games to a full board, in which each side answers intrusions into its bridges.
//!
//! A full board has exactly one winner, so a playout never tests for a win until the end. The
//! bridge reply is that of Arneson, Hayward and Henderson, "Monte Carlo Tree Search in Hex" (2010).

mod board;
mod bridge;
mod rows;
mod tally;

pub use board::PlayoutBoard;
pub use rows::Spot;
pub use tally::Tally;
