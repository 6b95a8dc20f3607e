//! From a record to a tree: its game becomes the main line of the tree that it was read from.

use std::path::PathBuf;

use super::Record;
use super::tree::{Node, Tree};
use crate::board::{Board, Color, Game, Move};

/// A record as it was read.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub tree: Tree,
    /// The node that has the starting position of `game`.
    pub start: usize,
    pub game: Game,
    pub result: String,
    /// The file, if it holds more than the record, and what that is.
    pub part_of: Option<(PathBuf, &'static str)>,
}

pub(crate) struct Merged {
    pub tree: Tree,
    /// The node of the game's starting position, and then that of each move.
    pub line: Vec<usize>,
    /// The node that ends the main line, if the tree goes on from there.
    stop: Option<usize>,
}

impl Merged {
    /// The tree without the lines that go on from the game's last position.
    pub(super) fn cut(mut self) -> Tree {
        if let Some(stop) = self.stop {
            let last = self.tree[stop].parent;
            let is_turn_in_doubt = self.tree[last].turn.is_some() || self.line.len() == 1;
            self.tree[last].children.truncate(is_turn_in_doubt.into());
        }
        self.tree
    }
}

/// The property of the root that holds the comment on the game as a whole.
pub(super) fn comment_property(root: &Node) -> &'static str {
    if root.has("GC") { "GC" } else { "C" }
}

impl Record {
    pub(crate) fn merged(&self) -> Merged {
        let (mut tree, start) = self.tree_to_start();
        let old_end = tree.main_line().last().unwrap_or(Tree::ROOT);
        let line = play_all(&mut tree, start, &self.game);
        let last = line[line.len() - 1];
        tree.promote(last);
        let stop = self.goes_on(&tree, last).then(|| {
            // A first variation that only gives the turn ends the main line, and the rest is kept.
            tree.add(last, Node { turn: Some(self.game.to_move()), ..Node::default() })
        });
        stop.inspect(|&stop| tree.promote(stop));
        self.write_texts(&mut tree, old_end);
        Merged { tree, line, stop }
    }

    /// The tree with the game in it, where it belongs; and the game's nodes.
    pub(super) fn tree_with_game(&self) -> (Tree, Vec<usize>) {
        let (mut tree, start) = self.tree_to_start();
        let line = play_all(&mut tree, start, &self.game);
        (tree, line)
    }

    /// A tree, and its node with the game's starting position.
    fn tree_to_start(&self) -> (Tree, usize) {
        let (setup, mover) = (self.game.setup(), self.game.first_mover());
        let empty = Board::new(setup.size());
        match self.source.as_deref() {
            Some(Source { tree, start, game, .. })
                if (game.setup(), game.first_mover()) == (setup, mover) =>
            {
                let mut tree = tree.clone();
                if !tree[*start].stones.is_empty() {
                    tree[*start].turn.get_or_insert(mover);
                }
                (tree, *start)
            }
            Some(Source { tree, start, game, .. }) if game.board().size() == setup.size() => {
                let mut tree = tree.clone();
                let last = play_all(&mut tree, *start, game).pop().unwrap_or(*start);
                let start = tree.add(last, setup_node(game.board(), setup, mover));
                (tree, start)
            }
            _ => {
                let mut tree = Tree::new(setup.size());
                if (setup, mover) != (&empty, Color::Black) {
                    tree[Tree::ROOT] = setup_node(&empty, setup, mover);
                }
                (tree, Tree::ROOT)
            }
        }
    }

    fn has_result_as_read(&self) -> bool {
        !self.result.is_empty() && self.source.as_ref().is_some_and(|it| it.result == self.result)
    }

    /// Whether the main line from `last` on leads to another position than the game's.
    fn goes_on(&self, tree: &Tree, last: usize) -> bool {
        let is_ending = |node: &Node| {
            matches!(node.action, Some((_, Move::Resign))) && self.has_result_as_read()
        };
        let mut later = tree.line_from(last).skip(1).map(|node| &tree[node]);
        let turn = tree.line_from(last).filter_map(|node| tree[node].turn).last();
        later.any(|node| !node.keeps_the_board() && !is_ending(node))
            || turn.is_some_and(|turn| turn != self.game.to_move())
    }

    /// Text that has not changed keeps its spelling.
    fn write_texts(&self, tree: &mut Tree, old_end: usize) {
        let has_new_end = tree.main_line().last() != Some(old_end);
        let root = &mut tree[Tree::ROOT];
        let old_result = root.text("RE");
        // A lone letter is Little Golem's spelling, and not SGF's.
        let keeps_result = self.has_result_as_read() && !matches!(&*old_result, "" | "B" | "W");
        let result = if keeps_result { &old_result } else { &self.result };
        let comment = (comment_property(root), &self.comment);
        for (name, text) in [("PB", &self.black), ("PW", &self.white), ("RE", result), comment] {
            if root.text(name) != *text {
                root.set(name, Some(text).filter(|text| !text.is_empty()));
            }
        }
        let is_displaced = !self.has_result_as_read() && (has_new_end || result.is_empty());
        if is_displaced && !old_result.is_empty() {
            tree[old_end].comment(&format!("Result: {old_result}"));
        }
    }
}

/// `start`, and then the node of each of the game's moves from there.
fn play_all(tree: &mut Tree, start: usize, game: &Game) -> Vec<usize> {
    let mut line = vec![start];
    for &(color, action) in game.moves() {
        line.push(tree.play(line[line.len() - 1], color, action));
    }
    line
}

fn setup_node(from: &Board, to: &Board, mover: Color) -> Node {
    let color =
        |board: &Board, cell| Color::BOTH.into_iter().find(|&it| board.stones(it).contains(cell));
    let changed = to.size().cells().iter().filter(|&cell| color(from, cell) != color(to, cell));
    let stones = changed.map(|cell| (cell, color(to, cell))).collect();
    Node { stones, turn: Some(mover), ..Node::default() }
}
