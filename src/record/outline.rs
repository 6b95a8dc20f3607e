//! A record's whole tree as plain data, for a program that shows it and adds to it.
//!
//! Each node comes with the change that it makes to the board, so that program needs no rule about
//! set-up, turns or the two meanings of a swap.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Record;
use super::replay::Replay;
use super::tree::{MAX_DEPTH, Node, Property, Tree};
use crate::board::{Board, Cell, Color, Game, Size};

/// A page with more nodes would be too slow to use.
const MAX_NODES: usize = 50_000;
const MAX_SPELT_COMMENT: usize = 100;

#[derive(Serialize, Deserialize)]
pub(crate) struct Outline {
    size: String,
    /// The root comes first, and each node after its parent and its elder siblings.
    nodes: Vec<OutlineNode>,
    /// The node of the position that the record names.
    current: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OutlineNode {
    parent: usize,
    /// A colour and its move.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    action: Option<[String; 2]>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    forfeit: bool,
    /// Cells, each with the colour that is set up there, or none to empty it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stones: Vec<(String, Option<String>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    /// All properties but the above, with their values escaped as in SGF.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<(String, Vec<String>)>,
    /// What follows from the node. It is missing if the node, or one above it, is illegal.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    after: Option<After>,
}

#[derive(Serialize)]
struct After {
    width: usize,
    height: usize,
    /// The cells that differ from the parent's board.
    changes: Vec<(String, Option<String>)>,
    to_move: String,
}

fn named((cell, color): (Cell, Option<Color>)) -> (String, Option<String>) {
    (cell.to_string(), color.map(|color| color.to_string()))
}

impl After {
    fn new(before: &Board, replay: &Replay) -> Self {
        let board = replay.game.board();
        let differ = |color| {
            (before.stones(color) - board.stones(color))
                | (board.stones(color) - before.stones(color))
        };
        let changed = differ(Color::Black) | differ(Color::White);
        Self {
            width: board.size().width(),
            height: board.size().height(),
            changes: changed.iter().map(|cell| named((cell, board.color_at(cell)))).collect(),
            to_move: replay.to_move().to_string(),
        }
    }
}

impl Outline {
    pub fn of(record: &Record) -> Result<Self, String> {
        let (tree, line) = record.tree_with_game();
        check_count(tree.nodes.len())?;
        let (mut nodes, mut current) = (Vec::new(), 0);
        let mut pending = vec![(Tree::ROOT, 0, Some(Rc::new(Replay::new(tree.size))))];
        while let Some((number, parent, replay)) = pending.pop() {
            let (node, index) = (&tree[number], nodes.len());
            let mut after = None;
            let replay = replay.and_then(|shared| {
                let mut replay = Rc::unwrap_or_clone(shared);
                let before = *replay.game.board();
                replay.enter(&tree, number, true).ok()?;
                after = Some(After::new(&before, &replay));
                Some(Rc::new(replay))
            });
            nodes.push(OutlineNode { parent, after, ..OutlineNode::of(node) });
            if line.last() == Some(&number) {
                current = index;
            }
            pending.extend(node.children.iter().rev().map(|&child| (child, index, replay.clone())));
        }
        Ok(Self { size: tree.size.to_string(), nodes, current })
    }

    /// The SGF of the whole tree, and the game that leads to the current node.
    pub fn write(&self) -> Result<(String, Game), String> {
        let mut tree = self.tree()?;
        let upwards = |&node: &usize| (node != Tree::ROOT).then(|| tree[node].parent);
        let mut path: Vec<_> = std::iter::successors(Some(self.current), upwards).collect();
        let mut replay = Replay::new(tree.size);
        while let Some(number) = path.pop() {
            replay.enter(&tree, number, true).map_err(|why| format!("node {number}: {why}"))?;
        }
        replay.settle_turn();
        keep_main_line_legal(&mut tree);
        Ok((tree.into_sgf(), replay.game))
    }

    fn tree(&self) -> Result<Tree, String> {
        check_count(self.nodes.len())?;
        if self.current >= self.nodes.len() {
            return Err(format!("there is no node {}", self.current));
        }
        let mut tree = Tree::new(self.size.parse::<Size>().map_err(|error| error.to_string())?);
        for (index, given) in self.nodes.iter().enumerate() {
            let node = given.node().map_err(|why| format!("node {index}: {why}"))?;
            match index {
                0 if node.action.is_some() => return Err("the root has a move".into()),
                0 => tree[Tree::ROOT] = node,
                _ if given.parent >= index => {
                    return Err(format!("node {index} precedes its parent"));
                }
                _ => drop(tree.add(given.parent, node)),
            }
        }
        let mut depths = vec![0; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().skip(1) {
            depths[index] = depths[node.parent] + usize::from(tree[node.parent].children.len() > 1);
        }
        if depths.iter().any(|&depth| depth >= MAX_DEPTH) {
            return Err(format!("variations nest more than {MAX_DEPTH} deep"));
        }
        Ok(tree)
    }
}

/// A record whose main line is illegal cannot be read. If a deletion has left an illegal variation
/// in front, the main line ends in a note before it.
fn keep_main_line_legal(tree: &mut Tree) {
    let (mut replay, mut next) = (Replay::new(tree.size), Some(Tree::ROOT));
    while let Some(number) = next {
        if replay.enter(tree, number, true).is_err() {
            let (parent, mut note) = (tree[number].parent, Node::default());
            note.set("C", Some("The next variation is illegal."));
            tree.add(parent, note);
            return tree[parent].children.rotate_right(1);
        }
        next = tree[number].children.first().copied();
    }
}

fn check_count(nodes: usize) -> Result<(), String> {
    let refusal = || format!("the record has {nodes} nodes, and a tree may have {MAX_NODES}");
    (nodes <= MAX_NODES).then_some(()).ok_or_else(refusal)
}

impl OutlineNode {
    fn of(node: &Node) -> Self {
        // A long comment is sent only once, as text, so that the largest record fits in a message.
        let is_sent =
            |one: &&Property| one.name != "C" || one.values.concat().len() <= MAX_SPELT_COMMENT;
        let property = |one: &Property| (one.name.clone(), one.values.clone());
        Self {
            action: node.action.map(|(color, action)| [color.to_string(), action.to_string()]),
            forfeit: node.is_forfeit,
            stones: node.stones.iter().copied().map(named).collect(),
            turn: node.turn.map(|color| color.to_string()),
            comment: node.text("C"),
            properties: node.properties.iter().filter(is_sent).map(property).collect(),
            ..Self::default()
        }
    }

    fn node(&self) -> Result<Node, Box<dyn std::error::Error>> {
        let mut node = Node { is_forfeit: self.forfeit, ..Node::default() };
        if let Some([color, action]) = &self.action {
            node.action = Some((color.parse()?, action.parse()?));
        }
        for (cell, color) in &self.stones {
            node.stones.push((cell.parse()?, color.as_deref().map(str::parse).transpose()?));
        }
        node.turn = self.turn.as_deref().map(str::parse).transpose()?;
        for (name, values) in self.properties.iter().cloned() {
            let property = Property { name, values };
            if !property.is_well_formed() {
                return Err(format!("'{}' is not a property in SGF's form", property.name).into());
            }
            node.properties.push(property);
        }
        // A comment that has not changed keeps its spelling.
        if node.text("C") != self.comment {
            node.set("C", Some(&self.comment).filter(|text| !text.is_empty()));
        }
        Ok(node)
    }
}
