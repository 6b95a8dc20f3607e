use std::fmt;
use std::str::FromStr;

use super::{Cell, ParseError};

/// What a player does on a turn.
///
/// ```
/// use toluene::board::{Cell, Move};
///
/// let cell: Cell = "c2".parse()?;
/// assert_eq!("c2".parse::<Move>()?, Move::Place(cell));
/// assert_eq!("swap".parse::<Move>()?, Move::SwapPieces);
/// assert_eq!(Move::SwapSides.to_string(), "swap-sides");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Puts a stone on an empty cell.
    Place(Cell),
    /// Takes over the first stone: it is transposed and recoloured, and the opener moves next.
    SwapPieces,
    /// Trades colours with the opener: the board stays, and the same colour moves next.
    SwapSides,
    /// Gives up the turn.
    Pass,
    /// Gives up the game.
    Resign,
}

impl Move {
    /// Whether this is either kind of swap.
    ///
    /// ```
    /// use toluene::board::Move;
    ///
    /// assert!(Move::SwapPieces.is_swap() && Move::SwapSides.is_swap());
    /// assert!(!Move::Pass.is_swap());
    /// ```
    pub const fn is_swap(self) -> bool {
        matches!(self, Self::SwapPieces | Self::SwapSides)
    }
}

impl From<Cell> for Move {
    fn from(cell: Cell) -> Self {
        Self::Place(cell)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(cell) => cell.fmt(f),
            Self::SwapPieces => f.pad("swap-pieces"),
            Self::SwapSides => f.pad("swap-sides"),
            Self::Pass => f.pad("pass"),
            Self::Resign => f.pad("resign"),
        }
    }
}

/// Reads GTP's words in either case. A bare `swap` is [`Move::SwapPieces`].
impl FromStr for Move {
    type Err = ParseError;

    fn from_str(word: &str) -> Result<Self, ParseError> {
        match word.to_ascii_lowercase().as_str() {
            "swap" | "swap-pieces" => Ok(Self::SwapPieces),
            "swap-sides" => Ok(Self::SwapSides),
            "pass" => Ok(Self::Pass),
            "resign" => Ok(Self::Resign),
            cell => cell.parse().map(Self::Place).map_err(|_| {
                ParseError::new(word, "a move (a1 to s19, swap-pieces, swap-sides, pass or resign)")
            }),
        }
    }
}
