//! The player's proofs against plain exhaustive search.

use std::time::Duration;

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::*;
use crate::board::exhaustive::{Exhaustive, board, random_board, random_open_board, seeded};
use crate::board::{Board, Cell, CellSet, Color, Game, Move, Size};
use crate::engine::wins::Win;
use crate::solver::{SolveRequest, Solver};

/// One simulation a move, so that only knowledge and remembered wins can keep a win.
fn engine_without_search() -> Engine {
    engine("max_games 1")
}

fn choose(engine: &mut Engine, board: &Board, mover: Color) -> (Cell, Value) {
    let decision = engine.choose_move(&Game::from_setup(*board, mover), mover, Request::new());
    let Move::Place(cell) = decision.action else { panic!("{} on {board:?}", decision.action) };
    (cell, decision.report.value)
}

/// Checks that `mover` claims a win and completes a chain whatever the opponent replies.
fn assert_wins_against_every_reply(engine: &mut Engine, board: &Board, mover: Color) {
    let (cell, value) = choose(engine, board, mover);
    assert_eq!(value, Value::Win, "{mover} on {board:?}");
    let (board, memory) = (board.with(mover, cell), engine.wins);
    if board.winner() != Some(mover) {
        assert!(!board.empty_cells().is_empty(), "{mover} lost {board:?}");
        for reply in board.empty_cells() {
            engine.wins = memory;
            assert_wins_against_every_reply(engine, &board.with(!mover, reply), mover);
        }
    }
}

#[test]
fn a_claimed_win_is_won_against_every_reply() {
    let (mut rng, mut engine, mut claims) = (seeded(10), engine_without_search(), 0);
    for _ in 0..150 {
        let board = random_open_board(&mut rng, 6, 12);
        for mover in Color::BOTH {
            if choose(&mut engine, &board, mover).1 == Value::Win {
                assert_wins_against_every_reply(&mut engine, &board, mover);
                claims += 1;
            }
        }
    }
    assert!(claims > 100, "{claims}");
}

#[test]
fn a_proved_win_is_never_let_go_on_larger_boards() {
    let (mut rng, mut engine) = (seeded(11), engine_without_search());
    for _ in 0..40 {
        let (mut board, mut winning) = (Board::new(Size::square(8).unwrap()), false);
        while board.winner().is_none() {
            let (cell, value) = choose(&mut engine, &board, Color::Black);
            assert!(!winning || value == Value::Win, "{board:?}");
            winning = value == Value::Win;
            board = board.with(Color::Black, cell);
            // Half the replies are the engine's own stubborn ones.
            if let (None, Some(random)) =
                (board.winner(), board.empty_cells().iter().choose(&mut rng))
            {
                let stubborn = rng.random_bool(0.5);
                let reply =
                    if stubborn { choose(&mut engine, &board, Color::White).0 } else { random };
                board = board.with(Color::White, reply);
            }
        }
        assert!(!winning || board.winner() == Some(Color::Black));
    }
}

#[test]
fn a_lost_position_is_defended_inside_the_winners_connection() {
    let (cell, value) =
        choose(&mut engine_without_search(), &board("5", "d2 c4", "a1"), Color::White);
    assert_eq!(value, Value::Loss);
    assert!("d1 e1 c3 d3 b5 c5".split(' ').any(|name| name.parse() == Ok(cell)), "{cell}");
}

#[test]
fn proofs_by_minimax_alone_equal_exhaustive_search() {
    let mut rng = seeded(12);
    let mut engines =
        EVALUATORS.map(|it| engine(&format!("{it} knowledge_threshold 0 expand_threshold 1")));
    for round in 0..120 {
        let engine = &mut engines[round % 2];
        let board = random_open_board(&mut rng, 5, 8);
        let mut exhaustive = Exhaustive::new(&board);
        for mover in Color::BOTH {
            let (cell, value) = choose(engine, &board, mover);
            let report = engine.analyze(&board, mover, Request::new());
            let winning = exhaustive.winning_moves(&board, mover);
            assert_eq!(
                report.value,
                Value::proved(exhaustive.winner(&board, mover), mover),
                "{board:?}"
            );
            assert!(value != Value::Win || winning.contains(cell), "{board:?}");
        }
    }
}

/// Positions too deep for exhaustive search are held to a solver of their own, over several moves,
/// so that reused subtrees are checked too.
#[test]
fn proofs_in_the_tree_equal_the_solvers() {
    EVALUATORS.into_iter().for_each(check_proofs_in_the_tree);
}

fn check_proofs_in_the_tree(evaluator: &str) {
    let eager = "analysis_threshold 3 knowledge_threshold 3 expand_threshold 1 solver_threshold 0";
    let mut engines = [
        "num_threads 3 knowledge_threshold 0",
        "num_threads 3",
        "solver_threshold 8 solver_max_moves 361",
        "use_parallel_solver 1",
    ]
    .map(|words| engine(&format!("{evaluator} max_games 300 {eager} {words}")));
    let (mut rng, mut solver, mut proofs) = (seeded(13), Solver::new(&Settings::default()), 0);
    for round in 0..100 {
        let size = Size::new(rng.random_range(5..=6), 6).unwrap();
        let (mut board, mut mover) = (random_board(&mut rng, size, size.area() - 3), Color::Black);
        for _ in 0..3 {
            let report = engines[round % 4].analyze(&board, mover, Request::new());
            for candidate in
                report.candidates.iter().filter(|it| !matches!(it.value, Value::Estimate(_)))
            {
                let after =
                    solver.solve(&board.with(mover, candidate.cell), !mover, SolveRequest::new());
                assert_eq!(
                    candidate.value,
                    Value::proved(after.winner.unwrap(), mover),
                    "{board:?}"
                );
                proofs += usize::from(report.simulations > 0);
            }
            (board, mover) = (board.with(mover, report.candidates[0].cell), !mover);
        }
    }
    assert!(proofs > 20, "{proofs}");
}

#[test]
fn a_refuted_move_stays_refuted_when_the_root_is_filled_in_another_way() {
    let (mut rng, mut refuted) = (seeded(14), 0);
    for evaluator in EVALUATORS {
        let eager = format!("{evaluator} analysis_threshold 5 knowledge_threshold 5 max_games 60");
        for _ in 0..60 {
            // The solver would prove most of these roots.
            let mut engine = engine(&format!("{eager} solver_share 0"));
            let board = random_board(&mut rng, Size::square(7).unwrap(), 39);
            let mut losses = |time| {
                let report = engine.analyze(&board, Color::Black, Request::new().time(time));
                let (lost, others): (Vec<_>, Vec<_>) =
                    report.candidates.iter().partition(|it| it.value == Value::Loss);
                let is_open = matches!(report.value, Value::Estimate(_));
                is_open.then(|| [lost, others].map(|list| list.iter().map(|it| it.cell).collect()))
            };
            // With no time, the root gets no analysis.
            let lists: [Option<[CellSet; 2]>; 2] = [losses(Duration::MAX), losses(Duration::ZERO)];
            if let [Some([lost, _]), Some([_, open])] = lists {
                assert!(!lost.intersects(open), "{board:?}");
                refuted += lost.len();
            }
        }
    }
    assert!(refuted > 10, "{refuted}");
}

#[test]
fn a_search_for_the_reply_does_not_reverse_the_books_refusal_to_swap() {
    let settings = Settings::default().with("allow_swap 1 max_games 30 max_time 1e3");
    let (mut engine, mut game) = (Engine::new(settings, 1), Game::new(Size::square(9).unwrap()));
    game.play(Color::Black, "e5".parse().unwrap()).unwrap();
    // A book that takes the centre for a weak move, on too little work to name the reply.
    let row = "9x9//e5 a1=0.900@1";
    let text =
        format!("toluene-book 1 positions 1\n{row} {:08x}\n", crc32fast::hash(row.as_bytes()));
    *engine.book_mut() = crate::book::Book::parse(&text).unwrap().into();
    let decision = engine.choose_move(&game, Color::White, Request::new());
    assert!(decision.report.simulations > 0 && decision.report.value.win_rate() < 0.5);
    assert!(!decision.action.is_swap());
}

#[test]
fn a_hard_proof_of_the_book_gets_no_more_work_than_the_search() {
    let (mut engine, mut game) =
        (engine("use_book 1 max_games 30"), Game::new(Size::square(9).unwrap()));
    game.play(Color::Black, "d4".parse().unwrap()).unwrap();
    game.play(Color::White, "a9".parse().unwrap()).unwrap();
    engine.choose_move(&game, Color::Black, Request::new());
    assert!((1..=30).contains(&engine.solver_mut().dfpn().nodes()));
}

#[test]
fn a_first_move_that_the_book_cannot_follow_up_is_the_centre() {
    let openings = |size| {
        let (mut engine, empty) = (engine("use_book 1"), board(size, "", ""));
        (0..20).map(|_| choose(&mut engine, &empty, Color::Black).0).collect::<CellSet>()
    };
    assert_eq!(openings("9").to_string(), "e5");
    assert!(openings("7").len() > 3);
}

#[test]
fn with_no_time_the_networks_first_choice_is_played_and_its_value_reported() {
    let (mut engine, board) = (engine(""), board("9", "e5", ""));
    let report = engine.analyze(&board, Color::White, Request::new().time(Duration::ZERO));
    assert_eq!(report.simulations, 0);
    assert!(report.candidates.iter().all(|one| one.prior <= report.candidates[0].prior));
    assert_eq!(report.candidates[0].value, report.value);
    let impression = engine.evaluate(&board, Color::White, false).win_rate;
    assert!(impression < 0.4 && (report.value.win_rate() - impression).abs() < 0.01);
}

#[test]
fn with_no_time_a_win_by_fill_in_is_still_proved() {
    for evaluator in EVALUATORS {
        let mut engine = engine(evaluator);
        let request = Request::new().time(Duration::ZERO);
        assert_eq!(
            engine.analyze(&board("3", "b2", "a1"), Color::Black, request).value,
            Value::Win
        );
    }
}

/// The solver looks for a remembered win with all other cells given to the opponent.
#[test]
fn the_opponents_win_on_a_conceded_board_proves_nothing() {
    let (mut engine, board) = (engine("max_games 20"), board("9", "b2", "h2"));
    let too_few = ["a1", "b1"].map(|name| name.parse::<Cell>().unwrap()).into_iter().collect();
    engine.wins.remember(Color::Black, Win::new(board, too_few));
    let report = engine.analyze(&board, Color::Black, Request::new());
    assert!(!report.value.is_proved() && report.candidates.len() > 2, "{report:?}");
}

#[test]
fn the_root_gets_the_solver_only_where_a_proof_is_near() {
    let nodes_and_value = |words: &str, text: &str| {
        let (mut engine, game) =
            (engine(words), text.parse::<crate::record::Record>().unwrap().game);
        let value = engine.analyze(game.board(), game.to_move(), Request::new()).value;
        (engine.solver_mut().dfpn().nodes(), value)
    };
    let near = "https://hexworld.org/board/#9c1,g5d6e5f7e7e8c8f2f3";
    for words in ["max_games 3000", "evaluator playouts max_games 300000"] {
        assert!(nodes_and_value(words, near).1.is_proved(), "{words}");
    }
    assert!(!nodes_and_value("max_games 1500 solver_share 0", near).1.is_proved());
    assert_eq!(nodes_and_value("max_games 300", "https://hexworld.org/board/#11c1,a3").0, 0);
}

#[test]
fn in_play_the_solver_proves_a_win_and_leaves_a_loss_to_the_search() {
    let near = "https://hexworld.org/board/#9c1,g5d6e5f7e7e8c8f2f3";
    let game = near.parse::<crate::record::Record>().unwrap().game;
    let (board, loser) = (game.board(), game.to_move());
    let mut engine = engine("max_games 3000 solver_threshold 100000");
    let (cell, value) = choose(&mut engine, board, loser);
    assert!(value.win_rate() < 0.5 && engine.solver_mut().dfpn().nodes() == 0, "{value:?}");
    assert_eq!(choose(&mut engine, &board.with(loser, cell), !loser).1, Value::Win);
    assert!(engine.solver_mut().dfpn().nodes() > 0);
}

#[test]
fn the_short_side_of_a_rectangle_wins_without_a_search() {
    let mut rng = seeded(21);
    for (size, winner) in [("11x10", Color::Black), ("7x9", Color::White)] {
        let (mut engine, mut board) = (engine_without_search(), board(size, "", ""));
        let solution = engine.solver_mut().solve(&board, !winner, SolveRequest::new().nodes(1));
        assert_eq!(solution.winner, Some(winner));
        assert_eq!(engine.analyze(&board, !winner, Request::new()).value, Value::Loss);
        assert!(!choose(&mut engine, &board, !winner).1.is_proved(), "the loser plays on");
        while board.winner().is_none() {
            board = board.with(!winner, board.empty_cells().iter().choose(&mut rng).unwrap());
            let (cell, value) = choose(&mut engine, &board, winner);
            assert_eq!(value, Value::Win, "{board:?}");
            board = board.with(winner, cell);
        }
        assert_eq!(board.winner(), Some(winner));
    }
}
