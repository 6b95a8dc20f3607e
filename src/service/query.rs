//! One request.

use std::num::NonZero;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::board::{Board, Cell, CellSet, Game};
use crate::record::{Outline, Reading, Record, Selection};

/// Reports come no faster than this, whatever is asked for.
const MIN_PROGRESS: Duration = Duration::from_millis(10);

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// What a request that says nothing else gets.
#[derive(Clone, Copy)]
pub struct Defaults {
    pub time: Duration,
    pub moves: usize,
    pub swap: bool,
    pub threads: u64,
    /// The threads of a request with a limit in simulations or nodes, which only one makes repeatable.
    pub threads_when_counted: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    #[default]
    Analyze,
    Move,
    Solve,
    Review,
    Explain,
    Knowledge,
    Read,
    Write,
    Cancel,
}

/// A request without its `id`. docs/service.md says what each field means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Query {
    #[serde(default)]
    pub action: Action,
    position: Option<String>,
    /// A file's bytes, one in each character.
    bytes: Option<String>,
    size: Option<Value>,
    game: Option<NonZero<usize>>,
    after: Option<usize>,
    pub to_move: Option<String>,
    time: Option<f64>,
    pub simulations: Option<NonZero<u64>>,
    pub nodes: Option<NonZero<u64>>,
    pub moves: Option<NonZero<usize>>,
    progress: Option<f64>,
    pub turns: Option<Turns>,
    allow: Option<Vec<String>>,
    avoid: Option<Vec<String>>,
    pub priors: Option<bool>,
    pub all_wins: Option<bool>,
    pub swap: Option<bool>,
    pub level: Option<u64>,
    pub tree: Option<Outline>,
    pub target: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give \"all\" or a list of numbers of moves")]
pub enum Turns {
    Listed(Vec<usize>),
    All(All),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum All {
    All,
}

impl Action {
    /// The fields that it reads, beside those that name a position.
    fn fields(self) -> &'static str {
        match self {
            Self::Analyze => {
                "to_move time simulations moves progress turns allow avoid priors all_wins swap"
            }
            Self::Move => "to_move time simulations allow avoid swap level",
            Self::Solve => "to_move time nodes progress all_wins",
            Self::Review => "time progress swap",
            Self::Explain | Self::Knowledge => "to_move time",
            Self::Read => "",
            Self::Write => "tree",
            Self::Cancel => "target",
        }
    }

    fn reads(self, field: &str) -> bool {
        let names_position = ["position", "bytes", "size", "game", "after"].contains(&field);
        field == "action"
            || names_position && !matches!(self, Self::Write | Self::Cancel)
            || self.fields().split(' ').any(|own| own == field)
    }
}

impl Query {
    /// Sets `id` even if the rest of the line is wrong.
    pub fn parse(text: &str, id: &mut Value) -> Fallible<Self> {
        let mut fields: serde_json::Map<String, Value> = serde_json::from_str(text)
            .map_err(|error| format!("the line is not a JSON object: {error}"))?;
        *id = fields.remove("id").unwrap_or_default();
        let given: Vec<_> =
            fields.iter().filter(|it| !it.1.is_null()).map(|it| it.0.clone()).collect();
        let query: Self = serde_path_to_error::deserialize(Value::from(fields))?;
        match given.iter().find(|field| !query.action.reads(field)) {
            Some(field) => Err(format!("this action does not take `{field}`").into()),
            None => Ok(query),
        }
    }

    pub fn reading(&self) -> Fallible<Reading> {
        let size = self.size.as_ref().map(|size| size.to_string().trim_matches('"').parse());
        let (size, game) = (size.transpose()?, self.game.map(NonZero::get));
        let selection = Selection { game, after: self.after, size };
        let reading = match (&self.position, &self.bytes) {
            (Some(_), Some(_)) => return Err("give `position` or `bytes`, not both".into()),
            (None, None) => return Err("missing field `position`".into()),
            (Some(text), _) if text.trim().is_empty() => {
                let record = Record::new(Game::new(size.unwrap_or_default()));
                Ok(Reading { record, moves: 0, left_out: None })
            }
            (Some(text), _) => Reading::of_text(text, selection),
            (_, Some(bytes)) => {
                let bytes: Result<Vec<_>, _> = bytes.chars().map(u8::try_from).collect();
                Reading::of_bytes(
                    &bytes.map_err(|_| "`bytes` has a character above 255")?,
                    selection,
                )
            }
        };
        let reading = reading.map_err(|error| format!("cannot read the position: {error}"))?;
        let reading = reading.without_resignation();
        match self.after.filter(|&after| after > reading.moves) {
            Some(after) => {
                Err(format!("after is {after}, but the game has {} moves", reading.moves).into())
            }
            None => Ok(reading),
        }
    }

    pub fn time(&self, defaults: &Defaults) -> Fallible<Duration> {
        self.time.map_or(Ok(defaults.time), |time| seconds("time", time))
    }

    /// The time between two reports, if any are wanted.
    pub fn progress(&self) -> Fallible<Option<Duration>> {
        self.progress.map(|time| Ok(seconds("progress", time)?.max(MIN_PROGRESS))).transpose()
    }

    /// The moves that `allow` and `avoid` leave, or none if the request has neither.
    pub fn restriction(&self, board: &Board) -> Fallible<CellSet> {
        let cells = |words: &[String]| -> Fallible<CellSet> {
            let cells = words.iter().map(|word| word.parse()).collect::<Result<Vec<Cell>, _>>()?;
            match cells.iter().find(|&&cell| !board.size().contains(cell)) {
                Some(cell) => Err(format!("{cell} is off the {} board", board.size()).into()),
                None => Ok(cells.into_iter().collect()),
            }
        };
        if self.allow.is_none() && self.avoid.is_none() {
            return Ok(CellSet::EMPTY);
        }
        let allowed = self.allow.as_deref().map_or(Ok(board.empty_cells()), cells)?;
        let left =
            (allowed & board.empty_cells()) - cells(self.avoid.as_deref().unwrap_or_default())?;
        if left.is_empty() {
            Err("`allow` and `avoid` leave no empty cell".into())
        } else {
            Ok(left)
        }
    }
}

fn seconds(field: &str, seconds: f64) -> Fallible<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    Ok(time.ok_or(format!("{field}: give a number of seconds above 0"))?)
}
