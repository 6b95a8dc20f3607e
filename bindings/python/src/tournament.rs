//! Matches between GTP engines.

use std::path::PathBuf;

use pyo3::prelude::*;
use toluene::tournament::{Entrant, Event, Match, MatchError, MatchRequest};

use crate::game::AnySize;
use crate::long_call::{LongCall, Stop};
use crate::value_error;

/// Plays or resumes a match, as `toluene match` does, and returns its summary as JSON.
#[pyfunction]
pub fn play_match(
    py: Python<'_>,
    folder: PathBuf,
    engines: Vec<String>,
    sizes: Vec<AnySize>,
    games: Option<usize>,
    setup: Vec<String>,
    openings: Option<PathBuf>,
    swap: bool,
    clock: Option<&str>,
    concurrency: usize,
    stop: Option<&Stop>,
) -> PyResult<String> {
    let mut event = Event::new(engines.into_iter().map(Entrant::new));
    event.sizes = sizes.iter().map(AnySize::size).collect::<PyResult<_>>()?;
    event.clocks = clock.map(str::parse).transpose().map_err(value_error)?.into_iter().collect();
    (event.games, event.setup, event.openings, event.swap) = (games, setup, openings, swap);
    LongCall::run(py, stop, |call| {
        let mut games = Match::open(folder, &event).map_err(value_error)?;
        let request = MatchRequest::new().concurrency(concurrency).stop_on(&call.stop);
        match games.play(request) {
            Ok(()) | Err(MatchError::Interrupted) => Ok(games.summary().to_json()),
            Err(error) => Err(value_error(error)),
        }
    })
}
