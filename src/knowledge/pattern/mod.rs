//! Local patterns: their diagrams, their files, and how they are found on a board.
//!
//! A pattern is drawn for Black, and holds in all twelve orientations and with the colours
//! exchanged. An edge counts as a wall of its owner's stones, so one pattern serves in the middle,
//! on an edge and in a corner. What a claim means, and its proof, belong to `inferior`.

mod diagram;
mod file;
mod grid;
mod matcher;

pub(crate) use diagram::{Claim, Mark, Offset, Pattern};
pub(crate) use file::{PatternError, read_patterns};
pub(crate) use grid::Grid;
pub(crate) use matcher::{Match, Matcher};
