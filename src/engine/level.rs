//! Play below full strength: a search of fixed size, and a random draw from its moves.
//!
//! The levels have a network of their own. Its policy alone is a strong player, and on a small board
//! hardly errs however it is flattened, so the weakest levels also slip: they play some moves at
//! random. No level has connections, the solver, the book or the last move's tree.

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::limits::Limits;
use super::params::{Evaluator, SearchParams};
use super::question::Question;
use super::{Candidate, Report};
use crate::search::Goal;
use crate::search::network::NetworkParams;

/// The highest `level`.
pub const FULL_STRENGTH: u64 = 10;

#[derive(Clone, Copy)]
pub(super) struct Level {
    /// On 11x11 and above. Smaller boards get fewer, in proportion to their cells.
    simulations: u64,
    /// A move's chance goes with its visits and prior, to the power of one over this.
    temperature: f64,
    /// The share of moves that are drawn evenly instead.
    slips: f64,
}

/// From level 1 up.
const LEVELS: [Level; FULL_STRENGTH as usize - 1] = [
    Level { simulations: 1, temperature: 1.5, slips: 0.85 },
    Level { simulations: 1, temperature: 1.5, slips: 0.4 },
    Level { simulations: 1, temperature: 1.3, slips: 0.2 },
    Level { simulations: 1, temperature: 1.0, slips: 0.1 },
    Level { simulations: 1, temperature: 0.8, slips: 0.03 },
    Level { simulations: 4, temperature: 0.8, slips: 0.02 },
    Level { simulations: 16, temperature: 0.6, slips: 0.0 },
    Level { simulations: 100, temperature: 0.45, slips: 0.0 },
    Level { simulations: 800, temperature: 0.3, slips: 0.0 },
];

const FULL_AREA: u64 = 121;
const MEMORY: u64 = 2 << 20;

impl Level {
    /// None at full strength.
    pub fn of(level: u64) -> Option<Self> {
        LEVELS.get(level as usize - 1).copied()
    }

    /// The search of every level. The levels were spaced under these figures, so they do not follow
    /// the engine's settings.
    pub fn search_params() -> SearchParams {
        let network = NetworkParams {
            puct_constant: 0.65,
            puct_growth: 0.2,
            first_play_penalty: 0.125,
            policy_temperature: 1.0,
            root_temperature: 1.0,
            optimism: 0.0,
            value_focus: 0.0,
            visit_focus: 1.0,
            certainty_power: 0.0,
            history_weight: 0.0,
            reply_history: 0.0,
            opponent_history: 0.0,
            analysis_threshold: 500,
        };
        let mut params = SearchParams { network, ..SearchParams::default() }.without_proofs();
        (params.tree.evaluator, params.tree.max_memory) = (Evaluator::Network, MEMORY);
        params
    }

    /// Cuts `limits` down to this level's search.
    pub fn limit(self, limits: &mut Limits<'_>, question: &Question) {
        let area = question.board.size().area() as u64;
        // Evenness shows only in a move's value, so each opening needs a simulation of its own.
        let openings = if question.goal == Goal::EvenOpening { area } else { 0 };
        let simulations = (self.simulations * area.min(FULL_AREA)).div_ceil(FULL_AREA) + openings;
        (limits.simulations, limits.stretched) = (simulations.min(limits.simulations), None);
    }

    /// The move to play. What even this level's search has proved is heeded.
    pub fn draw<'a>(self, report: &'a Report, rng: &mut impl Rng) -> Option<&'a Candidate> {
        if report.value.is_proved() {
            return report.candidates.first();
        }
        let open = report.candidates.iter().filter(|one| !one.value.is_proved());
        if rng.random_bool(self.slips) {
            return open.choose(rng);
        }
        // The Gumbel-max trick. A first visit says no more of a move than its prior does.
        let mut score = |one: &Candidate| {
            let weight = one.visits.saturating_sub(1) as f64 + f64::from(one.prior);
            libm::log(weight) / self.temperature - libm::log(-libm::log(rng.random()))
        };
        open.map(|one| (score(one), one)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::exhaustive::board;
    use crate::board::{Color, Game, Move, Size};
    use crate::engine::{Engine, Request, Settings, Value};
    use crate::solver::SolveRequest;

    fn engine(level: u64, seed: u64) -> Engine {
        let words = format!("level {level} max_time 1e3 max_memory 16777216");
        Engine::new(Settings::default().with(&words), seed)
    }

    fn play(side: usize, levels: [u64; 2], seed: u64) -> Game {
        let mut engines = levels.map(|level| engine(level, seed));
        let mut game = Game::new(Size::square(side).unwrap());
        while game.board().winner().is_none() {
            let color = game.to_move();
            let action = engines[color].choose_move(&game, color, Request::new()).action;
            game.play(color, action).unwrap();
        }
        game
    }

    #[test]
    fn games_repeat_with_a_seed_and_vary_without() {
        for level in [1, 5, 7] {
            let games = [1, 1, 2].map(|seed| play(7, [level; 2], seed));
            assert!(games[0] == games[1] && games[0] != games[2], "level {level}");
        }
    }

    #[test]
    fn a_higher_level_wins_on_a_small_board_without_the_first_move() {
        for levels in [[1, 6], [2, FULL_STRENGTH]] {
            let upsets = (0..30)
                .filter(|&seed| play(5, levels, seed).board().winner() == Some(Color::Black));
            assert!(upsets.count() < 15, "{levels:?}");
        }
    }

    #[test]
    fn a_level_ignores_the_book_and_the_solver_and_changes_no_setting() {
        let (mut engine, game) = (engine(2, 1), Game::new(Size::square(5).unwrap()));
        let settings = engine.settings().clone();
        engine.solver_mut().solve(game.board(), Color::Black, SolveRequest::new());
        let mut choose = |_| {
            let decision = engine.choose_move(&game, Color::Black, Request::new());
            let is_estimate = |one: &Candidate| matches!(one.value, Value::Estimate(_));
            assert!(decision.report.candidates.iter().all(is_estimate));
            decision.action.to_string()
        };
        assert!((0..40).map(&mut choose).collect::<HashSet<_>>().len() > 5);
        assert_eq!(*engine.settings(), settings);
        assert_eq!(engine.analyze(game.board(), Color::Black, Request::new()).value, Value::Win);
    }

    #[test]
    fn the_weakest_level_completes_a_chain_and_blocks_one() {
        let game = Game::from_setup(board("5", "c1 c2 c3 c4", "b5"), Color::Black);
        for (color, seed) in Color::BOTH.into_iter().cycle().zip(0..10) {
            let action = engine(1, seed).choose_move(&game, color, Request::new()).action;
            assert_eq!(action.to_string(), "c5");
        }
    }

    #[test]
    fn a_level_knows_the_swap_rule() {
        let (mut engine, mut game) = (engine(6, 1), Game::new(Size::square(9).unwrap()));
        engine.settings_mut().game.allow_swap = true;
        game.play(Color::Black, "e5".parse().unwrap()).unwrap();
        let decision = engine.choose_move(&game, Color::White, Request::new());
        assert_eq!(decision.action, Move::SwapPieces);
    }
}
