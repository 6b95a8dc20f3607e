//! Matches and events between GTP engines: the referee, the results on disk, and their statistics.
//!
//! A match is an event with two engines. Every opening is played twice with the colours exchanged,
//! so a lopsided opening favours nobody. A game's number alone fixes its players, board, clock and
//! opening, and the summary is a function of the saved results. That is why games can be played in
//! any order, on any number of threads, over any number of runs.

pub(crate) mod client;
mod clock;
mod clock_commands;
mod config;
mod error;
mod event;
mod folder;
mod input;
mod openings;
mod ownership;
mod pairs;
mod player;
mod ratings;
mod referee;
mod report;
mod request;
mod result;
mod runner;
mod running_match;
mod sequence;
mod sprt;
mod standings;
mod totals;
mod trial;

pub use clock::TimeControl;
pub use clock_commands::ClockCommands;
use config::Config;
pub(crate) use config::MatchLength;
pub use config::{Entrant, Format};
pub use error::MatchError;
pub use event::Event;
use folder::{Folder, Saved};
pub(crate) use input::read_text;
use ownership::Derived;
pub use pairs::{Elo, Pairs};
pub use report::Row;
pub use request::MatchRequest;
pub use result::{Ending, GameResult, Side};
pub use running_match::Match;
pub use sprt::{Hypothesis, Sprt, SprtState};
use standings::Standings;
pub use standings::{Forfeit, Meeting, Summary};
pub use totals::EngineSummary;
