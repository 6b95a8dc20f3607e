use std::fmt;
use std::ops::{Index, IndexMut, Not};
use std::str::FromStr;

use super::ParseError;

/// A player. `!color` is the opponent, and a colour indexes a pair: `pair[color]`.
///
/// ```
/// use toluene::board::Color;
///
/// let color: Color = "b".parse()?;
/// assert_eq!(!color, Color::White);
///
/// let mut wins = [0, 0];
/// wins[color] += 1;
/// assert_eq!(wins, [1, 0]);
/// assert_eq!(Color::BOTH.map(|color| color.to_string()), ["black", "white"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Color {
    /// Moves first, and joins the first row to the last.
    Black,
    /// Joins the first column to the last.
    White,
}

impl Color {
    /// Black, then White.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// The two edges that it joins.
    pub(crate) fn edge_names(self) -> [&'static str; 2] {
        [["north", "south"], ["west", "east"]][self]
    }

    /// `B` or `W`, as in SGF.
    ///
    /// ```
    /// use toluene::board::Color;
    ///
    /// assert_eq!(Color::White.letter(), 'W');
    /// ```
    pub const fn letter(self) -> char {
        match self {
            Self::Black => 'B',
            Self::White => 'W',
        }
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl<T> Index<Color> for [T; 2] {
    type Output = T;

    fn index(&self, color: Color) -> &T {
        &self[color as usize]
    }
}

impl<T> IndexMut<Color> for [T; 2] {
    fn index_mut(&mut self, color: Color) -> &mut T {
        &mut self[color as usize]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["black", "white"][*self])
    }
}

impl FromStr for Color {
    type Err = ParseError;

    fn from_str(word: &str) -> Result<Self, ParseError> {
        match word.to_ascii_lowercase().as_str() {
            "b" | "black" => Ok(Self::Black),
            "w" | "white" => Ok(Self::White),
            _ => Err(ParseError::new(word, "a colour (b, w, black or white)")),
        }
    }
}
