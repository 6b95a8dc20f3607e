//! The claims that a book makes, for a solver to prove again.

use std::cmp::Reverse;
use std::fmt;

use super::key::Key;
use super::{Book, Score, Worth};
use crate::board::Color;
use crate::solver::{SolveRequest, Solver};

/// One result that the book states as proved: that a position is lost, or that one of its moves
/// wins or loses.
pub struct ClaimedProof {
    key: Key,
    score: Option<Score>,
}

impl Book {
    /// Every proof in the book. The deepest come first, because they are parts of the others.
    pub fn claims(&self) -> Vec<ClaimedProof> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_cached_key(|(key, _)| (Reverse(key.stones()), key.to_string()));
        let claims = entries.into_iter().flat_map(|(&key, entry)| {
            let proved = entry.moves.iter().filter(|score| score.worth.is_proved());
            let scores = proved.copied().map(Some).chain(entry.lost.then_some(None));
            scores.map(move |score| ClaimedProof { key, score })
        });
        claims.collect()
    }
}

impl ClaimedProof {
    /// Whether the claim is true. None if the solve was stopped first.
    pub fn check(&self, solver: &mut Solver, request: SolveRequest<'_>) -> Option<bool> {
        let (key, worth) = match self.score {
            Some(score) => (self.key.after(score.cell), !score.worth),
            None => (self.key, Worth::Loss),
        };
        let winner = solver.solve(key.board(), Color::Black, request).winner?;
        Some((winner == Color::Black) == (worth == Worth::Win))
    }
}

/// Writes the claim as it appears in the book's file.
impl fmt::Display for ClaimedProof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.score {
            Some(score) => write!(f, "{} {}={score}", self.key, score.cell),
            None => write!(f, "{} lost", self.key),
        }
    }
}
