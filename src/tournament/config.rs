//! What an event is: who plays whom, on which boards, by which rules, and for how long.

use std::collections::HashSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clock::MAX_SECONDS;
use super::openings::Opening;
use super::{ClockCommands, MatchError, Sprt, TimeControl};
use crate::board::Size;

const MAX_ENGINES: usize = 64;

/// An engine, and how to start it.
///
/// ```
/// let mut engine = toluene::tournament::Entrant::new("toluene --no-book");
/// engine.setup.push("param_mohex max_time 0.1".into());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entrant {
    /// If this is empty, the engine is named after its program.
    #[serde(default)]
    pub name: String,
    /// The command line. No shell runs it.
    pub command: String,
    /// GTP commands sent after every start.
    #[serde(default)]
    pub setup: Vec<String>,
    /// What it is told about its clock.
    #[serde(default)]
    pub clock_commands: ClockCommands,
}

impl Entrant {
    /// An engine that is started by `command`, and needs no set-up.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), ..Self::default() }
    }
}

/// Which engines meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Each engine meets every other.
    #[default]
    RoundRobin,
    /// The first engine meets each of the others.
    Gauntlet,
    /// Each engine meets the next two, so a list in order of strength wastes few games on routs.
    Ladder,
}

/// A board and its openings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BoardOpenings {
    #[serde(with = "as_text")]
    pub size: Size,
    pub openings: Vec<Opening>,
}

/// Everything that must be equal for two games to belong to one event. Version 1 has only the first
/// two fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Config {
    #[serde(flatten)]
    pub(super) board: BoardOpenings,
    pub(super) engines: Vec<Entrant>,
    #[serde(default)]
    pub(super) more_boards: Vec<BoardOpenings>,
    #[serde(default)]
    pub(super) format: Format,
    #[serde(default)]
    pub(super) swap: bool,
    /// With none, the engines' own limits govern.
    #[serde(default)]
    pub(super) clocks: Vec<TimeControl>,
    /// The seconds by which each side may overrun its clock, in all of a game.
    #[serde(default)]
    pub(super) margin: f64,
}

/// When an event ends. It may change from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MatchLength {
    pub games: usize,
    pub sprt: Option<Sprt>,
}

impl MatchLength {
    pub const MAX_GAMES: usize = 1_000_000;
}

/// One game of the schedule.
pub(super) struct Pairing<'a> {
    /// Counted from 1.
    pub game: usize,
    /// For each colour, an index into [`Config::engines`].
    pub seats: [usize; 2],
    pub size: Size,
    pub opening: &'a Opening,
    pub swap: bool,
    pub clock: Option<TimeControl>,
    pub margin: Duration,
}

/// The zero-based pair of a game: games 1 and 2 form the first.
pub(super) const fn pair_of(game: usize) -> usize {
    (game - 1) / 2
}

pub(super) fn check_engine_count(count: usize) -> Result<(), String> {
    let is_fit = (2..=MAX_ENGINES).contains(&count);
    is_fit.then_some(()).ok_or(format!("an event needs 2 to {MAX_ENGINES} engines, not {count}"))
}

impl Config {
    pub(super) fn boards(&self) -> impl Iterator<Item = &BoardOpenings> {
        std::iter::once(&self.board).chain(&self.more_boards)
    }

    pub(super) fn sizes(&self) -> String {
        self.boards().map(|board| board.size.to_string()).collect::<Vec<_>>().join(", ")
    }

    /// Each two engines that meet, the earlier one first.
    pub(super) fn meetings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let hosts = if self.format == Format::Gauntlet { 1 } else { count };
        let reach = if self.format == Format::Ladder { 2 } else { count };
        let guests = |host| (host + 1..count).take(reach).map(move |guest| [host, guest]);
        (0..hosts).flat_map(guests).collect()
    }

    /// The pairs count through meetings, boards, clocks and openings like the wheels of an
    /// odometer, meetings fastest. A meeting's first engine is Black in odd games.
    pub(super) fn pairing(&self, game: usize) -> Pairing<'_> {
        let mut rest = pair_of(game);
        let mut wheel = |length: usize| {
            let place = rest % length;
            rest /= length;
            place
        };
        let meetings = self.meetings();
        let [host, guest] = meetings[wheel(meetings.len())];
        let board = self.boards().nth(wheel(self.boards().count())).unwrap_or(&self.board);
        let clock = self.clocks.get(wheel(self.clocks.len().max(1))).copied();
        Pairing {
            game,
            seats: if game % 2 == 1 { [host, guest] } else { [guest, host] },
            size: board.size,
            opening: &board.openings[wheel(board.openings.len())],
            swap: self.swap,
            clock,
            margin: Duration::from_secs_f64(self.margin),
        }
    }

    /// A match of so many `games` a meeting. The default reaches every opening, or the end of a test.
    pub fn length(
        &self,
        games: Option<usize>,
        sprt: Option<Sprt>,
    ) -> Result<MatchLength, MatchError> {
        sprt.iter().try_for_each(Sprt::check).map_err(MatchError::Invalid)?;
        let meetings = self.meetings().len();
        let most = MatchLength::MAX_GAMES / meetings / 2 * 2;
        let openings = self.boards().map(|board| board.openings.len()).fold(0, usize::max);
        let cycle = 2 * openings * self.boards().count() * self.clocks.len().max(1);
        let games = games.unwrap_or(if sprt.is_some() { most } else { cycle.min(most) });
        if games % 2 == 1 || !(2..=most).contains(&games) {
            let cause = format!("games come in pairs: give an even number from 2 to {most}");
            return Err(MatchError::Invalid(cause));
        }
        Ok(MatchLength { games: games * meetings, sprt })
    }

    /// The other methods rely on this check.
    pub(super) fn check(&self) -> Result<(), String> {
        check_engine_count(self.engines.len())?;
        let mut names = HashSet::new();
        if let Some(twin) = self.engines.iter().find(|one| !names.insert(&one.name)) {
            Err(format!("two engines are named '{}'", twin.name))
        } else if self.boards().any(|board| board.openings.is_empty()) {
            Err("a board has no opening".into())
        } else if !(0.0..=MAX_SECONDS).contains(&self.margin) {
            Err(format!("the margin must be 0 to {MAX_SECONDS} seconds, not {}", self.margin))
        } else {
            Ok(())
        }
    }

    /// The first way in which `new` differs from this configuration.
    pub(super) fn difference(&self, new: &Self) -> Option<String> {
        if self.sizes() != new.sizes() {
            return Some(format!("its board is {}, not {}", self.sizes(), new.sizes()));
        }
        for (old, new) in self.engines.iter().zip(&new.engines) {
            let name = &old.name;
            if old.command != new.command {
                return Some(format!("{name} is run as '{}', not '{}'", old.command, new.command));
            } else if old.name != new.name {
                return Some(format!("an engine is named '{name}', not '{}'", new.name));
            } else if old.setup != new.setup {
                return Some(format!("{name} is set up by {:?}, not {:?}", old.setup, new.setup));
            } else if old != new {
                return Some(format!("{name} gets other clock commands"));
            }
        }
        let differences = [
            (self.engines != new.engines, "its number of engines differs"),
            (self.format != new.format, "its format differs"),
            (self.swap != new.swap, "its swap rule differs"),
            (self.clocks != new.clocks, "its clock differs"),
            (!self.boards().eq(new.boards()), "its openings differ"),
            (self != new, "its margin differs"),
        ];
        differences.into_iter().find_map(|(differs, how)| differs.then(|| how.to_owned()))
    }
}

/// Stores a value as the word that users type for it.
pub(super) mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}
