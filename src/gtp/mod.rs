//! The Go Text Protocol, in the dialect for Hex that MoHex and its clients speak.
//!
//! `input` reads ahead on its own thread, `framing` splits lines and formats replies, `commands`
//! is the table of what can be asked, and `handlers` answer by topic. A command that fails leaves
//! the [`Session`] as it was. GTP version 2 is specified by Gunnar Farnebäck (2002).

mod call;
mod clocks;
mod commands;
mod coordinates;
mod framing;
mod graphics;
mod handlers;
mod input;
#[cfg(test)]
mod manual;
mod mohex_settings;
mod session;

pub use coordinates::Coordinates;
pub use session::Session;
