//! The memory of a tree. One atomic counter hands out its nodes, and all are freed at once.
//!
//! The nodes lie in chunks, and a chunk is reserved when it is first needed. If several threads
//! need the same new chunk at once, each reserves one, and all use the one that was installed
//! first. So no thread waits for another.

use super::memory::try_array;
use super::status::Block;
use super::sync::{AtomicUsize, OnceBox, Ordering, Zeroable};

/// `CHUNK` is the number of nodes in a chunk. A block never spans two.
pub struct Arena<N, const CHUNK: usize = { 1 << 14 }> {
    chunks: Box<[OnceBox<[N; CHUNK]>]>,
    asked: usize,
    /// The most nodes that the arena may hold. It drops below `asked` if the system refuses a
    /// chunk.
    capacity: AtomicUsize,
    used: AtomicUsize,
}

// Relaxed ordering is enough here, because the counters only keep blocks from overlapping.
// `AtomicStatus::publish` makes a block's contents visible, and `OnceBox` does so for a new chunk.
impl<N: Default + Zeroable, const CHUNK: usize> Arena<N, CHUNK> {
    /// An arena that may grow to `capacity` nodes.
    pub fn new(capacity: usize) -> Self {
        assert!(u32::try_from(capacity).is_ok());
        let chunks = (0..capacity.div_ceil(CHUNK)).map(|_| OnceBox::new()).collect();
        let (asked, used) = (capacity, AtomicUsize::new(0));
        Self { chunks, asked, capacity: AtomicUsize::new(capacity), used }
    }

    pub fn capacity(&self) -> usize {
        self.capacity.load(Ordering::Relaxed)
    }

    /// Whether the system has kept the arena below the size that was asked for.
    pub fn was_refused(&self) -> bool {
        self.capacity() < self.asked
    }

    /// The nodes that are still free.
    pub fn room(&self) -> usize {
        self.capacity().saturating_sub(self.used.load(Ordering::Relaxed))
    }

    /// Reserves a block of `moves` children and `filled` stones for the caller alone. Returns None
    /// if the arena is full.
    pub fn allocate(&self, moves: usize, filled: usize) -> Option<Block> {
        let (length, capacity) = (moves + filled, self.capacity());
        let start = |used: usize| {
            if used % CHUNK + length <= CHUNK { used } else { used.next_multiple_of(CHUNK) }
        };
        let grow = |used| Some(start(used) + length).filter(|&end| end <= capacity);
        let first = start(self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grow).ok()?);
        let held = first - first % CHUNK;
        if self.chunks[first / CHUNK].get_or_try_init(|| try_array(held).ok_or(())).is_err() {
            self.capacity.fetch_min(held, Ordering::Relaxed);
            return None;
        }
        Some(Block { first: first as u32, moves: moves as u16, filled: filled as u16 })
    }

    /// Frees every node. The chunks are kept for the next tree.
    pub fn clear(&mut self) {
        self.used = AtomicUsize::new(0);
    }

    /// The node of an index that lies in some block.
    pub fn node(&self, index: u32) -> &N {
        &self.rest_of_chunk(index)[0]
    }

    #[inline]
    pub fn children(&self, block: Block) -> &[N] {
        &self.rest_of_chunk(block.first)[..block.moves.into()]
    }

    /// The stones that are filled in before any child's move is made.
    #[inline]
    pub fn filled(&self, block: Block) -> &[N] {
        &self.rest_of_chunk(block.first)[block.moves.into()..][..block.filled.into()]
    }

    #[inline]
    fn rest_of_chunk(&self, index: u32) -> &[N] {
        let chunk = self.chunks[index as usize / CHUNK].get().expect("a block lies in a chunk");
        &chunk[index as usize % CHUNK..]
    }

    /// The nodes for which memory has been reserved.
    #[cfg(test)]
    pub fn reserved(&self) -> usize {
        self.chunks.iter().filter_map(OnceBox::get).count() * CHUNK
    }
}
