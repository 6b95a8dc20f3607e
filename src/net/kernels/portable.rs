//! The convolution in plain 16-bit dot products, which compilers vectorise for any processor.

use super::{GROUP, Job};

/// A fixed length lets the compiler unroll a dot product into paired multiply-adds.
const STRETCH: usize = 32;

pub fn convolve(job: &Job<'_>, sums: &mut [[i32; GROUP]]) {
    let length = (job.weights.len() / job.groups * 4).next_multiple_of(STRETCH);
    let mut by_output = vec![0; length * job.groups * GROUP];
    for (index, quad) in job.weights.iter().enumerate() {
        let (input, group) = (index / job.groups * 4, index % job.groups);
        for (lane, four) in quad.0.iter().enumerate() {
            by_output[(group * GROUP + lane) * length + input..][..4]
                .copy_from_slice(&four.map(i16::from));
        }
    }
    let mut taps: Vec<i16> = Vec::with_capacity(length);
    for (&slot, sums) in job.slots.iter().zip(sums.chunks_mut(job.groups)) {
        taps.clear();
        for (start, length) in job.runs() {
            taps.extend(job.window(slot)[start..][..length].iter().map(|&tap| i16::from(tap)));
        }
        taps.resize(length, 0);
        for (sum, weights) in sums.as_flattened_mut().iter_mut().zip(by_output.chunks(length)) {
            let stretches = taps.as_chunks().0.iter().zip(weights.as_chunks().0);
            *sum = stretches.map(|(taps, weights)| dot(taps, weights)).sum();
        }
    }
}

#[inline]
fn dot(a: &[i16; STRETCH], b: &[i16; STRETCH]) -> i32 {
    (0..STRETCH).map(|index| i32::from(a[index]) * i32::from(b[index])).fold(0, i32::wrapping_add)
}
