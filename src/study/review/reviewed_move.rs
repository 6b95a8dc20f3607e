//! The verdict on one move, from the positions before and after it.

use super::positions::{Appraisal, Line};
use crate::board::{Board, Color, Move};
use crate::engine::Value;

/// One move of a reviewed game.
///
/// ```
/// use toluene::engine::{Engine, Settings, Value};
/// use toluene::study::{Review, ReviewRequest};
///
/// let record = "https://hexworld.org/board/#4c1,a1d4".parse()?;
/// let review = Review::new(record, &mut Engine::new(Settings::default(), 1), ReviewRequest::new())?;
/// let second = &review.moves()[1];
/// assert!(second.is_mistake && second.for_black == Value::Win);
/// assert_eq!(second.best.as_ref().map(|line| line.value), Some(Value::Win));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Who moved.
    pub color: Color,
    /// The move.
    pub action: Move,
    /// The position after it.
    pub board: Board,
    /// That position's value for Black.
    pub for_black: Value,
    /// The engine's choice in the move's place. The first stone of a game has none.
    pub best: Option<Line>,
    /// The engine's answer to the move, which punishes it if it is a mistake.
    pub reply: Option<Line>,
    /// The win rate that the move gave away, from 0 to 1.
    pub loss: f32,
    /// Whether that loss reaches the review's threshold.
    pub is_mistake: bool,
}

impl ReviewedMove {
    pub(super) fn new(
        before: &Appraisal,
        action: Move,
        after: &Appraisal,
        may_swap: bool,
        threshold: f32,
    ) -> Self {
        let color = before.mover;
        let reply = after.line.clone().expect("every position after a move has a line");
        // A player who swaps sides goes on with the other colour.
        let side = if action == Move::SwapSides { !color } else { color };
        let achieved = seen_by(side, after.mover, after.estimate.unwrap_or(reply.value));
        let best = before.line.clone().map(|line| match seen_by(!color, color, line.value) {
            value if may_swap && value.win_rate() > 0.5 => Line {
                value,
                moves: vec![if action.is_swap() { action } else { Move::SwapPieces }],
            },
            _ => line,
        });
        let best = best.filter(|best| !best.moves.is_empty());
        // After the engine's own choice, a fall shows only that the search had missed something.
        let other = best.as_ref().filter(|best| best.moves[0] != action);
        let loss = other.map_or(0.0, |best| (best.value.win_rate() - achieved.win_rate()).max(0.0));
        Self {
            color,
            action,
            board: after.board,
            for_black: seen_by(Color::Black, after.mover, reply.value),
            best,
            reply: Some(reply).filter(|reply| !reply.moves.is_empty()),
            loss,
            is_mistake: loss > 0.0 && loss >= threshold,
        }
    }
}

/// What `value`, which is for `of`, is for `color`.
pub(super) fn seen_by(color: Color, of: Color, value: Value) -> Value {
    if color == of { value } else { value.for_opponent() }
}
