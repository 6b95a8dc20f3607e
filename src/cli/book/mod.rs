//! `toluene book`: builds, extends, merges, verifies and shows opening books.

mod build;
mod verify;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::outputs;
use super::position::PositionArgs;
use crate::book::{Book, Score, Source, Worth};
use crate::files::{FileKind, WriteLock};
use crate::study::TextBoard;

#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  toluene book show --size 7 c3
  toluene book build 10x10.book --size 10 --positions 500
  toluene book merge all.book a.book b.book
  toluene book verify all.book")]
pub(super) enum Command {
    /// Build a book, or resume its build; --positions is the size to reach
    Build(build::Args),
    /// Grow an existing book; --positions is the number to add
    Extend(build::Args),
    /// Add books to a book; their order makes no difference
    Merge {
        /// The book to add to; it is created if it is missing
        book: PathBuf,
        /// The books to add, which are only read
        #[arg(required = true)]
        sources: Vec<PathBuf>,
    },
    /// Check books, and prove each of their proofs again
    Verify(verify::Args),
    /// Show the book's moves in a position
    Show {
        /// Read this book in place of the embedded ones
        #[arg(long, value_name = "FILE")]
        book: Option<PathBuf>,
        #[command(flatten)]
        position: PositionArgs,
    },
}

pub(super) fn run(command: &Command) -> anyhow::Result<()> {
    match command {
        Command::Build(args) => build::run(args, false),
        Command::Extend(args) => build::run(args, true),
        Command::Merge { book, sources } => merge(book, sources),
        Command::Verify(args) => verify::run(args),
        Command::Show { book, position } => show(book.as_deref(), position),
    }
}

fn merge(path: &Path, sources: &[PathBuf]) -> anyhow::Result<()> {
    let _lock = claim(path, &[])?;
    let paths = sources.iter().map(PathBuf::as_path).chain(path.exists().then_some(path));
    let book = Book::merged(paths.map(Book::read).collect::<Result<Vec<_>, _>>()?)?;
    book.write(path)?;
    Ok(writeln!(io::stdout(), "{}", summary(path, &book))?)
}

/// Makes this command the book's only writer. It must come before the book is read.
fn claim(path: &Path, inputs: &[&Path]) -> anyhow::Result<WriteLock> {
    outputs::check(path, FileKind::Book, inputs)?;
    WriteLock::take(path).with_context(|| outputs::cannot_write(path))
}

fn show(path: Option<&Path>, position: &PositionArgs) -> anyhow::Result<()> {
    let source = Source::open(path)?;
    let game = position.record_or_new()?.game;
    let (board, mover) = (game.board(), game.to_move());
    let scores = source.scores(board, mover);
    let mark = |picture: TextBoard, score: &Score| match score.worth {
        Worth::Estimate(thousandths) => picture.mark(score.cell, (thousandths + 5) / 10),
        // `W` is a white stone here.
        proved => picture.mark(score.cell, if proved == Worth::Win { '+' } else { '-' }),
    };
    let picture = scores.iter().fold(TextBoard::new(board).colored(super::is_colored()), mark);
    let verdict = if source.is_lost(board, mover) {
        "the position is proved lost."
    } else if scores.is_empty() {
        "the position is not in the book."
    } else {
        "+ wins, - loses, and a number is an estimate in percent."
    };
    let mut out = io::stdout().lock();
    writeln!(out, "{picture}\n\nWith {mover} to move, {verdict}")?;
    Ok(scores.iter().try_for_each(|score| writeln!(out, "{:<4}{score}", score.cell))?)
}

fn summary(path: &Path, book: &Book) -> String {
    format!(
        "{}: {} positions, {} proved",
        path.display(),
        book.positions(),
        book.proved_positions()
    )
}
