//! Hands an open position to the classical player.

use super::player::Question;
use super::request::Limits;
use super::{Engine, Report};
use crate::alphabeta::{Task, search};
use crate::board::{Board, CellSet, Color};

impl Engine {
    pub(super) fn search_classically(
        &mut self,
        filled: Board,
        mover: Color,
        moves: CellSet,
        question: Question,
        limits: &mut Limits<'_>,
    ) -> Report {
        let task = Task {
            board: filled,
            mover,
            moves,
            goal: question.goal,
            settings: &self.settings,
            control: &limits.control,
            max_positions: limits.simulations,
            only_best_move: question.only_best_move,
        };
        search(&task, &mut self.scratches[0].analyzer, &mut |report| {
            limits.progress.iter_mut().for_each(|observer| observer(report));
        })
    }
}
