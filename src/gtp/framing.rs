//! The text of requests and replies.

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1, take_while};
use nom::character::complete::{char, digit1, none_of, satisfy};
use nom::combinator::{eof, opt, peek, recognize};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::call::Reply;
use super::commands;

pub const MAX_LINE_BYTES: usize = 1 << 16;

/// A line that asks for a reply.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// The number to repeat in the reply, or nothing.
    pub id: String,
    /// The command and its arguments, or why they could not be read.
    pub words: Result<Vec<String>, String>,
}

impl Line {
    /// `None` for a blank line or a comment.
    pub fn parse(text: &str) -> Option<Self> {
        let is_too_long = text.len() > MAX_LINE_BYTES;
        // GTP removes control characters, so they do not even separate words.
        let text = text.replace(|c: char| c.is_control() && c != '\t', "");
        let (rest, id) = opt(id).parse(&text).unwrap_or_default();
        let (rest, words) = words(rest).unwrap_or_default();
        let rest = rest.trim_start_matches(is_space);
        let is_open_quote = rest.starts_with('"');
        // The end of a long line was cut off, and may have held a command.
        let is_blank = rest.starts_with('#') || rest.is_empty() && !is_too_long;
        if id.is_none() && words.is_empty() && is_blank {
            return None;
        }
        let words = if is_too_long {
            Err(format!("the line is longer than {MAX_LINE_BYTES} bytes"))
        } else if is_open_quote {
            Err(format!("the quote in '{}' is not closed", rest.trim_end()))
        } else if let Some(word) = words.iter().find(|word| word.contains('\u{fffd}')) {
            Err(format!("'{word}' is not UTF-8"))
        } else {
            Ok(words.into_iter().map(str::to_owned).collect())
        };
        Some(Self { id: id.unwrap_or_default().to_owned(), words })
    }
}

pub fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}

fn ends_word(c: char) -> bool {
    is_space(c) || c == '#'
}

fn id(input: &str) -> IResult<&str, &str> {
    let end = peek(alt((eof, recognize(satisfy(ends_word)))));
    preceded(take_while(is_space), terminated(digit1, end)).parse(input)
}

/// A `#` opens a comment even inside a word, but not inside a file's name: `savesgf game#2.sgf`
/// must not replace the file `game`.
fn words(input: &str) -> IResult<&str, Vec<&str>> {
    let Ok((rest, name)) = word(input, ends_word) else { return Ok((input, Vec::new())) };
    let names_file = commands::find(name).is_ok_and(commands::Command::takes_file);
    let (rest, first) =
        opt(|rest| word(rest, if names_file { is_space } else { ends_word })).parse(rest)?;
    let (rest, others) = many0(|rest| word(rest, ends_word)).parse(rest)?;
    Ok((rest, [name].into_iter().chain(first).chain(others).collect()))
}

/// Not a shell's word: the backslashes and apostrophes of a file name stand for themselves.
fn word(input: &str, is_end: fn(char) -> bool) -> IResult<&str, &str> {
    let quoted = delimited(char('"'), take_till(|c| c == '"'), char('"'));
    let bare = preceded(peek(none_of("#\"")), take_till1(is_end));
    preceded(take_while(is_space), alt((quoted, bare))).parse(input)
}

/// The whole reply. An empty line would end it early, so each holds a space.
pub fn frame(id: &str, reply: &Reply) -> String {
    let text = match reply {
        Ok(body) => format!("={id} {body}"),
        Err(error) => format!("?{id} {error}"),
    };
    let lines = text.split(['\n', '\r']).map(|line| if line.is_empty() { " " } else { line });
    lines.flat_map(|line| [line, "\n"]).chain(["\n"]).collect()
}

/// The end of a reply that has begun as a stream: its last line, if it has one, and an empty line.
pub fn end_stream(reply: &Reply) -> String {
    match reply {
        Ok(body) if body.is_empty() => "\n".to_owned(),
        Ok(body) => format!("{body}\n\n"),
        Err(error) => format!("error {error}\n\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_at_spaces_outside_quotes() {
        let line = Line::parse("\t7  help \"a #b\" C:\\it's \"\" # \"note\r\n").unwrap();
        assert_eq!(line.id, "7");
        assert_eq!(line.words.unwrap(), ["help", "a #b", "C:\\it's", ""]);
    }

    #[test]
    fn a_comment_may_begin_anywhere_but_in_the_name_of_a_file() {
        for (text, id, words) in [
            ("name#x", "", &["name"][..]),
            ("3 play b a1#x y", "3", &["play", "b", "a1"]),
            ("3#x", "3", &[]),
            ("loadsgf game#2.sgf 4#x", "", &["loadsgf", "game#2.sgf", "4"]),
            ("savesgf #x", "", &["savesgf"]),
        ] {
            let line = Line::parse(text).unwrap();
            assert_eq!(line.id, id);
            assert_eq!(line.words.unwrap(), words);
        }
    }

    #[test]
    fn control_characters_are_removed_and_no_word_is() {
        let words = |text: &str| Line::parse(text).unwrap().words;
        assert_eq!(words("pl\x01ay\tb\x7f a\r1\0\n").unwrap(), ["play", "b", "a1"]);
        assert_eq!(words("\"\" 3x name").unwrap(), ["", "3x", "name"]);
        assert!(words(&" ".repeat(MAX_LINE_BYTES + 1)).unwrap_err().contains("longer"));
    }

    #[test]
    fn blanks_and_comments_ask_for_nothing() {
        for text in ["", " \t\r\n", "\u{feff}# caf\u{fffd}"] {
            assert_eq!(Line::parse(text), None);
        }
    }

    #[test]
    fn a_reply_holds_no_empty_line() {
        assert_eq!(frame("", &Ok(String::new())), "= \n\n");
        assert_eq!(frame("3", &Ok("\n\na\n".to_owned())), "=3 \n \na\n \n\n");
    }
}
