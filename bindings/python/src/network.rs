//! The network, and its inputs and outputs as arrays.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArray4, PyArrayMethods};
use pyo3::prelude::*;
use toluene::engine;
use toluene::selfplay::InputBatch;

use crate::game::Game;
use crate::value_error;

/// A policy and value network: that in a file, or else the embedded one.
#[pyclass(frozen, module = "toluene")]
pub struct Network(pub engine::Network);

#[pymethods]
impl Network {
    #[classattr]
    const FORMAT: &'static str = engine::Network::FORMAT;
    #[classattr]
    const VALUE_UNITS: usize = engine::Network::VALUE_UNITS;
    #[classattr]
    const ERROR_UNITS: usize = engine::Network::ERROR_UNITS;
    #[classattr]
    const GROUP_CHANNELS: usize = engine::Network::GROUP_CHANNELS;
    #[classattr]
    const MAX_SIDE: usize = toluene::board::Size::MAX_SIDE;
    #[classattr]
    const PLANES: usize = InputBatch::PLANES;
    #[classattr]
    const EMPTY_PLANE: usize = InputBatch::EMPTY_PLANE;
    #[classattr]
    const MAX_INPUT: u8 = InputBatch::MAX_INPUT;
    #[classattr]
    const OUTLOOK_PLANES: usize = toluene::selfplay::TrainingBatch::OUTLOOK_PLANES;

    #[new]
    #[pyo3(signature = (path = None))]
    fn new(path: Option<PathBuf>) -> PyResult<Self> {
        let network = path.map_or_else(|| Ok(engine::Network::builtin()), engine::Network::load);
        network.map(Self).map_err(value_error)
    }

    /// The mover's win rate, and the policy by row and column. No cell is filled in first.
    fn evaluate<'py>(&self, game: &Bound<'py, Game>) -> PyResult<(f32, Bound<'py, PyArray2<f32>>)> {
        let (board, mover) = game.borrow().position();
        let (win_rate, priors) = self.0.evaluate(&board, mover);
        let size = board.size();
        let mut policy = vec![0.0; size.area()];
        for (cell, prior) in priors {
            policy[cell.row() * size.width() + cell.column()] = prior;
        }
        Ok((
            win_rate,
            PyArray1::from_vec(game.py(), policy).reshape([size.height(), size.width()])?,
        ))
    }
}

pub type InputArrays<'py> = (Bound<'py, PyArray4<u8>>, Bound<'py, PyArray4<i16>>);

/// Both go by position, row and column.
pub fn input_arrays<'py>(py: Python<'py>, inputs: &InputBatch) -> PyResult<InputArrays<'py>> {
    let shape = |last| [inputs.len(), inputs.size.height(), inputs.size.width(), last];
    Ok((
        PyArray1::from_slice(py, &inputs.planes).reshape(shape(InputBatch::PLANES))?,
        PyArray1::from_slice(py, &inputs.groups).reshape(shape(2))?,
    ))
}

/// The planes and the groups of one position, each as a batch of one. The mover joins the top to
/// the bottom there, so White's positions are transposed.
#[pyfunction]
pub fn network_inputs<'py>(game: &Bound<'py, Game>) -> PyResult<InputArrays<'py>> {
    let (board, mover) = game.borrow().position();
    input_arrays(game.py(), &InputBatch::of(&board, mover))
}
