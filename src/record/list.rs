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
    let lines = lines(text, &words);
    let starts = game_starts(&lines, selection.game.is_some());
    if starts.len() == 1 && may_be_games(&lines) {
        let cause = "this line may be another game, or the rest of the one above; choose a line \
                     with --game, or join the lines";
        return Err(Fault::at(words[lines[1].start].text, cause));
    }
    let index = selection.index(starts.len(), &text[text.len()..])?;
    let game = &words[starts[index]..starts.get(index + 1).copied().unwrap_or(words.len())];
    let size = selection.size.unwrap_or_else(|| likely_size(game));
    let tree = build(text, game, size, (Color::Black, 0))?.tree;
    let nothing = &text[text.len()..];
    let surroundings =
        Surroundings { before: nothing, after: nothing, has_other_games: starts.len() > 1 };
    Ok(Parsed { tree, cursor: None, is_sgf: false, surroundings })
}

pub fn has_several_moves(text: &str) -> bool {
    let words = words(text);
    let moves = words.iter().filter(|word| matches!(word.token, Token::Move(..)));
    begins_with_move(&words) && moves.count() > 1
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
    /// The colours that its moves name.
    colors: Vec<Color>,
    /// A resignation or a score ends it.
    is_finished: bool,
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
            Token::Move(color, action) => {
                line.moves.push(action);
                line.colors.extend(color);
                line.is_finished = action == Move::Resign;
            }
            Token::Comment => line.is_finished |= word.is_score(),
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
    // With a move on each line, both moves of a pair may have its number.
    let is_doubled = lines
        .iter()
        .take(3)
        .map(|it| (it.number, it.moves.len()))
        .eq([1, 1, 2].map(|number| (Some(number), 1)));
    let numbered = joined(lines, |above, line| {
        let is_reply = is_doubled && above.number == Some(1);
        line.number == Some(1) && lines[0].number == Some(1) && !is_reply
    });
    let paragraphs = joined(lines, |_, line| line.follows_blank_line);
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
fn joined(lines: &[Part], begins_part: impl Fn(&Part, &Part) -> bool) -> Vec<Part> {
    let part = |lines: &[Part]| Part {
        moves: lines.iter().flat_map(|line| &line.moves).copied().collect(),
        colors: lines.iter().flat_map(|line| &line.colors).copied().collect(),
        is_finished: lines[lines.len() - 1].is_finished,
        ..lines[0].clone()
    };
    lines.chunk_by(|above, line| !begins_part(above, line)).map(part).collect()
}

/// Whether the later parts cannot go on from the first: it is finished, one of them opens as a game
/// does, or more cells come again than a swap or a slip of the hand would explain.
fn are_games(parts: &[Part]) -> bool {
    let count = parts.iter().take_while(|part| part.moves.len() >= MIN_GAME_MOVES).count();
    let games @ [first, later @ ..] = &parts[..count] else { return false };
    let (mut played, mut repeats) = (CellSet::EMPTY, 0);
    for game in games {
        let own: CellSet = cells(game.moves.iter().copied()).collect();
        repeats += (played & own).len();
        played |= own;
    }
    let starts_again = |part: &Part| {
        first.ends_with_separator && part.ends_with_separator && part.moves[0] == first.moves[0]
            || part.moves[1].is_swap()
    };
    let black_moves_again = |next: &Part| {
        first.colors.ends_with(&[Color::White, Color::Black])
            && next.colors.starts_with(&Color::BOTH)
    };
    repeats > 1
        || later.iter().any(starts_again)
        || later.first().is_some_and(|next| first.is_finished || black_moves_again(next))
}

/// Whether lines that could be one game are also just what a program writes for several.
fn may_be_games(lines: &[Part]) -> bool {
    let is_whole = |line: &Part| {
        line.ends_with_separator
            && line.number.is_none()
            && line.moves.len() >= MIN_GAME_MOVES
            && line.colors.first() != Some(&Color::White)
    };
    lines.len() > 1 && lines.iter().all(is_whole)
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
