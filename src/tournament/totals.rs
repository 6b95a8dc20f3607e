//! One engine's totals: its score, its use of time, its faults and its memory.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::result::{Ending, GameResult};
use crate::board::Color;

/// One engine's totals in a [`Summary`](super::Summary).
#[derive(Clone, Debug, Default, Serialize)]
pub struct EngineSummary {
    /// The engine's name.
    pub name: String,
    /// The games that it has played.
    pub games: usize,
    /// The games that it has won.
    pub wins: usize,
    /// Its wins in games that it began as Black.
    pub wins_as_black: usize,
    /// Its wins in games that it began as White.
    pub wins_as_white: usize,
    /// The games in which it swapped.
    pub swaps: usize,
    /// The games that it lost by a fault.
    pub forfeits: usize,
    /// The same by the kind of fault.
    pub forfeits_by_ending: BTreeMap<Ending, usize>,
    /// Its faults outside games, which cost it nothing.
    pub restarts: usize,
    /// The `genmove` commands that it answered.
    pub moves: usize,
    /// The time that those took.
    pub seconds: f64,
    /// Its mean time for a move.
    pub seconds_per_move: f64,
    /// Its mean time for a game.
    pub seconds_per_game: f64,
    /// Its longest move.
    pub longest_move_seconds: f64,
    /// The closest that it came to the end of its time.
    pub least_spare_seconds: Option<f64>,
    #[serde(rename = "peak_resident_bytes_by_quarter")]
    pub(super) memory: Memory,
}

/// The resident bytes after each game, in the order of play.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory(Vec<u64>);

impl Memory {
    /// The peak in each quarter of the games. A leak makes them all rise; a cache levels off.
    pub fn peaks(&self) -> impl Iterator<Item = u64> {
        let start = |quarter: usize| (quarter * self.0.len()).div_ceil(4);
        (0..4).filter_map(move |n| self.0[start(n)..start(n + 1)].iter().copied().max())
    }
}

impl Serialize for Memory {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.peaks())
    }
}

impl EngineSummary {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Counts a game that the engine began as `color`.
    pub(super) fn add(&mut self, result: &GameResult, color: Color) {
        let side = result.side(color);
        self.games += 1;
        if result.winner == color {
            self.wins += 1;
            match color {
                Color::Black => self.wins_as_black += 1,
                Color::White => self.wins_as_white += 1,
            }
        } else if result.ending.is_forfeit() {
            self.forfeits += 1;
            *self.forfeits_by_ending.entry(result.ending).or_default() += 1;
        }
        self.swaps += usize::from(color == Color::White && result.has_swap());
        self.restarts += side.restarts.len();
        for &microseconds in &side.move_microseconds {
            let seconds = microseconds as f64 / 1e6;
            self.moves += 1;
            self.seconds += seconds;
            self.longest_move_seconds = self.longest_move_seconds.max(seconds);
        }
        self.seconds_per_move = self.seconds / self.moves.max(1) as f64;
        self.seconds_per_game = self.seconds / self.games as f64;
        let spare = side.least_spare_microseconds.map(|spare| spare as f64 / 1e6);
        self.least_spare_seconds =
            spare.into_iter().chain(self.least_spare_seconds).reduce(f64::min);
        self.memory.0.extend(side.resident_bytes);
    }
}
