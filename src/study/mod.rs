//! Studying a game: boards drawn for people.

mod text_board;

pub(crate) use text_board::TextBoard;
