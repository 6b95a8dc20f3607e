//! The convolution in AVX-512 VNNI. A tile of cells and channels stays in registers while the
//! weights stream past.

#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::x86_64::{_mm512_dpbusd_epi32, _mm512_set1_epi32, _mm512_setzero_si512};
use std::array::from_fn;

use bytemuck::cast;

use super::{GROUP, Job};

/// A value exists only if the processor has these instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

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
                    1 => tiles::<8, 1>(job, group, sums),
                    2 => tiles::<8, 2>(job, group, sums),
                    3 | 6 => tiles::<8, 3>(job, group, sums),
                    5 => tiles::<5, 5>(job, group, sums),
                    _ => tiles::<6, 4>(job, group, sums),
                }
            };
        }
    }
}

/// Computes `GROUPS` groups from `group` on, and returns that count.
#[target_feature(enable = "avx512vnni")]
fn tiles<const CELLS: usize, const GROUPS: usize>(
    job: &Job<'_>,
    group: usize,
    sums: &mut [[i32; GROUP]],
) -> usize {
    assert!(group + GROUPS <= job.filter.groups && job.stride >= 1);
    for first in (0..job.slots.len()).step_by(CELLS) {
        // The last tile repeats its last cell.
        let cells: [usize; CELLS] = from_fn(|cell| (first + cell).min(job.slots.len() - 1));
        let mut windows = [std::ptr::null(); CELLS];
        for cell in 0..CELLS {
            windows[cell] = job.window(job.slots[cells[cell]], 1).as_ptr();
        }
        let mut tile = [[_mm512_setzero_si512(); GROUPS]; CELLS];
        let mut quad = group;
        for (start, length) in job.runs() {
            for offset in (start..start + length).step_by(4) {
                // SAFETY: `Filter::new` checked that each four inputs have their quads.
                let quads = unsafe { job.filter.quads.get_unchecked(quad..quad + GROUPS) };
                for cell in 0..CELLS {
                    // SAFETY: the runs lie in the window, and their lengths are multiples of four.
                    let inputs = unsafe { windows[cell].add(offset).cast::<[u8; 4]>().read() };
                    let inputs = _mm512_set1_epi32(cast(inputs));
                    for index in 0..GROUPS {
                        tile[cell][index] =
                            _mm512_dpbusd_epi32(tile[cell][index], inputs, cast(quads[index]));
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
    GROUPS
}
