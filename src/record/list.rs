//! Plain lists of moves. They state no size, and a line break may or may not end a game.

use super::fault::Fault;
use super::selection::{Reading, Selection};
use super::words::{Word, replay, skip_filler, words};
use crate::board::{Cell, CellSet, Move, Size};

/// A shorter line is a move or a pair of moves, and not a game.
const MIN_GAME_MOVES: usize = 3;

pub fn read(text: &str, selection: Selection) -> Result<Reading, Fault<'_>> {
    let lines: Vec<_> = text.lines().filter(|line| !skip_filler(line).is_empty()).collect();
    let is_empty_board = selection.size.is_some() && text.trim().is_empty();
    if lines.is_empty() && !is_empty_board {
        return Err(Fault::at(text, "it holds no SGF game, HexWorld link or moves"));
    }
    let by_line = lines.len() > 1 && (selection.game.is_some() || are_games(&lines)?);
    let words =
        words(selection.pick(if by_line { &lines } else { std::slice::from_ref(&text) })?)?;
    replay(&words, selection.size.unwrap_or_else(|| likely_size(&words)), selection.after)
}

/// Whether each line is a game: the programs that write such files end every line with a separator,
/// and games share more cells than a slip of the hand would explain.
fn are_games<'a>(lines: &[&'a str]) -> Result<bool, Fault<'a>> {
    let (mut seen, mut repeats) = (CellSet::EMPTY, 0);
    for line in lines {
        let words = words(line)?;
        let cells: CellSet = cells(&words).collect();
        repeats += (seen & cells).len();
        seen |= cells;
        if words.len() < MIN_GAME_MOVES {
            return Ok(false);
        } else if repeats > 1 {
            return Ok(true);
        }
    }
    Ok(lines.iter().all(|line| line.ends_with([' ', ','])))
}

/// The standard board, or the smallest square that holds every move.
fn likely_size(words: &[Word<'_>]) -> Size {
    let side = cells(words).map(|cell| cell.column().max(cell.row()) + 1).max();
    let needed = side.and_then(|side| Size::square(side).ok());
    needed.filter(|&size| size > Size::default()).map_or_else(Size::default, |size| {
        log::warn!("the moves state no size, so the smallest that holds them is taken: {size}");
        size
    })
}

fn cells(words: &[Word<'_>]) -> impl Iterator<Item = Cell> {
    words.iter().filter_map(|word| match word.action {
        Move::Place(cell) => Some(cell),
        _ => None,
    })
}
