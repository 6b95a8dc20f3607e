//! The memory of a tree: nodes handed out in runs by one atomic counter, and freed all at once.

use super::node::{Block, Node};
use super::sync::{AtomicUsize, Ordering};

pub struct Arena {
    nodes: Box<[Node]>,
    used: AtomicUsize,
}

impl Arena {
    /// Every node must be unlinked, as zeroed memory is.
    pub fn new(nodes: Box<[Node]>) -> Self {
        assert!(u32::try_from(nodes.len()).is_ok());
        Self { nodes, used: AtomicUsize::new(0) }
    }

    pub fn capacity(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes that are still free.
    pub fn room(&self) -> usize {
        self.nodes.len() - self.used.load(Ordering::Relaxed)
    }

    /// Room for `moves` children and `filled` stones that no other call gets, unless it is full.
    pub fn allocate(&self, moves: usize, filled: usize) -> Option<Block> {
        let grow = |used| Some(used + moves + filled).filter(|&end| end <= self.nodes.len());
        // Relaxed: the counter only keeps runs apart. `Node::publish` orders what is written there.
        let first = self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grow).ok()?;
        Some(Block { first: first as u32, moves: moves as u16, filled: filled as u16 })
    }

    pub fn clear(&mut self) {
        self.used = AtomicUsize::new(0);
    }

    pub fn children(&self, block: Block) -> &[Node] {
        &self.nodes[block.first as usize..][..block.moves.into()]
    }

    /// The stones that are filled in before any child's move is made.
    pub fn filled(&self, block: Block) -> &[Node] {
        &self.nodes[block.first as usize + usize::from(block.moves)..][..block.filled.into()]
    }
}
