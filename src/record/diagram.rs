//! HexWiki's diagrams: `<hexboard size="ROWSxCOLUMNS" contents="R c1 1:b3 B a1 E *:c2" />`.

use std::collections::BTreeMap;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag_no_case, take_till};
use nom::character::complete::{alpha1, char, multispace0, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::many0;
use nom::sequence::delimited;
use nom::{IResult, Offset, Parser};

use super::fault::Fault;
use super::read::Parsed;
use super::selection::Selection;
use super::surroundings::Surroundings;
use super::tree::{Node, Tree};
use crate::board::{Cell, Color, IllegalMove, Size};

const TAG: &str = "<hexboard";

/// The text from the start of its first diagram.
pub fn first(text: &str) -> Option<&str> {
    text.to_ascii_lowercase().find(TAG).map(|at| &text[at..])
}

pub fn read(text: &str, selection: Selection) -> Result<Parsed<'_>, Fault<'_>> {
    let (lower_case, mut diagrams, mut end) = (text.to_ascii_lowercase(), Vec::new(), 0);
    while let Some(start) = lower_case[end..].find(TAG).map(|at| &text[end + at..]) {
        let (after, diagram) = recognize(element)
            .parse(start)
            .map_err(|_| Fault::at(start, "expected attributes and then '/>'"))?;
        diagrams.push(diagram);
        end = text.offset(after);
    }
    let (diagram, surroundings) = Surroundings::pick(text, &diagrams, selection)?;
    let attributes = element(diagram).map(|(_, attributes)| attributes).unwrap_or_default();
    let attribute = |name: &str| {
        attributes.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1.trim())
    };
    for name in ["edges", "visible"] {
        if let Some(value) = attribute(name).filter(|&value| !is_whole_board(value)) {
            return Err(Fault::at(value, format!("'{name}' makes it a part of a board")));
        }
    }
    let word = attribute("size").ok_or_else(|| Fault::at(diagram, "the diagram has no size"))?;
    let size: Size = word.parse().map_err(|error| Fault::at(word, error))?;
    let mut tree = Tree::new(selection.agree_on(size.transposed(), word)?);
    tree[Tree::ROOT] = contents(attribute("contents").unwrap_or_default(), tree.size)?;
    // Between two diagrams, a caption may belong to either.
    if !surroundings.has_other_games {
        let root = &mut tree[Tree::ROOT];
        root.turn = stated_turn(surroundings, diagram)?.or(root.turn);
    }
    Ok(Parsed { tree, cursor: None, is_sgf: false, surroundings })
}

/// The player that a caption such as "Blue to move" names.
fn stated_turn<'a>(around: Surroundings<'_>, diagram: &'a str) -> Result<Option<Color>, Fault<'a>> {
    let prose = [around.before, around.after].join(" ").to_ascii_lowercase();
    let words: Vec<_> =
        prose.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    let mut turns = words.windows(3).filter_map(|three| match three {
        ["red" | "black", "to", "move" | "play"] => Some(Color::Black),
        ["blue" | "white", "to", "move" | "play"] => Some(Color::White),
        _ => None,
    });
    let turn = turns.next();
    if turns.any(|other| Some(other) != turn) {
        return Err(Fault::at(diagram, "the text around the diagram gives both players the move"));
    }
    Ok(turn)
}

fn is_whole_board(value: &str) -> bool {
    value == "all" || ["top", "bottom", "left", "right"].iter().all(|edge| value.contains(edge))
}

/// The names and values of the attributes.
fn element(input: &str) -> IResult<&str, Vec<(&str, &str)>> {
    let quoted = |quote| delimited(char(quote), take_till(move |c| c == quote), char(quote));
    let value = alt((quoted('"'), quoted('\''), is_not(" \t\r\n/>")));
    let attribute = (multispace0, alpha1, multispace0, char('='), multispace0, value);
    let end = (multispace0, opt(one_of("/")), char('>'), opt(tag_no_case("</hexboard>")));
    delimited(tag_no_case(TAG), many0(attribute.map(|it| (it.1, it.5))), end).parse(input)
}

/// Red joins top and bottom, so it is Black. If stones are numbered, the highest was played last.
fn contents(text: &str, size: Size) -> Result<Node, Fault<'_>> {
    let (mut stones, mut labels, mut last_move) = (BTreeMap::new(), Vec::new(), None);
    let mut section = None;
    for word in text.split_whitespace() {
        let color = match (word, section) {
            ("R" | "B" | "E" | "S", _) => {
                section = Some(word);
                continue;
            }
            (_, Some("R")) => Some(Color::Black),
            (_, Some("B")) => Some(Color::White),
            (_, Some("E")) => None,
            // Shading changes no stone.
            (_, Some(_)) => continue,
            (_, None) => return Err(Fault::at(word, "expected R, B, E or S before the cells")),
        };
        let (label, name) = word.rsplit_once(':').unwrap_or(("", word));
        let cell: Cell = name.parse().map_err(|error| Fault::at(name, error))?;
        if !size.contains(cell) {
            return Err(Fault::at(name, IllegalMove::OffBoard(cell, size)));
        }
        if stones.insert(cell, color).is_some_and(|earlier| earlier != color) {
            return Err(Fault::at(name, format!("{cell} is given twice, with different contents")));
        }
        labels.extend((!label.is_empty()).then(|| format!("{cell}:{label}")));
        last_move =
            last_move.max(label.parse::<u32>().ok().zip(color.map(|it| it == Color::Black)));
    }
    let stones = stones.into_iter().filter(|(_, color)| color.is_some()).collect();
    let turn = last_move.map(|(_, by_black)| if by_black { Color::White } else { Color::Black });
    let mut root = Node { stones, turn, ..Node::default() };
    root.set("LB", labels);
    Ok(root)
}
