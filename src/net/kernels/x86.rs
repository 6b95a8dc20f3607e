//! The convolution in AVX2 and in AVX-512. A tile of cells and channels stays in registers while
//! the weights stream past.
//!
//! A value of `Avx2` or `Avx512` exists only if the processor has those instructions.

#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::x86_64::{
    __m256i, __m512i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_set1_epi16,
    _mm256_set1_epi32, _mm256_setzero_si256, _mm512_dpbusd_epi32, _mm512_set1_epi32,
    _mm512_setzero_si512,
};
use std::array::from_fn;

use bytemuck::cast;

use super::{GROUP, Job, Quad};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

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
        for group in 0..job.filter.groups {
            // SAFETY: `detect` found AVX2.
            unsafe { avx2_group(job, group, sums) }
        }
    }
}

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    #[inline]
    #[expect(clippy::unused_self, reason = "`self` is the evidence")]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512bw,avx512vl,popcnt")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { run(work) }
    }

    #[expect(clippy::unused_self, reason = "`self` is the evidence")]
    pub fn convolve(self, job: &Job<'_>, sums: &mut [[i32; GROUP]]) {
        let mut group = 0;
        while group < job.filter.groups {
            // SAFETY: `detect` found AVX-512 with VNNI.
            group += unsafe {
                match job.filter.groups - group {
                    1 => avx512_groups::<8, 1>(job, group, sums),
                    2 => avx512_groups::<8, 2>(job, group, sums),
                    3 | 6 => avx512_groups::<8, 3>(job, group, sums),
                    5 => avx512_groups::<5, 5>(job, group, sums),
                    _ => avx512_groups::<6, 4>(job, group, sums),
                }
            };
        }
    }
}

#[target_feature(enable = "avx2")]
fn avx2_group(job: &Job<'_>, group: usize, sums: &mut [[i32; GROUP]]) {
    let ones = _mm256_set1_epi16(1);
    let add = |sums: [__m256i; 2], inputs: i32, quad: &Quad| {
        let (inputs, weights) = (_mm256_set1_epi32(inputs), cast::<_, [__m256i; 2]>(*quad));
        let products = |half| _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, half), ones);
        [
            _mm256_add_epi32(sums[0], products(weights[0])),
            _mm256_add_epi32(sums[1], products(weights[1])),
        ]
    };
    tiles::<5, 1, _>(job, group, sums, [_mm256_setzero_si256(); 2], add);
}

/// Computes `GROUPS` groups from `group` on, and returns that count.
#[target_feature(enable = "avx512vnni")]
fn avx512_groups<const CELLS: usize, const GROUPS: usize>(
    job: &Job<'_>,
    group: usize,
    sums: &mut [[i32; GROUP]],
) -> usize {
    let add = |sums: __m512i, inputs: i32, quad: &Quad| {
        _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(inputs), cast(*quad))
    };
    tiles::<CELLS, GROUPS, _>(job, group, sums, _mm512_setzero_si512(), add);
    GROUPS
}

/// `add` takes a group's sums, four packed inputs and their weights.
#[inline(always)]
#[expect(clippy::inline_always, reason = "it must be compiled with its caller's features")]
fn tiles<const CELLS: usize, const GROUPS: usize, Sums: bytemuck::Pod>(
    job: &Job<'_>,
    group: usize,
    sums: &mut [[i32; GROUP]],
    zero: Sums,
    add: impl Fn(Sums, i32, &Quad) -> Sums,
) {
    assert!(group + GROUPS <= job.filter.groups && job.stride >= 1);
    for first in (0..job.slots.len()).step_by(CELLS) {
        // The last tile repeats its last cell.
        let cells: [usize; CELLS] = from_fn(|cell| (first + cell).min(job.slots.len() - 1));
        let mut windows = [std::ptr::null(); CELLS];
        for cell in 0..CELLS {
            windows[cell] = job.window(job.slots[cells[cell]]).as_ptr();
        }
        let mut tile = [[zero; GROUPS]; CELLS];
        let mut quad = group;
        for (start, length) in job.runs() {
            for offset in (start..start + length).step_by(4) {
                // SAFETY: `Filter::new` checked that each four inputs have their quads.
                let quads = unsafe { job.filter.quads.get_unchecked(quad..quad + GROUPS) };
                for cell in 0..CELLS {
                    // SAFETY: the runs lie in the window, and their lengths are multiples of four.
                    let inputs = unsafe { windows[cell].add(offset).cast::<[u8; 4]>().read() };
                    for index in 0..GROUPS {
                        tile[cell][index] = add(tile[cell][index], cast(inputs), &quads[index]);
                    }
                }
                quad += job.filter.groups;
            }
        }
        for cell in 0..CELLS {
            let sums = &mut sums[cells[cell] * job.filter.groups + group..][..GROUPS];
            for index in 0..GROUPS {
                sums[index] = cast(tile[cell][index]);
            }
        }
    }
}
