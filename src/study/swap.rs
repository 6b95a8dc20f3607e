//! What the swap rule means for the first two moves of a game.

use std::time::Duration;

use super::TextBoard;
use super::analysis::by_result;
use super::wording::percent;
use crate::board::{Board, Color, Game};
use crate::engine::{Candidate, Engine, Report, Request, Value};

/// A report on every first move, with its value for Black if White does not swap. The strongest
/// comes first, and White swaps those above one half.
pub(crate) struct SwapMap(pub Report);

impl SwapMap {
    fn new(candidates: Vec<Candidate>) -> Self {
        let value = candidates.first().map_or(Value::Estimate(0.5), |best| best.value);
        Self(Report { candidates, ..Report::without_search(Color::Black, value, None) })
    }

    /// The map in the engine's book, if that has every first move.
    pub fn from_book(engine: &mut Engine, board: &Board) -> Option<Self> {
        let scores = engine.book_mut().scores(board, Color::Black);
        let prior = 1.0 / board.size().area() as f32;
        let moves = scores.iter().map(|score| Candidate {
            cell: score.cell,
            value: score.worth.into(),
            visits: score.work,
            prior,
            line: vec![score.cell],
        });
        (scores.len() == board.size().area()).then(|| Self::new(moves.collect()))
    }

    /// The map from one search of each first move, each by `request` and within `time` in all.
    pub fn by_search<'r>(
        engine: &mut Engine,
        board: &Board,
        time: Duration,
        request: impl Fn() -> Request<'r>,
    ) -> Self {
        let (size, mut moves) = (board.size(), Vec::new());
        let (mut simulations, mut elapsed) = (0, Duration::ZERO);
        let share = time / size.distinct_openings().count() as u32;
        for cell in size.distinct_openings().take_while(|_| !request().is_stopped()) {
            let after = board.with(Color::Black, cell);
            let reply = engine.analyze(&after, Color::White, request().time(share));
            let (value, visits) = (reply.value.for_opponent(), reply.simulations);
            (simulations, elapsed) = (simulations + visits, elapsed + reply.elapsed);
            let twin = Some(size.rotate(cell)).filter(|&twin| twin != cell);
            for cell in [cell].into_iter().chain(twin) {
                let (prior, line) = (1.0 / size.area() as f32, vec![cell]);
                moves.push(Candidate { cell, value, visits, prior, line });
            }
        }
        moves.sort_by(by_result);
        Self(Report { simulations, elapsed, ..Self::new(moves).0 })
    }

    pub(super) fn moves(&self) -> &[Candidate] {
        &self.0.candidates
    }

    pub(super) fn draw(&self, board: &Board) -> TextBoard {
        self.moves().iter().fold(TextBoard::new(board), |drawn, one| match one.value {
            Value::Estimate(win_rate) => drawn.mark(one.cell, percent(win_rate)),
            // `W` is a white stone here.
            proved => drawn.mark(one.cell, if proved == Value::Win { '+' } else { '-' }),
        })
    }
}

/// A report on first moves, as they stand if White may swap: the most even is the best.
pub(crate) fn under_swap(mut report: Report) -> Report {
    for one in &mut report.candidates {
        one.value = one.value.under_swap();
    }
    // A move that has not been searched has no value to rank it by.
    let is_blank = |one: &Candidate| one.visits == 0 && !one.value.is_proved();
    report.candidates.sort_by(|a, b| is_blank(a).cmp(&is_blank(b)).then(by_result(a, b)));
    Report { value: report.candidates.first().map_or(report.value, |best| best.value), ..report }
}

/// What a swap is worth to White, if White may swap in `game`. `staying` is the search of the
/// position. The book comes first, as it does in play.
pub(crate) fn swap_value(engine: &mut Engine, game: &Game, staying: &Report) -> Option<Value> {
    if !game.can_swap(staying.mover) {
        return None;
    }
    let known = engine.book_mut().worth(game.board(), staying.mover).map(Value::from);
    let known = known.filter(|_| !staying.value.is_proved());
    Some(known.unwrap_or(staying.value).for_opponent())
}
