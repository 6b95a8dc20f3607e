//! Toluene is a Hex engine and solver.
//!
//! [`board`] has the game and [`record`] its files; [`engine`] plays it and [`solver`] proves it.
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

// These macros panic on a closed pipe.
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod board;
mod book;
#[doc(hidden)]
pub mod cli;
mod control;
mod database;
pub mod engine;
mod files;
mod format_version;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod gtp;
mod knowledge;
mod lines;
mod net;
mod params;
pub mod record;
mod search;
mod selfplay;
pub mod solver;
mod stop;
mod study;
mod tournament;
mod workspace;
