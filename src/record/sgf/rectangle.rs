//! A swap of pieces turns a rectangle, which HexGui cannot do. So such a game is written on the
//! board that it ends on, and what happens on the other board is mirrored.
//!
//! ```text
//! SZ[7:5];B[g2];W[swap-pieces];B[a1]    becomes    SZ[5:7]SWAP[pieces];B[pass];W[b7];B[a1]
//! ```
//!
//! The root's `SWAP` lets Toluene read that as the swap again. Any other swap of pieces, as in a
//! variation, becomes a swap of sides in the mirrored game.

use crate::board::{Cell, Color, Move};
use crate::record::tree::{Node, Tree};

const MARK: &str = "SWAP";
/// The properties whose values begin with a cell.
const MARKUP: [&str; 6] = ["LB", "TR", "CR", "SQ", "MA", "SL"];

pub fn avoid_swaps(tree: &mut Tree) {
    if tree.size.is_square() {
        return;
    }
    if let Some([(first, Move::Place(cell)), (swap, Move::SwapPieces)]) = opening(tree) {
        part_other_replies(tree, first);
        turn_all_but(tree, swap);
        tree[first].action = Some((Color::Black, Move::Pass));
        tree[swap].action = Some((Color::White, cell.transposed().into()));
        tree[Tree::ROOT].set(MARK, ["pieces"]);
    }
    let is_swap = |node: &Node| matches!(node.action, Some((_, Move::SwapPieces)));
    let is_turned = inherited(tree, |node, above| above != is_swap(&tree[node]));
    let ends_turned = tree.main_line().last().is_some_and(|node| is_turned[node]);
    if ends_turned {
        tree.size = tree.size.transposed();
        tree[Tree::ROOT].turn.get_or_insert(Color::Black);
    }
    for (node, is_turned) in tree.nodes.iter_mut().zip(is_turned) {
        if let Some((color, Move::SwapPieces)) = node.action {
            node.action = Some((!color, Move::SwapSides));
        }
        if is_turned != ends_turned {
            transpose_cells(node);
            exchange_colors(node);
        }
    }
}

/// Undoes the first part of [`avoid_swaps`], unless the opening has been edited since.
pub fn restore_swap(tree: &mut Tree) {
    if tree[Tree::ROOT].text(MARK) == "pieces"
        && let Some([(first, Move::Pass), (swap, Move::Place(cell))]) = opening(tree)
        && tree[first].children.len() == 1
    {
        turn_all_but(tree, swap);
        tree[first].action = Some((Color::Black, cell.transposed().into()));
        tree[swap].action = Some((Color::White, Move::SwapPieces));
        tree[Tree::ROOT].set(MARK, [""; 0]);
    }
}

/// The main line's first two moves, if they are Black's and then at once White's on an empty board.
fn opening(tree: &Tree) -> Option<[(usize, Move); 2]> {
    let first = tree.main_line().find(|&node| !tree[node].keeps_the_board())?;
    let second = *tree[first].children.first()?;
    match [tree[first].action?, tree[second].action?] {
        [(Color::Black, a), (Color::White, b)] => Some([(first, a), (second, b)]),
        _ => None,
    }
}

/// The first move is about to become a pass, so its other replies get a copy of it.
fn part_other_replies(tree: &mut Tree, first: usize) {
    let children = tree[first].children.split_off(1);
    if !children.is_empty() {
        let copy =
            tree.add(tree[first].parent, Node { action: tree[first].action, ..Node::default() });
        for &child in &children {
            tree[child].parent = copy;
        }
        tree[copy].children = children;
    }
}

/// Turns the board, and mirrors every line but that from `swap` on, which is on the main line.
fn turn_all_but(tree: &mut Tree, swap: usize) {
    tree.size = tree.size.transposed();
    let is_below = inherited(tree, |node, above| above || node == swap);
    let above: Vec<_> = tree.main_line().take_while(|&node| node != swap).collect();
    for (node, _) in tree.nodes.iter_mut().zip(is_below).filter(|(_, is_below)| !is_below) {
        transpose_cells(node);
        exchange_colors(node);
    }
    // Black still moves first.
    for node in above {
        exchange_colors(&mut tree[node]);
    }
}

/// A flag for each node, from the node and its parent's flag.
fn inherited(tree: &Tree, flag: impl Fn(usize, bool) -> bool) -> Vec<bool> {
    let (mut flags, mut unseen) = (vec![false; tree.nodes.len()], vec![(Tree::ROOT, false)]);
    while let Some((node, above)) = unseen.pop() {
        flags[node] = flag(node, above);
        unseen.extend(tree[node].children.iter().map(|&child| (child, flags[node])));
    }
    flags
}

fn transpose_cells(node: &mut Node) {
    if let Some((_, Move::Place(cell))) = &mut node.action {
        *cell = cell.transposed();
    }
    node.stones.iter_mut().for_each(|(cell, _)| *cell = cell.transposed());
    let markup = node.properties.iter_mut().filter(|it| MARKUP.contains(&it.name.as_str()));
    for value in markup.flat_map(|property| &mut property.values) {
        let end = value.find(':').unwrap_or(value.len());
        if let Ok(cell) = value[..end].parse::<Cell>() {
            value.replace_range(..end, &cell.transposed().to_string());
        }
    }
}

fn exchange_colors(node: &mut Node) {
    let stones = node.stones.iter_mut().filter_map(|(_, color)| color.as_mut());
    let mover = node.action.as_mut().map(|(color, _)| color);
    stones.chain(mover).chain(&mut node.turn).for_each(|color| *color = !*color);
}
