//! Play from the opening book, the swap included.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::limits::Limits;
use super::params::BookParams;
use super::question::Question;
use super::wins::{Win, Wins};
use super::{Candidate, Decision, Report, Value};
use crate::board::{Board, Color, Move};
use crate::book::{Score, Source, Worth, best_moves, even_openings, most_central};
use crate::search::Goal;

/// The parts of an engine that a move from the book needs.
pub struct BookPlayer<'a> {
    pub book: &'a mut Source,
    pub params: &'a BookParams,
    /// The threads of the search that a book move would replace.
    pub threads: u64,
    pub wins: &'a mut Wins,
    pub rng: &'a mut dyn Rng,
}

impl BookPlayer<'_> {
    /// The book's answer, if it has one that is better than a search within `limits`.
    pub fn choose(
        &mut self,
        question: &Question,
        may_swap: bool,
        limits: &Limits<'_>,
    ) -> Option<Decision> {
        let Question { ref board, mover, .. } = *question;
        if board.winner().is_some() {
            return None;
        }
        let scores = self.book.scores(board, mover);
        if may_swap
            && let Some(worth) = self.book.worth(board, mover).filter(|it| it.win_rate() < 0.5)
        {
            let report = Report { value: worth.into(), ..report(mover, &scores, None) };
            return Some(Decision { action: Move::SwapPieces, report });
        }
        // A book of some first moves says nothing about which is the best, or the most even.
        let is_partial = board.occupied().is_empty() && scores.len() < board.size().area();
        let (margin, is_won) = (self.params.book_margin, self.recall_win(question));
        let choices = match question.goal {
            Goal::EvenOpening if is_partial => Vec::new(),
            Goal::EvenOpening => even_openings(&scores, board.size(), margin),
            Goal::Win => {
                let work: f64 = scores.iter().map(|score| score.work as f64).sum();
                let trusted = !is_won && !is_partial && work >= self.work_to_match(limits);
                let mut best = best_moves(&scores, margin);
                best.retain(|score| trusted || score.worth.is_proved());
                let is_bare =
                    |score: &Score| self.is_bare_win(&board.with(mover, score.cell), mover);
                // The search will have to win such a game, which is easiest from the centre.
                if board.occupied().is_empty() && best.iter().all(is_bare) {
                    best = most_central(&best, board.size());
                }
                best
            }
        };
        let chosen = *choices.choose(self.rng)?;
        Some(Decision { action: chosen.cell.into(), report: report(mover, &scores, Some(chosen)) })
    }

    /// Whether the book has a hard proof that `winner`'s last move wins, but no answer to any defence.
    fn is_bare_win(&self, board: &Board, winner: Color) -> bool {
        let is_answered = |cell| {
            self.book.worth(&board.with(!winner, cell), winner).is_some_and(Worth::is_proved)
        };
        self.book.is_hard_loss(board, !winner) && !board.empty_cells().iter().any(is_answered)
    }

    /// The simulations that an estimate must rest on to take the place of a search.
    fn work_to_match(&self, limits: &Limits<'_>) -> f64 {
        let seconds = limits.control.time_left().map_or(f64::MAX, |time| time.as_secs_f64());
        let rate = self.params.book_work_per_second * self.threads as f64;
        (seconds * rate).min(limits.simulations as f64)
    }

    /// Whether the mover had a proved win before the opponent's last move, and can expect to find its
    /// next move. A win that only the book knows is remembered, so that the solver proves it afresh.
    fn recall_win(&mut self, question: &Question) -> bool {
        let Question { mut board, mover, last_move, .. } = *question;
        if let Some(win) = self.wins.recall(&board, mover) {
            return !win.is_hard;
        }
        let Some(reply) = last_move else { return false };
        board.erase(reply);
        let Some(is_hard) = self.book.entry_of_loss(&board, !mover).map(|it| it.hard) else {
            return false;
        };
        self.wins.remember(mover, Win { is_hard, ..Win::new(board, board.empty_cells()) });
        !is_hard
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
