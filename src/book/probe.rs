//! Looks positions up. The shipped books are searched as text, so nothing is parsed at start-up.

use std::cmp::Ordering;
use std::path::Path;
use std::sync::Arc;

use super::entry::BookEntry;
use super::file::parse_row;
use super::key::{Key, MAX_STONES};
use super::{Book, BookError, Score, Worth, published};
use crate::board::{Board, Color};

/// Every file of `book/`. A test checks that none is missing, and that each is as we write it.
pub(super) static SHIPPED: &[&str] = &[
    include_str!("../../book/1x1.book"),
    include_str!("../../book/2x2.book"),
    include_str!("../../book/3x3.book"),
    include_str!("../../book/4x4.book"),
    include_str!("../../book/5x5.book"),
    include_str!("../../book/6x6.book"),
    include_str!("../../book/7x7.book"),
    include_str!("../../book/8x8.book"),
    include_str!("../../book/9x9.book"),
    include_str!("../../book/10x10.book"),
    include_str!("../../book/11x11.book"),
    include_str!("../../book/12x12.book"),
    include_str!("../../book/13x13.book"),
    include_str!("../../book/14x14.book"),
    include_str!("../../book/15x15.book"),
    include_str!("../../book/16x16.book"),
    include_str!("../../book/17x17.book"),
    include_str!("../../book/18x18.book"),
    include_str!("../../book/19x19.book"),
];

/// The book to play from.
#[derive(Clone)]
pub enum Source {
    Shipped,
    File(Arc<Book>),
}

impl From<Book> for Source {
    fn from(book: Book) -> Self {
        Self::File(Arc::new(book))
    }
}

impl Source {
    /// The book in a file, or with no path the shipped ones.
    pub fn open(path: Option<&Path>) -> Result<Self, BookError> {
        path.map_or(Ok(Self::Shipped), |path| Book::read(path).map(Self::from))
    }

    pub fn positions(&self) -> usize {
        match self {
            Self::File(book) => book.positions(),
            Self::Shipped => SHIPPED.iter().map(|text| text.lines().skip(1).count()).sum(),
        }
    }

    /// The book's moves, best first. A first move has the value of the position after it.
    pub fn scores(&self, board: &Board, mover: Color) -> Vec<Score> {
        if board.occupied().is_empty() {
            let score = |cell| Some(self.entry(&board.with(mover, cell), !mover)?.score_of(cell));
            let mut scores: Vec<_> = board.empty_cells().iter().filter_map(score).collect();
            scores.sort_by_key(Score::rank);
            return scores;
        }
        self.entry(board, mover).map_or_else(Vec::new, |entry| entry.moves)
    }

    /// The value of the position for `mover`, if it has an entry.
    pub fn worth(&self, board: &Board, mover: Color) -> Option<Worth> {
        self.entry(board, mover).map(|entry| entry.worth())
    }

    /// Whether the position is proved lost for `mover`.
    pub fn is_lost(&self, board: &Board, mover: Color) -> bool {
        self.entry_of_loss(board, mover).is_some()
    }

    /// Whether that proof is too slow to be found again in a game.
    pub fn is_hard_loss(&self, board: &Board, mover: Color) -> bool {
        self.entry_of_loss(board, mover).is_some_and(|entry| entry.hard)
    }

    /// The entry that proves a loss: the position's own, or one whose winning move leads to it.
    pub fn entry_of_loss(&self, board: &Board, mover: Color) -> Option<BookEntry> {
        let won_by = |cell| {
            let mut before = *board;
            before.erase(cell);
            let win = Score::new(cell, Worth::Win, 0);
            self.entry(&before, !mover).filter(|entry| entry.moves.contains(&win))
        };
        let own = self.entry(board, mover).filter(|entry| entry.worth() == Worth::Loss);
        own.or_else(|| board.stones(!mover).iter().find_map(won_by))
    }

    /// The position's entry, with its moves turned back to the orientation of `board`.
    fn entry(&self, board: &Board, mover: Color) -> Option<BookEntry> {
        if board.occupied().len() > MAX_STONES {
            return None;
        }
        let (key, orientation) = Key::oriented(board, mover);
        let mut entry = match self {
            Self::File(book) => book.entries.get(&key)?.clone(),
            Self::Shipped => {
                let name = key.to_string();
                parse_row(SHIPPED.iter().find_map(|text| find_row(text, &name))?).ok()?.1
            }
        };
        published::correct(&key, &mut entry);
        entry.moves.iter_mut().for_each(|score| score.cell = orientation.revert(score.cell));
        Some(entry)
    }
}

/// Binary search in the text of a book.
fn find_row<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (_header, mut rows) = text.split_once('\n')?;
    while !rows.is_empty() {
        let start = rows[..rows.len() / 2].rfind('\n').map_or(0, |newline| newline + 1);
        let (row, rest) = rows[start..].split_once('\n')?;
        rows = match key.cmp(row.split_once(' ')?.0) {
            Ordering::Less => &rows[..start],
            Ordering::Equal => return Some(row),
            Ordering::Greater => rest,
        };
    }
    None
}
