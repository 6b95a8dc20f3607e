//! Play from the opening book, the swap included.

use rand::seq::IndexedRandom;

use super::player::Question;
use super::request::Limits;
use super::win::Win;
use super::{Candidate, Decision, Engine, Report, Value};
use crate::board::{Board, Cell, Color, Move};
use crate::book::{Score, Source, best_moves, even_openings};
use crate::mcts::Goal;

impl Engine {
    /// The book that `use_book` turns on.
    pub(crate) fn book_mut(&mut self) -> &mut Source {
        &mut self.book
    }

    /// The book's answer, if it has one that is better than a search within `limits`.
    pub(super) fn consult_book(
        &mut self,
        board: &Board,
        mover: Color,
        question: Question,
        may_swap: bool,
        limits: &Limits<'_>,
    ) -> Option<Decision> {
        if board.winner().is_some() {
            return None;
        }
        let scores = self.book.scores(board, mover);
        if may_swap
            && let Some(worth) = self.book.worth(board, mover).filter(|it| it.win_rate() < 0.5)
        {
            let mut report = report(mover, &scores, None);
            report.value = worth.into();
            return Some(Decision { action: Move::SwapPieces, report });
        }
        // A book of some first moves says nothing about which is the best, or the most even.
        let is_partial = board.occupied().is_empty() && scores.len() < board.size().area();
        let margin = self.settings.book_margin;
        let is_won = self.recall_win(board, mover, question.last_move);
        let choices = match question.goal {
            Goal::EvenOpening if is_partial => Vec::new(),
            Goal::EvenOpening => even_openings(&scores, board.size(), margin),
            Goal::Win => {
                let work: f64 = scores.iter().map(|score| score.work as f64).sum();
                let trusted = !is_won && !is_partial && work >= self.work_to_match(limits);
                let mut best = best_moves(&scores, margin);
                best.retain(|score| trusted || score.worth.is_proved());
                best
            }
        };
        let chosen = *choices.choose(&mut self.rng)?;
        Some(Decision { action: chosen.cell.into(), report: report(mover, &scores, Some(chosen)) })
    }

    /// The simulations that an estimate must rest on to take the place of a search.
    fn work_to_match(&self, limits: &Limits<'_>) -> f64 {
        let seconds = limits.control.time_left().map_or(f64::MAX, |time| time.as_secs_f64());
        let rate = self.settings.book_work_per_second * self.settings.num_threads as f64;
        (seconds * rate).min(limits.simulations as f64)
    }

    /// Whether `mover` had a proved win before the opponent's `reply`. One that only the book knows
    /// is remembered like any other, which is just a reason to call the solver: it proves afresh.
    fn recall_win(&mut self, board: &Board, mover: Color, reply: Option<Cell>) -> bool {
        if self.last_wins[mover].is_some_and(|win| win.carrier_on(board, mover).is_some()) {
            return true;
        }
        let Some(reply) = reply else { return false };
        let mut before = *board;
        before.erase(reply);
        let is_won = self.book.is_lost(&before, !mover);
        if is_won {
            self.last_wins[mover] = Some(Win::anywhere_on(&before, mover));
        }
        is_won
    }
}

/// The book's moves, `chosen` first, with their work as visits.
fn report(mover: Color, scores: &[Score], chosen: Option<Score>) -> Report {
    let others = scores.iter().copied().filter(|&score| Some(score) != chosen);
    let candidate = |Score { cell, worth, work }| Candidate {
        cell,
        value: worth.into(),
        visits: work,
        prior: 1.0 / scores.len() as f32,
        line: vec![cell],
    };
    let candidates: Vec<_> = chosen.into_iter().chain(others).map(candidate).collect();
    let value = candidates.first().map_or(Value::Loss, |best| best.value);
    Report { candidates, ..Report::without_search(mover, value, None) }
}
