//! Certificates against exhaustive search: good ones, and good ones that were tampered with.

use rand::RngExt;
use rand::seq::IndexedRandom;
use toluene_checker::{Theorem, check};

use crate::board::exhaustive::{
    Exhaustive, TestRng, board, cells, random_board, random_open_board, seeded, setting,
};
use crate::board::{Board, Color, Size};
use crate::engine::Settings;
use crate::solver::{CertifyError, SolveRequest, Solver};

fn solver() -> Solver {
    let mut settings = Settings::default();
    (settings.solve.threads, settings.dfpn.tt_size) = (1, 1 << 14);
    Solver::new(&settings)
}

fn certify(solver: &mut Solver, board: &Board, mover: Color) -> String {
    solver.certify(board, mover, SolveRequest::new()).unwrap()
}

fn claim(theorem: &Theorem) -> (Board, Color, Color) {
    let size = format!("{}x{}", theorem.size[0], theorem.size[1]);
    let [mover, winner] = [&theorem.to_move, &theorem.winner].map(|name| name.parse().unwrap());
    (board(&size, &theorem.black, &theorem.white), mover, winner)
}

fn assert_true(theorem: &Theorem, text: &str) {
    let (board, mover, winner) = claim(theorem);
    let mut exhaustive = Exhaustive::new(&board);
    assert_eq!(exhaustive.winner(&board, mover), winner, "{text}");
    let after = board.with(winner, cells(&theorem.winning_move));
    assert_eq!(exhaustive.winner(&after, !winner), winner, "{text}");
}

#[test]
fn each_small_position_gets_a_certificate_of_its_true_winner() {
    let (mut rng, mut solver) = (seeded(setting("TOLUENE_SEED", 1)), solver());
    for _ in 0..setting("TOLUENE_POSITIONS", 300) {
        let size = Size::new(rng.random_range(1..=7), rng.random_range(1..=7)).unwrap();
        let empty = rng.random_range(0..=12);
        let board = random_board(&mut rng, size, empty);
        for mover in Color::BOTH {
            let text = certify(&mut solver, &board, mover);
            let theorem = check(text.as_bytes()).unwrap();
            assert_eq!((claim(&theorem).0, claim(&theorem).1), (board, mover));
            assert_true(&theorem, &text);
        }
    }
}

#[test]
fn middle_games_and_openings_get_certificates_that_use_every_rule() {
    let (mut rng, mut certifier, mut all) =
        (seeded(setting("TOLUENE_SEED", 2)), solver(), String::new());
    let size = Size::square(6).unwrap();
    let openings = size.distinct_openings().map(|cell| Board::new(size).with(Color::Black, cell));
    let middle_games =
        (0..setting("TOLUENE_POSITIONS", 60)).map(|_| random_open_board(&mut rng, 19, 44));
    for board in openings.chain(middle_games).chain([board("5", "c3", "")]) {
        let Ok(text) = certifier.certify(&board, Color::White, SolveRequest::new()) else {
            assert!(!board.size().is_square(), "{board:?}");
            continue;
        };
        let winner = solver().solve(&board, Color::White, SolveRequest::new()).winner.unwrap();
        assert_eq!(claim(&check(text.as_bytes()).unwrap()), (board, Color::White, winner));
        all += &text;
    }
    for rule in [" join ", " or ", " capture ", " concede ", " turn "] {
        assert!(all.contains(rule), "{rule}");
    }
}

/// The cells of a narrow board may be dead only because a far chain joins the edges.
#[test]
fn cells_that_touch_both_edges_are_given_back() {
    let narrow = [
        board("1x19", "", ""),
        board("8x1", "h1 f1 d1", "g1 e1"),
        board("10x3", "f2 d2 g1 e3 h1 j3 c1 b3 i2", "c2 e1 f1 d1 j1 e2 c3 h2 a2"),
    ];
    for (board, winner) in narrow.into_iter().zip(["white", "black", "black"]) {
        let text = certify(&mut solver(), &board, Color::Black);
        assert_eq!(check(text.as_bytes()).unwrap().winner, winner);
    }
}

#[test]
fn a_rectangle_is_certified_unless_only_its_pairing_wins_it_quickly() {
    for size in ["7x6", "19x2"] {
        let text = certify(&mut solver(), &board(size, "", ""), Color::White);
        assert_eq!(check(text.as_bytes()).unwrap().winner, "black");
    }
    let outcome = solver().certify(&board("11x10", "", ""), Color::White, SolveRequest::new());
    assert_eq!(outcome, Err(CertifyError::Pairing));
}

/// One word is dropped, doubled or replaced, or one line loses its words to another's.
fn mutate(lines: &mut [Vec<String>], size: Size, rng: &mut TestRng) {
    let cell = |rng: &mut TestRng| {
        size.cells().iter().nth(rng.random_range(0..size.area())).unwrap().to_string()
    };
    let line = rng.random_range(1..lines.len());
    let (steps, other) = (lines.len() - 7, lines.choose(rng).unwrap().clone());
    let words = &mut lines[line];
    let (at, step) = (rng.random_range(0..words.len()), rng.random_range(0..=steps));
    let names = ["north", "south", "west", "east", "black", "white", "capture", "concede", "or"];
    match rng.random_range(0..8) {
        0 if words.len() > 1 => drop(words.remove(at)),
        1 => words.push(cell(rng)),
        2 => words.push(words[at].clone()),
        3 => words[at] = cell(rng),
        4 => words[at] = step.to_string(),
        5 => words[at] = format!("{}:{step}", cell(rng)),
        6 => words[at] = (*names.choose(rng).unwrap()).to_owned(),
        _ => drop(words.splice(1.., other.into_iter().skip(1))),
    }
}

/// Each certificate first gets a claim that is false by one stone or one tempo, so any mutation
/// that made up for that would show.
#[test]
fn no_mutation_makes_a_false_claim_pass() {
    let (mut rng, mut solver) = (seeded(setting("TOLUENE_SEED", 3)), solver());
    let (mut accepted, mut false_claims) = (0, 0);
    for _ in 0..setting("TOLUENE_POSITIONS", 60) {
        let board = random_open_board(&mut rng, 5, 12);
        let mover = Color::BOTH[rng.random_range(0..2)];
        let (good, mut exhaustive) = (certify(&mut solver, &board, mover), Exhaustive::new(&board));
        let loser = !exhaustive.winner(&board, mover);
        let mut texts = vec![good.clone()];
        if exhaustive.winner(&board, !mover) == loser {
            texts.push(good.replace(&format!("to-move {mover}"), &format!("to-move {}", !mover)));
        }
        let turns = |&cell: &_| exhaustive.winner(&board.with(loser, cell), mover) == loser;
        let added = |cell| good.replacen(&format!("\n{loser}"), &format!("\n{loser} {cell}"), 1);
        texts.extend(board.empty_cells().iter().filter(turns).map(added));
        false_claims += texts.len() - 1;
        for (index, text) in texts.iter().enumerate() {
            assert_eq!(check(text.as_bytes()).is_ok(), index == 0, "{text}");
            let words = |line: &str| line.split(' ').map(str::to_owned).collect::<Vec<_>>();
            for _ in 0..100 {
                let mut lines: Vec<_> = text.lines().map(words).collect();
                (0..rng.random_range(1..4))
                    .for_each(|_| mutate(&mut lines, board.size(), &mut rng));
                let text: String = lines.iter().map(|words| words.join(" ") + "\n").collect();
                let theorem = check(text.as_bytes()).ok();
                if let Some(theorem) = theorem.filter(|it| claim(it).0.empty_cells().len() <= 14) {
                    assert_true(&theorem, &text);
                    accepted += 1;
                }
            }
        }
    }
    assert!(accepted > 100 && false_claims > 50, "{accepted} and {false_claims}");
}
