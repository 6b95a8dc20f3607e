//! The player with its embedded books.

use std::collections::HashSet;

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use toluene::board::{Cell, Color, Game, Move, Size};
use toluene::engine::{Decision, Engine, Request, Settings, Value};
use toluene::solver::{SolveRequest, Solver};

/// One simulation a move, so that no search can find what the book or the solver misses.
fn engine(seed: u64, changes: &[[&str; 3]]) -> Engine {
    let mut settings = Settings::default();
    let limits = [["param_mohex", "max_games", "1"], ["param_mohex", "max_time", "1000"]];
    for [group, key, value] in limits.iter().chain(changes) {
        settings.set(group, key, value).unwrap();
    }
    Engine::new(settings, seed)
}

const SWAP: [&str; 3] = ["param_game", "allow_swap", "1"];

fn choose(engine: &mut Engine, game: &Game) -> Decision {
    engine.choose_move(game, game.to_move(), Request::new())
}

fn opened(size: Size, first: Move) -> Game {
    let mut game = Game::new(size);
    game.play(Color::Black, first).unwrap();
    game
}

#[test]
fn the_responder_swaps_exactly_the_winning_first_moves() {
    let (mut engine, mut solver) = (engine(1, &[SWAP]), Solver::new(&Settings::default()));
    for size in (2..=6).map(|side| Size::square(side).unwrap()) {
        let winning =
            solver.winning_moves(Game::new(size).board(), Color::Black, SolveRequest::new());
        for first in size.cells() {
            let decision = choose(&mut engine, &opened(size, first.into()));
            assert_eq!(
                decision.action.is_swap(),
                winning.winning.contains(first),
                "{size} {first}"
            );
            assert_eq!(decision.report.simulations, 0);
        }
    }
}

/// `X` is a first move that wins. The thirteen hardest are Pawlewicz and Hayward's results. The rest
/// are the book's own estimates, which a rebuild must not change unnoticed.
#[test]
fn the_responder_swaps_the_winning_first_moves_on_9x9() {
    let winning = [
        "........X",
        "XXX....XX",
        ".XXXXXXX.",
        "XXXXXXXXX",
        "XXXXXXXXX",
        "XXXXXXXXX",
        ".XXXXXXX.",
        "XX....XXX",
        "X........",
    ];
    let (mut engine, size) = (engine(1, &[SWAP]), Size::square(9).unwrap());
    for first in size.cells() {
        let wins = winning[first.row()].as_bytes()[first.column()] == b'X';
        let decision = choose(&mut engine, &opened(size, first.into()));
        assert_eq!(decision.action.is_swap(), wins, "{first}");
    }
}

#[test]
fn on_every_larger_board_the_swap_is_decided_at_once_and_the_opening_is_near_even() {
    let mut engine = engine(1, &[SWAP]);
    for side in 9..=19 {
        let size = Size::square(side).unwrap();
        let mut swaps = HashSet::new();
        for first in size.cells() {
            let Decision { action, report, .. } = choose(&mut engine, &opened(size, first.into()));
            assert_eq!(report.simulations, 0, "{size} {first}");
            let replies_lose = report.candidates.iter().all(|one| one.value.win_rate() < 0.5);
            assert_eq!(action.is_swap(), replies_lose, "{size} {first}");
            swaps.extend(action.is_swap().then_some(first));
        }
        assert!(
            swaps.contains(&Cell::new(side / 2, side / 2).unwrap())
                && !swaps.contains(&Cell::new(0, 0).unwrap())
        );
        let opening = choose(&mut engine, &Game::new(size)).report;
        assert!(opening.simulations == 0 && (opening.value.win_rate() - 0.5).abs() < 0.1, "{size}");
    }
}

#[test]
fn the_responder_wins_to_the_end_against_random_and_stubborn_play() {
    let (size, mut rng) = (Size::square(7).unwrap(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut opponent = engine(1, &[]);
    for first in size.cells().iter().take(25).step_by(2) {
        let (mut game, mut responder) = (opened(size, first.into()), engine(1, &[SWAP]));
        while game.board().winner().is_none() {
            let action = if game.to_move() == Color::White {
                let Decision { action, report, .. } = choose(&mut responder, &game);
                assert!(action.is_swap() || report.value == Value::Win, "{game:?}");
                action
            } else if rng.random() {
                choose(&mut opponent, &game).action
            } else {
                game.board().empty_cells().iter().choose(&mut rng).unwrap().into()
            };
            game.play(game.to_move(), action).unwrap();
        }
        assert_eq!(game.board().winner(), Some(Color::White), "{game:?}");
    }
}

#[test]
fn the_first_move_varies_with_the_seed() {
    let size = Size::square(7).unwrap();
    let openings = |changes: &[[&str; 3]]| -> HashSet<_> {
        (0..40).map(|seed| choose(&mut engine(seed, changes), &Game::new(size)).action).collect()
    };
    let (strong, even) = (openings(&[]), openings(&[SWAP]));
    assert!(strong.len() > 5 && even.len() > 5);
    assert!(!even.contains(&"d4".parse().unwrap()) && !even.contains(&"a1".parse().unwrap()));
    let mut responder = engine(1, &[SWAP]);
    assert!(
        strong.iter().all(|&first| choose(&mut responder, &opened(size, first)).action.is_swap())
    );
}

#[test]
fn the_book_is_skipped_when_it_is_off_and_by_the_classical_player() {
    let game = Game::new(Size::square(7).unwrap());
    assert_eq!(choose(&mut engine(1, &[]), &game).report.value, Value::Win);
    for change in [["param_book", "use_book", "0"], ["param_game", "player", "alphabeta"]] {
        assert_ne!(choose(&mut engine(1, &[change]), &game).report.value, Value::Win);
    }
}
