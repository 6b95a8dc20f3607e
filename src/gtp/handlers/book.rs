//! The `book-*` commands.

use std::path::Path;

use crate::book::{Book, Source};
use crate::gtp::Session;
use crate::gtp::call::{Call, DONE, Reply, list};

pub fn open(session: &mut Session, call: &Call<'_>) -> Reply {
    *session.engine.book_mut() = Book::read(Path::new(&call.args[0]))?.into();
    session.engine.settings_mut().book.use_book = true;
    DONE
}

pub fn close(session: &mut Session, _: &Call<'_>) -> Reply {
    *session.engine.book_mut() = Source::Shipped;
    session.engine.settings_mut().book.use_book = false;
    DONE
}

pub fn scores(session: &mut Session, call: &Call<'_>) -> Reply {
    let color = call.optional(0)?.unwrap_or(session.game().to_move());
    if !session.engine.settings().book.use_book {
        return Err("no book is open".into());
    }
    let board = session.game().board_for(color);
    let scores = session.engine.book_mut().scores(&board, color);
    Ok(list(scores.iter().map(|score| format!("{} {score}", score.cell))))
}
