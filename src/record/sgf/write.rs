//! From a tree to standard SGF.

use std::fmt;

use super::read::STONES;
use super::rectangle;
use super::syntax::swallowed;
use crate::record::tree::{Node, Tree};

/// A line of text has this many plain moves.
const MOVES_PER_LINE: usize = 10;

impl Tree {
    /// SGF that HexGui opens.
    pub fn into_sgf(mut self) -> String {
        rectangle::avoid_swaps(&mut self);
        fmt::from_fn(|f| self.write(f)).to_string()
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "(;FF[4]GM[11]CA[UTF-8]AP[Toluene:{}]", env!("CARGO_PKG_VERSION"))?;
        match (self.size.width(), self.size.height()) {
            (width, height) if width == height => write!(f, "SZ[{width}]")?,
            (width, height) => write!(f, "SZ[{width}:{height}]")?,
        }
        write_properties(f, &self[Self::ROOT])?;
        write_position(f, &self[Self::ROOT], "\n")?;
        // The variations that are still to come, with `None` for a closing bracket. A stack in
        // place of recursion lets variations nest to any depth.
        let (mut pending, mut node, mut on_line) = (vec![None], Self::ROOT, MOVES_PER_LINE);
        loop {
            if let [only] = self[node].children[..] {
                node = only;
                if on_line >= MOVES_PER_LINE {
                    on_line = 0;
                    writeln!(f)?;
                }
            } else {
                pending.extend(self[node].children.iter().rev().flat_map(|&it| [None, Some(it)]));
                (node, on_line) = loop {
                    match pending.pop() {
                        Some(Some(variation)) => break (variation, 0),
                        Some(None) => write!(f, ")")?,
                        None => return writeln!(f),
                    }
                };
                write!(f, "\n(")?;
            }
            write!(f, ";")?;
            write_position(f, &self[node], "")?;
            write_properties(f, &self[node])?;
            on_line += if self[node].properties.is_empty() { 1 } else { MOVES_PER_LINE };
        }
    }
}

fn write_position(f: &mut fmt::Formatter<'_>, node: &Node, before_stones: &str) -> fmt::Result {
    match node.action {
        Some((color, _)) if node.is_forfeit => write!(f, "{}[forfeit]", color.letter())?,
        Some((color, action)) => write!(f, "{}[{action}]", color.letter())?,
        None => {}
    }
    for (name, color) in STONES {
        let mut stones = node.stones.iter().filter(|stone| stone.1 == color).peekable();
        if stones.peek().is_some() {
            write!(f, "{before_stones}{name}")?;
            stones.try_for_each(|(cell, _)| write!(f, "[{cell}]"))?;
        }
    }
    node.turn.map_or(Ok(()), |color| write!(f, "PL[{}]", color.letter()))
}

fn write_properties(f: &mut fmt::Formatter<'_>, node: &Node) -> fmt::Result {
    node.properties.iter().try_for_each(|property| {
        write!(f, "{}", property.name)?;
        property.values.iter().try_for_each(|value| match swallowed(value) {
            // With its bracket escaped, the reader knows it for text.
            Some(tail) => write!(f, "[{}\\{tail}]", &value[..value.len() - tail.len()]),
            None => write!(f, "[{value}]"),
        })
    })
}
