//! The player: it runs book, knowledge, search and solver together, and knows the swap rule.
//!
//! ```
//! use toluene::board::{Color, Game, Size};
//! use toluene::engine::{Engine, Request, Settings};
//!
//! let mut settings = Settings::default();
//! settings.set("param_mohex", "max_games", "500")?;
//! let mut engine = Engine::new(settings, 1);
//! let mut game = Game::new(Size::square(5)?);
//! while game.board().winner().is_none() {
//!     let color = game.to_move();
//!     game.play(color, engine.choose_move(&game, color, Request::new()).action)?;
//! }
//! assert_eq!(game.board().winner(), Some(Color::Black));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod book;
mod classical;
mod clock;
mod level;
mod player;
mod ponder;
mod request;
mod root;
#[cfg(test)]
mod tests;
mod win;

pub use crate::control::StopFlag;
pub use crate::mcts::{Candidate, Report, Value};
pub use crate::net::{Network, NetworkError};
pub use crate::params::{SettingError, Settings};
pub(crate) use clock::{Budget, Clock, Overhead, Overtime, Period, move_in_haste};
pub use player::{Decision, Engine};
pub use request::Request;
