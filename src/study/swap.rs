//! What the swap rule means for the first two moves of a game.

use std::time::Duration;

use super::TextBoard;
use super::analysis::by_result;
use super::wording::percent;
use crate::board::{Board, Color, Game};
use crate::control::Control;
use crate::engine::{Candidate, Engine, Report, Request, Value};

/// Every first move with its value for Black, the strongest first. White swaps those above one half.
pub(crate) struct SwapMap(pub Vec<Candidate>);

impl SwapMap {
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
        (scores.len() == board.size().area()).then(|| Self(moves.collect()))
    }

    /// The map from a short search of each first move, within `time` in all.
    pub fn by_search(engine: &mut Engine, board: &Board, time: Duration, flags: &Control) -> Self {
        let (size, mut moves) = (board.size(), Vec::new());
        let share = time / size.distinct_openings().count() as u32;
        for cell in size.distinct_openings().take_while(|_| !flags.should_stop()) {
            let request = Request::new().within(flags).time(share);
            let reply = engine.analyze(&board.with(Color::Black, cell), Color::White, request);
            let (value, visits) = (reply.value.for_opponent(), reply.simulations);
            let twin = Some(size.rotate(cell)).filter(|&twin| twin != cell);
            for cell in [cell].into_iter().chain(twin) {
                let (prior, line) = (1.0 / size.area() as f32, vec![cell]);
                moves.push(Candidate { cell, value, visits, prior, line });
            }
        }
        moves.sort_by(by_result);
        Self(moves)
    }

    /// The first moves as Black should rank them under the swap rule: the most even first. White
    /// takes the better side of each, so the report's value is that of the worse.
    pub fn report(&self) -> Report {
        let mut candidates = self.0.clone();
        let imbalance = |one: &Candidate| (one.value.win_rate() - 0.5).abs();
        candidates.sort_by(|a, b| imbalance(a).total_cmp(&imbalance(b)));
        let value = candidates.first().map_or(Value::Estimate(0.5), |best| best.value);
        let value = if value.win_rate() > 0.5 { value.for_opponent() } else { value };
        Report { candidates, ..Report::without_search(Color::Black, value, None) }
    }

    pub(super) fn draw(&self, board: &Board) -> TextBoard {
        self.0.iter().fold(TextBoard::new(board), |drawn, one| match one.value {
            Value::Estimate(win_rate) => drawn.mark(one.cell, percent(win_rate)),
            // `W` is a white stone here.
            proved => drawn.mark(one.cell, if proved == Value::Win { '+' } else { '-' }),
        })
    }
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
