//! The convolution in NEON's dot-product instructions. A tile of cells stays in registers while the
//! weights stream past. An Arm processor without them runs the portable kernel, which is NEON too.

#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::aarch64::{int8x16_t, int32x4_t, vdupq_n_s32};
use std::arch::{asm, is_aarch64_feature_detected};
use std::array::from_fn;

use bytemuck::cast;

use super::{GROUP, Job};

/// With four registers for each cell, this leaves room for the weights and the inputs.
const CELLS: usize = 6;

/// A value exists only if the processor has these instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }

    #[expect(clippy::unused_self, reason = "`self` is the evidence")]
    pub fn convolve(self, job: &Job<'_>, sums: &mut [[i32; GROUP]]) {
        for group in 0..job.filter.groups {
            // SAFETY: `detect` found the feature.
            unsafe { tiles(job, group, sums) }
        }
    }
}

#[target_feature(enable = "dotprod")]
fn tiles(job: &Job<'_>, group: usize, sums: &mut [[i32; GROUP]]) {
    assert!(group < job.filter.groups && job.stride >= 1);
    for first in (0..job.slots.len()).step_by(CELLS) {
        // The last tile repeats its last cell.
        let cells: [usize; CELLS] = from_fn(|cell| (first + cell).min(job.slots.len() - 1));
        let windows = cells.map(|cell| job.window(job.slots[cell], 1).as_ptr());
        let (mut tile, mut quad) = ([[vdupq_n_s32(0); 4]; CELLS], group);
        for (start, length) in job.runs() {
            for offset in (start..start + length).step_by(4) {
                // SAFETY: `Filter::new` checked that each four inputs have their quads.
                let weights: [int8x16_t; 4] =
                    cast(unsafe { *job.filter.quads.get_unchecked(quad) });
                for cell in 0..CELLS {
                    // SAFETY: the runs lie in the window, and their lengths are multiples of four.
                    let inputs = unsafe { windows[cell].add(offset).cast::<[u8; 4]>().read() };
                    // Activations have seven bits, so they are the same as signed bytes.
                    let inputs = cast(vdupq_n_s32(cast(inputs)));
                    for part in 0..4 {
                        tile[cell][part] = add_dots(tile[cell][part], weights[part], inputs);
                    }
                }
                quad += job.filter.groups;
            }
        }
        for (cell, tile) in cells.into_iter().zip(tile) {
            sums[cell * job.filter.groups + group] = cast(tile);
        }
    }
}

/// This is `vdotq_s32`, which is not stable.
#[inline]
#[target_feature(enable = "dotprod")]
fn add_dots(mut sums: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums, in(vreg) a, in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}
