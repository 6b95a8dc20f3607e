//! Zeroed memory for a search that is growing. The system may refuse it, and the search goes on.

use std::hint::black_box;

use bytemuck::Zeroable;

/// If the system caps the address space, growth stops while this much is still free for threads and
/// the solver. Only Unix lets a program try for that much without being charged for it.
const HEADROOM: usize = if cfg!(unix) { 256 << 20 } else { 16 << 20 };
/// A tree or a cache may reach this size whatever the headroom.
const ALWAYS_GRANTED: usize = 4 << 20;

/// Like [`try_slice`], for an array of `N` items.
pub fn try_array<T: Zeroable, const N: usize>(held: usize) -> Option<Box<[T; N]>> {
    try_slice(N, held)?.try_into().ok()
}

/// Allocates `count` zeroed items for an owner that already has `held` of them. Returns None if the
/// system refuses, or if too little would be left.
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
