//! Self-play, its shards, and training batches from them.

use std::iter::repeat_n;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::{AllowTypeChange, PyArray1, PyArray2, PyArray3, PyArrayLike1, PyArrayMethods};
use pyo3::prelude::*;
use toluene::board::Size;
use toluene::selfplay::{
    self, InputBatch, OutputBatch, PlayedGame, SelfPlay, Share, TrainingBatch,
};

use crate::long_call::{LongCall, Stop};
use crate::network::{InputArrays, Network, input_arrays};
use crate::value_error;

pub const MAX_THREADS: usize = 256;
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
    fn new(py: Python<'_>, shards: Vec<Py<Shard>>, seed: u64) -> Self {
        let shards = shards.into_iter().map(|it| it.get().0.clone()).collect();
        Self(py.detach(|| selfplay::Batches::new(shards, seed)))
    }

    /// A source of other batches from the same shards, for another thread.
    fn fork(&mut self) -> Self {
        Self(self.0.fork())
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

fn evaluate_by(callback: &Py<PyAny>, batches: &[InputBatch]) -> PyResult<OutputBatch> {
    type Floats<'py> = PyArrayLike1<'py, f32, AllowTypeChange>;
    let planes = batches.iter().map(|it| &it.planes[..]).collect::<Vec<_>>().concat();
    let groups = batches.iter().map(|it| &it.groups[..]).collect::<Vec<_>>().concat();
    let shape = |size: Size| [size.height() as i32, size.width() as i32];
    let shapes: Vec<_> =
        batches.iter().flat_map(|it| repeat_n(shape(it.size), it.len())).flatten().collect();
    let (positions, cells) = (shapes.len() / 2, groups.len() / 2);
    let outputs = Python::attach(|py| -> PyResult<_> {
        let returned = callback.bind(py).call1((
            PyArray1::from_vec(py, planes).reshape([cells, InputBatch::PLANES])?,
            PyArray1::from_vec(py, groups).reshape([cells, 2])?,
            PyArray1::from_vec(py, shapes).reshape([positions, 2])?,
        ))?;
        let (win_rates, logits): (Floats<'_>, Floats<'_>) = returned.extract()?;
        let (win_rates, logits) = (win_rates.as_array().to_vec(), logits.as_array().to_vec());
        Ok(OutputBatch { win_rates, logits })
    })?;
    let refusal = "evaluate must give a win rate from 0 to 1 for each position, and a finite logit \
                   for each cell";
    outputs.fits(batches).then_some(outputs).ok_or_else(|| value_error(refusal))
}

fn play_share(callback: &Py<PyAny>, share: Share<'_>) -> PyResult<()> {
    // Without the outer attachment, Python would set up the thread anew for each batch.
    Python::attach(|py| py.detach(|| share.play(|batches| evaluate_by(callback, batches))))
}

/// Plays the network against itself, as `toluene selfplay` does. After a `stop`, the shard has the
/// games that were finished.
///
/// If there is an `evaluate`, it takes the network's place, and each thread calls it. It gets the
/// planes and the groups of many positions by cell, and the height and width of each position. It
/// returns a win rate for each position, and a logit for each cell.
///
/// With `deliver=(count, take)`, `take` gets a shard of every `count` games as they end, while the
/// others go on. The result then has only the rest.
#[pyfunction]
#[pyo3(signature = (
    sizes, games, *, network = None, simulations = 48, value_horizon = None, proofs = 0, seed = 0,
    threads = 1, games_at_once = 1, evaluate = None, deliver = None, stop = None
))]
pub fn self_play(
    py: Python<'_>,
    sizes: &str,
    games: u64,
    network: Option<&Network>,
    simulations: usize,
    value_horizon: Option<f32>,
    proofs: u64,
    seed: u64,
    threads: usize,
    games_at_once: usize,
    evaluate: Option<Py<PyAny>>,
    deliver: Option<(u64, Py<PyAny>)>,
    stop: Option<&Stop>,
) -> PyResult<Shard> {
    let mut plan = SelfPlay::new(sizes.parse().map_err(value_error)?);
    if let Some(network) = network {
        plan.network = network.0.clone();
    }
    (plan.games, plan.proof_budget, plan.seed) = (games, proofs, seed);
    plan.simulations =
        within("simulations", simulations, SelfPlay::MAX_SIMULATIONS as usize)? as u32;
    plan.value_horizon = value_horizon.unwrap_or(plan.value_horizon);
    if !(0.0..=1.0).contains(&plan.value_horizon) {
        let horizon = plan.value_horizon;
        return Err(value_error(format!("value_horizon must be from 0 to 1, not {horizon}")));
    }
    plan.threads = within("threads", threads, MAX_THREADS)?;
    plan.games_at_once = within("games_at_once", games_at_once, MAX_GAMES_AT_ONCE)?;
    plan.in_order = deliver.is_none();
    LongCall::run(py, stop, |call| {
        let (mut shard, mut games) = (selfplay::Shard::default(), 0);
        let take = |game: PlayedGame| {
            if shard.is_full() {
                return call.stop.raise();
            }
            shard.add(&game);
            games += 1;
            if let Some((count, take)) = &deliver
                && (games >= *count || shard.is_full())
            {
                let full = Shard(std::mem::take(&mut shard).into());
                call.call_back(|py| take.call1(py, (full,)));
                games = 0;
            }
        };
        match &evaluate {
            None => plan.play(&call.stop, take),
            Some(callback) => plan.play_with(|it| play_share(callback, it), &call.stop, take)?,
        }
        Ok(Shard(shard.into()))
    })
}
