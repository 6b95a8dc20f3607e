//! The [sparse](super::sparse) convolution in AVX2. One instruction multiplies two neighbouring
//! inputs, so this kernel skips the pairs in which both are zero.

#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::x86_64::{
    __m128i, __m256i, _mm_adds_epu16, _mm_unpackhi_epi64, _mm256_add_epi16, _mm256_add_epi32,
    _mm256_adds_epu16, _mm256_cmpgt_epi16, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_movemask_epi8, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
    _mm256_srai_epi32,
};
use std::array::from_fn;

use bytemuck::{cast, cast_mut};

use super::sparse::{Bunch, CHUNK, Scratch, Sums, Survey, output_of_lane, receivers};
use super::{Filter, GROUP, Job, TAPS};

/// The weights from one pair of inputs to one group, tap by tap.
pub type Row = [__m256i; TAPS];

/// A value exists only if the processor has these instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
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
    pub fn convolve(self, job: &Job<'_>, scratch: &mut Scratch, sums: &mut [[i32; GROUP]]) {
        // SAFETY: `detect` found these features.
        unsafe { convolve(job, scratch, sums) }
    }
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
fn convolve(job: &Job<'_>, scratch: &mut Scratch, sums: &mut [[i32; GROUP]]) {
    assert!(job.stride >= 1 && job.slots.iter().all(|&slot| usize::from(slot) >= job.stride));
    let pairs = job.filter.inputs / 2;
    let rows = job.filter.by_pair.get_or_init(|| rows(job.filter));
    let add_group = |group: usize, bunches: &[Bunch], by_slot: &mut [Sums]| {
        // SAFETY: these come from `Scratch::convolve`, and the slots were checked above.
        unsafe { add(job, &rows[group * pairs..][..pairs], bunches, by_slot) }
    };
    scratch.convolve(job, sums, |activations, largest| survey(activations, largest), add_group);
}

fn rows(filter: &Filter) -> Vec<Row> {
    let row = |group: usize, pair: usize| {
        let weight = |tap, byte: usize| {
            filter.weight(tap, 2 * pair + byte % 2, group * GROUP + output_of_lane(byte / 2))
        };
        from_fn(|tap| cast::<[i8; 32], _>(from_fn(|byte| weight(tap, byte))))
    };
    let pairs = filter.inputs / 2;
    (0..filter.groups * pairs).map(|index| row(index / pairs, index % pairs)).collect()
}

/// A pair is active by the bit of its first input.
#[inline]
#[target_feature(enable = "avx2")]
fn survey(activations: &[u8; CHUNK], largest: &[u8; CHUNK]) -> Survey {
    let [[a0, a1], [l0, l1]]: [[__m256i; 2]; 2] = [cast(*activations), cast(*largest)];
    let active = |pairs| _mm256_movemask_epi8(_mm256_cmpgt_epi16(pairs, _mm256_setzero_si256()));
    let sixteen = _mm256_adds_epu16(_mm256_maddubs_epi16(a0, l0), _mm256_maddubs_epi16(a1, l1));
    let [low, high]: [__m128i; 2] = cast(sixteen);
    let eight = _mm_adds_epu16(low, high);
    let [bounds, _]: [[u16; 4]; 2] = cast(_mm_adds_epu16(eight, _mm_unpackhi_epi64(eight, eight)));
    Survey { active: cast::<_, u64>([active(a0), active(a1)]) & 0x5555_5555_5555_5555, bounds }
}

/// Adds the products of `bunches` with one group's `rows`.
///
/// # Safety
/// Each bunch has only even inputs of the filter, at one of the job's slots. `by_slot` reaches a row
/// beyond each of those slots in both directions.
#[inline(never)]
#[target_feature(enable = "avx2,bmi1")]
unsafe fn add(job: &Job<'_>, rows: &[Row], bunches: &[Bunch], by_slot: &mut [Sums]) {
    let (receivers, even_lanes) = (receivers(job.stride), _mm256_set1_epi32(1));
    for &Bunch { inputs: mut active, slot, first } in bunches {
        let (slot, first) = (slot as usize, first as usize);
        let activations = job.activations.as_ptr().wrapping_add(slot * job.filter.inputs + first);
        let rows = rows.as_ptr().wrapping_add(first / 2);
        let mut narrow = [_mm256_setzero_si256(); TAPS];
        while active != 0 {
            let input = active.trailing_zeros() as usize;
            active &= active - 1;
            // SAFETY: the pair is one of the slot's, and each pair has its row.
            let (pair, weights) = unsafe {
                let pair = activations.add(input).cast::<i16>().read_unaligned();
                (_mm256_set1_epi16(pair), &*rows.byte_add(input * (size_of::<Row>() / 2)))
            };
            for tap in 0..TAPS {
                narrow[tap] =
                    _mm256_add_epi16(narrow[tap], _mm256_maddubs_epi16(pair, weights[tap]));
            }
        }
        for tap in 0..TAPS {
            // SAFETY: a receiver is at most one row from the slot.
            let sums = unsafe { by_slot.get_unchecked_mut(slot - job.stride + receivers[tap]) };
            let [even, odd]: &mut [__m256i; 2] = cast_mut(sums);
            *even = _mm256_add_epi32(*even, _mm256_madd_epi16(narrow[tap], even_lanes));
            *odd = _mm256_add_epi32(*odd, _mm256_srai_epi32(narrow[tap], 16));
        }
    }
}
