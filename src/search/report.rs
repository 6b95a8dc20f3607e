//! What a search found.

use std::time::Duration;

use crate::board::{Cell, Color};

/// How good a position or a move is for the player to move.
///
/// ```
/// use toluene::engine::Value;
///
/// assert!(Value::Win.is_proved() && !Value::Estimate(0.99).is_proved());
/// assert_eq!(Value::Loss.win_rate(), 0.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A proved win.
    Win,
    /// A proved loss.
    Loss,
    /// An estimated chance of winning, from 0 to 1.
    Estimate(f32),
}

impl Value {
    /// What a proof that `winner` wins is worth to `player`.
    pub(crate) fn proved(winner: Color, player: Color) -> Self {
        if winner == player { Self::Win } else { Self::Loss }
    }

    /// The same result from the other player's side.
    pub fn for_opponent(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Loss => Self::Win,
            Self::Estimate(win_rate) => Self::Estimate(1.0 - win_rate),
        }
    }

    /// What a first move is worth if the opponent may swap, and so takes the better side.
    pub(crate) fn under_swap(self) -> Self {
        if self.win_rate() > 0.5 { self.for_opponent() } else { self }
    }

    /// Whether it is a proof, and not an estimate.
    pub fn is_proved(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }

    /// The chance of winning, with proofs as 1 and 0.
    pub fn win_rate(self) -> f32 {
        match self {
            Self::Win => 1.0,
            Self::Loss => 0.0,
            Self::Estimate(win_rate) => win_rate,
        }
    }
}

/// One move that the search weighed.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::{Engine, Request, Settings};
///
/// let (mut engine, board) = (Engine::new(Settings::default(), 1), Board::new(Size::square(9)?));
/// let report = engine.analyze(&board, Color::Black, Request::new().simulations(50));
/// let best = &report.candidates[0];
/// assert!(best.visits > 0 && best.prior > 0.0 && best.line[0] == best.cell);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub cell: Cell,
    /// Its value for the player who makes it.
    pub value: Value,
    /// The simulations that began with it.
    pub visits: u64,
    /// Its share of the search's attention before any simulation.
    pub prior: f32,
    /// The expected line of play, starting with `cell`.
    pub line: Vec<Cell>,
}

/// The state of a search, during it or at its end.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::{Engine, Request, Settings, Value};
///
/// let (mut engine, board) = (Engine::new(Settings::default(), 1), Board::new(Size::square(3)?));
/// let report = engine.analyze(&board, Color::Black, Request::new());
/// assert_eq!((report.mover, report.value), (Color::Black, Value::Win));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The player to move.
    pub mover: Color,
    /// The value of the position for that player. If the request allowed only some moves, it is the
    /// value of the best of those.
    pub value: Value,
    /// The moves, best first. There is none only if the game is over.
    pub candidates: Vec<Candidate>,
    /// The simulations run in this search, without those inherited from the last.
    pub simulations: u64,
    /// The time since the search began.
    pub elapsed: Duration,
}

impl Report {
    /// A report with at most one move, for a position that needed no search.
    pub(crate) fn without_search(mover: Color, value: Value, best: Option<Cell>) -> Self {
        let candidate = |cell| Candidate { cell, value, visits: 0, prior: 1.0, line: vec![cell] };
        let candidates = best.into_iter().map(candidate).collect();
        Self { mover, value, candidates, simulations: 0, elapsed: Duration::ZERO }
    }
}
