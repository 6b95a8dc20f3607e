//! The analysis of a game's last position, as the command line and the service both offer it.

use std::time::Duration;

use super::BestMoves;
use super::every_win::find_every_win;
use super::swap::{SwapMap, swap_value, under_swap};
use crate::board::{CellSet, Color, Game};
use crate::control::Control;
use crate::engine::{Engine, Report, Request};

pub(crate) struct PositionStudy<'a> {
    pub game: &'a Game,
    pub mover: Color,
    /// The stop flags. The time is apart, because each kind of work shares it out differently.
    pub flags: Control,
    pub time: Duration,
    pub simulations: Option<u64>,
    /// The moves to search, or none for all.
    pub moves: CellSet,
    /// The most moves to list.
    pub count: usize,
    pub swap_rule: bool,
    /// Whether a won position's other moves are proved too.
    pub finds_every_win: bool,
    pub progress_interval: Duration,
}

impl<'a> PositionStudy<'a> {
    pub fn new(game: &'a Game, time: Duration, count: usize) -> Self {
        Self {
            game,
            mover: game.to_move(),
            flags: Control::default(),
            time,
            simulations: None,
            moves: CellSet::EMPTY,
            count,
            swap_rule: false,
            finds_every_win: false,
            progress_interval: Duration::MAX,
        }
    }

    fn is_opening(&self) -> bool {
        self.game.can_be_swapped(self.mover) && self.moves.is_empty()
    }

    pub fn run(&self, engine: &mut Engine, progress: &mut dyn FnMut(&BestMoves)) -> BestMoves {
        let (board, control) = (self.game.board(), self.flags.or_after(self.time));
        let can_be_swapped = self.swap_rule && self.game.can_be_swapped(self.mover);
        let shown = |report| {
            BestMoves::new(
                board,
                if can_be_swapped { under_swap(report) } else { report },
                self.count,
            )
        };
        if self.swap_rule && self.is_opening() {
            let map = SwapMap::from_book(engine, board)
                .unwrap_or_else(|| SwapMap::by_search(engine, board, self.time, || self.request()));
            let mut best = shown(map.0.clone());
            best.swap_map = Some(map);
            return best;
        }
        let mut observer = |report: &Report| progress(&shown(report.clone()));
        let request = self.request().time(self.time).moves(self.moves);
        let request = request.on_progress(&mut observer).progress_interval(self.progress_interval);
        let mut report = engine.analyze(board, self.mover, request);
        if self.finds_every_win && self.moves.is_empty() {
            report = find_every_win(engine, board, report, &control, &mut observer);
        }
        let mut best = shown(report);
        // A search of some moves does not say what staying is worth.
        if self.swap_rule && self.moves.is_empty() {
            best.set_swap(swap_value(engine, self.game, best.report()));
        }
        best
    }

    fn request<'r>(&self) -> Request<'r> {
        let request = Request::new().within(&self.flags);
        match self.simulations {
            Some(simulations) => request.simulations(simulations),
            None => request,
        }
    }

    /// Adds to `best` what is known about the swap at no cost, for a reader who did not ask.
    pub fn add_swap_notes(&self, engine: &mut Engine, best: &mut BestMoves) {
        if self.is_opening() && best.swap_map.is_none() {
            best.swap_map = SwapMap::from_book(engine, self.game.board());
        }
        best.set_swap(swap_value(engine, self.game, best.report()));
    }
}
