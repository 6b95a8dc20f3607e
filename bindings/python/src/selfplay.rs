//! Self-play, its shards, and training batches from them.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{
    AllowTypeChange, PyArray1, PyArray2, PyArray3, PyArrayLike1, PyArrayLike2, PyArrayMethods,
};
use pyo3::prelude::*;
use toluene::selfplay::{self, InputBatch, OutputBatch, PlayedGame, SelfPlay, TrainingBatch};

use crate::long_call::{LongCall, Stop};
use crate::network::{InputArrays, Network, input_arrays};
use crate::value_error;

const MAX_THREADS: usize = 256;
const MAX_GAMES_AT_ONCE: usize = 1 << 16;
const MAX_BATCH: usize = 1 << 16;

/// Positions with their training targets.
#[pyclass(frozen, module = "toluene")]
pub struct Shard(Arc<selfplay::Shard>);

#[pymethods]
impl Shard {
    /// Reads a shard's file.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Ok(Self(py.detach(|| selfplay::Shard::load(path)).map_err(value_error)?.into()))
    }

    /// Writes the shard's file, in place of any other shard of that name.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        Ok(py.detach(|| self.0.save(path))?)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

type ByCell<'py> = Bound<'py, PyArray2<f32>>;
type Targets<'py> =
    (Bound<'py, PyArray1<f32>>, ByCell<'py>, ByCell<'py>, Bound<'py, PyArray3<f32>>);

/// An endless source of training batches. The same shards and seed give the same batches.
#[pyclass(module = "toluene")]
pub struct Batches(selfplay::Batches);

#[pymethods]
impl Batches {
    #[new]
    #[pyo3(signature = (shards, seed = 0))]
    fn new(shards: Vec<Py<Shard>>, seed: u64) -> Self {
        Self(selfplay::Batches::new(shards.iter().map(|it| it.get().0.clone()).collect(), seed))
    }

    /// The planes and groups of `count` positions of one size; and their values, policies,
    /// action values and outlooks.
    fn draw<'py>(
        &mut self,
        py: Python<'py>,
        count: usize,
    ) -> PyResult<(InputArrays<'py>, Targets<'py>)> {
        let count = within("count", count, MAX_BATCH)?;
        let batch = py.detach(|| self.0.draw(count));
        let batch = batch.ok_or_else(|| value_error("the shards hold no position"))?;
        let by_cell = |all| PyArray1::from_vec(py, all).reshape([count, batch.inputs.size.area()]);
        let values = PyArray1::from_vec(py, batch.values);
        let shape = [count, batch.inputs.size.area(), TrainingBatch::OUTLOOK_PLANES];
        let outlook = PyArray1::from_vec(py, batch.outlook).reshape(shape)?;
        let targets = (values, by_cell(batch.policy)?, by_cell(batch.action_values)?, outlook);
        Ok((input_arrays(py, &batch.inputs)?, targets))
    }
}

fn within(name: &str, number: usize, most: usize) -> PyResult<usize> {
    let refusal = || value_error(format!("{name} must be from 1 to {most}, not {number}"));
    (1..=most).contains(&number).then_some(number).ok_or_else(refusal)
}

fn evaluate_by(callback: &Py<PyAny>, inputs: &InputBatch) -> PyResult<OutputBatch> {
    type Floats1<'py> = PyArrayLike1<'py, f32, AllowTypeChange>;
    type Floats2<'py> = PyArrayLike2<'py, f32, AllowTypeChange>;
    Python::attach(|py| {
        let returned = callback.bind(py).call1(input_arrays(py, inputs)?)?;
        let (win_rates, logits): (Floats1<'_>, Floats2<'_>) = returned.extract()?;
        let logits = logits.as_array().iter().copied().collect();
        let outputs = OutputBatch { win_rates: win_rates.as_array().to_vec(), logits };
        let refusal = "evaluate must give a win rate from 0 to 1 for each position, and a finite \
                       logit for each of its cells";
        outputs.fits(inputs).then_some(outputs).ok_or_else(|| value_error(refusal))
    })
}

/// Plays the network against itself, as `toluene selfplay` does. After a `stop`, the shard has the
/// games that were finished.
///
/// If there is an `evaluate`, it takes the network's place. It gets the planes and the groups of
/// many positions of one size, and returns their win rates and their logits by cell.
#[pyfunction]
#[pyo3(signature = (
    sizes, games, *, network = None, simulations = 48, proofs = 0, seed = 0, threads = 1,
    games_at_once = 1, evaluate = None, stop = None
))]
pub fn self_play(
    py: Python<'_>,
    sizes: &str,
    games: u64,
    network: Option<&Network>,
    simulations: usize,
    proofs: u64,
    seed: u64,
    threads: usize,
    games_at_once: usize,
    evaluate: Option<Py<PyAny>>,
    stop: Option<&Stop>,
) -> PyResult<Shard> {
    let mut plan = SelfPlay::new(sizes.parse().map_err(value_error)?);
    if let Some(network) = network {
        plan.network = network.0.clone();
    }
    (plan.games, plan.proof_budget, plan.seed) = (games, proofs, seed);
    plan.simulations =
        within("simulations", simulations, SelfPlay::MAX_SIMULATIONS as usize)? as u32;
    plan.threads = within("threads", threads, MAX_THREADS)?;
    plan.games_at_once = within("games_at_once", games_at_once, MAX_GAMES_AT_ONCE)?;
    LongCall::run(py, stop, |call| {
        let mut shard = selfplay::Shard::default();
        let take =
            |game: PlayedGame| if shard.is_full() { call.stop.raise() } else { shard.add(&game) };
        match &evaluate {
            None => plan.play(&call.stop, take),
            Some(callback) => plan.play_with(|it| evaluate_by(callback, it), &call.stop, take)?,
        }
        Ok(Shard(shard.into()))
    })
}
