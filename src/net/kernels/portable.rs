//! The convolution in plain 16-bit arithmetic, which compilers vectorise for any processor.

use super::{GROUP, Job};

pub fn convolve(job: &Job<'_>, sums: &mut [[i32; GROUP]]) {
    // Widened, with each output's weights side by side, the sums are plain dot products.
    let length = job.weights.len() / job.groups * 4;
    let mut weights = vec![0; length * job.groups * GROUP];
    for (index, quad) in job.weights.iter().enumerate() {
        let (input, group) = (index / job.groups * 4, index % job.groups);
        for (lane, four) in quad.0.iter().enumerate() {
            weights[(group * GROUP + lane) * length + input..][..4]
                .copy_from_slice(&four.map(i16::from));
        }
    }
    let mut taps: Vec<i16> = Vec::with_capacity(length);
    for (&slot, sums) in job.slots.iter().zip(sums.chunks_mut(job.groups)) {
        taps.clear();
        for (start, length) in job.runs() {
            taps.extend(job.window(slot)[start..][..length].iter().map(|&tap| i16::from(tap)));
        }
        for (sum, weights) in sums.as_flattened_mut().iter_mut().zip(weights.chunks(length)) {
            let products = taps.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b));
            *sum = products.fold(0, i32::wrapping_add);
        }
    }
}
