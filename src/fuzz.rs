//! What must hold of each parser for any input. `fuzz/` searches for inputs that break it, and the
//! test below replays those that did.

use toluene_checker::Theorem;

use crate::board::{Board, Color, Game, Size};
use crate::book::Book;
use crate::engine::Settings;
use crate::gtp::Session;
use crate::knowledge::inferior::{Inferior, proved_patterns};
use crate::knowledge::pattern::read_patterns;
use crate::record::{Reading, Record, Selection};
use crate::selfplay::{Batches, Shard};
use crate::solver::{SolveRequest, Solver};

/// Panics if `parser` misbehaves on `bytes`.
pub fn check(parser: &str, bytes: &[u8]) {
    let text = &String::from_utf8_lossy(bytes);
    match parser {
        "gtp" => gtp(text),
        "records" => records(text),
        "patterns" => patterns(text),
        "book" => [text, &*with_checksums(text)].into_iter().for_each(book),
        "shards" => shards(bytes),
        "certificates" => certificates(bytes),
        _ => panic!("there is no parser '{parser}'"),
    }
}

/// A reply ends at its only empty line, and a failure changes nothing.
fn gtp(text: &str) {
    let mut session = Session::new("", Size::square(3).unwrap(), Settings::default(), 1);
    let state =
        |session: &mut Session| ["showboard", "time_left"].map(|it| session.answer_at_once(it));
    for line in text.split('\n') {
        let before = state(&mut session);
        let Some(reply) = session.answer_at_once(line) else { continue };
        assert_eq!(reply.find("\n\n"), Some(reply.len() - 2));
        assert!(reply.starts_with('=') || reply.starts_with('?') && state(&mut session) == before);
    }
}

/// What is read survives both ways of writing it.
fn records(text: &str) {
    let part = Selection { game: Some(2), after: Some(text.len() % 4), size: None };
    let select = |text: &str, selection| {
        Reading::of_text(text, selection).map(|reading| reading.without_resignation().record)
    };
    for record in [part, Selection::default()].into_iter().flat_map(|it| select(text, it)) {
        let position = |game: &Game| (*game.board(), game.to_move());
        for sgf in [record.to_sgf(), record.to_cut_sgf()] {
            let again = select(&sgf, Selection::default()).unwrap();
            assert_eq!(position(&again.game), position(&record.game), "{sgf}");
        }
        let linked = record.to_link().parse::<Record>().unwrap();
        assert_eq!(linked.game.board(), record.game.board());
    }
}

/// A pattern prints as it was read, and one that proves can be used.
fn patterns(text: &str) {
    for (_, pattern) in read_patterns(text).unwrap_or_default() {
        let again = read_patterns(&format!("toluene patterns 1\n{pattern}")).unwrap();
        assert_eq!(again[0].1.canonical(), pattern.canonical());
    }
    drop(proved_patterns(text).map(Inferior::new));
}

fn book(text: &str) {
    let Ok(book) = Book::parse(text) else { return };
    assert_eq!(Book::parse(&book.to_string()).unwrap(), book);
    if let Ok(merged) = Book::merged([book]) {
        assert_eq!(Book::parse(&merged.to_string()).unwrap(), merged);
    }
}

/// Mends the count and the checksums, which would otherwise stop nearly every input.
fn with_checksums(text: &str) -> String {
    let bodies = text.lines().skip(1).filter_map(|row| Some(row.rsplit_once(' ')?.0));
    let sealed = |body: &str| format!("{body} {:08x}\n", crc32fast::hash(body.as_bytes()));
    let rows: Vec<_> = bodies.map(sealed).collect();
    format!("toluene-book 1 positions {}\n{}", rows.len(), rows.concat())
}

/// A shard that loads can be trained on.
fn shards(bytes: &[u8]) {
    let Ok(shard) = Shard::from_bytes(bytes) else { return };
    let positions = Shard::from_bytes(&shard.to_bytes()).unwrap().len();
    let batch = Batches::new(vec![shard.into()], 1).draw(2);
    assert_eq!(batch.is_some(), positions > 0);
}

/// The solver agrees with whatever is accepted.
fn certificates(bytes: &[u8]) {
    let Ok(Theorem { size, black, white, to_move, winner, .. }) = toluene_checker::check(bytes)
    else {
        return;
    };
    let mut board = Board::new(Size::new(size[0], size[1]).unwrap());
    for (color, stones) in Color::BOTH.into_iter().zip([black, white]) {
        stones.split_whitespace().for_each(|it| board.place(color, it.parse().unwrap()).unwrap());
    }
    let (mut solver, request) = (Solver::new(&Settings::default()), SolveRequest::new().nodes(100));
    let solved = solver.solve(&board, to_move.parse().unwrap(), request).winner;
    assert!(solved.is_none_or(|solved| solved.to_string() == winner));
}

#[test]
fn every_finding_is_mended() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/fuzz");
    let mut entries = std::fs::read_dir(folder).unwrap().peekable();
    assert!(entries.peek().is_some());
    for entry in entries {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        check(name.split_once('-').unwrap().0, &std::fs::read(&path).unwrap());
    }
}
