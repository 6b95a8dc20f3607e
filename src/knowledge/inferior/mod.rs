//! Inferior cells: those that can be filled in, and moves that need not be tried.
//!
//! Fill-in keeps the winner for either mover, and pruning keeps a winning move if there is one.
//! Both draw on local patterns, each proved by exhaustive search, and on rules about the two
//! players' graphs, which see connections of any length. The classes are those of Björnsson,
//! Hayward, Johanson and van Rijswijck, "Dead cell analysis in Hex and the Shannon game", and of
//! Henderson and Hayward, "Captured-reversible moves and star decomposition domination in Hex".

mod chooser;
mod compiled;
mod decompose;
mod files;
mod fill;
mod generate;
mod graph;
mod proof;
mod prune;
mod regions;
#[cfg(test)]
mod tests;

pub(crate) use compiled::Inferior;
pub(crate) use decompose::{Decomposition, End, star_dominations};
pub(crate) use files::{BUILTIN_FILES, LoadError, file_texts, load_patterns, proved_patterns};
pub(crate) use fill::{FillIn, FillKind};
pub(crate) use generate::{Effort, generate};
pub(crate) use prune::{Pruned, Pruning, Reason};
