//! The boards that games are played on, and how often.

use std::str::FromStr;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::board::Size;

/// Board sizes, each with its relative share of the games if that is not 1.
///
/// ```
/// use toluene::selfplay::SizeMix;
///
/// assert!("9,11:4,9x10:0.5".parse::<SizeMix>().is_ok());
/// let error = "11:0".parse::<SizeMix>().unwrap_err();
/// assert_eq!(error.to_string(), "'0' is not a weight above 0");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SizeMix(Vec<(Size, f64)>);

/// Why a text is not a [`SizeMix`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SizeMixError(String);

impl SizeMix {
    pub(super) fn draw(&self, rng: &mut impl Rng) -> Size {
        self.0.choose_weighted(rng, |size| size.1).expect("there is a size").0
    }

    /// All the sizes of `mixes`, which must not be empty.
    pub(crate) fn joined(mixes: &[Self]) -> Self {
        Self(mixes.iter().flat_map(|mix| mix.0.clone()).collect())
    }
}

impl From<Size> for SizeMix {
    fn from(size: Size) -> Self {
        Self(vec![(size, 1.0)])
    }
}

impl FromStr for SizeMix {
    type Err = SizeMixError;

    fn from_str(text: &str) -> Result<Self, SizeMixError> {
        let weighted = |word: &str| {
            let (size, weight) = word.trim().split_once(':').unwrap_or((word.trim(), "1"));
            let number = weight.parse().ok().filter(|weight| (1e-9..=1e9).contains(weight));
            Ok((
                size.parse::<Size>().map_err(|error| error.to_string())?,
                number.ok_or(format!("'{weight}' is not a weight above 0"))?,
            ))
        };
        text.split(',').map(weighted).collect::<Result<_, _>>().map(Self).map_err(SizeMixError)
    }
}
