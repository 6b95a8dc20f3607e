//! The convolution in AVX2. A bunch of weights stays in registers while the cells stream past.
//!
//! Widening a sum to 32 bits costs as much as a multiplication, so a bunch adds up in 16 bits. That
//! is exact if the sum's range, which the weights decide, is no wider than 16 bits are.

#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_set1_epi16, _mm256_set1_epi32,
};
use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{Zeroable, cast};

use super::{Filter, GROUP, Job, MAX_ACTIVATION, Quad};

/// The most quads in a bunch. More would not fit in the registers.
const BUNCH: usize = 4;
/// Each channel has two 16-bit sums, one for each pair of a quad's inputs.
const PAIRS: usize = 2 * GROUP;

/// A value exists only if the processor has these instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    #[inline]
    #[expect(clippy::unused_self, reason = "`self` is the evidence")]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,popcnt")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { run(work) }
    }

    #[expect(clippy::unused_self, reason = "`self` is the evidence")]
    pub fn convolve(self, job: &Job<'_>, sums: &mut [[i32; GROUP]]) {
        assert!(job.stride >= 1);
        let filter = job.filter;
        let layout = || (0..filter.groups).map(|group| Bunches::new(filter, group)).collect();
        let start = |&slot| job.window(slot, 1).as_ptr().addr() - job.activations.as_ptr().addr();
        let windows: Vec<_> = job.slots.iter().map(start).collect();
        // Side by side and aligned, one group's sums stay in the first cache.
        let mut wide = Vec::new();
        for (group, Bunches { bunches, start }) in
            filter.bunched.get_or_init(layout).iter().enumerate()
        {
            wide.clear();
            wide.resize(windows.len(), cast(*start));
            for bunch in bunches {
                // SAFETY: `detect` found AVX2, and `Job::window` checked the windows.
                unsafe { add_bunch(job, bunch, &windows, &mut wide) }
            }
            for (sums, &wide) in sums.chunks_exact_mut(filter.groups).zip(&wide) {
                sums[group] = cast(wide);
            }
        }
    }
}

/// The weights to one group of channels.
pub struct Bunches {
    bunches: Vec<Bunch>,
    /// What undoes the shifts of all the bunches.
    start: [i32; GROUP],
}

struct Bunch {
    /// Those past `taken` are zero.
    quads: [Quad; BUNCH],
    /// For each quad, its run of taps and the place of its inputs in that run.
    places: [(u8, u16); BUNCH],
    /// Added to each 16-bit sum, it makes the lowest possible one `i16::MIN`.
    shifts: [i16; PAIRS],
    taken: usize,
}

impl Bunches {
    fn new(filter: &Filter, group: usize) -> Self {
        let quads: Vec<_> = filter.quads.iter().skip(group).step_by(filter.groups).collect();
        let places = (0..).zip(filter.run_lengths()).flat_map(|(run, length)| {
            (0..length as u16).step_by(4).map(move |offset| (run, offset))
        });
        let places: Vec<_> = places.collect();
        let (mut bunches, mut first) = (Vec::new(), 0);
        while first < quads.len() {
            let longest = (1..=BUNCH.min(quads.len() - first)).rev();
            let mut fitting =
                longest.filter_map(|n| Bunch::new(&quads[first..][..n], &places[first..]));
            let bunch = fitting.next().expect("the range of one quad has 15 bits");
            first += bunch.taken;
            bunches.push(bunch);
        }
        let shift = |pair| bunches.iter().map(|bunch| i32::from(bunch.shifts[pair])).sum::<i32>();
        Self { start: from_fn(|lane| -shift(2 * lane) - shift(2 * lane + 1)), bunches }
    }
}

impl Bunch {
    /// None if a sum's range is too wide.
    fn new(quads: &[&Quad], places: &[(u8, u16)]) -> Option<Self> {
        let (mut lowest, mut highest) = ([0; PAIRS], [0; PAIRS]);
        for quad in quads {
            for (index, &weight) in quad.0.as_flattened().iter().enumerate() {
                let extreme = i32::from(weight) * i32::from(MAX_ACTIVATION);
                lowest[index / 2] += extreme.min(0);
                highest[index / 2] += extreme.max(0);
            }
        }
        (0..PAIRS).all(|pair| highest[pair] - lowest[pair] <= u16::MAX.into()).then(|| Self {
            quads: from_fn(|index| quads.get(index).map_or(Quad::zeroed(), |&&quad| quad)),
            places: from_fn(|index| places[index.min(quads.len() - 1)]),
            shifts: lowest.map(|lowest| (i32::from(i16::MIN) - lowest) as i16),
            taken: quads.len(),
        })
    }
}

/// Adds a bunch's share to the `sums` of the cells whose windows start at `windows`.
///
/// # Safety
/// Each of `windows` is the start of one of the job's windows, counted in its activations.
#[target_feature(enable = "avx2")]
unsafe fn add_bunch(job: &Job<'_>, bunch: &Bunch, windows: &[usize], sums: &mut [[__m256i; 2]]) {
    let (runs, ones) = (job.runs(), _mm256_set1_epi16(1));
    let (weights, shifts): ([[__m256i; 2]; BUNCH], [__m256i; 2]) =
        (cast(bunch.quads), cast(bunch.shifts));
    let mut inputs = [job.activations.as_ptr(); BUNCH];
    for (inputs, (run, place)) in inputs.iter_mut().zip(bunch.places) {
        // This keeps the compiler from adding the parts of the address anew for each cell.
        *inputs = black_box(inputs.wrapping_add(runs[usize::from(run)].0 + usize::from(place)));
    }
    for (&window, wide) in windows.iter().zip(sums) {
        let mut narrow = shifts;
        for index in 0..BUNCH {
            // SAFETY: the runs lie in the window, and their lengths are multiples of four.
            let four = unsafe { inputs[index].add(window).cast::<[u8; 4]>().read() };
            let four = _mm256_set1_epi32(cast(four));
            for half in 0..2 {
                let products = _mm256_maddubs_epi16(four, weights[index][half]);
                narrow[half] = _mm256_add_epi16(narrow[half], products);
            }
        }
        for half in 0..2 {
            wide[half] = _mm256_add_epi32(wide[half], _mm256_madd_epi16(narrow[half], ones));
        }
    }
}
