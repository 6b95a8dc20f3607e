//! The answers to commands, one file for each topic.
//!
//! A handler reads all its arguments before it changes anything.

#![expect(clippy::unnecessary_wraps, reason = "every handler has the table's signature")]

pub mod admin;
pub mod book;
pub mod files;
pub mod game;
pub mod kata;
pub mod kata_analysis;
pub mod knowledge;
pub mod network;
pub mod rules;
pub mod search;
pub mod settings;
pub mod solver;
pub mod time;
