//! The player, through the public API.

use toluene::board::{Board, Color, Game, Move, Size};
use toluene::engine::{Engine, Report, Request, Settings, StopFlag, Value};
use toluene::solver::SolveRequest;

fn engine(seed: u64, settings: &[(&str, &str)]) -> Engine {
    let mut all = Settings::default();
    all.set("param_mohex", "max_time", "1000").unwrap();
    all.set("param_book", "use_book", "0").unwrap();
    for (key, value) in settings {
        let group = if *key == "allow_swap" { "param_game" } else { "param_mohex" };
        all.set(group, key, value).unwrap();
    }
    Engine::new(all, seed)
}

/// An engine for each evaluator, the network with a twentieth of the simulations.
fn both_evaluators(playouts: u64, settings: &[(&str, &str)]) -> [(Engine, u64); 2] {
    [("network", playouts / 20), ("playouts", playouts)].map(|(evaluator, simulations)| {
        let own = [("evaluator", evaluator), ("max_games", &simulations.to_string())];
        (engine(1, &[&own, settings].concat()), simulations)
    })
}

fn empty(size: &str) -> Board {
    Board::new(size.parse().unwrap())
}

/// Plays `engines[0]` as Black to a complete chain.
fn play_out(size: Size, engines: &mut [Engine; 2]) -> Game {
    let mut game = Game::new(size);
    while game.board().winner().is_none() {
        let color = game.to_move();
        let action = engines[color].choose_move(&game, color, Request::new()).action;
        assert!(matches!(action, Move::Place(_)), "{action} on {:?}", game.board());
        game.play(color, action).unwrap();
    }
    game
}

fn total_visits(report: &Report) -> u64 {
    report.candidates.iter().map(|candidate| candidate.visits).sum()
}

#[test]
fn plays_whole_games_on_boards_of_every_shape() {
    for size in ["1", "1x2", "2x1", "2", "3", "1x19", "19x1", "2x19", "7x4", "8", "16x3"] {
        let mut engines = both_evaluators(60, &[]).map(|(engine, _)| engine);
        let game = play_out(size.parse().unwrap(), &mut engines);
        let resigned = engines[0].choose_move(&game, game.to_move(), Request::new());
        assert_eq!(resigned.action, Move::Resign);
    }
}

#[test]
fn the_shorter_crossing_wins_moving_second() {
    for size in ["2x3", "3x4", "4x5"] {
        let mut engines = both_evaluators(5000, &[]).map(|(engine, _)| engine);
        assert_eq!(
            play_out(size.parse().unwrap(), &mut engines).board().winner(),
            Some(Color::White)
        );
    }
}

#[test]
fn one_thread_with_a_seed_repeats_its_game() {
    let game = |seed| {
        let mut engines = both_evaluators(300, &[]).map(|(engine, _)| engine);
        for engine in &mut engines {
            engine.reseed(seed);
        }
        play_out(Size::square(9).unwrap(), &mut engines)
    };
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
fn threads_run_the_simulations_asked_for_and_take_back_their_virtual_losses() {
    for (mut engine, asked) in both_evaluators(20_000, &[("num_threads", "4")]) {
        let report = engine.analyze(&empty("9"), Color::Black, Request::new());
        assert!((asked * 19 / 20..=asked).contains(&report.simulations), "{}", report.simulations);
        assert_eq!(total_visits(&report), report.simulations);
    }
}

#[test]
fn a_full_tree_goes_on_searching() {
    let settings = [("max_memory", "1048576"), ("expand_threshold", "1")];
    for (mut engine, asked) in both_evaluators(30_000, &settings) {
        for _ in 0..2 {
            let report = engine.analyze(&empty("11"), Color::Black, Request::new());
            assert_eq!(report.simulations, asked);
        }
    }
}

#[test]
fn expanding_every_leaf_at_once_still_runs_playouts() {
    let mut engine = engine(
        1,
        &[
            ("evaluator", "playouts"),
            ("max_games", "20"),
            ("expand_threshold", "0"),
            ("knowledge_threshold", "0"),
        ],
    );
    assert_eq!(engine.analyze(&empty("19"), Color::Black, Request::new()).simulations, 20);
}

#[test]
fn a_move_that_the_solver_has_settled_is_known_before_any_simulation() {
    let mut engine = engine(1, &[("max_games", "1")]);
    let mut after = empty("6");
    after.place(Color::Black, "d4".parse().unwrap()).unwrap();
    engine.solver_mut().solve(&after, Color::White, SolveRequest::new());
    assert_eq!(engine.analyze(&empty("6"), Color::Black, Request::new()).value, Value::Win);
}

#[test]
fn the_subtree_is_reused_only_when_asked() {
    for reuse in ["0", "1"] {
        for (mut engine, _) in both_evaluators(10_000, &[("reuse_subtree", reuse)]) {
            let mut board = empty("9");
            let line =
                engine.analyze(&board, Color::Black, Request::new()).candidates[0].line.clone();
            board.place(Color::Black, line[0]).unwrap();
            board.place(Color::White, line[1]).unwrap();
            let report = engine.analyze(&board, Color::Black, Request::new());
            assert_eq!(total_visits(&report) > report.simulations, reuse == "1");
        }
    }
}

#[test]
fn a_raised_flag_ends_an_open_ended_search_with_a_move() {
    let stop = StopFlag::new();
    let mut observer = |_: &Report| stop.raise();
    let request = Request::new().open_ended().stop_on(&stop).on_progress(&mut observer);
    let report = engine(1, &[("max_games", "1")]).analyze(&empty("13"), Color::Black, request);
    assert!(report.simulations > 1 && !report.candidates.is_empty());
}

#[test]
fn under_the_swap_rule_the_opener_avoids_the_centre_and_the_responder_takes_it() {
    for (mut engine, _) in both_evaluators(30_000, &[("allow_swap", "1")]) {
        let game = Game::new(Size::square(9).unwrap());
        let Move::Place(opening) = engine.choose_move(&game, Color::Black, Request::new()).action
        else {
            panic!("the first move is a stone");
        };
        assert!(opening.row().abs_diff(4).max(opening.column().abs_diff(4)) >= 2, "{opening}");
        for (first, swapped) in [("e5", true), ("a1", false)] {
            let mut game = game.clone();
            game.play(Color::Black, first.parse().unwrap()).unwrap();
            let action = engine.choose_move(&game, Color::White, Request::new()).action;
            assert_eq!(action == Move::SwapPieces, swapped, "{first}");
        }
    }
}
