//! The text of a book: a header, then a line for each position in the byte order of the keys.

use std::fmt::{self, Write};
use std::io;
use std::path::{Path, PathBuf};

use super::Book;
use super::entry::{BookEntry, Score, Worth};
use super::key::Key;
use crate::board::{Cell, CellSet};
use crate::files::read_text;
#[cfg(feature = "save")]
use crate::files::{FileKind, write_as};
use crate::format_version;
use crate::search::Value;

const NAME: &str = "toluene-book";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error("cannot read '{0}': {1}")]
    Read(PathBuf, io::Error),
    #[error("cannot write '{0}': {1}")]
    Write(PathBuf, io::Error),
    #[error("{0}, line {1}: {2}")]
    Damaged(PathBuf, usize, String),
    #[error("two proofs contradict each other at {0}; 'toluene book verify' finds the false one")]
    Contradiction(String),
}

impl Book {
    pub fn read(path: &Path) -> Result<Self, BookError> {
        let text = read_text(path, MAX_BYTES).map_err(|why| BookError::Read(path.into(), why))?;
        Self::parse(&text).map_err(|(number, why)| BookError::Damaged(path.into(), number, why))
    }

    #[cfg(feature = "save")]
    pub fn write(&self, path: &Path) -> Result<(), BookError> {
        let text = self.to_string();
        let written = if text.len() as u64 > MAX_BYTES {
            Err(io::Error::other(format!("the book would be larger than {MAX_BYTES} bytes")))
        } else {
            write_as(FileKind::Book, path, text)
        };
        written.map_err(|why| BookError::Write(path.into(), why))
    }

    /// Reads the text of a book. An error comes with the number of its line.
    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let mut rows = (1..).zip(text.lines()).filter(|(_, row)| !row.trim().is_empty());
        let (mut last, header) = rows.next().unwrap_or((1, ""));
        let expected = parse_header(header).map_err(|why| (last, why))?;
        let (mut book, mut previous) = (Self::default(), String::new());
        for (number, row) in rows {
            let (key, entry) = parse_row(row).map_err(|why| (number, why))?;
            let name = key.to_string();
            if name <= previous {
                return Err((number, format!("{name} is repeated or out of order")));
            }
            book.entries.insert(key, entry);
            (previous, last) = (name, number);
        }
        match book.positions() {
            found if found == expected => Ok(book),
            found => Err((last, format!("the book ends after {found} positions, not {expected}"))),
        }
    }
}

impl fmt::Display for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<_> =
            self.entries.iter().map(|(key, entry)| row_body(key, entry)).collect();
        rows.sort();
        writeln!(f, "{NAME} {VERSION} positions {}", rows.len())?;
        rows.iter().try_for_each(|body| writeln!(f, "{body} {}", checksum(body)))
    }
}

/// Checks the header, and returns the number of positions that it states.
fn parse_header(header: &str) -> Result<usize, String> {
    let count = match header.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [NAME, version, "positions", count] if version.parse() == Ok(VERSION) => count.parse().ok(),
        [NAME, version, ..] => match version.parse() {
            Ok(other) if other != VERSION => return Err(format_version::refusal(other, VERSION)),
            _ => None,
        },
        _ => None,
    };
    count.ok_or_else(|| format!("a book begins with '{NAME} {VERSION} positions COUNT'"))
}

fn row_body(key: &Key, entry: &BookEntry) -> String {
    let flag = |is_set, word| if is_set { word } else { "" };
    let mut body = format!("{key}{}{}", flag(entry.lost, " lost"), flag(entry.hard, " hard"));
    for score in &entry.moves {
        let _ = write!(body, " {}={score}", score.cell);
    }
    body
}

/// Each line has a checksum, because one changed letter could otherwise make a false proof.
fn checksum(body: &str) -> String {
    format!("{:08x}", crc32fast::hash(body.as_bytes()))
}

pub(super) fn parse_row(row: &str) -> Result<(Key, BookEntry), String> {
    let row = row.to_ascii_lowercase();
    let mut words = row.split_whitespace();
    let key: Key = words.next().unwrap_or_default().parse()?;
    let stated = words.next_back();
    let (mut entry, mut free) = (BookEntry::default(), key.board().empty_cells());
    for word in words {
        match word {
            "lost" => entry.lost = true,
            "hard" => entry.hard = true,
            _ => entry.moves.push(parse_move(word, &mut free)?),
        }
    }
    if stated != Some(&checksum(&row_body(&key, &entry))) {
        return Err("the checksum does not match, so the line is damaged".into());
    }
    if entry.lost != entry.moves.is_empty() {
        return Err("a position is either lost or has moves".into());
    }
    entry.moves.sort_by_key(Score::rank);
    Ok((key, entry))
}

/// Reads a move and its value. Its cell must be in `free`, and is taken out so that it cannot be
/// listed twice.
fn parse_move(word: &str, free: &mut CellSet) -> Result<Score, String> {
    let parse = || {
        let (cell, value) = word.split_once('=')?;
        let cell: Cell = cell.parse().ok()?;
        Some(match value {
            "w" => Score::new(cell, Worth::Win, 0),
            "l" => Score::new(cell, Worth::Loss, 0),
            _ => {
                let (rate, work) = value.split_once('@')?;
                let rate = rate.parse().ok().filter(|rate| (0.0..=1.0).contains(rate))?;
                Score::new(cell, Value::Estimate(rate).into(), work.parse().ok()?)
            }
        })
    };
    let score =
        parse().ok_or_else(|| format!("'{word}' is not a move such as c3=W or c3=0.512@2000"))?;
    if !free.contains(score.cell) {
        return Err(format!("{} is repeated, occupied or off the board", score.cell));
    }
    free.remove(score.cell);
    Ok(score)
}
