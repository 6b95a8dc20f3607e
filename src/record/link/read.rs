//! From a link to a tree.

use super::find::{TRMPH, find};
use crate::board::{Color, Size};
use crate::record::fault::Fault;
use crate::record::read::Parsed;
use crate::record::selection::Selection;
use crate::record::surroundings::Surroundings;
use crate::record::variations::{Built, build};
use crate::record::words::{Token, begins_with_move, words};

pub fn read(text: &str, selection: Selection) -> Result<Parsed<'_>, Fault<'_>> {
    let (link, surroundings) = Surroundings::pick(text, &find(text), selection)?;
    let fragment = match link.split_once('#') {
        Some((_, fragment)) => fragment,
        None if link.contains('.') => {
            return Err(Fault::at(link, "the link holds no game: it has no '#'"));
        }
        None => link,
    };
    let (header, moves) = fragment.split_once(',').unwrap_or((fragment, ""));
    let moves = words(moves);
    if let [first, second, ..] = &moves[..]
        && first.text == second.text
        && link.contains(TRMPH)
    {
        let cause = "a repeated first cell may be either swap; write :s to mirror the stone, or :S";
        return Err(Fault::at(second.text, cause));
    } else if let Some(word) = moves.iter().find(|word| word.token == Token::Comment) {
        return Err(word.not_a_move());
    }
    // A line break turns into a space on its way through a shell or a form.
    let rest = surroundings.after.trim_start();
    if let Some(after_digit) = rest.strip_prefix(|c: char| c.is_ascii_digit())
        && after_digit.starts_with(|c: char| c.is_ascii_lowercase() || c == ':')
        && words(rest).first().is_some_and(|word| word.token == Token::Unknown)
        && begins_with_move(&words(after_digit))
    {
        return Err(Fault::at(rest, "this may be the rest of the link; leave no space before it"));
    }
    let size = size(header, selection)?;
    let Built { mut tree, first_comma } = build(text, &moves, size, (Color::Black, 0))?;
    if let Some(cursor) = first_comma {
        tree.promote(cursor.node);
        let (same_line, below) = surroundings.after.split_once('\n').unwrap_or_default();
        if same_line.trim().is_empty() && begins_with_move(&words(below)) {
            let cause = "this may be the rest of the link, or moves from its cursor; put it on the \
                         link's line";
            return Err(Fault::at(below, cause));
        }
    }
    Ok(Parsed { tree, cursor: first_comma.map(|it| it.moves), is_sgf: false, surroundings })
}

fn size(header: &str, selection: Selection) -> Result<Size, Fault<'_>> {
    let digits = header.find(|c: char| !c.is_ascii_digit() && c != 'x');
    let (size, options) = header.split_at(digits.unwrap_or(header.len()));
    // Moves in this field would otherwise pass for options, and be lost.
    if options.contains(|c: char| !c.is_ascii_digit() && !"rmnc".contains(c)) {
        return Err(Fault::at(options, "expected display options (r, m, n, c) and then a comma"));
    }
    match size {
        "" => Ok(selection.size.unwrap_or_default()),
        word => selection.agree_on(word.parse().map_err(|error| Fault::at(word, error))?, word),
    }
}
