//! SGF's grammar, with no knowledge of Hex. Nesting is counted, so no input can exhaust the stack.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_until};
use nom::character::complete::{alpha1, anychar, char, multispace0};
use nom::combinator::{cut, map, recognize, value, verify};
use nom::multi::{many0, many0_count, many1, many1_count};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::record::fault::Fault;
use crate::record::tree::{MAX_DEPTH, Property, escaped};

/// Little Golem's names end, and its first move comes, within this much of a game's start.
const MAX_HEAD_BYTES: usize = 512;

/// A property as the file spells it, with at least one value.
#[derive(Clone)]
struct RawProperty<'a> {
    name: &'a str,
    values: Vec<&'a str>,
    /// False if the writer escapes nothing.
    is_escaped: bool,
}

impl RawProperty<'_> {
    /// Old files pad a name with lower-case letters: `AddBlack` is `AB`.
    fn letters(&self) -> impl Iterator<Item = char> {
        self.name.chars().filter(char::is_ascii_uppercase)
    }

    fn standard_value(&self, value: &str) -> String {
        if !self.is_escaped {
            return escaped(value);
        }
        let text = value_text(value).map_or(value, |(_, text)| text);
        text.to_owned() + &escaped(&value[text.len()..])
    }
}

#[derive(Clone)]
pub struct RawNode<'a> {
    /// An index among the game's nodes; None for the root.
    pub parent: Option<usize>,
    properties: Vec<RawProperty<'a>>,
}

impl<'a> RawNode<'a> {
    pub fn values(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let properties = self.properties.iter().filter(move |it| it.letters().eq(name.chars()));
        properties.flat_map(|it| &it.values).map(|value| value.trim_end_matches(']').trim())
    }

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.values(name).next()
    }

    /// A property that a value has taken in, because the bracket before it was escaped or lost.
    pub fn swallowed(&self) -> Option<&'a str> {
        let escaped = self.properties.iter().filter(|it| it.is_escaped);
        escaped.flat_map(|it| &it.values).find_map(|value| swallowed(value))
    }

    /// Every property, as standard SGF spells it.
    pub fn properties(&self) -> impl Iterator<Item = Property> {
        self.properties.iter().map(|raw| Property {
            name: raw.letters().collect(),
            values: raw.values.iter().map(|value| raw.standard_value(value)).collect(),
        })
    }
}

/// The end of a value from a `[`, if it reads as the next property does: `c:\];W[c3`.
pub fn swallowed(value: &str) -> Option<&str> {
    let (head, tail) = value.split_at(value.rfind('[')?);
    let before = head.trim_end_matches(|c: char| c.is_ascii_uppercase());
    let name = &head[before.len()..];
    let is_between = |c: char| c.is_whitespace() || ";()".contains(c);
    let follows_escape = before.trim_end_matches(is_between).ends_with("\\]");
    let is_move = matches!(name, "B" | "W") && before.trim_end().ends_with(';');
    (!name.is_empty() && !tail.contains(']') && (follows_escape || is_move)).then_some(tail)
}

#[derive(Clone)]
enum Token<'a> {
    Open,
    Close,
    Node(Vec<RawProperty<'a>>),
}

fn value_text(input: &str) -> IResult<&str, &str> {
    let escape = recognize((char('\\'), anychar));
    recognize(many0_count(alt((is_not("\\]"), escape)))).parse(input)
}

fn property_value(input: &str) -> IResult<&str, &str> {
    // A writer that escapes nothing leaves stray brackets after a name that ends in one.
    let value = recognize((value_text, cut(many1_count(char(']')))));
    map(preceded((multispace0, char('[')), value), |value: &str| &value[..value.len() - 1])
        .parse(input)
}

fn property(input: &str) -> IResult<&str, RawProperty<'_>> {
    let name = verify(alpha1, |name: &str| name.contains(|c: char| c.is_ascii_uppercase()));
    let (rest, (_, name, values)) = (multispace0, name, cut(many1(property_value))).parse(input)?;
    Ok((rest, RawProperty { name, values, is_escaped: true }))
}

/// The opening and the root of a game from Little Golem. The names in it are not escaped, so each
/// runs up to the property that always follows it.
fn little_golem_root(game: &str) -> Option<(&str, Vec<RawProperty<'_>>)> {
    let head = &game[..game.floor_char_boundary(MAX_HEAD_BYTES)];
    let opens_with_white =
        |line: &str| line.split_once(";W[").is_some_and(|it| !it.0.contains(";B["));
    let is_named = |head: &str| head.contains("GM[") || head.contains("AP[");
    let head = head.split("\n(").next().filter(|head| !is_named(head));
    let head = head.filter(|line| line.contains("littlegolem") || opens_with_white(line))?;
    let until = |end| terminated(take_until::<_, _, ()>(end), tag(end));
    let mut root = (tag("(;FF[4]EV["), until("]PB["), until("]PW["), take_until("]SZ["), char(']'));
    let (rest, (_, event, black, white, _)) = root.parse(head).ok()?;
    let names = [("EV", event), ("PB", black), ("PW", white)];
    let names =
        names.map(|(name, value)| RawProperty { name, values: vec![value], is_escaped: false });
    let (rest, others) = many0(property).parse(&game[head.len() - rest.len()..]).ok()?;
    Some((rest, names.into_iter().chain(others).collect()))
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let node = map(preceded(char(';'), many0(property)), Token::Node);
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

/// The nodes of the game that opens `rest`, each after its parent, and the text after that game.
pub fn game(mut rest: &str) -> Result<(Vec<RawNode<'_>>, &str), Fault<'_>> {
    // For each open bracket, the node that its variation follows.
    let (mut nodes, mut forks, mut last) = (Vec::new(), Vec::new(), None);
    if let Some((after, properties)) = little_golem_root(rest) {
        nodes.push(RawNode { parent: None, properties });
        (rest, forks, last) = (after, vec![None], Some(0));
    }
    loop {
        let (after, token) = token(rest).map_err(|error| match error {
            nom::Err::Error(error) | nom::Err::Failure(error) => unexpected(error.input),
            nom::Err::Incomplete(_) => unexpected(rest),
        })?;
        match token {
            Token::Open if forks.len() == MAX_DEPTH => {
                return Err(Fault::at(rest, format!("variations nest more than {MAX_DEPTH} deep")));
            }
            Token::Open => forks.push(last),
            Token::Close if forks.len() == 1 => return Ok((nodes, after)),
            Token::Close => last = forks.pop().flatten(),
            // An empty node matters only as the start of a variation.
            Token::Node(properties) if properties.is_empty() && forks.last() != Some(&last) => {}
            Token::Node(mut properties) => {
                properties.shrink_to_fit();
                nodes.push(RawNode { parent: last, properties });
                last = Some(nodes.len() - 1);
            }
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
