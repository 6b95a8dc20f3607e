//! A tree that carries what one search learned into the next.

use std::collections::BinaryHeap;

use super::node::Node;
use super::status::Block;
use super::tree::{Priors, Tree, same_move};
use super::{Root, RootPosition};
use crate::board::{Board, Cell, CellSet, Color};
use crate::stop::Stop;

/// The most moves by which a new root may lie below the old one.
const MAX_DEPTH: usize = 10;

/// Two trees that take turns: a new root copies its subtree out of the last search's tree.
pub struct ReusableTree<N> {
    current: Tree<N>,
    position: Option<RootPosition>,
    previous: Tree<N>,
    /// The root of `previous`. It is None unless `previous` still holds the whole tree of the
    /// search before.
    previous_position: Option<RootPosition>,
}

impl<N: Node> ReusableTree<N> {
    /// The two trees together may grow to `bytes`.
    pub fn new(bytes: u64) -> Self {
        let [current, previous] = [(); 2].map(|()| Tree::new(bytes / 2));
        Self { current, position: None, previous, previous_position: None }
    }

    pub fn tree(&self) -> &Tree<N> {
        &self.current
    }

    /// Whether a search of `root` can go on in the tree as it is.
    pub fn has_root(&self, root: &Root) -> bool {
        let moves: CellSet = self.current.moves().iter().map(Node::cell).collect();
        self.position == Some(root.position) && root.moves.is_subset(moves)
    }

    /// Starts a tree at `position`, with the moves in `priors`. With `reuse`, those moves inherit
    /// what the last tree knows of them. `stop` can cut the copying short.
    pub(super) fn plant(
        &mut self,
        position: &RootPosition,
        priors: &Priors,
        reuse: bool,
        stop: &dyn Stop,
    ) {
        let is_useful = |old: &RootPosition| reuse && old.real.size() == position.real.size();
        self.previous_position = self.position.replace(*position).filter(is_useful);
        if self.previous_position.is_some() {
            std::mem::swap(&mut self.current, &mut self.previous);
        }
        self.current.plant(priors);
        if let Some(old) = &self.previous_position
            && let Some((node, filled)) = find(&self.previous, old, &position.real, position.mover)
        {
            self.take_statistics(node);
            // Statistics and proofs carry over between fills, but a subtree describes one exact
            // board.
            if filled == position.filled {
                copy_subtrees(&self.previous, node, &self.current, stop);
            }
        }
    }

    fn take_statistics(&self, old: &N) {
        let root = &self.current.root;
        if old.visits() > 0 {
            root.copy_statistics(old);
        }
        let block = root.status().load().block().expect("a root has moves");
        self.current.inherit(block, self.previous.children(old), false);
    }

    /// Goes back to the tree from before the last root was planted, if that was kept.
    pub fn revert(&mut self) {
        if self.previous_position.is_some() {
            std::mem::swap(&mut self.current, &mut self.previous);
            self.position = self.previous_position.take();
        }
    }

    /// The position as the tree has filled it in, if the tree has children for it.
    pub fn fill_of(&self, board: &Board, mover: Color) -> Option<Board> {
        let (node, filled) = find(&self.current, self.position.as_ref()?, board, mover)?;
        node.status().load().block().map(|_| filled)
    }

    /// A move that the tree has proved to win a position at or below its root.
    pub fn winning_move(&self, board: &Board, mover: Color) -> Option<Cell> {
        let (node, _) = find(&self.current, self.position.as_ref()?, board, mover)?;
        let moves = self.current.children(node);
        moves.iter().find(|child| child.winner() == Some(mover)).map(Node::cell)
    }
}

/// The node of `tree` for a real position, and its filled board. If several orders of moves lead
/// there, the most visited node is taken.
fn find<'a, N: Node>(
    tree: &'a Tree<N>,
    root: &RootPosition,
    board: &Board,
    mover: Color,
) -> Option<(&'a N, Board)> {
    let played = board.occupied() - root.real.occupied();
    (played.len() <= MAX_DEPTH).then(|| find_below(tree, &tree.root, root, (board, mover)))?
}

fn find_below<'a, N: Node>(
    tree: &'a Tree<N>,
    node: &'a N,
    at: &RootPosition,
    wanted: (&Board, Color),
) -> Option<(&'a N, Board)> {
    if (&at.real, at.mover) == wanted {
        return Some((node, at.filled));
    }
    let played = wanted.0.stones(at.mover);
    let on_the_way = tree.children(node).iter().filter(|child| played.contains(child.cell()));
    let found = on_the_way.filter_map(|child| {
        let real = at.real.with(at.mover, child.cell());
        let filled = tree.filled_board(child, &at.filled.with(at.mover, child.cell()));
        find_below(tree, child, &RootPosition { real, filled, mover: !at.mover }, wanted)
    });
    found.max_by_key(|(node, _)| node.visits())
}

/// Copies what lies below `old_root`, most visited nodes first, until it is stopped or half of the
/// new arena is used. The other nodes become leaves that keep their statistics and proofs.
fn copy_subtrees<N: Node>(old: &Tree<N>, old_root: &N, new: &Tree<N>, stop: &dyn Stop) {
    let mut queue = CopyQueue { nodes: Vec::new(), by_visits: BinaryHeap::new() };
    for child in new.moves() {
        if let Some(source) = same_move(old.children(old_root), child) {
            queue.add(source, child);
        }
    }
    let mut room = new.arena.capacity() / 2;
    while let Some((from, block, to)) = queue.most_visited() {
        let (moves, filled) = (block.moves.into(), block.filled.into());
        if moves + filled > room || stop.should_stop() {
            return;
        }
        room -= moves + filled;
        let Some(copy) = new.arena.allocate(moves, filled) else { return };
        for (source, target) in old.arena.children(block).iter().zip(new.arena.children(copy)) {
            target.set_move(source.spot(), source.prior());
            target.copy_statistics(source);
            queue.add(source, target);
        }
        for (source, target) in old.arena.filled(block).iter().zip(new.arena.filled(copy)) {
            target.set_stone(source.spot(), source.color());
        }
        to.status().publish(copy, from.status().load().is_analysed());
    }
}

/// Old nodes whose blocks are still to be copied, each with its new node.
struct CopyQueue<'a, N> {
    nodes: Vec<(&'a N, Block, &'a N)>,
    by_visits: BinaryHeap<(u32, usize)>,
}

impl<'a, N: Node> CopyQueue<'a, N> {
    fn add(&mut self, from: &'a N, to: &'a N) {
        let status = from.status().load();
        if let Some(winner) = status.winner() {
            to.prove(winner);
        }
        if let Some(block) = status.block() {
            self.by_visits.push((from.visits(), self.nodes.len()));
            self.nodes.push((from, block, to));
        }
    }

    fn most_visited(&mut self) -> Option<(&'a N, Block, &'a N)> {
        self.by_visits.pop().map(|(_, index)| self.nodes[index])
    }
}
