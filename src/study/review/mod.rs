//! The review of a game: who is ahead after each move, and which moves gave that away.
//!
//! A move's loss is the fall in its player's win rate from before it to after it.

mod files;
mod positions;
mod request;
mod reviewed_move;
#[cfg(test)]
mod tests;
mod text;

pub use positions::Line;
pub use request::{ReviewError, ReviewRequest};
pub use reviewed_move::ReviewedMove;

use crate::board::{Color, Game, Move};
use crate::engine::{Engine, Value};
use crate::record::Record;
use positions::weigh_positions;

/// Only passes can make a game this long.
const MAX_MOVES: usize = 1000;

/// A game with a verdict on each move.
///
/// ```
/// use toluene::board::Color;
/// use toluene::engine::{Engine, Settings};
/// use toluene::study::{Review, ReviewRequest};
///
/// let record = "https://hexworld.org/board/#4c1,a1d4c2".parse()?;
/// let review = Review::new(record, &mut Engine::new(Settings::default(), 1), ReviewRequest::new())?;
/// assert_eq!(review.proved_from(), Some((Color::Black, 2)));
/// assert!(review.text(false).to_string().contains("Move 2: White's d4 loses"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Review {
    record: Record,
    moves: Vec<ReviewedMove>,
}

impl Review {
    /// Reviews the main line of `record`.
    ///
    /// # Errors
    /// The game is too long, or the review was stopped.
    pub fn new(
        record: Record,
        engine: &mut Engine,
        request: ReviewRequest<'_>,
    ) -> Result<Self, ReviewError> {
        let ReviewRequest { control, time, threshold, swap_rule, mut observer } = request;
        let (moves, mut done) = (record.game.moves(), 0);
        if moves.len() > MAX_MOVES {
            return Err(ReviewError::TooLong(moves.len()));
        }
        let positions = weigh_positions(&record.game, engine, (time, &control), || {
            done += 1;
            if let Some(observer) = &mut observer {
                observer(done, moves.len() + 1);
            }
        });
        if control.should_stop() {
            return Err(ReviewError::Stopped);
        }
        let may_swap = swap_rule && can_swap(&record.game) || moves.iter().any(|m| m.1.is_swap());
        let judge = |(index, &(_, action)): (usize, &(Color, Move))| {
            let [before, after] = [&positions[index], &positions[index + 1]];
            ReviewedMove::new(before, action, after, may_swap && index == 1, threshold)
        };
        let moves = moves.iter().enumerate().map(judge).collect();
        Ok(Self { record, moves })
    }

    /// The moves of the game, in order.
    pub fn moves(&self) -> &[ReviewedMove] {
        &self.moves
    }

    /// The winner, and the number of the move from which every position is proved to be that
    /// player's. Moves count from 1.
    pub fn proved_from(&self) -> Option<(Color, usize)> {
        let last = self.moves.last().map(|last| last.for_black).filter(|&last| last.is_proved())?;
        let proved = self.moves.iter().rev().take_while(|one| one.for_black == last).count();
        let winner = if last == Value::Win { Color::Black } else { Color::White };
        // A missed swap changes the winner, though no board shows it.
        let last_mistake = self.moves.iter().rposition(|one| one.is_mistake).unwrap_or(0);
        Some((winner, (self.moves.len() - proved).max(last_mistake) + 1))
    }

    /// The moves with their numbers.
    fn numbered(&self) -> impl Iterator<Item = (usize, &ReviewedMove)> {
        (1..).zip(&self.moves)
    }
}

fn can_swap(game: &Game) -> bool {
    let opening = matches!(game.moves(), [(Color::Black, Move::Place(_)), (Color::White, _), ..]);
    opening && game.setup().occupied().is_empty()
}
