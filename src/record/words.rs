//! The words of lists and links: `c2 f7`, `c2f7:s`, `B[c2] W[f7]`, `b c2,w f7` or `1. c2! (d3)`.

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_till, take_until, take_while1};
use nom::character::complete::{anychar, char, digit1, multispace0, one_of, satisfy};
use nom::combinator::{
    consumed, eof, map, map_res, not, opt, peek, recognize, rest, value, verify,
};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::fault::Fault;
use crate::board::{Color, Move};

/// Joins the words of a command line. It ends a comment, but not a line.
pub const ARGUMENT_END: &str = "\x0c";
/// The most of a bad word that an error quotes.
const QUOTED_CHARS: usize = 30;
/// These are only comments, because after a swap a score does not tell which colour won.
const SCORES: [&str; 2] = ["1-0", "0-1"];

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub token: Token,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    /// Without a colour, it is by the player whose turn it is.
    Move(Option<Color>, Move),
    /// A move's number.
    Number(u32),
    /// Such as `!` or `??`.
    Mark,
    Comment,
    Open,
    Close,
    Comma,
    LineEnd,
    Unknown,
}

impl<'a> Word<'a> {
    /// Whether it is a move, or stands where one might.
    pub fn is_content(&self) -> bool {
        matches!(self.token, Token::Move(..) | Token::Number(_) | Token::Unknown)
    }

    pub fn is_score(&self) -> bool {
        SCORES.contains(&self.text)
    }

    pub fn not_a_move(&self) -> Fault<'a> {
        let untagged = (color, one_of("[ ")).parse(self.text).map_or(self.text, |it| it.0);
        let word: String = untagged.chars().take(QUOTED_CHARS).collect();
        let word = word.escape_debug();
        Fault::at(untagged, format!("'{word}' is not a move (a1 to s19, swap, pass or resign)"))
    }
}

/// Any text can be split, since what is not understood is a word too.
pub fn words(mut text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    while let Ok((after, (text_of_word, token))) =
        consumed(token).parse(text.trim_start_matches(is_space))
    {
        words.push(Word { text: text_of_word, token });
        text = after;
    }
    words
}

/// Whether the first word is a move, not counting its number and any comments.
pub fn begins_with_move(words: &[Word<'_>]) -> bool {
    let first = words.iter().find(|word| matches!(word.token, Token::Move(..) | Token::Unknown));
    first.is_some_and(|word| word.token != Token::Unknown)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n' && c != '\r' || ";<>[]\"'`“”‘’\u{feff}\u{200b}".contains(c)
}

fn is_separator(c: char) -> bool {
    is_space(c) || ",\n\r".contains(c)
}

fn token(input: &str) -> IResult<&str, Token> {
    // An unclosed bracket takes the rest of the text, so that its end is sought only once.
    let unknown = alt((
        preceded(alt((tag("{"), opening_of_prose)), rest),
        preceded((opt((color, char('['))), anychar), take_till(is_separator)),
    ));
    alt((
        value(Token::LineEnd, alt((tag("\r\n"), tag("\n"), tag("\r")))),
        value(Token::Comma, alt((char(','), terminated(char('.'), (multispace0, eof))))),
        map(played, |(color, action)| Token::Move(color, action)),
        value(Token::Comment, comment),
        map(number, Token::Number),
        value(Token::Mark, is_a("!?")),
        value(Token::Open, (not(opening_of_prose), char('('))),
        value(Token::Close, char(')')),
        value(Token::Unknown, unknown),
    ))
    .parse(input)
}

fn number(input: &str) -> IResult<&str, u32> {
    let dots = recognize((one_of(".):…"), opt(is_a("."))));
    let end = peek(alt((recognize(satisfy(is_separator)), eof)));
    terminated(map_res(digit1, str::parse), alt((dots, end))).parse(input)
}

fn comment(input: &str) -> IResult<&str, &str> {
    alt((
        recognize((char('#'), take_till(|c| c == '\n' || c == '\r' || ARGUMENT_END.contains(c)))),
        recognize((char('{'), take_until("}"), char('}'))),
        recognize((opening_of_prose, take_until(")"), char(')'))),
        alt(SCORES.map(tag)),
    ))
    .parse(input)
}

/// A round bracket opens a variation, unless a word that is no move comes first in it.
fn opening_of_prose(input: &str) -> IResult<&str, &str> {
    let is_prose = |after: &str| {
        let letters = after.trim_start_matches(char::is_alphabetic);
        letters.len() < after.len() && !letters.starts_with(|c: char| c.is_ascii_digit())
    };
    terminated(tag("("), (not(played), peek(verify(rest, is_prose)))).parse(input)
}

fn played(input: &str) -> IResult<&str, (Option<Color>, Move)> {
    let ending = (alt((tag(":r"), tag(":f"))), color);
    let tagged =
        terminated(color, take_while1(|c| "[: \t".contains(c) || ARGUMENT_END.contains(c)));
    alt((map(ending, |(_, loser)| (Some(loser), Move::Resign)), (opt(tagged), action))).parse(input)
}

fn color(input: &str) -> IResult<&str, Color> {
    map_res(alt(["black", "white", "b", "w"].map(tag_no_case)), str::parse).parse(input)
}

fn action(input: &str) -> IResult<&str, Move> {
    let letter = || satisfy(|c| c.is_ascii_alphabetic());
    // Moves may run together, as in `swapf7`, but `passive` is not a pass.
    let whole_name = terminated(named, not((not(named), letter(), not(digit1))));
    alt((
        whole_name,
        map_res(recognize((letter(), digit1)), str::parse),
        value(Move::SwapPieces, tag(":s")),
        value(Move::SwapSides, tag(":S")),
        value(Move::Pass, tag(":p")),
    ))
    .parse(input)
}

fn named(input: &str) -> IResult<&str, Move> {
    let names = ["swap-pieces", "swap-sides", "swap", "pass", "resign"].map(tag_no_case);
    alt((
        value(Move::Resign, alt(["resigns", "forfeit"].map(tag_no_case))),
        value(Move::SwapPieces, tag_no_case("swapped")),
        map_res(alt(names), str::parse),
    ))
    .parse(input)
}
