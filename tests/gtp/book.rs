//! The book's commands and flags.

use std::fs;
use std::path::Path;

use crate::process::{Process, matches, run};

const FIXTURE: &str = "tests/fixtures/book-v1.book";

#[test]
fn books_are_opened_closed_and_listed() {
    let mut engine = Process::quick();
    assert_eq!(engine.fails("book-scores"), "no book is open");
    assert_eq!(
        engine.all("param_book use_book 1; boardsize 2; book-scores"),
        "b1 W a2 W a1 L b2 L"
    );
    assert_eq!(engine.all(&format!("book-open {FIXTURE}; book-scores")), "");
    let scores = engine.all("boardsize 9; play b a2; book-scores");
    assert!(matches(r"([a-i]\d 0\.\d{3}@\d+ ?)+", &scores), "{scores}");

    assert!(engine.fails("book-open missing.book").starts_with("cannot read 'missing.book'"));
    assert!(engine.fails("book-open README.md").starts_with("README.md, line 1: "));
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("fails.gtp");
    fs::write(&script, "book-close\nnonsense\n").unwrap();
    engine.fails(&format!("exec {}", script.display()));
    assert_eq!(engine.ok("book-scores"), scores);
    engine.ok("book-close");
    assert_eq!(engine.fails("book-scores"), "no book is open");
}

#[test]
fn a_swap_that_is_sent_as_one_white_stone_is_found() {
    let mut engine = Process::start(Path::new("."), &["--book", FIXTURE, "--boardsize", "9"]);
    engine.all("param_mohex max_games 50; param_book book_margin 0");
    let swapped = engine.all("play-game a2 swap-pieces; book-scores");
    assert!(!swapped.is_empty());
    assert_eq!(engine.all("clear_board; play w b1; book-scores b"), swapped);
    let reply = engine.ok("genmove b");
    let weighed = engine.ok("mohex-values");
    assert!(
        swapped.contains(&reply) && weighed.matches('@').count() == swapped.matches('@').count()
    );
}

#[test]
fn a_damaged_book_ends_the_process_with_its_line() {
    let output = run(Path::new("."), &["--book", "Cargo.toml"], "name\n");
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("Cargo.toml, line 1: "));
}
