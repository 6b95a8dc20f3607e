//! One thread's forward pass. Convolutions run in integers, and the residual trunk in floats.

#![expect(clippy::inline_always, reason = "the loops must be compiled into `Kernel::vectorise`")]

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::frame::{Frame, SLOTS};
#[cfg(target_feature = "simd128")]
use super::kernels::activate;
use super::kernels::{GROUP, Job, Kernel, MAX_ACTIVATION, Scratch};
use super::layers::{Convolution, Floats, low_byte};
use super::network::{Block, ErrorHead, Network, Weights};
use super::planes::Inputs;
use crate::board::{Board, Cell, CellSet, Color, Orientation};

/// What the network makes of a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The mover's chance of winning.
    pub win_rate: f32,
    /// How far off that is expected to be, if the network predicts it.
    pub error: Option<f32>,
    /// By cell index. Only those of empty cells mean anything.
    pub(super) logits: [f32; Cell::INDICES],
    /// What the optimistic policy adds to each logit. That policy is learned from the positions
    /// which turned out better for the mover than they looked (Wu, "KataGo methods").
    pub(super) hopes: [f32; Cell::INDICES],
}

impl Evaluation {
    /// An evaluation in which all moves are equally likely.
    pub(super) fn new(win_rate: f32) -> Self {
        Self { win_rate, error: None, logits: [0.0; _], hopes: [0.0; _] }
    }

    pub fn logit(&self, cell: Cell) -> f32 {
        self.logits[cell.index()]
    }

    /// Replaces `priors` by the policy over `moves`, in row order. A higher `temperature` than 1
    /// flattens it.
    pub fn priors(&self, moves: CellSet, temperature: f32, priors: &mut Vec<(Cell, f32)>) {
        self.optimistic_priors(moves, temperature, 0.0, priors);
    }

    /// Like [`Self::priors`], but moved towards the optimistic policy, which an `optimism` of 1 gives.
    pub fn optimistic_priors(
        &self,
        moves: CellSet,
        temperature: f32,
        optimism: f32,
        priors: &mut Vec<(Cell, f32)>,
    ) {
        let logit = |cell: Cell| self.logit(cell) + optimism * self.hopes[cell.index()];
        priors.clear();
        priors.extend(moves.iter().map(|cell| (cell, logit(cell) / temperature)));
        let highest = priors.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
        let mut total = 0.0;
        for (_, weight) in &mut *priors {
            *weight = libm::expf(*weight - highest);
            total += *weight;
        }
        for (_, weight) in priors {
            *weight /= total;
        }
    }
}

pub struct Inference {
    kernel: Kernel,
    inputs: Inputs,
    buffers: Buffers,
    evaluation: Evaluation,
}

#[derive(Default)]
struct Buffers {
    activations: Vec<[u8; GROUP]>,
    sums_and_trunk: Vec<CacheLine>,
    pooled: Vec<Floats>,
    dense: Vec<Floats>,
    scratch: Scratch,
}

/// Room for the numbers of a group, which are slow to reach if they straddle two lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine(Floats);

impl Inference {
    pub fn new(kernel: Kernel) -> Self {
        let evaluation = Evaluation::new(0.5);
        Self { kernel, inputs: Inputs::new(), buffers: Buffers::default(), evaluation }
    }

    /// With `turned`, the network sees the board after a half turn, which is a second opinion.
    pub fn evaluate(
        &mut self,
        network: &Network,
        board: &Board,
        mover: Color,
        turned: bool,
    ) -> &Evaluation {
        let Self { kernel, inputs, buffers, evaluation } = self;
        let orientation = Orientation::for_mover(board.size(), mover)[usize::from(turned)];
        inputs.set(*kernel, board, mover, orientation);
        let (weights, frame) = (&*network.0, &inputs.frame);
        let mut pass = Pass::new(*kernel, frame, weights.channels / GROUP, buffers);
        kernel.vectorise(
            #[inline(always)]
            || {
                pass.stem(&weights.stem, inputs.planes.as_flattened());
                for (index, block) in weights.blocks.iter().enumerate() {
                    pass.block(block, &frame.groups[index % 2]);
                }
                (evaluation.win_rate, evaluation.error) = pass.value(weights);
                for cell in board.empty_cells() {
                    let channels = pass.channels(orientation.apply(cell));
                    evaluation.logits[cell.index()] = rectified_dot(channels, &weights.policy);
                    evaluation.hopes[cell.index()] = rectified_dot(channels, &weights.hope);
                }
            },
        );
        evaluation
    }
}

struct Pass<'a> {
    kernel: Kernel,
    frame: &'a Frame,
    groups: usize,
    /// By slot, zero in the ring: the next convolution's input.
    activations: &'a mut [[u8; GROUP]],
    /// These two go by cell, and then by group of channels.
    sums: &'a mut [[i32; GROUP]],
    trunk: &'a mut [Floats],
    /// Each channel's mean over the board, and then its maximum.
    pooled: &'a mut Vec<Floats>,
    dense: &'a mut Vec<Floats>,
    scratch: &'a mut Scratch,
}

impl<'a> Pass<'a> {
    fn new(kernel: Kernel, frame: &'a Frame, groups: usize, buffers: &'a mut Buffers) -> Self {
        let Buffers { activations, sums_and_trunk, pooled, dense, scratch } = buffers;
        activations.clear();
        activations.resize((frame.size.height() + 2) * frame.stride() * groups, [0; _]);
        let lines = frame.slots.len() * groups;
        sums_and_trunk.resize(2 * lines, CacheLine::zeroed());
        let (sums, trunk) = sums_and_trunk.split_at_mut(lines);
        trunk.fill(CacheLine::zeroed());
        let (sums, trunk) = (cast_slice_mut(sums), cast_slice_mut(trunk));
        Self { kernel, frame, groups, activations, sums, trunk, pooled, dense, scratch }
    }

    #[inline(always)]
    fn stem(&mut self, stem: &Convolution, planes: &[u8]) {
        self.kernel.convolve(&job(self.frame, stem, planes), self.scratch, self.sums);
        add_sums(self.trunk, self.sums, &stem.output_scales, &stem.biases);
    }

    /// `stones` gives the group of each stone. Its stones share the maxima of the first channels.
    #[inline(always)]
    fn block(&mut self, Block { first, pool, second }: &Block, stones: &[(u16, u16)]) {
        let (frame, groups) = (self.frame, self.groups);
        let (activations, sums) = (&mut *self.activations, &mut *self.sums);
        let (trunk, pooled, dense) = (&mut *self.trunk, &mut *self.pooled, &mut *self.dense);
        // Group by group, so that the scales stay in registers.
        for (group, &scales) in first.input_scales.as_chunks().0.iter().enumerate() {
            for (&slot, trunk) in frame.slots.iter().zip(trunk.chunks_exact(groups)) {
                activations[usize::from(slot) * groups + group] = activate(trunk[group], &scales);
            }
        }
        self.kernel.convolve(&job(frame, first, activations.as_flattened()), self.scratch, sums);

        let scales = second.input_scales.as_chunks().0;
        for (group, &scales) in scales.iter().enumerate() {
            let (output_scales, biases) = (first.output_scales[group], first.biases[group]);
            for (&slot, sums) in frame.slots.iter().zip(sums.chunks_exact(groups)) {
                let values = scaled(sums[group], &output_scales, &biases);
                activations[usize::from(slot) * groups + group] = activate(values, &scales);
            }
        }
        let mut maxima = [[0; GROUP]; SLOTS];
        for &(slot, group) in stones {
            let (own, shared) = (activations[usize::from(slot) * groups], maxima[group as usize]);
            maxima[usize::from(group)] = from_fn(|lane| own[lane].max(shared[lane]));
        }
        for &(slot, group) in stones {
            activations[usize::from(slot) * groups] = maxima[usize::from(group)];
        }
        self.kernel.convolve(&job(frame, second, activations.as_flattened()), self.scratch, sums);

        if let Some(pool) = pool {
            pool_board(pooled, frame.slots.len(), groups, |cell, group| {
                let values = activations[usize::from(frame.slots[cell]) * groups + group];
                from_fn(|lane| f32::from(values[lane]))
            });
            for (pooled, scales) in pooled.iter_mut().zip(scales.iter().cycle()) {
                *pooled = from_fn(|lane| pooled[lane] / scales[lane]);
            }
            pool.apply(pooled.as_flattened(), dense);
            for (dense, biases) in dense.iter_mut().zip(&second.biases) {
                *dense = from_fn(|lane| dense[lane] + biases[lane]);
            }
        }
        let biases = if pool.is_some() { dense } else { &second.biases };
        add_sums(trunk, sums, &second.output_scales, biases);
    }

    /// The win rate, and its error.
    #[inline(always)]
    fn value(&mut self, weights: &Weights) -> (f32, Option<f32>) {
        let (trunk, pooled, dense) = (&*self.trunk, &mut *self.pooled, &mut *self.dense);
        pool_board(pooled, self.frame.slots.len(), self.groups, |cell, group| {
            let values = &trunk[cell * self.groups + group];
            from_fn(|lane| positive(values[lane]))
        });
        weights.value_hidden.apply(pooled.as_flattened(), dense);
        let win_rate = sigmoid(rectified_dot(dense, &weights.value.weights) + weights.value.bias);
        let Some(ErrorHead { hidden, output }) = &weights.error else { return (win_rate, None) };
        let (of_value, own) = output.weights.split_at(dense.len());
        let logit = rectified_dot(dense, of_value) + output.bias;
        hidden.apply(pooled.as_flattened(), dense);
        (win_rate, Some(sigmoid(logit + rectified_dot(dense, own))))
    }

    #[inline(always)]
    fn channels(&self, cell: Cell) -> &[Floats] {
        let cell = cell.row() * self.frame.size.width() + cell.column();
        &self.trunk[cell * self.groups..][..self.groups]
    }
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

fn job<'a>(frame: &'a Frame, layer: &'a Convolution, activations: &'a [u8]) -> Job<'a> {
    Job { filter: &layer.filter, activations, slots: &frame.slots, stride: frame.stride() }
}

/// Unlike `max`, this is one instruction.
#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
fn activate(values: Floats, scales: &Floats) -> [u8; GROUP] {
    let top = f32::from(MAX_ACTIVATION);
    from_fn(|lane| {
        let value = positive(values[lane] * scales[lane]);
        low_byte(if value < top { value } else { top })
    })
}

#[inline(always)]
fn scaled(sums: [i32; GROUP], scales: &Floats, biases: &Floats) -> Floats {
    from_fn(|lane| sums[lane] as f32 * scales[lane] + biases[lane])
}

#[inline(always)]
fn add_sums(trunk: &mut [Floats], sums: &[[i32; GROUP]], scales: &[Floats], biases: &[Floats]) {
    let groups = scales.len();
    for (group, (&scales, &biases)) in scales.iter().zip(biases).enumerate() {
        for (trunk, sums) in trunk.chunks_exact_mut(groups).zip(sums.chunks_exact(groups)) {
            let values = scaled(sums[group], &scales, &biases);
            trunk[group] = from_fn(|lane| trunk[group][lane] + values[lane]);
        }
    }
}

/// The means and then the maxima of values that are not negative.
#[inline(always)]
fn pool_board(
    pooled: &mut Vec<Floats>,
    cells: usize,
    groups: usize,
    values: impl Fn(usize, usize) -> Floats,
) {
    pooled.resize(2 * groups, [0.0; _]);
    for group in 0..groups {
        let (mut sum, mut top) = ([0.0; GROUP], [0.0; GROUP]);
        for cell in 0..cells {
            let values = values(cell, group);
            sum = from_fn(|lane| sum[lane] + values[lane]);
            top = from_fn(|lane| if values[lane] > top[lane] { values[lane] } else { top[lane] });
        }
        pooled[group] = from_fn(|lane| sum[lane] / cells as f32);
        pooled[groups + group] = top;
    }
}

#[inline(always)]
fn rectified_dot(values: &[Floats], weights: &[Floats]) -> f32 {
    let mut sums = [0.0; GROUP];
    for (values, weights) in values.iter().zip(weights) {
        sums = from_fn(|lane| sums[lane] + positive(values[lane]) * weights[lane]);
    }
    sums.iter().sum()
}
