//! Thinks on the opponent's time. The next search finds the reply's subtree as it finds any other.

use super::level::Level;
use super::player::last_stone;
use super::root::Root;
use super::{Engine, StopFlag};
use crate::board::Game;
use crate::control::Control;
use crate::mcts::{Goal, Pace, RootPosition, Task};
use crate::params::Player;

impl Engine {
    /// If the settings ask for it, searches for the player to move until `stop` is raised, the
    /// position is proved, the tree is full or `max_games` is reached.
    pub(crate) fn ponder(&mut self, game: &Game, stop: &StopFlag) {
        let settings = &self.settings;
        let keeps_tree = settings.reuse_subtree
            && settings.player == Player::Mcts
            && Level::of(settings).is_none();
        if !(settings.ponder && keeps_tree) || stop.is_raised() {
            return;
        }
        let (board, mover) = (game.board(), game.to_move());
        let control = Control::default().or_flag(stop);
        self.solver.configure(&self.settings);
        let Root::Open { filled, moves, analysed } =
            self.assess(board, mover, Goal::Win, [&control; 2])
        else {
            return;
        };
        let task = Task {
            position: RootPosition { real: *board, filled, mover },
            moves,
            analysed,
            last_move: last_stone(game),
            goal: Goal::Win,
            settings: &self.settings,
            solver: &self.solver,
            control: &control,
            pace: Pace::Pondering,
            max_simulations: self.settings.max_games,
            only_best_move: false,
        };
        self.search.ponder(&task, &mut self.scratches, &mut self.rng);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Color, Move, Size};
    use crate::engine::{Report, Request, Settings};
    use crate::params::Evaluator;

    fn engine(evaluator: Evaluator, max_games: u64) -> Engine {
        let settings = Settings { max_time: 1e3, max_memory: 1 << 26, ..Settings::default() };
        Engine::new(Settings { ponder: true, evaluator, max_games, ..settings }, 1)
    }

    fn opening() -> Game {
        let mut game = Game::new(Size::square(9).unwrap());
        game.play(Color::Black, "a2".parse().unwrap()).unwrap();
        game
    }

    /// What the tree knows of a position, with the best move first.
    fn recall(engine: &mut Engine, game: &Game) -> Report {
        engine.settings.max_games = 1;
        engine.analyze(game.board(), game.to_move(), Request::new())
    }

    fn visits(report: &Report) -> u64 {
        report.candidates.iter().map(|one| one.visits).sum()
    }

    #[test]
    fn the_subtree_of_the_reply_is_kept_under_both_evaluators() {
        for (evaluator, simulations) in [(Evaluator::Network, 300), (Evaluator::Playouts, 10_000)] {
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
        let (mut engine, game) = (engine(Evaluator::Network, 300), opening());
        let before = engine.analyze(game.board(), Color::White, Request::new());
        let board = game.board().with(Color::White, before.candidates[0].cell);
        let task = Task {
            position: RootPosition { real: board, filled: board, mover: Color::Black },
            moves: board.empty_cells(),
            analysed: false,
            last_move: None,
            goal: Goal::Win,
            settings: &engine.settings,
            solver: &engine.solver,
            control: &Control::default().or_after(std::time::Duration::ZERO),
            pace: Pace::Pondering,
            max_simulations: u64::MAX,
            only_best_move: false,
        };
        engine.search.ponder(&task, &mut engine.scratches, &mut engine.rng);
        assert_eq!(visits(&recall(&mut engine, &game)), visits(&before) + 1);
    }

    #[test]
    fn pondering_ends_when_the_tree_is_full() {
        for evaluator in [Evaluator::Network, Evaluator::Playouts] {
            let mut engine = engine(evaluator, u64::MAX);
            engine.settings.max_memory = 1 << 20;
            engine.ponder(&opening(), &StopFlag::new());
            assert!(visits(&recall(&mut engine, &opening())) > 100);
        }
    }
}
