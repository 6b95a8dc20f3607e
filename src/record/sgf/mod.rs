//! SGF: read in every dialect, and written in the standard one.

mod charset;
mod dialect;
mod read;
mod rectangle;
mod syntax;
mod write;

pub use charset::encoding;
pub use read::read;
pub use syntax::next_game;
