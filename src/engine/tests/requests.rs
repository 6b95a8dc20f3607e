//! What a request can ask for.

use std::time::Duration;

use rand::RngExt;

use super::*;
use crate::board::exhaustive::{Exhaustive, board, random_open_board, seeded};
use crate::board::{Cell, CellSet, Color, Game, Move};

#[test]
fn a_request_sets_its_own_limit_and_rate_of_progress() {
    for player in EVALUATORS.into_iter().chain(["player alphabeta"]) {
        let (mut engine, mut counts) = (engine(&format!("{player} max_games 1")), Vec::new());
        let settings = engine.settings().clone();
        let mut observer = |report: &Report| counts.push(report.simulations);
        let request = Request::new().on_progress(&mut observer).progress_interval(Duration::ZERO);
        let report = engine.analyze(&board("9", "a2", ""), Color::White, request.simulations(60));
        assert_eq!(report.simulations, 60, "{player}");
        assert!(counts.len() > 10 && counts.is_sorted(), "{player}: {counts:?}");
        assert_eq!(*engine.settings(), settings);
    }
}

/// The moves are random, so many are dead, captured or outside the must-play. A search of all moves
/// follows in the same tree.
#[test]
fn restricted_moves_get_their_true_values_and_mislead_no_later_search() {
    let (mut rng, mut missed_wins) = (seeded(16), 0);
    let players = [EVALUATORS[0], EVALUATORS[1], "player alphabeta"];
    let mut engines = players.map(|player| engine(&format!("{player} use_parallel_solver 1")));
    for round in 0..300 {
        let (engine, mover) = (&mut engines[round % 3], Color::BOTH[round % 2]);
        let board = random_open_board(&mut rng, 5, 9);
        let moves: CellSet = board.empty_cells().iter().filter(|_| rng.random_bool(0.4)).collect();
        if moves.is_empty() {
            continue;
        }
        let winning = Exhaustive::new(&board).winning_moves(&board, mover);
        let value =
            |moves: CellSet| if moves.intersects(winning) { Value::Win } else { Value::Loss };
        let report = engine.analyze(&board, mover, Request::new().moves(moves));
        assert_eq!(report.candidates.iter().map(|one| one.cell).collect::<CellSet>(), moves);
        assert_eq!(report.value, value(moves), "{moves} for {mover} on {board:?}");
        for one in report.candidates.iter().filter(|one| one.value.is_proved()) {
            assert_eq!(one.value, value(one.cell.into()), "{} on {board:?}", one.cell);
        }
        assert_eq!(engine.analyze(&board, mover, Request::new()).value, value(winning));
        missed_wins += usize::from(value(moves) != value(winning));
    }
    assert!(missed_wins > 10, "{missed_wins}");
}

#[test]
fn a_restricted_move_does_not_come_from_the_book() {
    let game = Game::from_setup(board("5", "", ""), Color::Black);
    let corner: Cell = "a1".parse().unwrap();
    let request = Request::new().moves(CellSet::from(corner));
    let decision = engine("use_book 1").choose_move(&game, Color::Black, request);
    assert_eq!(decision.action, Move::Place(corner));
}
