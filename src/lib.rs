//! Toluene is a Hex engine and solver.

mod alphabeta;
mod arena;
pub mod board;
mod book;
#[doc(hidden)]
pub mod cli;
mod connect;
mod control;
pub mod engine;
mod gtp;
mod inferior;
mod knowledge;
mod mcts;
mod net;
mod params;
mod pattern;
mod playout;
pub mod record;
mod selfplay;
pub mod solver;
mod study;
