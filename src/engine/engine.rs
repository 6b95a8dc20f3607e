//! The engine owns the parts that last from one move to the next, and lends them out for each.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::book::BookPlayer;
use super::level::Level;
use super::limits::Limits;
use super::params::{Player, SearchParams};
use super::question::Question;
use super::searcher::{Searcher, Tools};
use super::solver::Solver;
use super::thinker::Thinker;
use super::wins::Wins;
use super::{Decision, Network, OpeningBook, Report, Request, Settings, StopFlag};
use crate::board::{Board, Color, Game, Move};
use crate::book::Source;
use crate::control::Control;
use crate::knowledge::inferior::Inferior;
use crate::knowledge::{Analyzer, Mirror};
use crate::net::{Embedded, Evaluation};
use crate::search::Goal;

/// A Hex player. It keeps its tree and its proofs between calls, but no game: any position may come
/// next.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::{Engine, Request, Settings, Value};
/// use toluene::solver::SolveRequest;
///
/// let (mut engine, board) = (Engine::new(Settings::default(), 1), Board::new(Size::square(6)?));
/// engine.settings_mut().set("param_mohex", "max_games", "10")?;
/// engine.solver_mut().solve(&board, Color::Black, SolveRequest::new());
/// assert_eq!(engine.analyze(&board, Color::Black, Request::new()).value, Value::Win);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    settings: Settings,
    rng: Xoshiro256PlusPlus,
    book: Source,
    searcher: Searcher,
    /// The levels below full strength have a network and a tree of their own.
    level_searcher: Option<Searcher>,
    solver: Solver,
    pub(super) wins: Wins,
}

impl Engine {
    /// An engine that, on one thread and limited by `max_games`, repeats its play for a `seed`.
    pub fn new(settings: Settings, seed: u64) -> Self {
        Self {
            solver: Solver::new(&settings),
            settings,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            book: Source::Shipped,
            searcher: Searcher::new(Network::builtin()),
            level_searcher: None,
            wins: Wins::default(),
        }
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

    /// Searches with another network from now on. The solver has its own.
    pub fn set_network(&mut self, network: Network) {
        self.searcher = Searcher::new(network);
    }

    /// Forgets the tree, the network's evaluations and the solver's table.
    pub fn clear(&mut self) {
        (self.searcher, self.level_searcher) = (Searcher::new(self.searcher.network.clone()), None);
        self.wins = Wins::default();
        self.solver.clear();
    }

    /// Plays from another opening book from now on, if `use_book` is on.
    pub fn set_book(&mut self, book: OpeningBook) {
        self.book = book.0;
    }

    /// The engine's own solver, under the engine's settings. The player uses what it proves, and its
    /// database.
    pub fn solver_mut(&mut self) -> &mut Solver {
        self.solver.follow(&self.settings);
        &mut self.solver
    }

    /// Weighs the moves of a position until a limit is met or the result is proved.
    pub fn analyze(&mut self, board: &Board, mover: Color, request: Request<'_>) -> Report {
        let params = self.settings.search;
        self.analyze_with(&params, board, mover, request)
    }

    /// Chooses a move for `color`, without playing it.
    pub fn choose_move(&mut self, game: &Game, color: Color, request: Request<'_>) -> Decision {
        let Settings { game: rules, book, play, search, .. } = self.settings;
        let mut question = Question::in_game(game, color);
        question.restriction = request.restriction(question.board.empty_cells());
        if rules.allow_swap && game.can_be_swapped(color) {
            question.goal = Goal::EvenOpening;
        }
        // A search of some moves does not say what staying is worth, and the caller wants one of them.
        let mut may_swap =
            rules.allow_swap && game.can_swap(color) && question.restriction.is_none();
        let level = request.level.unwrap_or(play.level);
        let (mut limits, level) = (request.start(&self.settings.limits), Level::of(level));
        let is_strongest = level.is_none() && rules.player == Player::Mcts;
        // A book's estimate could break a pairing that wins.
        let has_pairing = question.goal == Goal::Win
            && Mirror::of(&question.board, color).is_some_and(|mirror| mirror.winner == color);
        if is_strongest && book.use_book && question.restriction.is_none() && !has_pairing {
            if let Some(decision) = self.book_player().choose(&question, may_swap, &limits) {
                return decision;
            }
            // Once the book has declined the swap, a search only looks for the best reply.
            may_swap = may_swap && self.book.worth(&question.board, color).is_none();
        }
        let report = if let Some(level) = level {
            level.limit(&mut limits, &question);
            self.thinker(&Level::search_params(), Some(level)).think(&question, limits)
        } else {
            limits.only_best_move = !may_swap;
            self.thinker(&search.in_play(), None).think(&question, limits)
        };
        let choice = level.map_or(report.candidates.first(), |it| it.draw(&report, &mut self.rng));
        let win_rate = f64::from(report.value.win_rate());
        let action = match choice {
            None => Move::Resign,
            Some(_) if may_swap && win_rate < 0.5 => Move::SwapPieces,
            Some(_) if win_rate < play.resign_threshold => Move::Resign,
            Some(best) => Move::Place(best.cell),
        };
        Decision { action, report }
    }

    /// The same as [`Engine::analyze`], under other parameters than the engine's own.
    pub(crate) fn analyze_with(
        &mut self,
        params: &SearchParams,
        board: &Board,
        mover: Color,
        request: Request<'_>,
    ) -> Report {
        let restriction = request.restriction(board.empty_cells());
        let question = Question { restriction, ..Question::new(board, mover) };
        let limits = request.start(&self.settings.limits);
        self.thinker(params, None).think(&question, limits)
    }

    /// If the settings ask for it, searches for the player to move until `stop` is raised, the
    /// position is proved, the tree is full or `max_games` is reached.
    pub(crate) fn ponder(&mut self, game: &Game, stop: &StopFlag) {
        let Settings { game: rules, play, search, limits, .. } = self.settings;
        let keeps_tree = search.tree.reuse_subtree
            && rules.player == Player::Mcts
            && Level::of(play.level).is_none();
        if play.ponder && keeps_tree && !stop.is_raised() {
            let question =
                Question { board: *game.board(), ..Question::in_game(game, game.to_move()) };
            self.thinker(&search.in_play(), None)
                .ponder(&question, Limits::new(Control::default().or_flag(stop), limits.max_games));
        }
    }

    /// The book that `use_book` turns on.
    pub(crate) fn book_mut(&mut self) -> &mut Source {
        &mut self.book
    }

    /// Analyses with other inferior-cell patterns from now on.
    pub(crate) fn set_inferior(&mut self, inferior: Inferior) {
        self.solver.set_inferior(inferior);
    }

    /// The calling thread's analyzer, which holds nothing between searches.
    pub(crate) fn analyzer(&mut self) -> &mut Analyzer {
        &mut self.solver_mut().lend(1).1[0].analyzer
    }

    /// The network's first impression, of the board as it is or after a half turn.
    pub(crate) fn evaluate(&mut self, board: &Board, mover: Color, turned: bool) -> &Evaluation {
        let network = self.searcher.network.clone();
        self.solver_mut().lend(1).1[0].inference.evaluate(&network, board, mover, turned)
    }

    fn book_player(&mut self) -> BookPlayer<'_> {
        let Self { settings, rng, book, wins, .. } = self;
        BookPlayer {
            book,
            params: &settings.book,
            threads: settings.search.cpu.num_threads,
            wins,
            rng,
        }
    }

    pub(super) fn thinker<'a>(
        &'a mut self,
        params: &'a SearchParams,
        level: Option<Level>,
    ) -> Thinker<'a> {
        let Self { settings, rng, searcher, level_searcher, solver, wins, .. } = self;
        solver.follow(settings);
        let (dfpn, workspaces) = solver.lend(params.threads());
        let is_classical = settings.game.player == Player::AlphaBeta;
        let (searcher, alphabeta) = match level {
            None => (searcher, is_classical.then_some(&settings.alphabeta)),
            Some(_) => (
                level_searcher.get_or_insert_with(|| Searcher::new(Embedded::Levels.network())),
                None,
            ),
        };
        Thinker { tools: Tools { params, dfpn, workspaces, rng }, searcher, alphabeta, wins }
    }
}
