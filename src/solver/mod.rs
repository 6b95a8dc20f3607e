//! Proves who wins a position, by focused depth-first proof-number search (DFPN).
//!
//! ```
//! use toluene::board::{Board, Color, Size};
//! use toluene::engine::Settings;
//! use toluene::solver::{SolveRequest, Solver};
//!
//! let mut solver = Solver::new(&Settings::default());
//! let board = Board::new(Size::square(4)?);
//! let solution = solver.solve(&board, Color::Black, SolveRequest::new());
//! assert_eq!(solution.winner, Some(Color::Black));
//! let moves = solver.winning_moves(&board, Color::Black, SolveRequest::new());
//! assert_eq!(moves.winning.to_string(), "d1 c2 b3 a4");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Virtual connections and inferior cells decide each new position, or else prune its moves. The
//! search is *focused*: it works on only the first few moves that are not yet refuted, in the order
//! of a network or of resistance (Arneson, Hayward and Henderson, "Solving Hex: beyond humans",
//! 2010). It uses the 1+ε rule of Pawlewicz and Lew (2006). Threads cooperate as in Pawlewicz and
//! Hayward, "Scalable parallel DFPN search" (2013).
//!
//! Invariant: the proof numbers, the order of moves and the size of the table change only the
//! effort, never the result. Each result comes with a *proof set* of empty cells: the winner still
//! wins if the loser is given every empty cell outside it.

// `Dfpn` holds what has been learned, and a `Descent` is one search of it, stepped by a budget of
// nodes. Neither has a clock, a thread or a file.

mod descent;
mod dfpn;
mod digest;
mod entry;
mod inspect;
mod leaf;
mod lemmas;
mod node;
mod params;
mod position;
mod ranking;
mod searched;
mod split;
mod store;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use descent::Descent;
pub(crate) use dfpn::Dfpn;
pub(crate) use digest::Digest;
pub use inspect::MoveStatus;
pub(crate) use params::{DfpnParams, MoveOrder};
pub(crate) use position::Position;
pub(crate) use searched::SearchedPosition;
pub(crate) use split::OpenMove;
pub(crate) use store::{ProofStore, Solved};

// The drivers, which add files, threads and the clock.
pub use crate::certificate::CertifyError;
#[cfg(feature = "database")]
pub use crate::database::{Database, DatabaseError, DatabaseFault};
pub use crate::engine::solver::{MoveMap, Progress, Solution, SolveRequest, Solver};
