//! From an SGF game in any dialect to a tree.

use std::collections::BTreeMap;

use nom::Offset;

use super::dialect::Dialect;
use super::rectangle;
use super::syntax::{self, RawNode};
use crate::board::{Cell, Color, Move, Size};
use crate::record::fault::Fault;
use crate::record::read::Parsed;
use crate::record::selection::Selection;
use crate::record::surroundings::Surroundings;
use crate::record::tree::{Node, Property, Tree};

/// The properties that set up stones, in the order in which they apply.
pub const STONES: [(&str, Option<Color>); 3] =
    [("AE", None), ("AB", Some(Color::Black)), ("AW", Some(Color::White))];
/// What the writer says afresh about the file and the board.
const FILE_PROPERTIES: [&str; 5] = ["FF", "GM", "CA", "AP", "SZ"];
/// A range such as `a1:s19` stands for many stones, so the file's size does not bound them.
const MAX_SETUP_STONES: usize = 2_000_000;

pub fn read(text: &str, selection: Selection) -> Result<Parsed<'_>, Fault<'_>> {
    let (nodes, surroundings) = chosen_game(text, selection)?;
    if let Some(place) = nodes.iter().find_map(RawNode::swallowed) {
        let cause = "the text before this property takes it in; if that ends in a backslash, double \
                     it, and if the file is not in UTF-8, name its encoding, as in CA[Shift_JIS]";
        return Err(Fault::at(place, cause));
    }
    // These belong on the root, but must not go unread elsewhere.
    let anywhere = |name| nodes.iter().flat_map(move |node| node.values(name));
    if let Some(kind) = anywhere("GM").find(|&kind| kind != "11") {
        return Err(Fault::at(kind, format!("GM[{kind}] is not Hex, which is GM[11]")));
    }
    let mut size = selection.size;
    for word in anywhere("SZ") {
        let stated = word.replace(':', "x").parse().map_err(|error| Fault::at(word, error))?;
        size = Some(Selection { size, ..selection }.agree_on(stated, word)?);
    }
    let size = size.unwrap_or_default();
    let mut tree = translate(text, &nodes, Dialect::of(&nodes)?, size)?;
    rectangle::restore_swap(&mut tree);
    Ok(Parsed { tree, cursor: None, is_sgf: true, surroundings })
}

/// The games after the chosen one are not parsed, so a fault in them does no harm.
fn chosen_game(
    text: &str,
    selection: Selection,
) -> Result<(Vec<RawNode<'_>>, Surroundings<'_>), Fault<'_>> {
    let mut start = syntax::next_game(text)
        .ok_or_else(|| Fault::at(text, "not SGF: no game opens with '(;'"))?;
    let (mut number, mut before) = (1, &text[..text.offset(start)]);
    loop {
        let (nodes, rest) = syntax::game(start)?;
        let next = syntax::next_game(rest);
        match next {
            Some(next) if number < selection.game.unwrap_or(1) => {
                (start, number, before) = (next, number + 1, &text[..0]);
            }
            _ => {
                selection.index(number, rest)?;
                let after = &rest[..next.map_or(rest.len(), |next| rest.offset(next))];
                let has_other_games = number > 1 || next.is_some();
                return Ok((nodes, Surroundings { before, after, has_other_games }));
            }
        }
    }
}

fn translate<'a>(
    text: &'a str,
    raw_nodes: &[RawNode<'a>],
    dialect: Dialect,
    size: Size,
) -> Result<Tree, Fault<'a>> {
    let mut translator =
        Translator { text, dialect, tree: Tree::new(size), swaps: Vec::new(), stones: 0 };
    // Where the children of each raw node go. A raw node may become several nodes.
    let mut ends = Vec::new();
    let mut on_main_line = true;
    for (index, raw) in raw_nodes.iter().enumerate() {
        on_main_line &= raw.parent == index.checked_sub(1);
        let parent = raw.parent.map(|parent| ends[parent]);
        ends.push(translator.add(raw, parent, on_main_line)?);
    }
    let Translator { mut tree, swaps, .. } = translator;
    for (node, color) in swaps {
        if let Some(next) = next_mover(&tree, node) {
            let swap = if next == color { Move::SwapSides } else { Move::SwapPieces };
            tree[node].action = Some((color, swap));
        }
    }
    Ok(tree)
}

/// Who moves next after `node`, unless that is a resignation or comes in a position set up anew.
fn next_mover(tree: &Tree, node: usize) -> Option<Color> {
    let is_plain = |node: &&Node| node.keeps_the_board() && node.turn.is_none();
    let next = tree.line_from(node).skip(1).map(|node| &tree[node]).find(|node| !is_plain(node))?;
    let (color, action) = next.action.filter(|_| tree[node].turn.is_none())?;
    (action != Move::Resign).then_some(color)
}

struct Translator<'a> {
    text: &'a str,
    dialect: Dialect,
    tree: Tree,
    /// The swaps whose word may mean either kind. The colour of the next move tells better.
    swaps: Vec<(usize, Color)>,
    stones: usize,
}

impl<'a> Translator<'a> {
    /// Adds the node's stones and then each of its moves as nodes, and returns the last.
    fn add(
        &mut self,
        raw: &RawNode<'a>,
        parent: Option<usize>,
        on_main_line: bool,
    ) -> Result<usize, Fault<'a>> {
        // A bad value costs a variation only that value, which is kept as a comment.
        let mut unreadable = Vec::new();
        let mut forgive = |name: &str, word: &str, fault| {
            unreadable.push(format!("Not understood: {name}[{word}]"));
            if on_main_line { Err(fault) } else { Ok(()) }
        };
        let first = parent.map_or(Tree::ROOT, |parent| self.tree.add(parent, Node::default()));
        let mut stones = BTreeMap::new();
        for (name, color) in STONES {
            for word in raw.values(name).filter(|word| !word.is_empty()) {
                self.tree[first].place = self.text.offset(word);
                match self.dialect.cells(word) {
                    Ok(cells) => self.count(word, cells.map(|cell| stones.insert(cell, color)))?,
                    Err(fault) => forgive(name, word, fault)?,
                }
            }
        }
        self.tree[first].stones = Vec::<(Cell, _)>::from_iter(stones);
        let mut last = first;
        for (color, word) in self.dialect.moves(raw) {
            match self.dialect.action(word) {
                Ok(action) => last = self.add_move(last, color, action, word),
                Err(fault) => forgive(&color.letter().to_string(), word, fault)?,
            }
        }
        if let Some(word) = raw.value("PL") {
            match word.parse() {
                Ok(color) => self.tree[last].turn = Some(color),
                Err(error) => forgive("PL", word, Fault::at(word, error))?,
            }
        }
        let owner = &mut self.tree[if parent.is_some() { last } else { Tree::ROOT }];
        owner.properties = other_properties(raw);
        owner.comment(&unreadable.join("\n"));
        Ok(last)
    }

    fn count(&mut self, word: &'a str, stones: impl Iterator) -> Result<(), Fault<'a>> {
        self.stones += stones.count();
        if self.stones > MAX_SETUP_STONES {
            return Err(Fault::at(word, format!("more than {MAX_SETUP_STONES} stones are set up")));
        }
        Ok(())
    }

    /// Puts the move on `node` if that is free, and else on a new node below it.
    fn add_move(&mut self, mut node: usize, color: Color, action: Move, word: &str) -> usize {
        if node == Tree::ROOT || !self.tree[node].keeps_the_board() {
            node = self.tree.add(node, Node::default());
        }
        self.tree[node].action = Some((color, action));
        self.tree[node].is_forfeit = word.eq_ignore_ascii_case("forfeit");
        self.tree[node].place = self.text.offset(word);
        if action.is_swap() && !word.eq_ignore_ascii_case("swap-sides") {
            self.swaps.push((node, color));
        }
        node
    }
}

fn other_properties(raw: &RawNode<'_>) -> Vec<Property> {
    let is_read = |name: &str| {
        ["B", "W", "AB", "AW", "AE", "PL"].contains(&name) || FILE_PROPERTIES.contains(&name)
    };
    raw.properties().filter(|property| !is_read(&property.name)).collect()
}
