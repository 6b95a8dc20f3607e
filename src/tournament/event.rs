//! A match or a whole event as its user describes it, by flags or in a TOML file.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};
use toml::Value;

use super::client::command_line;
use super::config::{BoardOpenings, Format, check_engine_count};
use super::input::{commands_in, read_text};
use super::openings::{distinct_first_moves, read_openings};
use super::sequence::Sequence;
use super::{Config, Entrant, MatchError, Sprt, TimeControl};
use crate::board::Size;
use crate::format_version;

const VERSION: u32 = 1;
const MAX_LIST: usize = 400;
const BACKSLASH_ADVICE: &str =
    r"between double quotes TOML takes a backslash as an escape, so write a path as 'C:\hex\a.exe'";

/// Who plays whom, and by which rules. An event file has the same keys, but for `sprt`.
///
/// ```
/// use toluene::tournament::{Entrant, Event};
///
/// let mut event = Event::new([Entrant::new("toluene"), Entrant::new("toluene --level 5")]);
/// event.sizes = vec!["13".parse()?];
/// event.games = Some(100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Event {
    version: Option<u32>,
    /// Which engines meet.
    pub format: Format,
    /// The games between each two engines that meet.
    pub games: Option<usize>,
    /// The boards, which take turns. With none it is 11x11.
    #[serde(rename = "size", deserialize_with = "one_or_more")]
    pub sizes: Vec<Size>,
    /// The time controls, which take turns. With none, the engines' own limits govern.
    #[serde(rename = "clock", deserialize_with = "one_or_more")]
    pub clocks: Vec<TimeControl>,
    /// The seconds by which each side may overrun its clock, in all of a game.
    pub margin: f64,
    /// Whether the swap rule applies.
    pub swap: bool,
    /// A file of openings, in whose name `{size}` stands for each board, such as `11x11`. With none,
    /// every distinct first move is played.
    pub openings: Option<PathBuf>,
    /// Whether Black chooses the first move.
    pub own_first_move: bool,
    /// Sent to every engine before its own set-up.
    pub setup: Vec<String>,
    /// Two to 64 engines. Scores are the first one's.
    #[serde(rename = "engine")]
    pub engines: Vec<Entrant>,
    /// A test that ends the match as soon as it is decided.
    #[serde(skip)]
    pub sprt: Option<Sprt>,
}

/// Reads a number, a word, or a list of them.
fn one_or_more<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let values = match Value::deserialize(from)? {
        Value::Array(values) => values,
        value => vec![value],
    };
    if !(1..=MAX_LIST).contains(&values.len()) {
        return Err(de::Error::custom(format!("give 1 to {MAX_LIST} values")));
    }
    let parse = |value| {
        let word = match value {
            Value::String(word) => word,
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => number.to_string(),
            _ => return Err(de::Error::custom("give a number or a string")),
        };
        word.parse().map_err(de::Error::custom)
    };
    values.into_iter().map(parse).collect()
}

impl Event {
    /// A round robin of `engines`, with every other key at its default.
    pub fn new(engines: impl IntoIterator<Item = Entrant>) -> Self {
        Self { engines: engines.into_iter().collect(), ..Self::default() }
    }

    /// Reads an event file. Its `openings` are relative to its folder.
    ///
    /// # Errors
    /// The file cannot be read, or is not an event.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, MatchError> {
        let path = path.as_ref();
        let text = read_text(path)?;
        let mut event: Self = toml::from_str(&text).map_err(|error| {
            let before = text.bytes().take(error.span().unwrap_or_default().start);
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            let mut cause = error.message().to_owned();
            if text.lines().nth(line - 1).is_some_and(|line| line.contains('\\')) {
                cause = format!("{cause}; {BACKSLASH_ADVICE}");
            }
            MatchError::line(path, line, cause)
        })?;
        if let Some(value) = event.texts().find(|text| has_lost_backslashes(text)) {
            return Err(MatchError::content(path, format!("{value:?}: {BACKSLASH_ADVICE}")));
        }
        if let Some(version) = event.version.filter(|&version| version != VERSION) {
            let cause = format_version::refusal(version, VERSION);
            return Err(MatchError::content(path, cause));
        }
        event.openings = event.openings.map(|name| path.parent().unwrap_or(path).join(name));
        Ok(event)
    }

    /// The command lines, set-up commands and file names.
    fn texts(&self) -> impl Iterator<Item = String> {
        let own = self.engines.iter().flat_map(|one| one.setup.iter().chain([&one.command]));
        let commands = self.setup.iter().chain(own).cloned();
        commands.chain(self.openings.iter().map(|path| path.display().to_string()))
    }

    pub(super) fn config(&self) -> Result<Config, MatchError> {
        check_engine_count(self.engines.len()).map_err(MatchError::Invalid)?;
        let more_boards = self.sizes.iter().skip(1).map(|&size| self.board(size));
        let config = Config {
            board: self.board(self.sizes.first().copied().unwrap_or_default())?,
            more_boards: more_boards.collect::<Result<_, _>>()?,
            engines: self.entrants(),
            format: self.format,
            swap: self.swap,
            clocks: self.clocks.clone(),
            margin: self.margin,
        };
        config.check().map_err(MatchError::Invalid)?;
        Ok(config)
    }

    fn board(&self, size: Size) -> Result<BoardOpenings, MatchError> {
        let openings = match (&self.openings, self.own_first_move) {
            (None, false) => distinct_first_moves(size),
            (None, true) => vec![Sequence(Vec::new())],
            (Some(path), false) => {
                let sized = path.to_str().map(|path| path.replace("{size}", &size.to_string()));
                read_openings(sized.as_ref().map_or(path, Path::new), size)?
            }
            (Some(_), true) => {
                return Err(MatchError::Invalid(
                    "give openings or own_first_move, not both".into(),
                ));
            }
        };
        Ok(BoardOpenings { size, openings })
    }

    /// An unnamed engine is called after its program, with its number if another is called so too.
    fn entrants(&self) -> Vec<Entrant> {
        let name_of = |entrant: &Entrant| match entrant.name.trim() {
            "" => program_name(&entrant.command),
            name => name.to_owned(),
        };
        let complete = |(number, entrant): (usize, &Entrant)| {
            let mut name = name_of(entrant);
            let namesakes = self.engines.iter().filter(|other| name_of(other) == name).count();
            if entrant.name.trim().is_empty() && namesakes > 1 {
                name = format!("{name}-{number}");
            }
            let scripts = self.setup.iter().chain(&entrant.setup);
            let setup = scripts.flat_map(|script| commands_in(script)).collect();
            Entrant { name, setup, ..entrant.clone() }
        };
        (1..).zip(&self.engines).map(complete).collect()
    }
}

/// Whether `text` was a path such as `"C:\temp\new"`, in which TOML finds a tab and a line break.
fn has_lost_backslashes(text: &str) -> bool {
    let starts_at_root = |word: &str| match word.as_bytes() {
        [drive, b':', next, _, ..] => drive.is_ascii_alphabetic() && next.is_ascii_control(),
        [b'.', b'.', next, _, ..] | [b'.', next, _, ..] => next.is_ascii_control(),
        _ => false,
    };
    text.split([' ', '=', '"', '\'']).any(starts_at_root)
        || text.contains(['\u{8}', '\u{c}', '\u{1b}'])
}

fn program_name(line: &str) -> String {
    let program = command_line::split(line).into_iter().flatten().next().unwrap_or_default();
    Path::new(&program.replace('\\', "/"))
        .file_stem()
        .map_or("engine".into(), |stem| stem.to_string_lossy().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_events_are_sound() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("gtp-scripts/events");
        for (name, games) in [("round-robin.toml", 192), ("soak.toml", 1000)] {
            let event = Event::read(folder.join(name)).unwrap();
            assert_eq!(event.config().unwrap().length(event.games, None).unwrap().games, games);
        }
    }
}
