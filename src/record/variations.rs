//! From the words of a list or a link to a tree. As in PGN, a line in round brackets replaces the
//! move before it.

use nom::Offset;

use super::fault::Fault;
use super::tree::{MAX_DEPTH, Node, Tree};
use super::words::{Token, Word};
use crate::board::{Color, Move, Size};

/// The marks of annotators, and SGF's property and value for each.
const MARKS: [(&str, &str, &str); 6] = [
    ("?", "BM", "1"),
    ("??", "BM", "2"),
    ("!", "TE", "1"),
    ("!!", "TE", "2"),
    ("!?", "IT", ""),
    ("?!", "DO", ""),
];

pub struct Built {
    pub tree: Tree,
    /// The position at the first comma, which in a link is the cursor.
    pub first_comma: Option<Place>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub node: usize,
    pub moves: usize,
    mover: Color,
}

#[derive(Clone, Copy)]
struct Line {
    now: Place,
    /// The position before the line's last move.
    before: Option<Place>,
    /// The last number of a move.
    number: Option<u32>,
}

/// `words` are from `text`. They follow `moves` earlier moves, and `mover` makes the first.
pub fn build<'a>(
    text: &'a str,
    words: &[Word<'a>],
    size: Size,
    (mover, moves): (Color, usize),
) -> Result<Built, Fault<'a>> {
    let (mut tree, mut first_comma) = (Tree::new(size), None);
    check_colors(words)?;
    let mut line = Line::at(Place { node: Tree::ROOT, moves, mover });
    let mut has_score = false;
    let mut outer: Vec<(Line, &str)> = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let fault = |cause: &str| Err(Fault::at(word.text, cause));
        match word.token {
            Token::Move(..) if tree[Tree::ROOT].has("RE") && outer.is_empty() => {
                return fault("a move follows the resignation");
            }
            Token::Move(..) if has_score && outer.is_empty() => {
                return fault("a move follows the score");
            }
            Token::Move(_, action)
                if action.is_swap() && line.now.moves == 0 && !outer.is_empty() =>
            {
                return fault("a swap in brackets would replace the first move; leave them out");
            }
            Token::Move(color, Move::Resign) if outer.is_empty() => {
                let winner = !color.unwrap_or(line.now.mover);
                let is_forfeit = word.text.starts_with(":f") || word.text.ends_with(['t', 'T']);
                let reason = if is_forfeit { "Forfeit" } else { "Resign" };
                tree[Tree::ROOT].set("RE", [format!("{}+{reason}", winner.letter())]);
            }
            Token::Move(color, action) => {
                let color = color.unwrap_or(line.now.mover);
                line.play(&mut tree, color, action, text.offset(word.text));
            }
            Token::Number(number) => line.count(number, &words[index..])?,
            Token::Mark => match MARKS.iter().find(|mark| mark.0 == word.text) {
                Some((_, name, value)) => tree[line.now.node].set(name, [value]),
                None => tree[line.now.node].comment(word.text),
            },
            Token::Comment => {
                has_score |= word.is_score() && outer.is_empty();
                let comment = word.text.trim_start_matches(['#', '{']).trim_end_matches('}');
                tree[line.now.node].comment(comment.trim());
            }
            Token::Open if outer.len() == MAX_DEPTH => {
                return fault(&format!("variations nest more than {MAX_DEPTH} deep"));
            }
            Token::Open => {
                let Some(before) = line.before else {
                    return fault("a variation comes after the move that it replaces");
                };
                outer.push((line, word.text));
                line = Line::at(before);
            }
            Token::Close => match outer.pop() {
                Some((resumed, _)) => line = resumed,
                None => return fault("no variation is open here"),
            },
            Token::Comma => first_comma = first_comma.or(Some(line.now)),
            Token::LineEnd => {}
            Token::Unknown => return Err(word.not_a_move()),
        }
    }
    match outer.pop() {
        Some((_, bracket)) => Err(Fault::at(bracket, "this variation is not closed")),
        None => Ok(Built { tree, first_comma }),
    }
}

impl Line {
    fn at(now: Place) -> Self {
        Self { now, before: None, number: None }
    }

    fn play(&mut self, tree: &mut Tree, color: Color, action: Move, place: usize) {
        let parent = &mut tree[self.now.node];
        // If the swapper moves again, a swap of sides was meant.
        if parent.action == Some((color, Move::SwapPieces)) && parent.children.is_empty() {
            parent.action = Some((color, Move::SwapSides));
        }
        let node = Node { action: Some((color, action)), place, ..Node::default() };
        let mover = if action == Move::SwapSides { color } else { !color };
        self.before = Some(self.now);
        self.now = Place { node: tree.add(self.now.node, node), moves: self.now.moves + 1, mover };
    }

    /// Lists count moves, or pairs of them. A number without a dot might be anything else, such as
    /// the board's size or half of a cell, so it must be exact and have a move after it. One with a
    /// dot may lag, but a gap shows that moves are missing.
    fn count<'a>(&mut self, number: u32, words: &[Word<'a>]) -> Result<(), Fault<'a>> {
        let has_gap =
            self.number.replace(number).is_some_and(|last| number.saturating_sub(last) > 1);
        let (text, number, played) = (words[0].text, number as usize, self.now.moves);
        let (next, has_dot) = (played + 1, !text.ends_with(|c: char| c.is_ascii_digit()));
        let following = words[1..].iter().find(|word| word.is_content()).map(|word| word.token);
        let has_move = matches!(following, Some(Token::Move(..) | Token::Unknown));
        let is_reply = text.ends_with("..") || text.ends_with('…');
        let is_exact = [next, played / 2 + 1].contains(&number);
        if is_reply && played == 0 && self.now.mover == Color::Black {
            Err(Fault::at(text, format!("'{text}' numbers a reply, but no move comes before it")))
        } else if is_exact && (has_dot || has_move) || has_dot && number <= next && !has_gap {
            Ok(())
        } else if has_move {
            Err(Fault::at(
                text,
                format!("'{text}' is not the number of move {next}, which comes next"),
            ))
        } else {
            Err(words[0].not_a_move())
        }
    }
}

/// `Black: a2 b3 White: f6 g7` lists each colour's stones, and must not pass for moves in turn.
fn check_colors<'a>(words: &[Word<'a>]) -> Result<(), Fault<'a>> {
    let (mut is_named, mut unnamed) = ([false; 2], None);
    for word in words {
        match word.token {
            Token::Move(Some(color), Move::Place(_)) if !word.text.contains('[') => {
                is_named[color] = true;
            }
            Token::Move(None, Move::Place(_)) if is_named.contains(&true) => {
                unnamed = unnamed.or(Some(word.text));
            }
            _ => {}
        }
    }
    match unnamed {
        Some(cell) if is_named == [true; 2] => Err(Fault::at(
            cell,
            format!("{cell} may be either colour's; name each move's, or use --black and --white"),
        )),
        _ => Ok(()),
    }
}
