//! Thinking on the opponent's time.

use std::time::Duration;

use super::*;
use crate::board::{Color, Game, Move, Size};
use crate::control::Control;
use crate::search::{Root, RootPosition};

fn engine(evaluator: &str, max_games: u64) -> Engine {
    super::engine(&format!("{evaluator} ponder 1 max_memory 67108864 max_games {max_games}"))
}

fn opening() -> Game {
    let mut game = Game::new(Size::square(9).unwrap());
    game.play(Color::Black, "a2".parse().unwrap()).unwrap();
    game
}

/// What the tree knows of a position, with the best move first.
fn recall(engine: &mut Engine, game: &Game) -> Report {
    engine.analyze(game.board(), game.to_move(), Request::new().simulations(1))
}

fn visits(report: &Report) -> u64 {
    report.candidates.iter().map(|one| one.visits).sum()
}

#[test]
fn the_subtree_of_the_reply_is_kept_under_both_evaluators() {
    for (evaluator, simulations) in EVALUATORS.into_iter().zip([300, 10_000]) {
        let (mut engine, mut game) = (engine(evaluator, simulations), opening());
        engine.ponder(&game, &StopFlag::new());
        engine.ponder(&game, &StopFlag::new());
        let pondered = recall(&mut engine, &game);
        assert!(visits(&pondered) > simulations * 3 / 2, "{pondered:?}");
        let reply = &pondered.candidates[0];
        game.play(Color::White, Move::Place(reply.cell)).unwrap();
        assert!(visits(&recall(&mut engine, &game)) > reply.visits / 2);
    }
}

#[test]
fn pondering_that_is_stopped_as_it_begins_leaves_the_tree_as_it_was() {
    let (mut engine, game) = (engine("evaluator network", 300), opening());
    let before = engine.analyze(game.board(), Color::White, Request::new());
    let board = game.board().with(Color::White, before.candidates[0].cell);
    let position = RootPosition { real: board, filled: board, mover: Color::Black };
    let limits = Limits::new(Control::default().or_after(Duration::ZERO), u64::MAX);
    let params = engine.settings().search;
    let mut thinker = engine.thinker(&params, None);
    thinker.searcher.ponder(&Root::new(position, board.empty_cells()), &mut thinker.tools, limits);
    assert_eq!(visits(&recall(&mut engine, &game)), visits(&before) + 1);
}

#[test]
fn pondering_ends_when_the_tree_is_full() {
    for evaluator in EVALUATORS {
        let mut engine = engine(evaluator, u64::MAX);
        engine.settings_mut().search.tree.max_memory = 1 << 20;
        engine.ponder(&opening(), &StopFlag::new());
        assert!(visits(&recall(&mut engine, &opening())) > 100);
    }
}
