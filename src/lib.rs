//! Toluene is a Hex engine and solver.
//!
//! | Module | Use |
//! |---|---|
//! | [`board`] | Cells, boards and games |
//! | [`record`] | SGF, links, lists of moves and diagrams |
//! | [`engine`] | Playing, and analysing with progress and a stop |
//! | [`solver`] | Proving who wins |
//! | [`study`] | Reviewing a game, and explaining a win |
//! | [`selfplay`] | Generating games and training data |
//! | [`service`] | Most of the above, as requests and replies in JSON |
//! | [`tournament`] | Matches between GTP engines |
//!
//! ```
//! use toluene::board::{Color, Move};
//! use toluene::engine::{Engine, Request, Settings};
//! use toluene::record::Record;
//! use toluene::solver::{SolveRequest, Solver};
//!
//! let game = "https://hexworld.org/board/#5c1,a1".parse::<Record>()?.game;
//! let mut solver = Solver::new(&Settings::default());
//! let solution = solver.solve(game.board(), game.to_move(), SolveRequest::new());
//! assert_eq!(solution.winner, Some(Color::White));
//!
//! let mut engine = Engine::new(Settings::default(), 1);
//! let decision = engine.choose_move(&game, Color::White, Request::new());
//! assert!(matches!(decision.action, Move::Place(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! With `default-features = false` this is the library alone, which writes no file and starts no
//! program. `save` adds saving records and shards, `database` the solver's database, `tournament`
//! that module, and `cli` the `toluene` program with all of these.

// These macros panic on a closed pipe.
#![warn(clippy::print_stdout, clippy::print_stderr)]
// The layers below the program hold some things that only it calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod board;
mod book;
mod certificate;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod control;
#[cfg(feature = "database")]
mod database;
pub mod engine;
mod files;
mod format_version;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "cli")]
mod gtp;
#[cfg(feature = "cli")]
mod gui;
mod knowledge;
mod lines;
mod net;
mod params;
pub mod record;
mod search;
pub mod selfplay;
pub mod service;
mod signature;
pub mod solver;
mod stop;
pub mod study;
#[cfg(feature = "tournament")]
pub mod tournament;
mod workspace;

pub use signature::signature;
