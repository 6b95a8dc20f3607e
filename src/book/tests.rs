//! Books against plain exhaustive search, and against damage.

use std::collections::HashSet;
use std::fs;

use rand::RngExt;

use super::entry::BookEntry;
use super::key::Key;
use super::probe::SHIPPED;
use super::*;
use crate::board::exhaustive::{Exhaustive, board, cells, random_board, seeded};
use crate::board::{Board, CellSet, Color, Size};
use crate::control::Control;
use crate::engine::Settings;
use crate::net::Network;
use crate::solver::{SolveRequest, Solver};

const FIXTURE: &str = include_str!("../../tests/fixtures/book-v1.book");

fn params(size: &str) -> BuildParams {
    let settings = Settings::default().with(
        "evaluator playouts knowledge_threshold 0 max_games 60 max_memory 4194304 reuse_subtree 0",
    );
    BuildParams {
        size: size.parse().unwrap(),
        starts: Vec::new(),
        swap: true,
        prove: false,
        easy_nodes: 0,
        positions: usize::MAX,
        depth: MAX_STONES,
        width: 3,
        threads: 2,
        seed: 1,
        settings,
        network: Network::builtin(),
    }
}

fn build(params: &BuildParams, book: Book) -> Book {
    let mut builder = Builder::new(params, book);
    builder
        .run(&Solver::new(&params.settings), &Control::default(), |_| Ok::<_, BookError>(()))
        .unwrap();
    builder.book().unwrap().clone()
}

fn score(cell: &str, worth: Worth, work: u64) -> Score {
    Score::new(cell.parse().unwrap(), worth, work)
}

fn entry(moves: &[(&str, u16)]) -> BookEntry {
    let moves = moves.iter().map(|&(cell, rate)| score(cell, Worth::Estimate(rate), 100));
    BookEntry { moves: moves.collect(), ..BookEntry::default() }
}

fn opening(size: &str, cell: &str) -> Key {
    Key::new(&board(size, cell, ""), Color::White)
}

fn after(key: Key, cell: &str) -> Key {
    key.after(cell.parse().unwrap())
}

fn cells_of(scores: &[Score]) -> CellSet {
    scores.iter().map(|score| score.cell).collect()
}

#[test]
fn a_move_is_found_in_every_symmetric_form_of_its_position() {
    let mut rng = seeded(1);
    for _ in 0..100 {
        let size = Size::new(rng.random_range(4..=19), rng.random_range(4..=19)).unwrap();
        let position = random_board(&mut rng, size, size.area() - 7);
        let key = Key::new(&position, Color::Black);
        let cell = key.board().empty_cells().first().unwrap();
        let mut book = Book::default();
        book.add(key, &entry(&[(&cell.to_string(), 500)])).unwrap();
        let source = Source::from(Book::parse(&book.to_string()).unwrap());
        for (form, mover) in [(position, Color::Black), (position.transposed(), Color::White)] {
            for form in [form, form.rotated()] {
                let found = source.scores(&form, mover)[0].cell;
                assert_eq!(Key::new(&form.with(mover, found), !mover), key.after(cell));
            }
        }
    }
}

#[test]
fn every_file_is_shipped_as_we_write_it_and_each_line_is_found() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/book")).unwrap();
    let texts: Vec<_> =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(texts.iter().all(|text| SHIPPED.contains(&&**text)), "a book is not in SHIPPED");
    assert!(SHIPPED.iter().map(|text| text.len()).sum::<usize>() <= 5_000_000);
    for text in SHIPPED {
        let book = Book::merged([Book::parse(text).unwrap()]).unwrap();
        assert!(book.to_string() == *text, "{:?} is not as 'book merge' writes it", book.sizes());
        for (key, mut entry) in book.entries {
            published::correct(&key, &mut entry);
            assert_eq!(Source::Shipped.scores(key.board(), Color::Black), entry.moves, "{key}");
            assert_eq!(Source::Shipped.worth(key.board(), Color::Black), Some(entry.worth()));
        }
    }
    assert_eq!(Source::Shipped.worth(&board("7", "a1 a2 a3", ""), Color::Black), None);
}

#[test]
fn small_boards_are_proved_and_hold_under_the_solver() {
    let mut solver = Solver::new(&Settings::default());
    for side in 1..=8 {
        let scores = Source::Shipped.scores(&Board::new(Size::square(side).unwrap()), Color::Black);
        assert_eq!(scores.iter().filter(|score| score.worth.is_proved()).count(), side * side);
    }
    let books = SHIPPED.iter().map(|text| Book::parse(text).unwrap());
    let small = books.filter(|book| book.sizes().iter().all(|size| size.area() <= 36));
    for claim in small.flat_map(|book| book.claims()) {
        assert_eq!(claim.check(&mut solver, SolveRequest::new()), Some(true), "{claim}");
    }
}

#[test]
fn proofs_by_either_kind_of_build_equal_exhaustive_search() {
    for (size, prove) in [("3x4", true), ("4", true), ("4", false), ("4x3", false)] {
        // One move a search, so that lost positions are found only by widening.
        let params = BuildParams { prove, width: 1, depth: 6, ..params(size) };
        let book = build(&params, Book::default());
        assert!(params.roots().iter().all(|root| book.entries[root].worth().is_proved()), "{size}");
        for (key, entry) in &book.entries {
            let winning = Exhaustive::new(key.board()).winning_moves(key.board(), Color::Black);
            assert!(!entry.lost || winning.is_empty(), "{key}");
            for score in entry.moves.iter().filter(|score| score.worth.is_proved()) {
                assert_eq!(score.worth == Worth::Win, winning.contains(score.cell), "{key}");
            }
        }
    }
}

#[test]
fn every_defence_against_a_hard_proof_has_its_answer() {
    let starts = vec![(board("5", "b2", ""), Color::White), (board("5", "a4", ""), Color::White)];
    let book = build(&BuildParams { prove: true, starts, ..params("5") }, Book::default());
    let mut answers = 0;
    for (key, entry) in book.entries.iter().filter(|(_, entry)| entry.hard) {
        let lost = entry.moves.first().map_or(*key, |win| key.after(win.cell));
        assert!(Source::from(book.clone()).is_lost(lost.board(), Color::Black));
        for defence in lost.children() {
            assert_eq!(book.entries[&defence].worth(), Worth::Win, "{defence}");
            answers += 1;
        }
    }
    assert!(answers > 40, "{answers}");
}

#[test]
fn drop_out_prefers_even_openings_and_likely_moves() {
    let (even, strong, weak) = (opening("9", "a2"), opening("9", "e5"), opening("9", "a1"));
    let mut book = Book::default();
    for root in params("9").roots() {
        let cell = root.board().empty_cells().first().unwrap().to_string();
        book.add(root, &entry(&[(&cell, 800)])).unwrap();
    }
    book.entries.insert(even, entry(&[("e5", 500), ("d5", 490), ("c5", 470)]));
    book.entries.insert(strong, entry(&[("d4", 100)]));
    book.entries.insert(weak, entry(&[("e5", 900)]));
    let deeper = after(even, "e5");
    book.entries.insert(deeper, entry(&[("c3", 500)]));
    let next = |params: BuildParams, count| book.to_search(&params, &HashSet::new(), count);
    assert_eq!(next(params("9"), 3), [after(deeper, "c3"), after(even, "d5"), after(even, "c5")]);
    assert_eq!(next(BuildParams { swap: false, ..params("9") }, 1), [after(strong, "d4")]);
    let starts = vec![(*weak.board(), Color::Black)];
    assert_eq!(next(BuildParams { starts, ..params("9") }, 9), [after(weak, "e5")]);
}

#[test]
fn a_line_in_which_both_players_err_comes_after_two_errors_by_one() {
    let root = opening("9", "a2");
    let erred = after(root, "c5");
    let answered = after(erred, "d6");
    let mut book = Book::default();
    book.entries.insert(root, entry(&[("e5", 500), ("c5", 470)]));
    book.entries.insert(erred, entry(&[("d6", 530), ("g7", 510)]));
    book.entries.insert(answered, entry(&[("h2", 470), ("b8", 440)]));
    let params = BuildParams { starts: vec![(*root.board(), Color::Black)], ..params("9") };
    let order =
        [after(root, "e5"), after(answered, "h2"), after(answered, "b8"), after(erred, "g7")];
    assert_eq!(book.to_search(&params, &HashSet::new(), 9), order);
}

#[test]
fn the_book_follows_its_deep_line_and_a_thin_estimate_counts_for_less() {
    let root = opening("9", "a2");
    let moves = [("d5", 505, 5), ("e5", 500, 50), ("c5", 480, 1_000_000)];
    let moves = moves.map(|(cell, rate, work)| score(cell, Worth::Estimate(rate), work)).into();
    let mut book = Book::default();
    book.entries.insert(root, BookEntry { moves, ..BookEntry::default() });
    let params = BuildParams { starts: vec![(*root.board(), Color::Black)], ..params("9") };
    let order = ["c5", "e5", "d5"].map(|cell| after(root, cell));
    assert_eq!(book.to_search(&params, &HashSet::new(), 9), order);
}

#[test]
fn merging_depends_on_neither_order_nor_grouping() {
    let [a, b, c] = [(1, "a2"), (2, "a2"), (3, "c3")].map(|(seed, first)| {
        let starts = vec![(board("7", first, ""), Color::White)];
        build(&BuildParams { seed, starts, positions: 20, ..params("7") }, Book::default())
    });
    let merged = |books: &[&Book]| Book::merged(books.iter().copied().cloned()).unwrap();
    let all = merged(&[&a, &b, &c]);
    assert!(a.positions() == 20 && all.positions() > 40, "{}", all.positions());
    assert_eq!(merged(&[&c, &b, &a]), all);
    assert_eq!(merged(&[&b, &merged(&[&c, &a])]), all);
    assert_eq!(merged(&[&a, &all]), all);
}

#[test]
fn a_proof_replaces_an_estimate_and_may_not_meet_its_opposite() {
    let (root, cell) = (opening("9", "a2"), "e5".parse().unwrap());
    let book = |key, entry| Book { entries: [(key, entry)].into() };
    let lost = BookEntry { lost: true, ..BookEntry::default() };
    let won = [book(root, entry(&[("e5", 400)])), book(root.after(cell), lost.clone())];
    let won = Book::merged(won).unwrap();
    assert_eq!(won.entries[&root].worth(), Worth::Win);
    assert!(matches!(Book::merged([won, book(root, lost)]), Err(BookError::Contradiction(_))));
    let refuted = BookEntry { moves: vec![score("e5", Worth::Loss, 0)], ..BookEntry::default() };
    assert!(!refuted.worth().is_proved());
}

#[test]
fn a_published_result_turns_an_estimate_and_yields_to_a_proof() {
    use Worth::{Estimate, Loss, Win};
    // Black wins with b2, and loses with a3. Nothing is listed for c3.
    for (first, reply, expected) in [
        ("b2", Estimate(606), Estimate(606)),
        ("h8", Estimate(606), Estimate(606)),
        ("b2", Estimate(300), Estimate(700)),
        ("b2", Estimate(500), Estimate(501)),
        ("b2", Estimate(1000), Estimate(1000)),
        ("b2", Win, Loss),
        ("a3", Estimate(400), Estimate(400)),
        ("a3", Estimate(700), Estimate(300)),
        ("a3", Loss, Win),
        ("c3", Estimate(606), Estimate(394)),
    ] {
        // The value comes from deeper in the book, as it does when a book has grown.
        let root = opening("9", first);
        let valued = |worth| BookEntry {
            lost: worth == Loss,
            hard: false,
            moves: Vec::from_iter((worth != Loss).then(|| score("d4", worth, 9000))),
        };
        let grown = if reply == Loss { (root, Loss) } else { (after(root, "e5"), !reply) };
        let books = [(root, entry(&[("e5", 450)])), (grown.0, valued(grown.1))];
        let book = Book::merged(books.map(|row| Book { entries: [row].into() })).unwrap();
        assert_eq!(book.claims().is_empty(), !reply.is_proved(), "{first}");
        let (source, empty) = (Source::from(book), board("9", "", ""));
        let played = board("9", first, "");
        assert_eq!(source.worth(&played, Color::White), Some(!expected), "{first}");
        assert_eq!(source.worth(&played.transposed(), Color::Black), Some(!expected), "{first}");
        assert_eq!(source.is_lost(&played, Color::White), expected == Win, "{first}");
        assert_eq!(source.scores(&empty, Color::Black)[0].worth, expected, "{first}");
    }
}

#[test]
fn a_published_result_moves_all_estimated_replies_alike() {
    let mut replies = entry(&[("d6", 606), ("c5", 588), ("a1", 100)]);
    let mut expected = entry(&[("d6", 394), ("c5", 376), ("a1", 0)]);
    for entry in [&mut replies, &mut expected] {
        entry.moves.push(score("i9", Worth::Loss, 0));
    }
    published::correct(&opening("9", "b2"), &mut replies);
    assert_eq!(replies, expected);
}

#[test]
fn a_position_and_the_next_cannot_both_be_lost() {
    let first = opening("3", "b2");
    let lost =
        |key| Book { entries: [(key, BookEntry { lost: true, ..BookEntry::default() })].into() };
    let second = first.children().next().unwrap();
    assert!(Book::merged([lost(first), lost(second)]).is_err());
    assert!(Book::merged([lost(first), lost(second.children().next().unwrap())]).is_ok());
}

#[test]
fn equally_good_moves_are_all_offered() {
    let mut scores =
        entry(&[("a1", 600), ("a2", 595), ("a3", 505), ("b1", 498), ("b2", 300)]).moves;
    scores.push(score("b3", Worth::Estimate(610), 1));
    assert_eq!(cells_of(&best_moves(&scores, 0.01)), cells("a1 a2"));
    assert_eq!(cells_of(&even_openings(&scores, Size::default(), 0.01)), cells("a3 b1"));
    scores.push(score("c1", Worth::Win, 0));
    assert_eq!(cells_of(&best_moves(&scores, 0.01)), cells("c1"));
}

#[test]
fn the_fixture_opens_whole_however_it_was_saved() {
    let book = Book::parse(FIXTURE).unwrap();
    assert_eq!(book.to_string(), FIXTURE);
    let retyped = FIXTURE.to_uppercase().replace(' ', " \t").replace('\n', " \r\n\r\n");
    assert_eq!(Book::parse(retyped.trim_end()), Ok(book));
}

#[test]
fn any_damage_is_refused_with_its_line() {
    let mut start = 0;
    for (number, row) in (1..).zip(FIXTURE.lines()) {
        for index in (start..start + row.len()).filter(|_| number > 1) {
            let mut text = FIXTURE.to_owned();
            text.replace_range(
                index..=index,
                if &FIXTURE[index..=index] == "L" { "W" } else { "é" },
            );
            assert_eq!(Book::parse(&text).unwrap_err().0, number, "{text}");
        }
        assert!(Book::parse(&FIXTURE[..start]).is_err());
        start += row.len() + 1;
    }
    let newer = FIXTURE.replace("book 1", "book 2");
    assert!(Book::parse(&newer).unwrap_err().1.contains("format 2"));
}
