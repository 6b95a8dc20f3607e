//! Chooses a move: what knowledge settles at once, the search, and the swap rule.

use std::time::Instant;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::level::Level;
use super::request::Limits;
use super::root::Root;
use super::win::Win;
use super::{Network, Report, Request, Settings, Value};
use crate::board::{Board, Cell, Color, Game, Move};
use crate::book::Source;
use crate::inferior::Inferior;
use crate::knowledge::Analyzer;
use crate::mcts::{Goal, Outcome, Pace, RootPosition, Search, Task};
use crate::net::Evaluation;
use crate::params::Player;
use crate::solver::{Scratch, Solver};

/// A Hex player. It keeps its tree and its proofs between calls, but no game: any position may come
/// next.
pub struct Engine {
    pub(super) settings: Settings,
    pub(super) rng: Xoshiro256PlusPlus,
    pub(super) search: Search,
    pub(super) solver: Solver,
    /// One for each thread; the first is the calling thread's.
    pub(super) scratches: Vec<Scratch>,
    pub(super) last_wins: [Option<Win>; 2],
    pub(super) book: Source,
}

/// The engine's move, and the search behind it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// A stone, [`Move::SwapPieces`] or [`Move::Resign`].
    pub action: Move,
    /// The search of the position, in which a swap is not among the moves.
    pub report: Report,
}

/// What the caller wants to know about a position.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub goal: Goal,
    pub last_move: Option<Cell>,
    pub only_best_move: bool,
}

impl Engine {
    /// An engine that, on one thread and limited by `max_games`, repeats its play for a `seed`.
    pub fn new(settings: Settings, seed: u64) -> Self {
        let solver = Solver::new(&settings);
        Self {
            settings,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            search: Search::new(Network::builtin()),
            scratches: vec![solver.scratch()],
            solver,
            last_wins: [None; 2],
            book: Source::Shipped,
        }
    }

    /// Analyses with other inferior-cell patterns from now on.
    pub(crate) fn set_inferior(&mut self, inferior: Inferior) {
        self.solver.set_inferior(inferior);
        self.scratches = vec![self.solver.scratch()];
    }

    /// Searches with another network from now on. The solver has its own.
    pub fn set_network(&mut self, network: Network) {
        self.search = Search::new(network);
    }

    /// The calling thread's analyzer, which holds nothing between searches.
    pub(crate) fn analyzer(&mut self) -> &mut Analyzer {
        &mut self.scratches[0].analyzer
    }

    /// The network's first impression.
    pub(crate) fn evaluate(&mut self, board: &Board, mover: Color) -> &Evaluation {
        self.scratches[0].inference.evaluate(&self.search.network, board, mover, false)
    }

    /// The engine's own solver. The player uses what it proves, and its database.
    pub fn solver_mut(&mut self) -> &mut Solver {
        self.solver.configure(&self.settings);
        &mut self.solver
    }

    /// The current settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings, to change them for the searches to come.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Restarts the random numbers.
    pub fn reseed(&mut self, seed: u64) {
        self.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// Chooses a move for `color`, without playing it.
    pub fn choose_move(&mut self, game: &Game, color: Color, request: Request<'_>) -> Decision {
        let limits = request.start(&self.settings);
        let board = game.board_for(color);
        let allow_swap = self.settings.allow_swap;
        let mut may_swap = allow_swap && game.can_swap(color);
        let may_be_swapped = allow_swap && game.can_be_swapped(color);
        let mut question = Question {
            goal: if may_be_swapped { Goal::EvenOpening } else { Goal::Win },
            last_move: last_stone(game),
            only_best_move: !may_swap,
        };
        let level = Level::of(&self.settings);
        if level.is_none() && self.settings.use_book && self.settings.player == Player::Mcts {
            if let Some(decision) = self.consult_book(&board, color, question, may_swap, &limits) {
                return decision;
            }
            // Once the book has declined the swap, a search only looks for the best reply.
            may_swap = may_swap && self.book.worth(&board, color).is_none();
            question.only_best_move = !may_swap;
        }
        let report = match level {
            Some(level) => self.think_at(level, (&board, color), question, limits),
            None => self.think(&board, color, question, limits),
        };
        let choice =
            level.map_or(report.candidates.first(), |level| level.draw(&report, &mut self.rng));
        let win_rate = f64::from(report.value.win_rate());
        let action = match choice {
            None => Move::Resign,
            Some(_) if may_swap && win_rate < 0.5 => Move::SwapPieces,
            Some(_) if win_rate < self.settings.resign_threshold => Move::Resign,
            Some(best) => Move::Place(best.cell),
        };
        Decision { action, report }
    }

    /// Weighs the moves of a position until a limit is met or the result is proved.
    pub fn analyze(&mut self, board: &Board, mover: Color, request: Request<'_>) -> Report {
        let question = Question { goal: Goal::Win, last_move: None, only_best_move: false };
        self.think(board, mover, question, request.start(&self.settings))
    }

    pub(super) fn think(
        &mut self,
        board: &Board,
        mover: Color,
        question: Question,
        mut limits: Limits<'_>,
    ) -> Report {
        let started = Instant::now();
        self.solver.configure(&self.settings);
        if let Some(winner) = board.winner() {
            return Report::without_search(mover, Value::proved(winner == mover), None);
        }
        let controls = [&limits.control, limits.stretched.as_ref().unwrap_or(&limits.control)];
        let root = self.assess(board, mover, question.goal, controls);
        limits.renew_spent_target();
        let (mut report, proof) = match root {
            Root::Proved(proof) => {
                (self.decided(board, mover, &proof, &limits.control), Some(proof))
            }
            Root::WonInTree(cell) => (Report::without_search(mover, Value::Win, Some(cell)), None),
            Root::Open { filled, moves, .. } if self.settings.player == Player::AlphaBeta => {
                (self.search_classically(filled, mover, moves, question, &mut limits), None)
            }
            Root::Open { filled, moves, analysed } => {
                let forced = moves.len() == 1 && question.only_best_move;
                let stretched = limits.stretched.as_ref().filter(|_| question.goal == Goal::Win);
                let task = Task {
                    position: RootPosition { real: *board, filled, mover },
                    moves,
                    analysed,
                    last_move: question.last_move,
                    goal: question.goal,
                    settings: &self.settings,
                    solver: &self.solver,
                    control: &limits.control,
                    pace: stretched.map_or(Pace::Fixed, Pace::Flexible),
                    max_simulations: if forced { 1 } else { limits.simulations },
                    only_best_move: question.only_best_move,
                };
                let mut progress = |report: &Report| {
                    limits.progress.iter_mut().for_each(|observer| observer(report));
                };
                let Outcome { report, proof } =
                    self.search.run(&task, &mut self.scratches, &mut self.rng, &mut progress);
                // After a proved loss, the move that the search liked longest is the most stubborn.
                match proof.filter(|proof| proof.winner() == mover) {
                    None => (report, None),
                    Some(win) => {
                        let decided = self.decided(board, mover, &win, &limits.control);
                        (Report { simulations: report.simulations, ..decided }, Some(win))
                    }
                }
            }
        };
        if let (Value::Win, Some(best)) = (report.value, report.candidates.first()) {
            let carrier = proof.map_or(board.empty_cells(), |proof| proof.carrier());
            self.last_wins[mover] = Some(Win::after(board, mover, best.cell, carrier));
        }
        report.elapsed = started.elapsed();
        report
    }
}

pub(super) fn last_stone(game: &Game) -> Option<Cell> {
    match game.moves().last() {
        Some(&(_, Move::Place(cell))) => Some(cell),
        _ => None,
    }
}
