//! The trainer's [`Convolution`] on Python's arrays, with the boards shared among threads.

use bytemuck::{cast_slice, cast_slice_mut};
use numpy::prelude::*;
use numpy::{Ix4, PyArray1, PyReadonlyArray1, PyReadonlyArray4, PyReadwriteArray4};
use pyo3::prelude::*;

use crate::convolution::{Convolution, LANES, TAPS};
use crate::value_error;

type Boards<'py> = PyReadonlyArray4<'py, f32>;

/// Sets `outputs` to the convolution of the positive part of `inputs`. Both go by board, row, column
/// and channel. The `weights` go by eight outputs, input, tap and output. All are aligned as PyTorch
/// aligns them.
#[pyfunction]
pub fn convolve(
    py: Python<'_>,
    inputs: Boards<'_>,
    weights: Boards<'_>,
    biases: PyReadonlyArray1<'_, f32>,
    mut outputs: PyReadwriteArray4<'_, f32>,
    threads: usize,
) -> PyResult<()> {
    let layer = convolution(inputs.dims(), &weights, outputs.dims())?;
    if biases.len() != layer.groups() * LANES {
        return Err(value_error("there must be a bias for each output"));
    }
    let cells = inputs.shape()[0].div_ceil(threads.max(1)) * layer.area();
    let (inputs, biases) = (inputs.as_slice()?, cast_slice(biases.as_slice()?));
    let outputs = cast_slice_mut(outputs.as_slice_mut()?).chunks_mut(cells * layer.groups());
    let shares = inputs.chunks(cells * layer.inputs).zip(outputs);
    py.detach(|| in_parallel(shares, |(inputs, outputs)| layer.forward(inputs, biases, outputs)));
    Ok(())
}

/// Given the gradient `by_output` of `convolve`, sets that of the positive inputs in `by_input`.
/// Returns each thread's share of the weights' gradient, one after the other.
#[pyfunction]
pub fn convolve_backwards<'py>(
    py: Python<'py>,
    inputs: Boards<'_>,
    weights: Boards<'_>,
    by_output: Boards<'_>,
    mut by_input: PyReadwriteArray4<'_, f32>,
    threads: usize,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let layer = convolution(inputs.dims(), &weights, by_output.dims())?;
    if by_input.shape() != inputs.shape() {
        return Err(value_error("the inputs and their gradient must have one shape"));
    }
    let cells = inputs.shape()[0].div_ceil(threads.max(1)) * layer.area();
    let shares = (inputs.as_slice()?.chunks(cells * layer.inputs))
        .zip(cast_slice(by_output.as_slice()?).chunks(cells * layer.groups()))
        .zip(by_input.as_slice_mut()?.chunks_mut(cells * layer.inputs));
    let by_weight = py.detach(|| {
        in_parallel(shares, |((inputs, by_output), by_input)| {
            layer.backward(inputs, by_output, by_input)
        })
    });
    Ok(PyArray1::from_slice(py, cast_slice(&by_weight.concat())))
}

fn convolution<'a>(inputs: Ix4, weights: &'a Boards, outputs: Ix4) -> PyResult<Convolution<'a>> {
    let [boards, height, width, channels] = [0, 1, 2, 3].map(|axis| inputs[axis]);
    let groups = weights.shape()[0];
    let fits = weights.shape() == [groups, channels, TAPS, LANES]
        && outputs == Ix4(boards, height, width, groups * LANES);
    if !fits || boards * height * width * channels * groups == 0 {
        return Err(value_error("the inputs, weights and outputs do not fit each other"));
    }
    Ok(Convolution { height, width, inputs: channels, weights: cast_slice(weights.as_slice()?) })
}

/// The first share stays on this thread.
fn in_parallel<S: Send, T: Send>(
    mut shares: impl Iterator<Item = S>,
    work: impl Fn(S) -> T + Sync,
) -> Vec<T> {
    std::thread::scope(|scope| {
        let (own, work) = (shares.next(), &work);
        let others: Vec<_> = shares.map(|share| scope.spawn(move || work(share))).collect();
        let others = others.into_iter().map(|thread| thread.join().expect("it does not panic"));
        own.map(work).into_iter().chain(others).collect()
    })
}
