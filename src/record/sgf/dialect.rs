//! Where the programs that write SGF disagree: colour tags, cell names and the words for a swap.

use super::syntax::RawNode;
use crate::board::{Cell, Color, Move};
use crate::record::fault::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Standard,
    /// Old HexGui and Benzene's tools, which write `swap-pieces` for a swap of sides.
    SwapsSides,
    /// The tags of moves are inverted, `cb` is `c2`, and `swap` is a swap of pieces.
    LittleGolem,
    /// A file that names neither a game nor a komi, in which `cb` may be `c2`.
    Unnamed,
}

impl Dialect {
    pub fn of<'a>(nodes: &[RawNode<'a>]) -> Result<Self, Fault<'a>> {
        let root = &nodes[0];
        let [program, user, source] = ["AP", "US", "SO"]
            .map(|name| root.value(name).unwrap_or_default().to_ascii_lowercase());
        let old_hexgui = program.strip_prefix("hexgui:").is_some_and(|version| {
            let numbers: Vec<_> = version.split('.').map_while(|n| n.parse::<u32>().ok()).collect();
            matches!(numbers[..], [0, 0..=9, ..] | [1, 0])
        });
        let is_unnamed = root.value("GM").or(root.value("KM")).is_none();
        if is_unnamed && program.is_empty() {
            // Little Golem may not name itself, but no other writer lets `W` open with two letters.
            let names_itself = source.contains("littlegolem");
            match first_move(nodes).filter(|(_, word)| letter_cell(word).is_some()) {
                Some((Color::White, _)) => return Ok(Self::LittleGolem),
                Some((Color::Black, word)) if names_itself => {
                    return Err(Fault::at(word, "not Hex: on Little Golem its first move is W"));
                }
                _ if names_itself => return Ok(Self::LittleGolem),
                _ => {}
            }
        }
        let is_benzene = program.starts_with("hex-benzene") || user == "twogtp.py";
        Ok(if old_hexgui || is_benzene && !program.starts_with("toluene") {
            Self::SwapsSides
        } else if is_unnamed {
            Self::Unnamed
        } else {
            Self::Standard
        })
    }

    /// The moves of a node, each with its colour and its word.
    pub fn moves<'a>(self, node: &RawNode<'a>) -> impl Iterator<Item = (Color, &'a str)> {
        let tags = if self == Self::LittleGolem { ["W", "B"] } else { ["B", "W"] };
        Color::BOTH
            .into_iter()
            .flat_map(move |color| node.values(tags[color]).map(move |word| (color, word)))
    }

    fn cell(self, word: &str) -> Result<Cell, Fault<'_>> {
        match letter_cell(word).filter(|_| matches!(self, Self::LittleGolem | Self::Unnamed)) {
            Some(cell) => Ok(cell),
            None => word.parse().map_err(|error| Fault::at(word, error)),
        }
    }

    /// One cell, or the rectangle between two, as in `a1:c2`.
    pub fn cells(self, word: &str) -> Result<impl Iterator<Item = Cell> + use<>, Fault<'_>> {
        let (first, last) = word.split_once(':').unwrap_or((word, word));
        let (first, last) = (self.cell(first)?, self.cell(last)?);
        let span = |a: usize, b: usize| a.min(b)..=a.max(b);
        Ok(span(first.row(), last.row()).flat_map(move |row| {
            span(first.column(), last.column()).map(move |column| Cell::at(column, row))
        }))
    }

    /// The move that `word` names. For a swap, it is the kind that the writer usually means.
    pub fn action(self, word: &str) -> Result<Move, Fault<'_>> {
        let swap = |sides| if sides { Move::SwapSides } else { Move::SwapPieces };
        Ok(match word.to_ascii_lowercase().as_str() {
            "swap-pieces" => swap(self == Self::SwapsSides),
            "swap" => swap(self != Self::LittleGolem),
            "swap-sides" => Move::SwapSides,
            "pass" | "" => Move::Pass,
            "resign" | "forfeit" => Move::Resign,
            _ => Move::Place(self.cell(word)?),
        })
    }
}

/// The first move as it is tagged, unless the record sets up stones or the turn before it.
fn first_move<'a>(nodes: &[RawNode<'a>]) -> Option<(Color, &'a str)> {
    let sets_up =
        |node: &&RawNode<'_>| ["AB", "AW", "PL"].iter().any(|it| node.value(it).is_some());
    let mut opening = nodes.iter().take_while(|node| !sets_up(node));
    opening.find_map(|node| Dialect::Standard.moves(node).next())
}

/// `cb` is c2.
fn letter_cell(word: &str) -> Option<Cell> {
    match *word.to_ascii_lowercase().as_bytes() {
        [column @ b'a'..=b'z', row @ b'a'..=b'z'] => {
            Cell::new(usize::from(column - b'a'), usize::from(row - b'a'))
        }
        _ => None,
    }
}
