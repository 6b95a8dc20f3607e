//! Carries what the last search learned about a position into the next one.

use std::collections::BinaryHeap;

use super::node::{Block, Node};
use super::tree::Tree;
use crate::board::{Board, Color};
use crate::control::Control;

/// The position at the root of a tree.
#[derive(Clone, Copy, PartialEq)]
pub struct RootPosition {
    /// The stones really played.
    pub real: Board,
    /// The stones that the tree's moves are made on.
    pub filled: Board,
    pub mover: Color,
}

/// The moves by which a reused root may lie below the old one.
const MAX_DEPTH: usize = 10;

/// Gives the freshly built root of `new` the statistics that `old` has for its position, and the
/// subtrees too if both filled it in alike.
pub fn carry_over(
    (old, old_root): (&Tree, &RootPosition),
    (new, new_root): (&Tree, &RootPosition),
    control: &Control,
) {
    let Some((node, filled)) = find(old, old_root, &new_root.real, new_root.mover) else { return };
    let Some(block) = new.root.link().block() else { return };
    if node.visits() > 0 {
        new.root.copy_statistics(node);
    }
    new.inherit(block, old.children(node), false);
    if filled == new_root.filled {
        copy_subtrees(old, old.children(node), new, control);
    }
}

/// The most visited node of `tree` for a real position, and its filled board.
pub fn find<'a>(
    tree: &'a Tree,
    root: &RootPosition,
    board: &Board,
    mover: Color,
) -> Option<(&'a Node, Board)> {
    let played = board.occupied() - root.real.occupied();
    (played.len() <= MAX_DEPTH).then(|| find_below(tree, &tree.root, root, (board, mover)))?
}

fn find_below<'a>(
    tree: &'a Tree,
    node: &'a Node,
    at: &RootPosition,
    goal: (&Board, Color),
) -> Option<(&'a Node, Board)> {
    if (&at.real, at.mover) == goal {
        return Some((node, at.filled));
    }
    let played = goal.0.stones(at.mover);
    let on_the_way = tree.children(node).iter().filter(|child| played.contains(child.cell()));
    let found = on_the_way.filter_map(|child| {
        let real = at.real.with(at.mover, child.cell());
        let filled = tree.filled_board(child, &at.filled.with(at.mover, child.cell()));
        find_below(tree, child, &RootPosition { real, filled, mover: !at.mover }, goal)
    });
    found.max_by_key(|(node, _)| node.visits())
}

/// Copies the most visited nodes first, until time is up or half the arena is used. The others
/// become leaves that keep their statistics and proofs.
fn copy_subtrees(old: &Tree, old_children: &[Node], new: &Tree, control: &Control) {
    let mut queue = Queue::default();
    for child in new.children(&new.root) {
        if let Ok(index) = old_children.binary_search_by_key(&child.spot(), Node::spot) {
            queue.add(&old_children[index], child);
        }
    }
    let mut room = new.arena.capacity() / 2;
    while let Some((from, block, to)) = queue.most_visited() {
        let (moves, filled) = (block.moves.into(), block.filled.into());
        if moves + filled > room || control.should_stop() {
            return;
        }
        room -= moves + filled;
        let Some(copy) = new.arena.allocate(moves, filled) else { return };
        let sources = old.arena.children(block).iter().chain(old.arena.filled(block));
        let targets = new.arena.children(copy).iter().chain(new.arena.filled(copy));
        for (source, target) in sources.zip(targets) {
            target.reset(source.spot(), source.label());
            target.copy_statistics(source);
            queue.add(source, target);
        }
        to.publish(copy, from.link().is_analysed());
    }
}

/// Old nodes whose blocks are still to be copied, each with its new node.
#[derive(Default)]
struct Queue<'a> {
    nodes: Vec<(&'a Node, Block, &'a Node)>,
    by_visits: BinaryHeap<(u32, usize)>,
}

impl<'a> Queue<'a> {
    fn add(&mut self, from: &'a Node, to: &'a Node) {
        let link = from.link();
        if let Some(wins) = link.proved() {
            to.prove(wins);
        }
        if let Some(block) = link.block() {
            self.by_visits.push((from.visits(), self.nodes.len()));
            self.nodes.push((from, block, to));
        }
    }

    fn most_visited(&mut self) -> Option<(&'a Node, Block, &'a Node)> {
        self.by_visits.pop().map(|(_, index)| self.nodes[index])
    }
}
