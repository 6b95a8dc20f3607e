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
mod crosstable;
mod event;
mod folder;
mod input;
mod openings;
mod ownership;
mod pairs;
mod player;
mod ratings;
mod referee;
mod result;
mod runner;
mod sequence;
mod sprt;
mod standings;
mod totals;
mod trial;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use clock::TimeControl;
pub(crate) use clock_commands::ClockCommands;
pub(crate) use config::{Config, Entrant, Format, MatchLength};
pub(crate) use crosstable::Row;
pub(crate) use event::Event;
pub(crate) use folder::{Folder, Saved};
pub(crate) use input::read_text;
pub(crate) use ownership::Derived;
pub(crate) use pairs::Elo;
pub(crate) use result::{Ending, GameResult};
pub(crate) use runner::Runner;
pub(crate) use sprt::{Hypothesis, Sprt, SprtState};
pub(crate) use standings::{Standings, Summary};
pub(crate) use totals::EngineSummary;

use self::client::ClientError;
use self::trial::TrialFault;
use crate::board::Size;

/// Why a match cannot start or go on. An engine's fault in a game is a result, not an error.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error("{path}: {cause}")]
    File { path: PathBuf, cause: io::Error },
    #[error("{path}, line {line}: {cause}")]
    Line { path: PathBuf, line: usize, cause: String },
    #[error("{0}")]
    Invalid(String),
    #[error("another match is running in {0}")]
    FolderInUse(PathBuf),
    #[error("{folder} holds a different match: {difference}. Use another folder")]
    DifferentMatch { folder: PathBuf, difference: String },
    #[error("cannot set up engine '{name}': {cause}")]
    SetUp { name: String, cause: ClientError },
    #[error("engine '{name}' cannot play on {size}, so no game was started: {cause}")]
    CannotPlay { name: String, size: Size, cause: TrialFault },
    #[error(
        "{0} was not made by this match, and would be replaced. Move it, or use another folder"
    )]
    NotOurs(PathBuf),
}

impl MatchError {
    const fn is_interruption(&self) -> bool {
        matches!(
            self,
            Self::SetUp { cause: ClientError::Interrupted, .. }
                | Self::CannotPlay { cause: TrialFault::Client(ClientError::Interrupted), .. }
        )
    }

    fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    fn content(path: &Path, cause: impl Into<String>) -> Self {
        Self::file(path)(io::Error::other(cause.into()))
    }

    fn line(path: &Path, line: usize, cause: impl Into<String>) -> Self {
        Self::Line { path: path.to_owned(), line, cause: cause.into() }
    }
}
