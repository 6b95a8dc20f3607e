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

// The core has no clock, thread or file. They are added here, by `searcher` and `threads` for the
// tree search, by `solver` for the solver, and by `network_file`.

mod assessment;
mod book;
mod clock;
mod decision;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod engine;
mod level;
mod limits;
mod network_file;
mod opening_book;
mod pacer;
mod params;
mod question;
mod reporter;
mod request;
mod searcher;
mod settings;
pub(crate) mod solver;
#[cfg(test)]
mod tests;
mod thinker;
mod threads;
mod wins;

pub use crate::control::StopFlag;
pub use crate::net::Network;
pub use crate::search::{Candidate, Report, Value};
pub(crate) use clock::{Budget, Clock, Overhead, Overtime, Period, move_in_haste};
pub use decision::Decision;
pub use engine::Engine;
pub(crate) use level::FULL_STRENGTH;
pub(crate) use limits::Limits;
pub use network_file::NetworkError;
pub use opening_book::{OpeningBook, OpeningBookError};
pub(crate) use params::{MAX_THREADS, Player};
pub use request::Request;
pub(crate) use searcher::{Searcher, Tools};
pub(crate) use settings::Setting;
pub use settings::{SettingError, Settings};
