//! Cells or moves, stored as one line of words.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::config::as_text;
use crate::board::Color;

/// What Black and White play in turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sequence<T>(pub Vec<T>);

impl<T: Copy> Sequence<T> {
    pub(super) fn turns(&self) -> impl Iterator<Item = (Color, T)> {
        Color::BOTH.into_iter().cycle().zip(self.0.iter().copied())
    }
}

impl<T: Display> Display for Sequence<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(T::to_string).collect::<Vec<_>>().join(" "))
    }
}

impl<T: FromStr> FromStr for Sequence<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        let words = text.split(|gap: char| gap.is_whitespace() || gap == ',' || gap == ';');
        words.filter(|word| !word.is_empty()).map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl<T: Display> Serialize for Sequence<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        as_text::serialize(self, to)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Sequence<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        as_text::deserialize(from)
    }
}
