//! Plain lists of moves. They state no size, and a line break may or may not end a game.

use nom::Offset;

use super::fault::Fault;
use super::read::Parsed;
use super::selection::Selection;
use super::surroundings::Surroundings;
use super::variations::build;
use super::words::{Token, Word, begins_with_move, words};
use crate::board::{Cell, CellSet, Color, Move, Size};

/// A shorter line is a move or a pair of moves, and not a game.
const MIN_GAME_MOVES: usize = 3;

pub fn read(text: &str, selection: Selection) -> Result<Parsed<'_>, Fault<'_>> {
    let words = words(text);
    let is_empty_board = selection.size.is_some() && text.trim().is_empty();
    if !words.iter().any(Word::is_content) && !is_empty_board {
        return Err(Fault::at(text, "it holds no SGF game, HexWorld link or moves"));
    }
    let starts = game_starts(&lines(text, &words), selection.game.is_some());
    let index = selection.index(starts.len(), &text[text.len()..])?;
    let game = &words[starts[index]..starts.get(index + 1).copied().unwrap_or(words.len())];
    let size = selection.size.unwrap_or_else(|| likely_size(game));
    let tree = build(text, game, size, (Color::Black, 0))?.tree;
    let nothing = &text[text.len()..];
    let surroundings =
        Surroundings { before: nothing, after: nothing, has_other_games: starts.len() > 1 };
    Ok(Parsed { tree, cursor: None, is_sgf: false, surroundings })
}

/// Whether `text` is a list, and its slice `part` starts in one of its comments.
pub fn has_in_comment(text: &str, part: &str) -> bool {
    if !text[..text.offset(part)].contains(['#', '{', '(']) {
        return false;
    }
    let words = words(text);
    begins_with_move(&words) && is_in_comment(&words, part)
}

/// Whether `part` starts in a comment among `words`, which are slices of the same text.
pub fn is_in_comment(words: &[Word<'_>], part: &str) -> bool {
    let earlier = &words[..words.partition_point(|word| word.text.as_ptr() < part.as_ptr())];
    earlier.last().is_some_and(|word| {
        word.token == Token::Comment && word.text.offset(part) < word.text.len()
    })
}

/// What the main line's moves on one line of text, or in one paragraph, tell about where games end.
#[derive(Clone, Default)]
struct Part {
    /// The index of its first word.
    start: usize,
    follows_blank_line: bool,
    /// The number before its first move.
    number: Option<u32>,
    moves: Vec<Move>,
    /// Programs that write a game on each line leave a space or a comma after its last move.
    ends_with_separator: bool,
}

fn lines(text: &str, words: &[Word<'_>]) -> Vec<Part> {
    let (mut lines, mut line, mut depth) = (Vec::new(), Part::default(), 0_usize);
    let mut has_content = false;
    for (index, word) in words.iter().enumerate() {
        match word.token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            Token::Number(number) if !has_content && !word.text.ends_with("..") => {
                line.number = Some(number);
            }
            Token::Move(_, action) => line.moves.push(action),
            Token::LineEnd if has_content => {
                line.ends_with_separator = text[..text.offset(word.text)].ends_with([' ', ',']);
                lines.push(line);
                (line, has_content) = (Part { start: index + 1, ..Part::default() }, false);
            }
            Token::LineEnd => {
                line.follows_blank_line |= index > 0 && words[index - 1].token == Token::LineEnd;
            }
            _ => {}
        }
        has_content |= word.is_content();
    }
    if has_content || lines.is_empty() {
        lines.push(Part { ends_with_separator: text.ends_with([' ', ',']), ..line });
    }
    lines
}

/// The index of each game's first word.
fn game_starts(lines: &[Part], is_game_chosen: bool) -> Vec<usize> {
    let starts = |parts: &[Part]| parts.iter().map(|part| part.start).collect();
    let numbered = joined(lines, |line| line.number == Some(1) && lines[0].number == Some(1));
    let paragraphs = joined(lines, |line| line.follows_blank_line);
    let is_wrapped = |paragraph: &[Part]| !are_games(paragraph);
    let is_by_line = is_game_chosen && lines[0].number.is_none();
    if numbered.len() > 1 {
        starts(&numbered)
    } else if (are_games(&paragraphs) || is_by_line && paragraphs.len() > 1)
        && lines.chunk_by(|_, next| !next.follows_blank_line).all(is_wrapped)
    {
        starts(&paragraphs)
    } else if is_by_line || are_games(lines) {
        starts(lines)
    } else {
        vec![0]
    }
}

/// The lines, with each that does not begin a part added to the one before.
fn joined(lines: &[Part], begins_part: impl Fn(&Part) -> bool) -> Vec<Part> {
    let part = |lines: &[Part]| Part {
        moves: lines.iter().flat_map(|line| &line.moves).copied().collect(),
        ..lines[0].clone()
    };
    lines.chunk_by(|_, next| !begins_part(next)).map(part).collect()
}

/// Whether the later parts cannot go on from the first: it ends in a resignation, or they repeat
/// more of its cells than a swap or a slip of the hand would explain, or its very first move.
fn are_games(parts: &[Part]) -> bool {
    let [first, later @ ..] = parts else { return false };
    let played: CellSet = cells(first.moves.iter().copied()).collect();
    let games = later.iter().take_while(|part| part.moves.len() >= MIN_GAME_MOVES);
    let repeats = games.clone().flat_map(|part| cells(part.moves.iter().copied()));
    let starts_again = |part: &Part| {
        first.ends_with_separator && part.ends_with_separator && part.moves[0] == first.moves[0]
    };
    first.moves.len() >= MIN_GAME_MOVES
        && (repeats.filter(|&cell| played.contains(cell)).count() > 1
            || games.clone().any(starts_again)
            || games.count() > 0 && first.moves.last() == Some(&Move::Resign))
}

/// The standard board, or the smallest square that holds every move.
fn likely_size(words: &[Word<'_>]) -> Size {
    let moves = words.iter().filter_map(|word| match word.token {
        Token::Move(_, action) => Some(action),
        _ => None,
    });
    let side = cells(moves).map(|cell| cell.column().max(cell.row()) + 1).max();
    let needed = side.and_then(|side| Size::square(side).ok());
    needed.filter(|&size| size > Size::default()).map_or_else(Size::default, |size| {
        log::warn!("the moves state no size, so the smallest that holds them is taken: {size}");
        size
    })
}

fn cells(moves: impl Iterator<Item = Move>) -> impl Iterator<Item = Cell> {
    moves.filter_map(|action| match action {
        Move::Place(cell) => Some(cell),
        _ => None,
    })
}
