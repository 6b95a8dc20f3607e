//! Game records: reading every dialect, keeping all of a record, and naming one to a command.

mod commands;
mod dialects;
mod keeping;
mod pasted;

use std::fs;
use std::path::{Path, PathBuf};

use toluene::board::{Board, Color};
use toluene::record::Record;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/records").join(name)
}

/// Each sample's name, and its expected position.
fn samples() -> Vec<(String, (Board, Color))> {
    let sample = |row: &str| {
        let row: Vec<_> = row.split('\t').collect();
        let mut board = Board::new(format!("{}x{}", row[1], row[2]).parse().unwrap());
        for (color, cells) in Color::BOTH.into_iter().zip(&row[3..5]) {
            cells
                .split_whitespace()
                .for_each(|it| board.place(color, it.parse().unwrap()).unwrap());
        }
        (row[0].to_owned(), (board, row[5].parse().unwrap()))
    };
    fs::read_to_string(fixture("expected.tsv")).unwrap().lines().skip(1).map(sample).collect()
}

fn read(text: &str) -> Record {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn position(record: &Record) -> (Board, Color) {
    (*record.game.board(), record.game.to_move())
}

fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no '{part}' in\n{text}");
    }
}
