//! The real binary, spoken to over pipes.

mod bad_input;
mod book;
mod clients;
mod files;
mod flags;
mod interrupts;
mod kata;
mod knowledge;
mod model;
mod process;
mod scripts;
mod solver;
mod time;
