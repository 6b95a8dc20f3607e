//! The part of the convolution that the kernels without a dot-product instruction share.
//!
//! About two activations in three are zero. So these kernels go through the input cells, skip the
//! zeros, and add each cell's products to the seven output cells that see it.
//!
//! Widening a sum to 32 bits costs more than the multiplications, so a cell's products add up in 16
//! bits. That is exact if its activations, each times its largest weight, add up to no more than 16
//! bits hold. A cell that passes this bound is split into several *bunches* that do not.

use bytemuck::{Pod, Zeroable};

use super::{GROUP, Job, TAPS};

/// The inputs that one mask stands for.
pub const CHUNK: usize = 64;
const MAX_SUM: u32 = i16::MAX as u32;

/// Some inputs of one cell, whose products can be added in 16 bits.
#[derive(Clone, Copy, Default)]
pub struct Bunch {
    /// A bit for each of these inputs, counted from `first`.
    pub inputs: u64,
    pub slot: u32,
    pub first: u32,
}

/// What a kernel finds in one chunk of a cell's inputs.
pub struct Survey {
    /// The inputs that need multiplying.
    pub active: u64,
    /// The bound for each quarter of the inputs, or the most that fits. Quarter `n` is pair `n` of
    /// every eight inputs.
    pub bounds: [u16; 4],
}

/// One group's sums at one slot.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Sums(pub [i32; GROUP]);

/// Memory that is reused from one convolution to the next.
#[derive(Default)]
pub struct Scratch {
    found: Vec<Bunch>,
    bunches: Vec<Bunch>,
    by_slot: Vec<Sums>,
}

/// The output of each 16-bit lane. The even lanes widen to the first half of a group.
pub fn output_of_lane(lane: usize) -> usize {
    lane / 2 + lane % 2 * GROUP / 2
}

/// For each tap, the slot that sees an input through it, counted from the slot above that input.
pub fn receivers(stride: usize) -> [usize; TAPS] {
    [2 * stride, 2 * stride - 1, stride + 1, stride, stride - 1, 1, 0]
}

impl Scratch {
    /// `survey` takes a chunk of activations and the largest weight of each. `add` takes a group and
    /// the bunches, and adds their products to that group's sums, which go by slot.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it must be compiled for its caller's instructions")]
    pub fn convolve(
        &mut self,
        job: &Job<'_>,
        sums: &mut [[i32; GROUP]],
        survey: impl Fn(&[u8; CHUNK], &[u8; CHUNK]) -> Survey,
        add: impl Fn(usize, &[Bunch], &mut [Sums]),
    ) {
        let inputs = job.filter.inputs;
        self.found.clear();
        for (largest, first) in job.filter.largest.iter().zip((0..inputs).step_by(CHUNK)) {
            // A chunk may run on into the next slots.
            let own = u64::MAX >> (CHUNK - (inputs - first).min(CHUNK));
            for &slot in job.slots {
                let chunk = job.activations[usize::from(slot) * inputs + first..].first_chunk();
                let Survey { active, bounds } = survey(chunk.expect("a ring follows"), largest);
                let whole = Bunch { inputs: active & own, slot: slot.into(), first: first as u32 };
                split(whole, bounds.map(u32::from), &mut self.found);
            }
        }
        self.sort();
        let slots = job.slots.iter().max().map_or(0, |&last| usize::from(last) + job.stride + 1);
        for group in 0..job.filter.groups {
            self.by_slot.clear();
            self.by_slot.resize(slots, Sums::zeroed());
            add(group, &self.bunches, &mut self.by_slot);
            for (sums, &slot) in sums.chunks_exact_mut(job.filter.groups).zip(job.slots) {
                sums[group] = self.by_slot[usize::from(slot)].0;
            }
        }
    }

    /// Sorts the bunches by their length, so that the processor can foresee the end of each.
    #[inline]
    fn sort(&mut self) {
        let mut places = [0; CHUNK + 2];
        for bunch in &self.found {
            places[bunch.inputs.count_ones() as usize + 1] += 1;
        }
        for length in 1..places.len() {
            places[length] += places[length - 1];
        }
        self.bunches.resize(self.found.len(), Bunch::default());
        for bunch in &self.found {
            let place = &mut places[bunch.inputs.count_ones() as usize];
            self.bunches[*place] = *bunch;
            *place += 1;
        }
    }
}

/// Adds `whole` to `bunches`: as it is, in halves, in quarters or in pairs, whichever fits first.
#[inline]
fn split(whole: Bunch, bounds: [u32; 4], bunches: &mut Vec<Bunch>) {
    let part = |mask: u64| Bunch { inputs: whole.inputs & mask, ..whole };
    let halves = [bounds[0] + bounds[1], bounds[2] + bounds[3]];
    if halves[0].max(halves[1]) <= MAX_SUM {
        // Half of all cells fit whole, so a branch here would be mispredicted.
        let fits = halves[0] + halves[1] <= MAX_SUM;
        let mask = if fits { u64::MAX } else { 0x0f0f_0f0f_0f0f_0f0f };
        bunches.extend([part(mask), part(!mask)]);
        return bunches.truncate(bunches.len() - usize::from(fits));
    }
    for (quarter, bound) in bounds.into_iter().enumerate() {
        if bound <= MAX_SUM {
            bunches.push(part(0x0303_0303_0303_0303 << (2 * quarter)));
        } else {
            let pairs = (2 * quarter..CHUNK).step_by(8).map(|first| part(0b11 << first));
            bunches.extend(pairs.filter(|pair| pair.inputs != 0));
        }
    }
}
