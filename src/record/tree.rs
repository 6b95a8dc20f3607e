//! All of one game's record, in no dialect: its moves, variations, comments and other properties.

use std::fmt::Display;
use std::iter;
use std::ops::{Index, IndexMut};

use crate::board::{Cell, Color, Move, Size};

/// Deeper variations are refused.
pub(super) const MAX_DEPTH: usize = 10_000;

/// The nodes are named by their numbers. The first child of each is its main line.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub(super) size: Size,
    pub(super) nodes: Vec<Node>,
}

/// A node sets up stones or makes a move, but not both. The root makes no move.
#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    /// Cells, each once, and what is put on them.
    pub(super) stones: Vec<(Cell, Option<Color>)>,
    pub(super) action: Option<(Color, Move)>,
    /// The resignation is a forfeit.
    pub(super) is_forfeit: bool,
    /// The player to move after this node, if the record says.
    pub(super) turn: Option<Color>,
    pub(super) properties: Vec<Property>,
    pub(super) parent: usize,
    pub(super) children: Vec<usize>,
    /// The byte of the text at which a fault in this node is reported.
    pub(super) place: usize,
}

/// The values are escaped as in SGF, since only a property's owner knows what a `\:` means in it.
#[derive(Clone, Debug)]
pub(super) struct Property {
    pub name: String,
    pub values: Vec<String>,
}

impl Property {
    /// Whether it can be written as it is, without changing what comes after it.
    pub fn is_well_formed(&self) -> bool {
        let is_escaped = |value: &String| {
            let bare = value.replace("\\\\", "").replace("\\]", "");
            !bare.contains(']') && !bare.ends_with('\\')
        };
        // A node holds these in other fields, so here they would change the position unchecked.
        let is_position =
            ["B", "W", "AB", "AW", "AE", "PL", "SZ", "GM"].contains(&self.name.as_str());
        let is_name =
            !is_position && self.name.bytes().all(|letter| letter.is_ascii_alphanumeric());
        is_name
            && !self.name.is_empty()
            && !self.values.is_empty()
            && self.values.iter().all(is_escaped)
    }
}

impl Tree {
    pub const ROOT: usize = 0;

    pub(super) fn new(size: Size) -> Self {
        Self { size, nodes: vec![Node::default()] }
    }

    /// The number of nodes below the root.
    pub fn descendants(&self) -> usize {
        self.nodes.len() - 1
    }

    /// Adds `node` as the last child of `parent`.
    pub(super) fn add(&mut self, parent: usize, node: Node) -> usize {
        let added = self.nodes.len();
        self.nodes.push(Node { parent, ..node });
        self[parent].children.push(added);
        added
    }

    /// The node of this move from the position at `parent`. A new move becomes the last variation.
    pub fn play(&mut self, parent: usize, color: Color, action: impl Into<Move>) -> usize {
        let action = Some((color, action.into()));
        let mut unseen: Vec<_> = self[parent].children.iter().rev().copied().collect();
        while let Some(node) = unseen.pop() {
            if self[node].action == action {
                return node;
            } else if self[node].keeps_the_board() {
                unseen.extend(self[node].children.iter().rev());
            }
        }
        self.add(parent, Node { action, ..Node::default() })
    }

    pub(super) fn main_line(&self) -> impl Iterator<Item = usize> {
        self.line_from(Self::ROOT)
    }

    /// `node`, and the main line below it.
    pub(super) fn line_from(&self, node: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(node), |&node| self[node].children.first().copied())
    }

    /// Makes the main line pass through `node`.
    pub(super) fn promote(&mut self, mut node: usize) {
        while node != Self::ROOT {
            let parent = self[node].parent;
            let siblings = &mut self[parent].children;
            let rank = siblings.iter().position(|&sibling| sibling == node).unwrap_or_default();
            siblings[..=rank].rotate_right(1);
            node = parent;
        }
    }
}

impl Index<usize> for Tree {
    type Output = Node;

    fn index(&self, node: usize) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<usize> for Tree {
    fn index_mut(&mut self, node: usize) -> &mut Node {
        &mut self.nodes[node]
    }
}

impl Node {
    pub(super) fn keeps_the_board(&self) -> bool {
        self.action.is_none() && self.stones.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.properties.iter().any(|property| property.name == name)
    }

    /// A text property without its escapes, or nothing.
    pub(super) fn text(&self, name: &str) -> String {
        let property = self.properties.iter().find(|property| property.name == name);
        unescaped(property.map_or("", |property| &property.values[0]))
    }

    /// Gives a property these values, or removes it if there are none.
    pub fn set(&mut self, name: &str, values: impl IntoIterator<Item: Display>) {
        let values: Vec<_> = values.into_iter().map(|value| escaped(&value.to_string())).collect();
        match self.properties.iter_mut().find(|property| property.name == name) {
            _ if values.is_empty() => self.properties.retain(|property| property.name != name),
            Some(property) => property.values = values,
            None => self.properties.push(Property { name: name.to_owned(), values }),
        }
    }

    /// Adds a paragraph to the comment.
    pub fn comment(&mut self, text: &str) {
        match self.properties.iter_mut().find(|property| property.name == "C") {
            _ if text.is_empty() => {}
            Some(comment) => comment.values[0].extend(["\n\n", &escaped(text)]),
            None => self.set("C", [text]),
        }
    }
}

pub(super) fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

fn unescaped(value: &str) -> String {
    let value = value.replace("\r\n", "\n");
    let (mut chars, mut text) = (value.chars(), String::new());
    while let Some(next) = chars.next() {
        match next {
            '\\' => text.extend(chars.next().filter(|&escaped| escaped != '\n')),
            plain => text.push(plain),
        }
    }
    text
}
