//! Zeroed memory for a search that is growing. The system may refuse it, and the search goes on.

use std::hint::black_box;

use bytemuck::Zeroable;

/// Where the system caps the address space, this much is left for threads and the solver.
const HEADROOM: usize = 256 << 20;
/// A tree or a cache may reach this size whatever the headroom.
const ALWAYS_GRANTED: usize = 4 << 20;

/// `N` more items for an owner that already has `held` of them.
pub fn try_array<T: Zeroable, const N: usize>(held: usize) -> Option<Box<[T; N]>> {
    try_slice(N, held)?.try_into().ok()
}

/// `count` more items for an owner that already has `held` of them.
pub fn try_slice<T: Zeroable>(count: usize, held: usize) -> Option<Box<[T]>> {
    let items = bytemuck::try_zeroed_slice_box(count).ok()?;
    ((held + count) * size_of::<T>() <= ALWAYS_GRANTED || has_headroom()).then_some(items)
}

fn has_headroom() -> bool {
    let mut trial = Vec::<u8>::new();
    let is_granted = trial.try_reserve_exact(HEADROOM).is_ok();
    black_box(trial);
    is_granted
}
