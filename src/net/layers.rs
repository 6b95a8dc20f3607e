//! The layers of a network, as they are read from its file.

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::file::{FileFault, TensorFile};
use super::kernels::{COUPLES, Filter, GROUP, MAX_ACTIVATION, Quad, TAPS};

/// A number for each channel of a group.
pub type Floats = [f32; GROUP];

/// A convolution, with its weights rounded to eight bits.
pub struct Convolution {
    pub filter: Filter,
    /// By input: the integer activation that stands for 1.
    pub input_scales: Vec<f32>,
    /// By output: what a sum of 1 stands for.
    pub output_scales: Vec<Floats>,
    pub biases: Vec<Floats>,
}

/// How the step of an output's weights is chosen.
#[derive(Clone, Copy)]
pub enum Rounding {
    /// By the largest weight. The trainer rounds the stem to this step beforehand.
    Finest,
    /// So that the differences within [`COUPLES`] fit in eight bits too, which saves products.
    Coupled,
}

impl Rounding {
    /// The size that the largest integer stands for.
    fn largest(self, weights: &[f32]) -> f32 {
        let finest = weights.iter().map(|weight| weight.abs()).fold(1e-20, f32::max);
        let tap = |tap: usize| &weights[tap * weights.len() / TAPS..][..weights.len() / TAPS];
        let couples = COUPLES.into_iter().flat_map(|first| tap(first).iter().zip(tap(first + 1)));
        match self {
            Self::Finest => finest,
            // Rounding may move the two weights apart by one more step.
            Self::Coupled => {
                couples.map(|(a, b)| (a - b).abs() * 127.0 / 126.0).fold(finest, f32::max)
            }
        }
    }
}

impl Convolution {
    pub fn read(
        file: &TensorFile<'_>,
        name: &str,
        inputs: usize,
        outputs: usize,
        rounding: Rounding,
    ) -> Result<Self, FileFault> {
        let floats = floats(file, &format!("{name}.weight"), &[outputs, TAPS * inputs])?;
        let ranges = self::floats(file, &format!("{name}.range"), &[inputs])?;
        if ranges.iter().any(|&range| range <= 0.0) {
            return Err(FileFault(format!("tensor '{name}.range' is not all positive")));
        }
        let steps: Vec<_> = ranges.iter().map(|range| range / f32::from(MAX_ACTIVATION)).collect();
        let (groups, tap_steps) = (outputs / GROUP, steps.repeat(TAPS));
        let mut weights = vec![Quad([[0; 4]; GROUP]); TAPS * inputs / 4 * groups];
        let mut output_scales = vec![[0.0; GROUP]; groups];
        for (output, row) in floats.chunks(TAPS * inputs).enumerate() {
            let (group, lane) = (output / GROUP, output % GROUP);
            let scaled: Vec<_> =
                row.iter().zip(&tap_steps).map(|(weight, step)| weight * step).collect();
            let largest = rounding.largest(&scaled);
            output_scales[group][lane] = largest / f32::from(i8::MAX);
            let scale = f32::from(i8::MAX) / largest;
            for (input, weight) in scaled.iter().enumerate() {
                weights[input / 4 * groups + group].0[lane][input % 4] =
                    low_byte(weight * scale) as i8;
            }
        }
        Ok(Self {
            filter: Filter::new(weights, inputs, groups),
            input_scales: steps.iter().map(|step| step.recip()).collect(),
            output_scales,
            biases: grouped(file, &format!("{name}.bias"), &[outputs])?,
        })
    }
}

/// A fully connected layer.
pub struct Dense {
    /// Input by input.
    weights: Vec<Floats>,
    biases: Vec<Floats>,
}

impl Dense {
    pub fn read(
        file: &TensorFile<'_>,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self, FileFault> {
        let by_output = floats(file, &format!("{name}.weight"), &[outputs, inputs])?;
        let by_input = (0..inputs).flat_map(|input| by_output[input..].iter().step_by(inputs));
        Ok(Self {
            weights: by_input.copied().collect::<Vec<_>>().as_chunks().0.to_vec(),
            biases: grouped(file, &format!("{name}.bias"), &[outputs])?,
        })
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it must be compiled into `Kernel::vectorise`")]
    pub fn apply(&self, inputs: &[f32], outputs: &mut Vec<Floats>) {
        outputs.clone_from(&self.biases);
        for (input, weights) in inputs.iter().zip(self.weights.chunks(self.biases.len())) {
            for (output, weights) in outputs.iter_mut().zip(weights) {
                *output = std::array::from_fn(|lane| output[lane] + input * weights[lane]);
            }
        }
    }
}

/// Adding this to a float leaves the nearest integer in its low bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// The low byte of the nearest integer. Unlike a cast, this vectorises.
#[inline]
pub fn low_byte(value: f32) -> u8 {
    (value + ROUNDER).to_bits() as u8
}

pub fn grouped(
    file: &TensorFile<'_>,
    name: &str,
    shape: &[usize],
) -> Result<Vec<Floats>, FileFault> {
    Ok(floats(file, name, shape)?.as_chunks().0.to_vec())
}

pub fn floats(file: &TensorFile<'_>, name: &str, shape: &[usize]) -> Result<Vec<f32>, FileFault> {
    let floats = file.tensor::<f16>(name, shape)?.to_f32_vec();
    if !floats.iter().all(|value| value.is_finite()) {
        return Err(FileFault(format!("tensor '{name}' holds a number that is not finite")));
    }
    Ok(floats)
}
