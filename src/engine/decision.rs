//! The engine's answer when it is asked for a move.

use super::Report;
use crate::board::Move;

/// The engine's move, and the search behind it.
///
/// ```
/// use toluene::board::{Color, Game, Move, Size};
/// use toluene::engine::{Engine, Request, Settings};
///
/// let mut settings = Settings::default();
/// settings.set("param_game", "allow_swap", "1")?;
/// let mut game = Game::new(Size::square(5)?);
/// game.play(Color::Black, "c3".parse()?)?;
/// let decision = Engine::new(settings, 1).choose_move(&game, Color::White, Request::new());
/// assert_eq!(decision.action, Move::SwapPieces);
/// assert!(decision.report.value.win_rate() < 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// A stone, [`Move::SwapPieces`] or [`Move::Resign`].
    pub action: Move,
    /// The search of the position, in which a swap is not among the moves.
    pub report: Report,
}
