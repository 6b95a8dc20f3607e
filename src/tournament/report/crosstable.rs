//! The engines in order of rating, each with its score against every other.

use serde::Serialize;

use crate::tournament::ratings::ratings;
use crate::tournament::{Elo, Summary};

/// One engine's line of the [cross-table](Summary::crosstable).
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The engine's name.
    pub name: String,
    /// Its lead over the engine that was entered first, once it has played.
    pub elo: Option<Elo>,
    /// The games that it has played.
    pub games: usize,
    /// The games that it has won.
    pub wins: usize,
    /// Its wins and losses against the engine of each row, if the two meet.
    pub against: Vec<Option<[usize; 2]>>,
}

impl Summary {
    /// The engines in order of rating.
    pub fn crosstable(&self) -> Vec<Row> {
        let scores: Vec<_> = self.meetings.iter().map(|one| (one.engines, one.wins)).collect();
        let count = self.engines.len();
        let mut grid = vec![vec![None; count]; count];
        for &([a, b], [wins, losses]) in &scores {
            (grid[a][b], grid[b][a]) = (Some([wins, losses]), Some([losses, wins]));
        }
        let elos = ratings(count, &scores);
        let has_played = |engine: usize| self.engines[engine].games > 0;
        let mut order: Vec<_> = (0..count).collect();
        order.sort_by_key(|&engine| (!has_played(engine), (-1e3 * elos[engine].estimate) as i64));
        let row = |&engine: &usize| Row {
            name: self.engines[engine].name.clone(),
            elo: has_played(engine).then_some(elos[engine]),
            games: self.engines[engine].games,
            wins: self.engines[engine].wins,
            against: order.iter().map(|&other| grid[engine][other]).collect(),
        };
        order.iter().map(row).collect()
    }
}
