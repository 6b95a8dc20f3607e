//! The convolution in plain 16-bit dot products, which compilers vectorise for any processor.

use super::{Filter, GROUP, Job, TAPS};

/// A fixed length lets the compiler unroll a dot product into paired multiply-adds.
const STRETCH: usize = 32;

pub fn convolve(job: &Job<'_>, sums: &mut [[i32; GROUP]]) {
    let length = padded_length(job.filter);
    let by_output = job.filter.by_output.get_or_init(|| by_output(job.filter));
    let mut taps: Vec<i16> = Vec::with_capacity(length);
    for (&slot, sums) in job.slots.iter().zip(sums.chunks_mut(job.filter.groups)) {
        taps.clear();
        for (start, length) in job.runs() {
            taps.extend(job.window(slot, 1)[start..][..length].iter().map(|&tap| i16::from(tap)));
        }
        taps.resize(length, 0);
        for (sum, weights) in sums.as_flattened_mut().iter_mut().zip(by_output.chunks(length)) {
            let stretches = taps.as_chunks().0.iter().zip(weights.as_chunks().0);
            *sum = stretches.map(|(taps, weights)| dot(taps, weights)).sum();
        }
    }
}

fn padded_length(filter: &Filter) -> usize {
    (TAPS * filter.inputs).next_multiple_of(STRETCH)
}

/// Each output's weights side by side.
fn by_output(filter: &Filter) -> Vec<i16> {
    let length = padded_length(filter);
    let mut weights = vec![0; length * filter.groups * GROUP];
    for (index, quad) in filter.quads.iter().enumerate() {
        let (input, group) = (index / filter.groups * 4, index % filter.groups);
        for (lane, four) in quad.0.iter().enumerate() {
            weights[(group * GROUP + lane) * length + input..][..4]
                .copy_from_slice(&four.map(i16::from));
        }
    }
    weights
}

#[inline]
fn dot(a: &[i16; STRETCH], b: &[i16; STRETCH]) -> i32 {
    (0..STRETCH).map(|index| i32::from(a[index]) * i32::from(b[index])).fold(0, i32::wrapping_add)
}
