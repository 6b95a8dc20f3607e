//! The tree that all simulations of a search share, and how its blocks are built.
//!
//! Invariant: a block describes one exact position, which is its node's position plus the stones
//! filled in there. So a subtree moves to another block only if that block has the same position. A
//! move's proof may always move, because it holds under every lasting fill that leaves its cell
//! empty.

use super::arena::Arena;
use super::node::{Node, PRIOR_SCALE};
use super::status::Block;
use crate::board::{Board, Cell, Color, Size};

/// Moves in row order with their priors, which sum to 1.
pub type Priors = Vec<(Cell, f32)>;

pub struct Tree<N> {
    pub(super) arena: Arena<N>,
    pub(super) root: N,
}

impl<N: Node> Tree<N> {
    /// An empty tree that may grow to `bytes`.
    pub fn new(bytes: u64) -> Self {
        Self { arena: Arena::new((bytes / size_of::<N>() as u64) as usize), root: N::default() }
    }

    /// Whether a node with many moves might find no room.
    pub fn is_full(&self) -> bool {
        self.arena.room() < 2 * Size::MAX_AREA
    }

    /// The bytes that the tree is held to, if the system refused to give it more.
    pub fn refused_beyond(&self) -> Option<usize> {
        self.arena.was_refused().then(|| self.arena.capacity() * size_of::<N>())
    }

    pub(super) fn children(&self, node: &N) -> &[N] {
        node.status().load().block().map_or(&[], |block| self.arena.children(block))
    }

    /// The children of the root.
    pub(super) fn moves(&self) -> &[N] {
        self.children(&self.root)
    }

    /// Replaces the tree by a root with these moves. The root counts as analysed, so it never gets
    /// any other move.
    pub(super) fn plant(&mut self, priors: &Priors) {
        self.arena.clear();
        self.root = N::default();
        let block = self.with_moves(priors, 0).expect("the smallest arena holds a root");
        self.root.status().publish(block, true);
    }

    /// Builds a block of untried moves, with the stones that `filled` adds to `board`. The caller
    /// must publish it. Returns None if the tree is full.
    pub(super) fn build(&self, priors: &Priors, board: &Board, filled: &Board) -> Option<Block> {
        let added = filled.occupied() - board.occupied();
        let block = self.with_moves(priors, added.len())?;
        for (node, cell) in self.arena.filled(block).iter().zip(added) {
            let is_white = filled.stones(Color::White).contains(cell);
            node.set_stone(cell.into(), if is_white { Color::White } else { Color::Black });
        }
        Some(block)
    }

    /// Builds a new block for the position of `node`, in which the old moves keep their subtrees.
    /// The caller must publish it. Returns None if `node` is a leaf or the tree is full.
    pub(super) fn rebuild(&self, priors: &Priors, node: &N) -> Option<Block> {
        let old = node.status().load().block()?;
        let block = self.with_moves(priors, old.filled.into())?;
        for (node, stone) in self.arena.filled(block).iter().zip(self.arena.filled(old)) {
            node.set_stone(stone.spot(), stone.color());
        }
        self.inherit(block, self.arena.children(old), true);
        Some(block)
    }

    fn with_moves(&self, priors: &Priors, filled: usize) -> Option<Block> {
        let block = self.arena.allocate(priors.len(), filled)?;
        for (node, &(cell, prior)) in self.arena.children(block).iter().zip(priors) {
            node.set_move(cell.into(), (prior * PRIOR_SCALE) as u16);
        }
        Some(block)
    }

    /// Hands the statistics and proofs of `old` children to the same moves of a block that is not
    /// yet published. With `same_position`, it hands over their subtrees too.
    pub(super) fn inherit(&self, block: Block, old: &[N], same_position: bool) {
        for child in self.arena.children(block) {
            let Some(old) = same_move(old, child) else { continue };
            if same_position {
                child.status().copy_from(old.status());
            } else if let Some(winner) = old.winner() {
                child.prove(winner);
            }
            // These come second, so that a child with children also has its evaluation.
            child.copy_statistics(old);
        }
    }

    /// `board`, the position of `node`, with the stones that are filled in at `node`.
    pub(super) fn filled_board(&self, node: &N, board: &Board) -> Board {
        let stones = node.status().load().block().map_or(&[][..], |block| self.arena.filled(block));
        stones.iter().fold(*board, |board, stone| board.with(stone.color(), stone.cell()))
    }
}

/// The one of `children`, which are in row order, that makes the move of `node`.
pub(super) fn same_move<'a, N: Node>(children: &'a [N], node: &N) -> Option<&'a N> {
    let index = children.binary_search_by_key(&node.spot().0, |child| child.spot().0).ok()?;
    Some(&children[index])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::network::NetworkNode;
    use crate::search::playout::PlayoutNode;

    #[test]
    fn a_node_takes_at_most_half_a_cache_line() {
        assert_eq!([size_of::<NetworkNode>(), size_of::<PlayoutNode>()], [32, 24]);
    }

    #[test]
    fn memory_is_reserved_as_the_tree_grows() {
        let arena = Tree::<NetworkNode>::new(1 << 36).arena;
        assert_eq!(arena.reserved(), 0);
        for blocks in 1..=1000 {
            let block = arena.allocate(300, 61).unwrap();
            assert_eq!((arena.children(block).len(), arena.filled(block).len()), (300, 61));
            assert!((blocks * 361..blocks * 370 + 20_000).contains(&arena.reserved()));
        }
    }

    #[test]
    #[should_panic(expected = "proved for both players")]
    fn a_node_that_is_proved_both_ways_is_a_panic() {
        let node = PlayoutNode::default();
        node.prove(Color::White);
        node.prove(Color::White);
        assert_eq!(node.winner(), Some(Color::White));
        node.prove(Color::Black);
    }
}
