mod bad_files;

use std::fs;
use std::time::Instant;

use rand::RngExt;
use rand::seq::IteratorRandom;
use tempfile::{TempDir, tempdir};

use super::*;
use crate::board::exhaustive::{board, cells, random_board, seeded};
use crate::board::{Cell, Size};
use Color::{Black, White};

type Entry = (Board, Color, Solved);

/// Distinct positions of every size. The database does not judge proofs, so these are made up.
fn entries(seed: u64, count: usize) -> Vec<Entry> {
    let mut rng = seeded(seed);
    let mut entry = || {
        let size = Size::new(rng.random_range(6..=19), rng.random_range(6..=19)).unwrap();
        let empty = rng.random_range(0..size.area() - 20);
        let board = random_board(&mut rng, size, empty);
        let solved = Solved {
            winner: Color::BOTH[rng.random_range(0..2usize)],
            best_move: board.empty_cells().iter().choose(&mut rng).filter(|_| rng.random()),
            carrier: board.empty_cells().iter().filter(|_| rng.random()).collect(),
            work: rng.random::<u64>() >> rng.random_range(0..64),
        };
        (board, Color::BOTH[rng.random_range(0..2usize)], solved)
    };
    (0..count).map(|_| entry()).collect()
}

fn filled(folder: &TempDir, name: &str, entries: &[Entry]) -> Database {
    let database = Database::open(folder.path().join(name)).unwrap();
    for (board, mover, solved) in entries {
        database.put(board, *mover, *solved);
    }
    database
}

fn assert_holds(database: &Database, entries: &[Entry]) {
    for (board, mover, solved) in entries {
        assert_eq!(database.get(board, *mover), Some(*solved), "{board:?}");
    }
}

fn exported(database: &Database) -> Vec<u8> {
    let path = database.path.with_extension("proofs");
    database.export(&path).unwrap();
    fs::read(path).unwrap()
}

#[test]
fn a_proof_is_found_under_every_symmetry_and_only_for_its_mover() {
    let (folder, entries) = (tempdir().unwrap(), entries(1, 200));
    let database = filled(&folder, "a.db", &entries);
    let mapped = |solved: Solved, winner, image: &dyn Fn(Cell) -> Cell| {
        let (best_move, carrier) = (solved.best_move.map(image), solved.carrier.map(image));
        Some(Solved { winner, best_move, carrier, ..solved })
    };
    for &(board, mover, solved) in &entries {
        let rotated = mapped(solved, solved.winner, &|cell| board.size().rotate(cell));
        assert_eq!(database.get(&board.rotated(), mover), rotated);
        let transposed = mapped(solved, !solved.winner, &Cell::transposed);
        assert_eq!(database.get(&board.transposed(), !mover), transposed);
        assert_eq!(database.get(&board, !mover), None);
    }
    drop(database);
    assert_holds(&filled(&folder, "a.db", &[]), &entries);
}

#[test]
fn threads_find_their_proofs_while_the_buffer_overflows() {
    let (folder, entries) = (tempdir().unwrap(), entries(2, 32_000));
    let database = filled(&folder, "a.db", &[]);
    thread::scope(|scope| {
        for share in entries.chunks(16_000) {
            let database = &database;
            scope.spawn(move || {
                for (number, (board, mover, solved)) in share.iter().enumerate() {
                    database.put(board, *mover, *solved);
                    assert_holds(database, &share[number / 2..=number / 2]);
                }
            });
        }
    });
    assert_eq!(database.export(folder.path().join("a.proofs")), Ok(32_000));
}

#[test]
#[cfg_attr(windows, ignore = "it copies an open database")]
fn a_file_that_was_never_closed_holds_the_timed_checkpoint() {
    let (folder, entries) = (tempdir().unwrap(), entries(3, 100));
    let database = filled(&folder, "a.db", &entries);
    let (start, last) = (Instant::now(), Canonical::new(&entries[99].0, entries[99].1));
    while database.proofs.stored().get(&last.key).unwrap().is_none() {
        assert!(start.elapsed() < 20 * CHECKPOINT_INTERVAL, "no checkpoint was made");
        thread::sleep(Duration::from_millis(50));
    }
    let crashed = folder.path().join("crashed.db");
    fs::copy(&database.path, &crashed).unwrap();

    let before = fs::read(&crashed).unwrap();
    assert_eq!(filled(&folder, "b.db", &[]).merge(&[&crashed]), Ok(100));
    assert!(fs::read(&crashed).unwrap() == before, "reading changed the file");
    assert_holds(&Database::open(crashed).unwrap(), &entries);
}

#[test]
fn merging_gives_the_same_proofs_in_either_order_and_through_an_export() {
    let (folder, entries) = (tempdir().unwrap(), entries(4, 300));
    let mut worse = entries[100..].to_vec();
    for (board, _, solved) in &mut worse[..100] {
        (solved.best_move, solved.carrier, solved.work) = (None, board.empty_cells(), 0);
    }
    exported(&filled(&folder, "a.db", &entries[..200]));
    drop(filled(&folder, "b.db", &worse));
    let merged = |name, sources: [&str; 2]| {
        let database = filled(&folder, name, &[]);
        assert_eq!(database.merge(&sources.map(|name| folder.path().join(name))), Ok(300));
        assert_holds(&database, &entries);
        exported(&database)
    };
    assert!(merged("c.db", ["a.db", "b.db"]) == merged("d.db", ["b.db", "a.proofs"]));
}

#[test]
fn a_contradiction_fails_the_whole_merge() {
    let (folder, entries) = (tempdir().unwrap(), entries(5, 200));
    let mut contrary = entries[99..150].to_vec();
    contrary[0].2.winner = !contrary[0].2.winner;
    drop((filled(&folder, "good.db", &entries[150..]), filled(&folder, "bad.db", &contrary)));
    let database = filled(&folder, "a.db", &entries[..100]);
    let before = exported(&database);
    let sources = ["good.db", "bad.db"].map(|name| folder.path().join(name));
    let error = database.merge(&sources).unwrap_err();
    assert!(matches!(error.fault, DatabaseFault::Contradiction(_)), "{error}");
    assert_eq!(error.path, sources[1]);
    assert!(exported(&database) == before);
}

#[test]
#[should_panic(expected = "proved for both players")]
fn a_position_that_is_proved_both_ways_is_a_panic() {
    let (folder, entries) = (tempdir().unwrap(), entries(6, 1));
    let (database, (board, mover, solved)) = (filled(&folder, "a.db", &entries), entries[0]);
    database.checkpoint().unwrap();
    database.put(&board, mover, Solved { winner: !solved.winner, ..solved });
}

#[test]
fn a_failure_in_the_background_fails_every_later_checkpoint() {
    let (folder, entries) = (tempdir().unwrap(), entries(6, 1));
    let (database, (board, mover, solved)) = (filled(&folder, "a.db", &entries), entries[0]);
    database.checkpoint().unwrap();
    let position = Canonical::new(&board, mover);
    let contrary = position.encode(Solved { winner: !solved.winner, ..solved });
    database.proofs.put(position.key, contrary).unwrap();
    for _ in 0..2 {
        let fault = database.checkpoint().unwrap_err().fault;
        assert!(matches!(fault, DatabaseFault::Contradiction(_)), "{fault}");
    }
}

#[test]
fn files_of_format_1_are_read_and_written_as_ever() {
    let proof = |winner, best_move: &str, carrier, work| Solved {
        winner,
        best_move: best_move.parse().ok(),
        carrier: cells(carrier),
        work,
    };
    let entries = [
        (board("3", "", ""), Black, proof(Black, "b2", "b1 c1 b2 a3 b3", 1)),
        (board("3", "b2", ""), White, proof(Black, "", "b1 c1 a3 b3", 0)),
        (board("3x4", "a1", ""), White, proof(White, "b2", "a2 b2 c1 c2 a3", 70_000)),
    ];
    let (folder, fixtures) = (tempdir().unwrap(), Path::new("tests/fixtures/solved-v1"));
    fs::copy(fixtures.join("solved.db"), folder.path().join("a.db")).unwrap();
    let (opened, imported) = (filled(&folder, "a.db", &[]), filled(&folder, "b.db", &[]));
    assert_eq!(imported.merge(&[fixtures.join("solved.proofs")]), Ok(3));
    assert_holds(&opened, &entries);
    assert_holds(&imported, &entries);
    assert_eq!(exported(&opened), fs::read(fixtures.join("solved.proofs")).unwrap());
}
