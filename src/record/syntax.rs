//! SGF's grammar, with no knowledge of Hex. Nesting is counted, so no input can exhaust the stack.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_until};
use nom::character::complete::{alpha1, anychar, char, multispace0};
use nom::combinator::{cut, map, recognize, value, verify};
use nom::multi::{many0, many0_count, many1, many1_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::fault::Fault;

const MAX_DEPTH: usize = 10_000;
/// Little Golem names itself within this much of a game's start.
const MAX_HEAD_BYTES: usize = 512;

/// A property with at least one value. The values are still escaped.
#[derive(Clone)]
pub struct Property<'a> {
    name: &'a str,
    pub values: Vec<&'a str>,
}

impl Property<'_> {
    /// Old files pad a name with lower-case letters: `AddBlack` is `AB`.
    pub fn is(&self, name: &str) -> bool {
        self.name.chars().filter(char::is_ascii_uppercase).eq(name.chars())
    }
}

#[derive(Clone)]
pub struct Node<'a>(Vec<Property<'a>>);

impl<'a> Node<'a> {
    pub fn values(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let properties = self.0.iter().filter(move |property| property.is(name));
        properties.flat_map(|property| &property.values).map(|value| value.trim())
    }

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.values(name).next()
    }

    /// A text property without its escapes, or nothing.
    pub fn text(&self, name: &str) -> String {
        let property = self.0.iter().find(|property| property.is(name));
        let escaped = property.map_or("", |property| property.values[0]).replace("\r\n", "\n");
        let mut chars = escaped.chars();
        let mut text = String::new();
        while let Some(next) = chars.next() {
            match next {
                '\\' => text.extend(chars.next().filter(|&escaped| escaped != '\n')),
                plain => text.push(plain),
            }
        }
        text
    }
}

#[derive(Clone)]
enum Token<'a> {
    Open,
    Close,
    Node(Node<'a>),
}

fn property_value(input: &str) -> IResult<&str, &str> {
    let escape = recognize((char('\\'), anychar));
    let text = recognize(many0_count(alt((is_not("\\]"), escape))));
    // A writer that escapes nothing leaves stray brackets after a name that ends in one.
    delimited((multispace0, char('[')), text, cut(many1_count(char(']')))).parse(input)
}

fn property(input: &str) -> IResult<&str, Property<'_>> {
    let name = verify(alpha1, |name: &str| name.contains(|c: char| c.is_ascii_uppercase()));
    let (rest, (_, name, values)) = (multispace0, name, cut(many1(property_value))).parse(input)?;
    Ok((rest, Property { name, values }))
}

/// The opening and the root of a game from Little Golem. The names in it are not escaped, so each runs up to the
/// property that always follows it.
fn little_golem_root(game: &str) -> Option<(&str, Node<'_>)> {
    let head = &game[..game.floor_char_boundary(MAX_HEAD_BYTES)];
    let head = head.lines().next().filter(|line| line.contains("littlegolem"))?;
    let until = |end| terminated(take_until::<_, _, ()>(end), tag(end));
    let mut root = (tag("(;FF[4]EV["), until("]PB["), until("]PW["), take_until("]SZ["), char(']'));
    let (rest, (_, _, black, white, _)) = root.parse(head).ok()?;
    let names = [("PB", black), ("PW", white)];
    let names = names.map(|(name, value)| Property { name, values: vec![value] });
    let (rest, others) = many0(property).parse(&game[head.len() - rest.len()..]).ok()?;
    Some((rest, Node(names.into_iter().chain(others).collect())))
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let node = map(preceded(char(';'), many0(property)), |all| Token::Node(Node(all)));
    preceded(
        multispace0,
        alt((value(Token::Open, char('(')), value(Token::Close, char(')')), node)),
    )
    .parse(input)
}

/// The text from the start of its first game. Anything before that is not SGF, and is skipped.
pub fn next_game(text: &str) -> Option<&str> {
    let mut openings = text.match_indices('(').map(|(at, _)| &text[at..]);
    openings.find(|game| game[1..].trim_start().starts_with(';'))
}

/// The root and the main line of the game that opens `rest`, and the text after that game. The
/// variations are only checked.
pub fn main_line(mut rest: &str) -> Result<(Vec<Node<'_>>, &str), Fault<'_>> {
    let mut nodes = Vec::new();
    let (mut depth, mut on_main_line) = (0, true);
    if let Some((after, root)) = little_golem_root(rest) {
        (rest, depth, nodes) = (after, 1, vec![root]);
    }
    loop {
        let (after, token) = token(rest).map_err(|error| match error {
            nom::Err::Error(error) | nom::Err::Failure(error) => unexpected(error.input),
            nom::Err::Incomplete(_) => unexpected(rest),
        })?;
        match token {
            Token::Open if depth == MAX_DEPTH => {
                return Err(Fault::at(rest, format!("variations nest more than {MAX_DEPTH} deep")));
            }
            Token::Open => depth += 1,
            Token::Close if depth == 1 => return Ok((nodes, after)),
            Token::Close => (depth, on_main_line) = (depth - 1, false),
            Token::Node(node) if on_main_line && (nodes.is_empty() || !node.0.is_empty()) => {
                nodes.push(node);
            }
            Token::Node(_) => {}
        }
        rest = after;
    }
}

fn unexpected(rest: &str) -> Fault<'_> {
    match rest.chars().next() {
        Some(found) => Fault::at(rest, format!("unexpected {found:?}")),
        None => Fault::at(rest, "the file ends before the game does"),
    }
}
