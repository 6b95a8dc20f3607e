//! `toluene._native`: the library as Python sees it. `python/toluene/_native.pyi` has the types.
//!
//! Results cross as dictionaries, which the Python side turns into its data classes.

// PyO3 hands over owned arguments, and a Python function may have many keywords.
#![expect(clippy::needless_pass_by_value, clippy::too_many_arguments)]

mod book;
mod convolution;
mod engine;
mod game;
mod long_call;
mod network;
mod results;
mod selfplay;
mod tournament;
mod training;

use std::fmt::Display;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

fn duration(seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| value_error(format!("a time must be above 0 seconds, not {seconds}")))
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        book::Book,
        engine::Engine,
        game::Game,
        long_call::Stop,
        network::{Network, network_inputs},
        selfplay::{Batches, Shard, self_play},
        tournament::play_match,
        training::{convolve, convolve_backwards},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_THREADS: usize = super::selfplay::MAX_THREADS;
    #[pymodule_export]
    const TAPS: usize = super::convolution::TAPS;
    #[pymodule_export]
    const LANES: usize = super::convolution::LANES;

    /// Runs the `toluene` command, and returns its exit status. `program` starts it once more.
    #[pyfunction]
    fn main(py: Python<'_>, program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| toluene::cli::main(&program, arguments))
    }
}
