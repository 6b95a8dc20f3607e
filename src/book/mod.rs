//! Opening books: their format, the choice of a move, and the builder.
//!
//! A book has an entry for each position that was searched or solved, which lists the moves found
//! there. A move that leads to another entry takes its value from that entry, by negamax. The
//! builder grows the book by drop-out expansion (Lincke, "Strategies for the automatic construction
//! of opening books", 2000).
//!
//! Invariant: a proof comes from knowledge or the solver, and no estimate ever becomes one.

mod build;
mod choose;
mod entry;
mod file;
mod frontier;
mod judge;
mod key;
mod probe;
mod published;
mod store;
#[cfg(test)]
mod tests;
mod verify;

pub use build::{BuildParams, Builder};
pub use choose::{best_moves, even_openings, most_central};
pub use entry::{Score, Worth};
pub use file::BookError;
pub use frontier::OPENER_SENSITIVITY;
pub use key::MAX_STONES;
pub use probe::Source;
pub use store::Book;
