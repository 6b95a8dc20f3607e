//! The trainer's convolution on a CPU: a rectifier and then seven taps, forwards and backwards.
//!
//! The rectifier zeroes two inputs in three. Those add nothing to the outputs or to the weights'
//! gradient, and they get no gradient themselves. So all three products go through the *active*
//! inputs only, which a dense library cannot do.

#![expect(clippy::inline_always, reason = "the loops must be compiled into `vectorise`")]

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

/// The outputs that are worked on together, as one *group*.
pub const LANES: usize = 8;
pub const TAPS: usize = 7;

/// One group's numbers, which are slow to store if they are not aligned.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Lanes([f32; LANES]);

/// The weights from one input to one group, tap by tap.
pub type Row = [Lanes; TAPS];

/// A convolution on boards of one size. Their numbers go by board, row, column and channel.
#[derive(Clone, Copy)]
pub struct Convolution<'a> {
    pub height: usize,
    pub width: usize,
    pub inputs: usize,
    /// By group, and then by input.
    pub weights: &'a [Row],
}

/// The positive inputs of one board.
#[derive(Default)]
struct Active {
    /// The channel of each, cell after cell.
    channels: Vec<u16>,
    /// Each cell with its part of `channels`. They are sorted by its length, so that the processor
    /// can foresee the end of each loop.
    cells: Vec<(usize, Range<usize>)>,
}

impl Active {
    #[inline(always)]
    fn find(&mut self, board: &[f32], channels: usize) {
        self.channels.resize(board.len(), 0);
        self.cells.clear();
        let mut end = 0;
        for (cell, values) in board.chunks_exact(channels).enumerate() {
            let start = end;
            for (value, channel) in values.iter().zip(0..) {
                self.channels[end] = channel;
                // What is not a number stays active, so that a run that diverges shows it.
                end += usize::from(*value > 0.0 || value.is_nan());
            }
            self.cells.push((cell, start..end));
        }
        self.channels.truncate(end);
        self.cells.sort_unstable_by_key(|(_, channels)| channels.len());
    }
}

impl Convolution<'_> {
    pub fn groups(&self) -> usize {
        self.weights.len() / self.inputs
    }

    pub fn area(&self) -> usize {
        self.height * self.width
    }

    /// Sets `outputs` from `inputs`, and from each group's `biases`.
    pub fn forward(&self, inputs: &[f32], biases: &[Lanes], outputs: &mut [Lanes]) {
        let (groups, slots, mut active) = (self.groups(), self.slots(), Active::default());
        let mut by_slot = vec![Lanes::default(); self.slot_count()];
        let boards = inputs.chunks_exact(self.area() * self.inputs);
        for (board, outputs) in boards.zip(outputs.chunks_exact_mut(self.area() * groups)) {
            active.find(board, self.inputs);
            for (group, rows) in self.weights.chunks_exact(self.inputs).enumerate() {
                by_slot.fill(biases[group]);
                vectorise(
                    #[inline(always)]
                    || self.spread((board, &active), rows, &slots, &mut by_slot),
                );
                for (outputs, &slot) in outputs.chunks_exact_mut(groups).zip(&slots) {
                    outputs[group] = by_slot[slot];
                }
            }
        }
    }

    /// Given the gradient `by_output`, sets that of the active inputs and returns the weights'.
    pub fn backward(&self, inputs: &[f32], by_output: &[Lanes], by_input: &mut [f32]) -> Vec<Row> {
        let (groups, slots, mut active) = (self.groups(), self.slots(), Active::default());
        let mut by_weight = vec![Row::default(); self.weights.len()];
        let (mut by_slot, mut by_active) = (vec![Lanes::default(); self.slot_count()], Vec::new());
        let length = self.area() * self.inputs;
        let boards = inputs.chunks_exact(length).zip(by_input.chunks_exact_mut(length));
        for ((board, by_input), by_output) in boards.zip(by_output.chunks(self.area() * groups)) {
            active.find(board, self.inputs);
            by_active.clear();
            by_active.resize(active.channels.len(), Lanes::default());
            let rows = self.weights.chunks(self.inputs).zip(by_weight.chunks_mut(self.inputs));
            for (group, rows) in rows.enumerate() {
                for (by_output, &slot) in by_output.chunks_exact(groups).zip(&slots) {
                    by_slot[slot] = by_output[group];
                }
                vectorise(
                    #[inline(always)]
                    || self.gather((board, &active), rows, &slots, &by_slot, &mut by_active),
                );
            }
            for (cell, range) in &active.cells {
                let by_input = &mut by_input[cell * self.inputs..][..self.inputs];
                for index in range.clone() {
                    let Lanes(lanes) = by_active[index];
                    let halves: [_; 4] = from_fn(|lane| lanes[lane] + lanes[lane + 4]);
                    by_input[usize::from(active.channels[index])] =
                        (halves[0] + halves[2]) + (halves[1] + halves[3]);
                }
            }
        }
        by_weight
    }

    /// Adds each cell's products with one group's `rows` to the seven slots that see it.
    #[inline(always)]
    fn spread(
        &self,
        (board, active): (&[f32], &Active),
        rows: &[Row],
        slots: &[usize],
        by_slot: &mut [Lanes],
    ) {
        for (cell, range) in &active.cells {
            let receivers = self.receivers(slots[*cell]);
            let mut sums: Row = from_fn(|tap| by_slot[receivers[tap]]);
            let values = &board[cell * self.inputs..][..rows.len()];
            for channel in active.channels[range.clone()].iter().map(|&it| usize::from(it)) {
                let (value, row) = (values[channel], &rows[channel]);
                for tap in 0..TAPS {
                    sums[tap] = multiply_add(Lanes([value; _]), row[tap], sums[tap]);
                }
            }
            for tap in 0..TAPS {
                by_slot[receivers[tap]] = sums[tap];
            }
        }
    }

    /// Takes one group's gradient `by_slot` back to its rows and to the active inputs.
    #[inline(always)]
    fn gather(
        &self,
        (board, active): (&[f32], &Active),
        (rows, by_row): (&[Row], &mut [Row]),
        slots: &[usize],
        by_slot: &[Lanes],
        by_active: &mut [Lanes],
    ) {
        for (cell, range) in &active.cells {
            let receivers = self.receivers(slots[*cell]);
            let around: Row = from_fn(|tap| by_slot[receivers[tap]]);
            let (values, by_row) =
                (&board[cell * self.inputs..][..rows.len()], &mut by_row[..rows.len()]);
            let channels = active.channels[range.clone()].iter().map(|&it| usize::from(it));
            for (channel, by_input) in channels.zip(&mut by_active[range.clone()]) {
                let (value, row, by_row) = (values[channel], &rows[channel], &mut by_row[channel]);
                // Several sums, because each addition must wait for the one before it.
                let mut sums: [_; 3] = from_fn(|tap| multiply(around[tap], row[tap]));
                for tap in 3..TAPS - 1 {
                    sums[tap - 3] = multiply_add(around[tap], row[tap], sums[tap - 3]);
                }
                let last = multiply_add(around[TAPS - 1], row[TAPS - 1], *by_input);
                let halves = [(sums[0], sums[1]), (sums[2], last)].map(|(a, b)| add(a, b));
                *by_input = add(halves[0], halves[1]);
                for tap in 0..TAPS {
                    by_row[tap] = multiply_add(Lanes([value; _]), around[tap], by_row[tap]);
                }
            }
        }
    }

    /// Each cell's place on a board that has a spare column, and a spare row at both ends.
    fn slots(&self) -> Vec<usize> {
        (0..self.area()).map(|cell| self.width + 1 + cell + cell / self.width).collect()
    }

    fn slot_count(&self) -> usize {
        (self.height + 2) * (self.width + 1)
    }

    /// For each tap, the slot that sees `slot` through it.
    #[inline(always)]
    fn receivers(&self, slot: usize) -> [usize; TAPS] {
        let (above, below) = (slot - self.width - 1, slot + self.width + 1);
        [below, below - 1, slot + 1, slot, slot - 1, above + 1, above]
    }
}

#[inline(always)]
fn multiply_add(a: Lanes, b: Lanes, sum: Lanes) -> Lanes {
    Lanes(from_fn(|lane| a.0[lane].mul_add(b.0[lane], sum.0[lane])))
}

#[inline(always)]
fn multiply(a: Lanes, b: Lanes) -> Lanes {
    Lanes(from_fn(|lane| a.0[lane] * b.0[lane]))
}

#[inline(always)]
fn add(a: Lanes, b: Lanes) -> Lanes {
    Lanes(from_fn(|lane| a.0[lane] + b.0[lane]))
}

/// Runs `work` with the processor's wide instructions, if it has them.
#[inline(always)]
fn vectorise(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "instructions that are chosen at run time")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx2,fma")]
        fn run(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has these features.
        return unsafe { run(work) };
    }
    work();
}
