//! The seven-tap integer convolution, for each kind of processor. All give the same sums.
//!
//! Activations have seven bits, so that the sum of two products always fits in 16.

#[cfg(target_arch = "x86_64")]
mod amx;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;
mod sparse;

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use crate::params::choice;
#[cfg(target_feature = "simd128")]
pub use simd128::activate;
use sparse::CHUNK;

pub const MAX_ACTIVATION: u8 = 127;
/// The cell itself and its six neighbours, row by row.
pub const TAPS: usize = 7;
/// Each of these taps makes a couple with the next, which lies beside it in its row.
pub const COUPLES: [usize; 3] = [0, 2, 5];
/// Channels come in groups of this many.
pub const GROUP: usize = 16;

/// The weights from four consecutive inputs to each channel of a group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Quad(pub [[i8; 4]; GROUP]);

/// The weights of a convolution.
pub struct Filter {
    /// For each four inputs, tap by tap, a quad for each group of outputs.
    quads: Vec<Quad>,
    /// A multiple of four, and at least a group.
    inputs: usize,
    groups: usize,
    /// The largest size of a weight from each input, and zeros to the end of the last chunk.
    largest: Vec<[u8; CHUNK]>,
    /// What the portable, the AVX2 and the AVX-512 kernel need besides, each made when it is first needed.
    by_input: OnceLock<Vec<portable::Row>>,
    #[cfg(target_arch = "x86_64")]
    by_pair: OnceLock<Vec<avx2::Row>>,
    #[cfg(target_arch = "x86_64")]
    differences: OnceLock<Option<Vec<Quad>>>,
}

impl Filter {
    pub fn new(quads: Vec<Quad>, inputs: usize, groups: usize) -> Self {
        assert!(inputs.is_multiple_of(4) && inputs >= GROUP);
        assert_eq!(quads.len(), TAPS * inputs / 4 * groups);
        let mut largest = vec![[0; CHUNK]; inputs.div_ceil(CHUNK)];
        for (index, quad) in quads.iter().enumerate() {
            let largest = &mut largest.as_flattened_mut()[index / groups * 4 % inputs..][..4];
            for weights in quad.0 {
                for (largest, weight) in largest.iter_mut().zip(weights) {
                    *largest = weight.unsigned_abs().max(*largest);
                }
            }
        }
        assert!(largest.as_flattened().iter().all(|&size| size < 128), "a weight is -128");
        Self {
            quads,
            inputs,
            groups,
            largest,
            by_input: OnceLock::new(),
            #[cfg(target_arch = "x86_64")]
            by_pair: OnceLock::new(),
            #[cfg(target_arch = "x86_64")]
            differences: OnceLock::new(),
        }
    }

    #[cfg(target_arch = "x86_64")]
    fn tap(&self, tap: usize) -> &[Quad] {
        let length = self.inputs / 4 * self.groups;
        &self.quads[tap * length..][..length]
    }

    fn weight(&self, tap: usize, input: usize, output: usize) -> i8 {
        let input = tap * self.inputs + input;
        self.quads[input / 4 * self.groups + output / GROUP].0[output % GROUP][input % 4]
    }
}

/// One convolution of one position.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub filter: &'a Filter,
    /// The inputs of every slot. Those of the ring around the board are zero.
    pub activations: &'a [u8],
    /// The slots of the board's cells, in whole rows of `stride - 2`.
    pub slots: &'a [u16],
    /// The slots from one row to the next.
    pub stride: usize,
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
impl Job<'_> {
    /// The taps lie in three runs of memory. Each is given as its start, counted from the first
    /// tap, and its length.
    fn runs(&self) -> [(usize, usize); 3] {
        let (runs, inputs) =
            ([(0, 2), (self.stride - 1, 3), (2 * self.stride - 1, 2)], self.filter.inputs);
        runs.map(|(start, taps)| (start * inputs, taps * inputs))
    }

    /// The activations from the first tap to the last of `cells` cells in a row, from `slot` on.
    fn window(&self, slot: u16, cells: usize) -> &[u8] {
        let first = (usize::from(slot) - self.stride) * self.filter.inputs;
        &self.activations[first..][..(2 * self.stride + cells) * self.filter.inputs]
    }
}

/// Memory that is reused from one convolution to the next.
#[derive(Default)]
pub struct Scratch {
    sparse: sparse::Scratch,
    #[cfg(target_arch = "x86_64")]
    paired: avx512::Scratch,
}

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Amx(amx::Amx),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128,
}

choice! {
    /// Which kernel runs the network.
    KernelChoice {
        /// The fastest that the processor has
        Fastest = "fastest",
        /// The fastest but AMX, which asks the system for larger signal stacks in the whole process
        NoAmx = "no-amx",
        /// Plain code, with no special instructions
        Portable = "portable",
    }
}

impl KernelChoice {
    /// Only `Fastest` even asks whether AMX may be used.
    pub fn kernel(self) -> Kernel {
        match self {
            Self::Fastest => Kernel::available().last(),
            Self::NoAmx => Kernel::without_amx().last(),
            Self::Portable => None,
        }
        .unwrap_or(Kernel::Portable)
    }
}

impl Kernel {
    /// Slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kernels = Self::without_amx();
        #[cfg(target_arch = "x86_64")]
        let kernels = kernels.chain(amx::Amx::detect().map(Self::Amx));
        kernels
    }

    fn without_amx() -> impl Iterator<Item = Self> {
        let kernels = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128),
        ];
        kernels.into_iter().flatten()
    }

    #[cfg(test)]
    pub fn fastest() -> Self {
        KernelChoice::Fastest.kernel()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "AVX-512 VNNI",
            #[cfg(target_arch = "x86_64")]
            Self::Amx(_) => "AMX",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "NEON dot",
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => "SIMD128",
        }
    }

    /// Runs plain code that is inlined into `work`, compiled for this kernel's instructions.
    #[inline]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            Self::Portable => work(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.vectorise(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => cpu.vectorise(work),
            #[cfg(target_arch = "x86_64")]
            Self::Amx(cpu) => cpu.vectorise(work),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => work(),
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => work(),
        }
    }

    /// Writes the sums of each slot's groups, slot by slot.
    pub fn convolve(self, job: &Job<'_>, scratch: &mut Scratch, sums: &mut [[i32; GROUP]]) {
        match self {
            Self::Portable => portable::convolve(job, &mut scratch.sparse, sums),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.convolve(job, &mut scratch.sparse, sums),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => cpu.convolve(job, &mut scratch.paired, sums),
            #[cfg(target_arch = "x86_64")]
            Self::Amx(cpu) => cpu.convolve(job, sums),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(cpu) => cpu.convolve(job, sums),
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => simd128::convolve(job, &mut scratch.sparse, sums),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::board::exhaustive::seeded;

    fn plain_sum(job: &Job<'_>, slot: usize, output: usize) -> i32 {
        let (above, below) = (slot - job.stride, slot + job.stride);
        let taps = [above, above + 1, slot - 1, slot, slot + 1, below - 1, below];
        let inputs = taps
            .iter()
            .flat_map(|tap| &job.activations[tap * job.filter.inputs..][..job.filter.inputs]);
        let product = |(index, &input): (usize, &u8)| {
            let quad = &job.filter.quads[index / 4 * job.filter.groups + output / GROUP];
            i32::from(input) * i32::from(quad.0[output % GROUP][index % 4])
        };
        inputs.enumerate().map(product).sum()
    }

    fn assert_plain_sums(filter: &Filter, width: usize, mut activation: impl FnMut() -> u8) {
        let (stride, rows) = (width + 2, 4);
        let slots = (stride..stride * (rows - 1)).filter(|slot| (slot + 1) % stride > 1);
        let mut activations = vec![0; stride * rows * filter.inputs];
        for slot in slots.clone() {
            activations[slot * filter.inputs..][..filter.inputs].fill_with(&mut activation);
        }
        let job = Job {
            filter,
            activations: &activations,
            slots: &slots.map(|slot| slot as u16).collect::<Vec<_>>(),
            stride,
        };
        let outputs = |&slot: &u16| (0..filter.groups * GROUP).map(move |output| (slot, output));
        let expected = job.slots.iter().flat_map(outputs);
        let expected: Vec<_> =
            expected.map(|(slot, output)| plain_sum(&job, slot.into(), output)).collect();
        for kernel in Kernel::available() {
            let mut sums = vec![[1; GROUP]; job.slots.len() * filter.groups];
            kernel.convolve(&job, &mut Scratch::default(), &mut sums);
            let shape = (width, filter.inputs, filter.groups);
            assert!(sums.as_flattened() == expected, "{} on {shape:?}", kernel.name());
        }
    }

    fn filter(inputs: usize, groups: usize, mut weight: impl FnMut() -> i8) -> Filter {
        let bytes: Vec<_> = (0..TAPS * inputs * groups * GROUP).map(|_| weight()).collect();
        Filter::new(bytemuck::pod_collect_to_vec(&bytes), inputs, groups)
    }

    #[test]
    fn every_kernel_gives_the_plain_sums() {
        let mut rng = seeded(1);
        for inputs in [16, 20, 48, 64, 80, 128] {
            // Only the smaller weights have differences that always fit in a byte.
            for (groups, top) in (1..=9).flat_map(|groups| [(groups, 63), (groups, 127)]) {
                let filter = filter(inputs, groups, || rng.random_range(-top..=top));
                for width in [1, rng.random_range(2..=15), 16, rng.random_range(17..=19)] {
                    let (top, density) = (rng.random_range(1..=MAX_ACTIVATION), rng.random());
                    let activation =
                        || rng.random_range(1..=top) * u8::from(rng.random_bool(density));
                    assert_plain_sums(&filter, width, activation);
                }
            }
        }
    }

    #[test]
    fn no_kernel_overflows() {
        let mut rng = seeded(1);
        // With equal weights the bound is met, and these activations straddle each way to split it.
        for weight in [-127, 64, 127] {
            for inputs in [16, 48, 80] {
                let filter = filter(inputs, rng.random_range(1..=9), || weight);
                for top in 1..=MAX_ACTIVATION {
                    assert_plain_sums(&filter, 1, || rng.random_range(top - 1..=top));
                }
            }
        }
    }
}
