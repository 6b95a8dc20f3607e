//! Undoes what chat and mail programs do to a link: they encode its commas, and break it over lines.

use percent_encoding::percent_decode_str;

use super::find::{is_bare, is_boundary, link_in};
use crate::board::Cell;
use crate::record::words::{Token, words};

/// The most of a link's end that tells whether it stops in the middle of a move.
const TAIL_BYTES: usize = 16;

pub fn unwrapped(text: &str) -> String {
    let text = percent_decode_str(text).decode_utf8_lossy();
    let mut unwrapped = String::new();
    // Where the link starts, if the text so far ends in one.
    let mut open_link = None;
    for line in text.lines().flat_map(|line| line.split('\r')) {
        let unquoted = line.trim_start_matches([' ', '\t', '>']);
        let joined = open_link.filter(|&start| goes_on(unwrapped[start..].trim_end(), unquoted));
        if joined.is_some() {
            unwrapped.truncate(unwrapped.trim_end().len());
        }
        let line = if joined.is_some() { unquoted } else { line };
        let last_word = line.trim_end().rsplit(is_boundary).next().unwrap_or_default();
        let link = link_in(last_word).filter(|link| last_word.ends_with(link));
        let start = link.map(|link| unwrapped.len() + line.trim_end().len() - link.len());
        open_link = joined.filter(|_| last_word == line.trim_end()).or(start);
        unwrapped.extend([line, "\n"]);
    }
    unwrapped
}

/// Whether `line` starts with the rest of `link`.
fn goes_on(link: &str, line: &str) -> bool {
    let (word, after) = line.split_once(is_boundary).unwrap_or((line, ""));
    let word = word.trim_end_matches(['.', ';', '!', '?']);
    let is_notation = |c: char| c.is_ascii_alphanumeric() || ":,()".contains(c);
    let head = &link[..link.floor_char_boundary(256)];
    let Some((header, _)) = head.split_once(',') else {
        let is_options = word.contains(|c: char| c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_digit() || "xrmnc".contains(c))
            && word.parse::<Cell>().is_err();
        // Only a 1 is the first of two digits.
        let is_new_number = link.ends_with(|c| matches!(c, '0' | '2'..='9'))
            && word.starts_with(|c: char| c.is_ascii_digit());
        let ends_header = word.contains(',') || is_options && !is_new_number;
        let ends_address = word.contains('#') && !word.contains(['.', ' ']) && !link.contains('#');
        return head == link && (ends_address || ends_header && word.chars().all(is_notation));
    };
    let is_next_link = is_bare(word) && word.split(',').next() == Some(header);
    if word.is_empty() || !word.chars().all(is_notation) || is_next_link {
        return false;
    } else if stops_in_a_move(link) {
        return true;
    }
    // A row's second digit may come first, and the word may itself stop in the middle of a move.
    let moves = word.strip_prefix(|c: char| c.is_ascii_digit()).unwrap_or(word);
    if moves.is_empty() {
        return link.ends_with('1') && (word == "0" || !after.contains(char::is_alphanumeric));
    }
    let is_unfinished = |text: &str| text.len() == 1 || text == ":r" || text == ":f";
    let is_read = words(moves).iter().all(|it| match it.token {
        Token::Unknown => moves.ends_with(it.text) && is_unfinished(it.text),
        token => !matches!(token, Token::Number(_) | Token::Comment),
    });
    // A lone cell starts a list of later moves.
    let is_cell = word.trim_end_matches(',').parse::<Cell>().is_ok();
    is_read && !is_cell && word.contains(|c: char| c.is_ascii_digit() || c == ':')
}

fn stops_in_a_move(link: &str) -> bool {
    let tail = &link[link.ceil_char_boundary(link.len().saturating_sub(TAIL_BYTES))..];
    let last = tail.rsplit(|c: char| c.is_ascii_digit() || ",()".contains(c)).next();
    last.is_some_and(|last| words(last).iter().any(|word| word.token == Token::Unknown))
}
