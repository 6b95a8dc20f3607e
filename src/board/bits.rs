//! Sets of small numbers in a fixed number of words. Hot code picks the fewest words that a
//! position needs.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};
use std::{array, iter};

/// A set of cells or vertices that are numbered from 0, one bit each.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);
    /// The intersection of no sets.
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    pub fn single(bit: usize) -> Self {
        Self(array::from_fn(|word| u64::from(WORDS == 1 || word == bit / 64) << (bit % 64)))
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// This set if `wanted`, or else the empty set, without a branch.
    pub fn only_if(self, wanted: bool) -> Self {
        Self(self.0.map(|word| select_unpredictable(wanted, word, 0)))
    }

    /// This set if `wanted`, or else [`Self::ALL`], which leaves an intersection unchanged. It has
    /// no branch.
    pub fn or_all_unless(self, wanted: bool) -> Self {
        Self(self.0.map(|word| select_unpredictable(wanted, word, u64::MAX)))
    }

    pub fn contains(self, bit: usize) -> bool {
        self.intersects(Self::single(bit))
    }

    /// A flood fill. It returns the members of `within` that can be reached from this set without
    /// leaving `within`. `step` gives the neighbours of a member.
    #[inline]
    pub fn flooded(self, within: Self, step: impl Fn(usize) -> Self) -> Self {
        let (mut reached, mut frontier) = (self & within, self & within);
        while !frontier.is_empty() && reached != within {
            let next = frontier.iter().fold(reached, |all, bit| all | step(bit)) & within;
            (reached, frontier) = (next, next - reached);
        }
        reached
    }

    /// The set itself if it has one member, and otherwise nothing.
    #[inline]
    pub fn if_single(self) -> Self {
        let words = self.0.iter().filter(|&&word| word != 0).count();
        let extra = self.0.iter().fold(0, |extra, word| extra | word & word.wrapping_sub(1));
        self.only_if(words <= 1 && extra == 0)
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        iter::from_fn(move || {
            let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let bit = 64 * index + word.trailing_zeros() as usize;
            *word &= *word - 1;
            Some(bit)
        })
    }

    pub fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(word * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

impl<const WORDS: usize> Default for Bits<WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// This is written by hand because the derived comparison calls `memcmp`, which is slow for a few
/// words.
impl<const WORDS: usize> PartialEq for Bits<WORDS> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |differ, (a, b)| differ | a ^ b) == 0
    }
}

macro_rules! set_operator {
    ($Operator:ident $method:ident, $Assign:ident $assign:ident, |$a:ident, $b:ident| $word:expr) => {
        impl<const WORDS: usize> $Operator for Bits<WORDS> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }

        impl<const WORDS: usize> $Assign for Bits<WORDS> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                for word in 0..WORDS {
                    let ($a, $b) = (self.0[word], other.0[word]);
                    self.0[word] = $word;
                }
            }
        }
    };
}

set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);
