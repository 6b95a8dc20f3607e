//! What is kept of one game.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::TimeControl;
use super::config::as_text;
use super::openings::Opening;
use super::sequence::Sequence;
use crate::board::{Color, Game, IllegalMove, Move, Size};
use crate::record::Record;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The winner joined its edges.
    Chain,
    /// The loser resigned.
    Resignation,
    /// The clock ran out.
    Time,
    /// The engine exited.
    Crash,
    /// The engine did not answer a command in time.
    Timeout,
    /// The engine chose a move that is not allowed.
    IllegalMove,
    /// The answer to `genmove` was no move.
    Nonsense,
    /// A legal `play` or `genmove` got a `?` reply.
    Refusal,
}

impl Ending {
    /// Whether the loser was at fault, and not merely beaten.
    pub const fn is_forfeit(self) -> bool {
        !matches!(self, Self::Chain | Self::Resignation)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Chain => "chain",
            Self::Resignation => "resignation",
            Self::Time => "time",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::IllegalMove => "illegal move",
            Self::Nonsense => "nonsense",
            Self::Refusal => "refusal",
        })
    }
}

/// An engine's part in a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Side {
    /// The engine's name.
    pub name: String,
    /// The time from each `genmove` to its answer, on the referee's clock.
    pub move_microseconds: Vec<u64>,
    /// The least time that one of its moves left unused on the clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least_spare_microseconds: Option<u64>,
    /// Its memory at the end of the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resident_bytes: Option<u64>,
    /// Its faults while it was readied for the game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub restarts: Vec<String>,
}

/// One finished game, as a line of `results.jsonl` holds it. It displays as one line of text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResult {
    pub(super) version: u32,
    /// The game's number, from 1.
    pub game: usize,
    /// The board, such as `11x11`.
    #[serde(default)]
    pub size: String,
    /// The time control, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    /// The colour with which the winner began.
    #[serde(with = "as_text")]
    pub winner: Color,
    /// How the game ended.
    pub ending: Ending,
    /// What the loser did, if it forfeited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    pub(super) opening: Opening,
    pub(super) moves: Sequence<Move>,
    /// The engine that began as Black.
    pub black: Side,
    /// The engine that began as White.
    pub white: Side,
}

impl GameResult {
    /// Every stone, the opening included, and any swap, which is one of pieces.
    pub fn moves(&self) -> &[Move] {
        &self.moves.0
    }

    /// The engine that began as `color`.
    pub const fn side(&self, color: Color) -> &Side {
        match color {
            Color::Black => &self.black,
            Color::White => &self.white,
        }
    }

    pub(super) fn has_swap(&self) -> bool {
        self.moves.0.get(1).is_some_and(|action| action.is_swap())
    }

    /// The opening and the clock, in words.
    pub(super) fn conditions(&self) -> String {
        conditions(&self.opening, self.clock)
    }

    pub(super) fn to_record(&self, size: Size) -> Result<Record, IllegalMove> {
        let resignation =
            (self.ending == Ending::Resignation).then_some((!self.winner, Move::Resign));
        let mut game = Game::new(size);
        for (color, action) in self.moves.turns().chain(resignation) {
            game.play(color, action)?;
        }
        let manner = match self.ending {
            Ending::Chain => "",
            Ending::Resignation => "Resign",
            Ending::Time => "Time",
            _ => "Forfeit",
        };
        let forfeit =
            self.cause.as_ref().map(|cause| format!(" Forfeit ({}): {cause}", self.ending));
        let mut record = Record::new(game);
        [record.black, record.white] = [&self.black, &self.white].map(|side| side.name.clone());
        record.result = format!("{}+{manner}", self.winner.letter());
        record.comment =
            caption(self.game, &self.opening, self.clock) + &forfeit.unwrap_or_default();
        Ok(record)
    }
}

fn conditions(opening: &Opening, clock: Option<TimeControl>) -> String {
    let clock = clock.map(|clock| format!(", clock {clock}")).unwrap_or_default();
    if opening.0.is_empty() { format!("free{clock}") } else { format!("{opening}{clock}") }
}

/// How the comment in a game's record begins.
pub(super) fn caption(game: usize, opening: &Opening, clock: Option<TimeControl>) -> String {
    format!("Game {game}, opening {}.", conditions(opening, clock))
}
