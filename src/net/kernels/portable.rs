//! The [sparse](super::sparse) convolution in plain code. Its loops are 16-bit multiplications and
//! additions of a fixed length, which compilers vectorise for SSE2 and NEON alike.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast};

use super::sparse::{Bunch, CHUNK, Scratch, Sums, Survey, output_of_lane, receivers};
use super::{Filter, GROUP, Job, TAPS};

/// The weights from one input to one group, tap by tap.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row([[i16; GROUP]; TAPS]);

pub fn convolve(job: &Job<'_>, scratch: &mut Scratch, sums: &mut [[i32; GROUP]]) {
    let (inputs, receivers) = (job.filter.inputs, receivers(job.stride));
    let rows = job.filter.by_input.get_or_init(|| rows(job.filter));
    scratch.convolve(job, sums, survey, |group, bunches, by_slot| {
        for &Bunch { inputs: active, slot, first } in bunches {
            let (slot, own) = (slot as usize, first as usize..inputs);
            let activations = &job.activations[slot * inputs..][own.clone()];
            let narrow = products(active, activations, &rows[group * inputs..][own]);
            for (narrow, receiver) in narrow.iter().zip(receivers) {
                widen(narrow, &mut by_slot[slot - job.stride + receiver]);
            }
        }
    });
}

pub fn rows(filter: &Filter) -> Vec<Row> {
    let row = |group: usize, input| {
        let output = |lane| group * GROUP + output_of_lane(lane);
        Row(from_fn(|tap| from_fn(|lane| filter.weight(tap, input, output(lane)).into())))
    };
    (0..filter.groups * filter.inputs).map(|n| row(n / filter.inputs, n % filter.inputs)).collect()
}

fn survey(activations: &[u8; CHUNK], largest: &[u8; CHUNK]) -> Survey {
    let (mut active, mut bounds) = (0, [0_u16; 8]);
    let eights = activations.as_chunks::<8>().0.iter().zip(largest.as_chunks::<8>().0);
    for (index, (activations, largest)) in eights.enumerate() {
        let bound = |lane: usize| u16::from(activations[lane]) * u16::from(largest[lane]);
        bounds = from_fn(|lane| bounds[lane].saturating_add(bound(lane)));
        // The sum sets the top bit of each byte that is not zero, and the product gathers those.
        let tops =
            (u64::from_le_bytes(*activations) + 0x7f7f_7f7f_7f7f_7f7f) & 0x8080_8080_8080_8080;
        active |= tops.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * index);
    }
    Survey { active, bounds: from_fn(|pair| bounds[2 * pair].saturating_add(bounds[2 * pair + 1])) }
}

// On its own, the loop keeps all its sums in registers.
#[inline(never)]
fn products(mut active: u64, activations: &[u8], rows: &[Row]) -> [[i16; GROUP]; TAPS] {
    let mut sums = [[0_i16; GROUP]; TAPS];
    while active != 0 {
        let input = active.trailing_zeros() as usize;
        active &= active - 1;
        let (activation, Row(weights)) = (i16::from(activations[input]), &rows[input]);
        for tap in 0..TAPS {
            for lane in 0..GROUP {
                let product = weights[tap][lane].wrapping_mul(activation);
                sums[tap][lane] = sums[tap][lane].wrapping_add(product);
            }
        }
    }
    sums
}

#[inline]
fn widen(narrow: &[i16; GROUP], Sums(sums): &mut Sums) {
    const { assert!(cfg!(target_endian = "little")) };
    let pairs: [i32; GROUP / 2] = cast(*narrow);
    let (even, odd) = sums.split_at_mut(GROUP / 2);
    even.iter_mut().zip(pairs).for_each(|(sum, pair)| *sum += pair << 16 >> 16);
    odd.iter_mut().zip(pairs).for_each(|(sum, pair)| *sum += pair >> 16);
}
