//! The solver against plain exhaustive search.

use rand::RngExt;

use super::*;
use crate::board::exhaustive::{Exhaustive, board, random_board, random_open_board, seeded};
use crate::board::{Board, Color, Size};
use crate::engine::{Settings, StopFlag};
use crate::net::Network;
use crate::stop::Never;

fn solver(threads: u64, tt_size: u64) -> Solver {
    Solver::new(
        &Settings::default().with(&format!("threads {threads} tt_size {tt_size} thread_work 2")),
    )
}

fn check_against_exhaustive_search(mut solver: Solver, seed: u64) {
    let mut rng = seeded(seed);
    for _ in 0..150 {
        let board = random_open_board(&mut rng, 6, 12);
        let mut exhaustive = Exhaustive::new(&board);
        for mover in Color::BOTH {
            let winning = exhaustive.winning_moves(&board, mover);
            let solution = solver.solve(&board, mover, SolveRequest::new());
            assert_eq!(solution.winner, Some(exhaustive.winner(&board, mover)), "{board:?}");
            assert_eq!(solution.winning_move.is_some(), !winning.is_empty());
            assert!(solution.winning_move.is_none_or(|cell| winning.contains(cell)), "{board:?}");
            let moves = solver.winning_moves(&board, mover, SolveRequest::new());
            assert_eq!((moves.winning, moves.losing), (winning, board.empty_cells() - winning));
        }
    }
}

#[test]
fn one_thread_equals_exhaustive_search() {
    check_against_exhaustive_search(solver(1, 1 << 16), 7);
}

#[test]
fn resistance_ordering_equals_exhaustive_search() {
    let settings = Settings::default().with("move_order resistance");
    check_against_exhaustive_search(Solver::new(&settings), 6);
}

#[test]
fn the_order_of_moves_changes_the_effort_but_not_the_result() {
    let by_resistance = Settings::default().with("move_order resistance");
    let mut solvers = [Solver::new(&by_resistance), solver(1, 1 << 16), solver(1, 1 << 16)];
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/network-v1.safetensors");
    solvers[2].set_network(Network::load(fixture).unwrap());
    let board = board("6", "a3", "c4");
    let [plain, shipped, weak] =
        solvers.map(|mut solver| solver.winning_moves(&board, Color::Black, SolveRequest::new()));
    assert!(plain.winning == shipped.winning && plain.winning == weak.winning);
    assert!(plain.nodes != shipped.nodes && shipped.nodes != weak.nodes);
}

#[test]
fn several_threads_with_a_tiny_table_equal_exhaustive_search() {
    check_against_exhaustive_search(solver(3, 16), 8);
}

/// Knowledge decides most positions that exhaustive search can reach. These need real search, and
/// each result is held to the results one move on, and to its proof set.
#[test]
fn deeper_results_agree_across_moves_threads_tables_and_proof_sets() {
    let (mut rng, mut searched) = (seeded(9), 0);
    let (mut plain, mut team, mut cramped) =
        (solver(1, 1 << 16), solver(3, 1 << 16), solver(1, 16));
    let mut workspace = plain.new_workspace();
    while searched < 25 {
        let size = Size::new(rng.random_range(5..=6), rng.random_range(5..=6)).unwrap();
        let stones = rng.random_range(3..8);
        let board = random_board(&mut rng, size, size.area() - stones);
        let mover = Color::BOTH[rng.random_range(0..2)];
        plain.clear();
        if plain.solve(&board, mover, SolveRequest::new()).nodes < 5 {
            continue;
        }
        searched += 1;
        let proof = plain.dfpn().prove(&mut workspace, &board, mover, 0, &Never).unwrap();
        let winner = proof.winner();
        let wins = |solver: &mut Solver, board: &Board, mover| {
            solver.solve(board, mover, SolveRequest::new()).winner == Some(winner)
        };
        assert!(wins(&mut team, &board, mover) && wins(&mut cramped, &board, mover), "{board:?}");
        let mut line = (board, mover);
        for cell in plain.dfpn().main_line(&board, mover) {
            line = (line.0.with(line.1, cell), !line.1);
            assert!(wins(&mut team, &line.0, line.1), "{board:?} {cell}");
        }
        let conceded = board.with(!winner, board.empty_cells() - proof.carrier());
        assert!(wins(&mut team, &conceded, mover), "{board:?} {proof:?}");
        for cell in proof.key().map_or(conceded.empty_cells(), Into::into) {
            assert!(wins(&mut team, &conceded.with(mover, cell), !mover), "{board:?} {cell}");
        }
    }
}

/// Lemmas would spread a flaw in one proof to many positions, so a search without them would
/// disagree.
#[test]
fn lemmas_change_no_result() {
    let mut without = Solver::new(&Settings::default().with("lemmas 0"));
    let (mut with, empty) = (solver(1, 1 << 16), board("6", "", ""));
    let [plain, helped] = [&mut without, &mut with]
        .map(|solver| solver.winning_moves(&empty, Color::Black, SolveRequest::new()));
    assert_eq!((plain.winning, plain.winning.len()), (helped.winning, 24));
    assert!(helped.nodes < plain.nodes, "{} and {}", helped.nodes, plain.nodes);
}

#[test]
fn the_shorter_crossing_wins_moving_second() {
    for side in 1..=6 {
        let board = Board::new(Size::new(side, side + 1).unwrap());
        let solution = solver(1, 1 << 16).solve(&board, Color::Black, SolveRequest::new());
        assert_eq!(solution.winner, Some(Color::White), "{}", board.size());
    }
}

#[test]
fn a_stopped_solve_claims_nothing() {
    let (stop, board) = (StopFlag::new(), board("19", "", ""));
    stop.raise();
    for threads in [1, 2] {
        let mut solver = solver(threads, 16);
        let solution = solver.solve(&board, Color::Black, SolveRequest::new().stop_on(&stop));
        assert_eq!((solution.winner, solution.winning_move), (None, None));
        let moves = solver.winning_moves(&board, Color::Black, SolveRequest::new().stop_on(&stop));
        assert_eq!(moves.open, board.empty_cells());
    }
}

#[test]
fn budgeted_calls_add_up_to_a_proof() {
    let (solver, board) = (solver(1, 1 << 16), board("6", "a3", ""));
    let mut workspace = solver.new_workspace();
    let mut attempts =
        (0..1000).map(|_| solver.dfpn().prove(&mut workspace, &board, Color::White, 3, &Never));
    assert_eq!(attempts.next(), Some(None));
    assert_eq!(attempts.flatten().next().unwrap().winner(), Color::Black);
    assert_eq!(solver.dfpn().known_winner(&board, Color::White), Some(Color::Black));
}

#[test]
fn the_size_of_the_steps_does_not_change_the_search() {
    let search = |tt_size, budget| {
        let solver = solver(1, tt_size);
        let (dfpn, workspace) = (solver.dfpn(), &mut solver.new_workspace());
        let root = Position::root(dfpn.inferior(), &board("6", "a3", ""), Color::White);
        let mut descent = Descent::alone(dfpn, root);
        while !descent.is_over() {
            let before = descent.work();
            descent.step(workspace, budget, &Never);
            assert!(descent.work() - before <= budget);
        }
        (descent.work(), descent.finish().unwrap())
    };
    for tt_size in [16, 1 << 16] {
        let whole = search(tt_size, u64::MAX);
        assert!(whole.0 > 10, "{whole:?}");
        assert_eq!([search(tt_size, 1), search(tt_size, 7)], [whole; 2]);
    }
}
