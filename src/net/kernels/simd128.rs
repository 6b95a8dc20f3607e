//! The [sparse](super::sparse) convolution in WebAssembly's SIMD. It is the portable kernel spelt
//! out, because for this target the compiler neither unrolls loops nor narrows vectors.

use std::arch::wasm32::{
    f32x4_add, f32x4_mul, f32x4_pmax, f32x4_pmin, f32x4_splat, i8x16_bitmask, i8x16_gt, i16x8_add,
    i16x8_mul, i16x8_splat, i32x4_add, i32x4_dot_i16x8, i32x4_shr, i32x4_splat, u8x16_narrow_i16x8,
    u16x8_add_sat, u16x8_extmul_high_u8x16, u16x8_extmul_low_u8x16, u16x8_narrow_i32x4, v128,
    v128_and,
};

use bytemuck::{cast, cast_mut, cast_ref};

use super::portable::rows;
use super::sparse::{Bunch, CHUNK, Scratch, Survey, receivers};
use super::{GROUP, Job, MAX_ACTIVATION, TAPS};
use crate::net::layers::{Floats, ROUNDER};

/// The array of `$item` for each of these values of `$index`, without a loop.
macro_rules! unrolled {
    ($index:ident in [$($value:literal),*] => $item:expr) => {
        [$({ let $index: usize = $value; $item }),*]
    };
}

pub fn convolve(job: &Job<'_>, scratch: &mut Scratch, sums: &mut [[i32; GROUP]]) {
    let (inputs, receivers) = (job.filter.inputs, receivers(job.stride));
    let rows = job.filter.by_input.get_or_init(|| rows(job.filter));
    scratch.convolve(job, sums, survey, |group, bunches, by_slot| {
        for &Bunch { inputs: mut active, slot, first } in bunches {
            let (slot, own) = (slot as usize, first as usize..inputs);
            let activations = &job.activations[slot * inputs..][own.clone()];
            let rows = &rows[group * inputs..][own];
            let mut narrow = [[i16x8_splat(0); 2]; TAPS];
            while active != 0 {
                let input = active.trailing_zeros() as usize;
                active &= active - 1;
                let activation = i16x8_splat(activations[input].into());
                let weights: &[[v128; 2]; TAPS] = cast_ref(&rows[input]);
                narrow = unrolled!(tap in [0, 1, 2, 3, 4, 5, 6] => unrolled!(half in [0, 1] => {
                    i16x8_add(narrow[tap][half], i16x8_mul(weights[tap][half], activation))
                }));
            }
            unrolled!(tap in [0, 1, 2, 3, 4, 5, 6] => {
                widen(narrow[tap], cast_mut(&mut by_slot[slot - job.stride + receivers[tap]]));
            });
        }
    });
}

#[inline]
fn widen(narrow: [v128; 2], sums: &mut [[v128; 2]; 2]) {
    unrolled!(half in [0, 1] => {
        sums[0][half] = i32x4_add(sums[0][half], i32x4_dot_i16x8(narrow[half], i32x4_splat(1)));
        sums[1][half] = i32x4_add(sums[1][half], i32x4_shr(narrow[half], 16));
    });
}

#[inline]
fn survey(activations: &[u8; CHUNK], largest: &[u8; CHUNK]) -> Survey {
    let [activations, largest]: [[v128; 4]; 2] = [cast(*activations), cast(*largest)];
    let active = unrolled!(part in [0, 1, 2, 3] => {
        i8x16_bitmask(i8x16_gt(activations[part], i32x4_splat(0)))
    });
    let [a, b, c, d] = unrolled!(part in [0, 1, 2, 3] => u16x8_add_sat(
        u16x8_extmul_low_u8x16(activations[part], largest[part]),
        u16x8_extmul_high_u8x16(activations[part], largest[part]),
    ));
    let pairs: [[u16; 2]; 4] = cast(u16x8_add_sat(u16x8_add_sat(a, b), u16x8_add_sat(c, d)));
    let bounds = unrolled!(pair in [0, 1, 2, 3] => pairs[pair][0].saturating_add(pairs[pair][1]));
    Survey { active: cast(active), bounds }
}

/// Scales, clamps and rounds a group's values, to the same bits as on other targets.
#[inline]
pub fn activate(values: Floats, scales: &Floats) -> [u8; GROUP] {
    let [values, scales]: [[v128; 4]; 2] = [cast(values), cast(*scales)];
    let [a, b, c, d] = unrolled!(part in [0, 1, 2, 3] => {
        let positive = f32x4_pmax(f32x4_splat(0.0), f32x4_mul(values[part], scales[part]));
        let value = f32x4_pmin(f32x4_splat(MAX_ACTIVATION.into()), positive);
        v128_and(f32x4_add(value, f32x4_splat(ROUNDER)), i32x4_splat(0xff))
    });
    cast(u8x16_narrow_i16x8(u16x8_narrow_i32x4(a, b), u16x8_narrow_i32x4(c, d)))
}
