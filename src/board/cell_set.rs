use std::array;
use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use super::Cell;

const WORDS: usize = Cell::INDICES.div_ceil(64);

/// A set of cells, with `|`, `&` and `-`. It iterates and prints row by row.
///
/// ```
/// use toluene::board::{Cell, CellSet, Color, Size};
///
/// let size = Size::square(3)?;
/// let [north, _] = size.edges(Color::Black);
/// let [west, _] = size.edges(Color::White);
/// assert_eq!((north | west).to_string(), "a1 b1 c1 a2 a3");
/// assert_eq!((north & west).to_string(), "a1");
/// assert_eq!((north - west).to_string(), "b1 c1");
///
/// let cells: CellSet = "b2 a1".split(' ').map(str::parse::<Cell>).collect::<Result<_, _>>()?;
/// assert_eq!(cells.to_string(), "a1 b2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellSet([u64; WORDS]);

impl CellSet {
    /// The set with no cell.
    pub const EMPTY: Self = Self([0; WORDS]);

    /// Whether the set holds `cell`.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// let cells = Size::square(3)?.cells();
    /// assert!(cells.contains("c3".parse()?));
    /// assert!(!cells.contains("d3".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.index() % 64) & 1 != 0
    }

    /// Adds `cell`.
    ///
    /// ```
    /// use toluene::board::CellSet;
    ///
    /// let mut cells = CellSet::EMPTY;
    /// cells.insert("c2".parse()?);
    /// assert_eq!(cells.to_string(), "c2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.index() % 64);
    }

    /// Takes `cell` out.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// let mut cells = Size::square(2)?.cells();
    /// cells.remove("b1".parse()?);
    /// assert_eq!(cells.to_string(), "a1 a2 b2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn remove(&mut self, cell: Cell) {
        self.0[cell.index() / 64] &= !(1 << (cell.index() % 64));
    }

    /// The number of cells.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// assert_eq!(Size::square(11)?.cells().len(), 121);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether the set has no cell.
    ///
    /// ```
    /// use toluene::board::{Cell, CellSet};
    ///
    /// assert!(CellSet::EMPTY.is_empty());
    /// assert!(!CellSet::from("a1".parse::<Cell>()?).is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether the sets share a cell.
    ///
    /// ```
    /// use toluene::board::{Color, Size};
    ///
    /// let [north, south] = Size::default().edges(Color::Black);
    /// let [west, _] = Size::default().edges(Color::White);
    /// assert!(north.intersects(west));
    /// assert!(!north.intersects(south));
    /// ```
    pub fn intersects(&self, other: Self) -> bool {
        !(*self & other).is_empty()
    }

    /// Whether `other` holds every cell of this set.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// let (small, large) = (Size::square(9)?.cells(), Size::square(11)?.cells());
    /// assert!(small.is_subset(large));
    /// assert!(!large.is_subset(small));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_subset(&self, other: Self) -> bool {
        (*self - other).is_empty()
    }

    /// The cells, row by row.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// let cells = Size::square(2)?.cells();
    /// let names: Vec<_> = cells.iter().map(|cell| cell.to_string()).collect();
    /// assert_eq!(names, ["a1", "b1", "a2", "b2"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn iter(&self) -> Cells {
        Cells { words: self.0, word: 0 }
    }

    /// The first cell in row order.
    ///
    /// ```
    /// use toluene::board::{Cell, CellSet, Size};
    ///
    /// assert_eq!(Size::default().cells().first(), Cell::new(0, 0));
    /// assert_eq!(CellSet::EMPTY.first(), None);
    /// ```
    pub fn first(&self) -> Option<Cell> {
        self.iter().next()
    }

    /// The image of the set under a map of cells.
    pub(crate) fn map(self, image: impl FnMut(Cell) -> Cell) -> Self {
        self.iter().map(image).collect()
    }

    pub(crate) const fn words(&self) -> [u64; WORDS] {
        self.0
    }

    #[cfg(test)]
    pub(crate) const fn from_words(words: [u64; WORDS]) -> Self {
        Self(words)
    }

    /// One row, with the first column in the lowest bit.
    pub(crate) const fn row_bits(&self, row: usize) -> u32 {
        let (word, shift) = (row * Cell::STRIDE / 64, row * Cell::STRIDE % 64);
        let next = if word + 1 < WORDS { self.0[word + 1] } else { 0 };
        ((self.0[word] >> shift | next << 1 << (63 - shift)) & ((1 << Cell::STRIDE) - 1)) as u32
    }

    /// Adds cells given as by [`CellSet::row_bits`].
    pub(crate) const fn insert_row_bits(&mut self, row: usize, bits: u32) {
        let (word, shift) = (row * Cell::STRIDE / 64, row * Cell::STRIDE % 64);
        self.0[word] |= (bits as u64) << shift;
        if word + 1 < WORDS {
            self.0[word + 1] |= bits as u64 >> 1 >> (63 - shift);
        }
    }

    /// The cells of `within` that are in this set or beside it.
    pub(crate) fn grown(self, within: Self) -> Self {
        // The two neighbours below a cell lie directly under the cell and under its left neighbour.
        // The two above lie directly over the cell and over its right neighbour.
        let (with_left, with_right) = (self | self.lowered::<1>(), self | self.raised::<1>());
        let below = with_left.raised::<{ Cell::STRIDE }>();
        let above = with_right.lowered::<{ Cell::STRIDE }>();
        (with_left | with_right | below | above) & within
    }

    /// The cells of `within` that a path inside `within` joins to a cell of this set.
    pub(crate) fn flooded(self, within: Self) -> Self {
        let mut reached = self & within;
        loop {
            let next = reached.grown(within);
            if next.is_subset(reached) {
                return reached;
            }
            reached = next;
        }
    }

    fn raised<const BITS: usize>(self) -> Self {
        let carry = |word: usize| if word > 0 { self.0[word - 1] >> (64 - BITS) } else { 0 };
        Self(array::from_fn(|word| self.0[word] << BITS | carry(word)))
    }

    fn lowered<const BITS: usize>(self) -> Self {
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |next| next << (64 - BITS));
        Self(array::from_fn(|word| self.0[word] >> BITS | carry(word)))
    }
}

macro_rules! set_operator {
    ($Operator:ident $method:ident, $Assign:ident $assign:ident, |$a:ident, $b:ident| $word:expr) => {
        impl $Operator for CellSet {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|word| {
                    let ($a, $b) = (self.0[word], other.0[word]);
                    $word
                }))
            }
        }

        impl $Assign for CellSet {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl From<Cell> for CellSet {
    fn from(cell: Cell) -> Self {
        let mut set = Self::EMPTY;
        set.insert(cell);
        set
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

/// The cells of a [`CellSet`], row by row.
///
/// ```
/// use toluene::board::{Cell, Cells, Size};
///
/// let mut cells: Cells = Size::square(2)?.cells().iter();
/// assert_eq!(cells.next(), Cell::new(0, 0));
/// assert_eq!(cells.count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cells {
    words: [u64; WORDS],
    word: usize,
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        while let Some(bits) = self.words.get_mut(self.word) {
            if *bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                return Some(Cell::from_index(self.word * 64 + bit));
            }
            self.word += 1;
        }
        None
    }
}

impl IntoIterator for CellSet {
    type Item = Cell;
    type IntoIter = Cells;

    fn into_iter(self) -> Cells {
        self.iter()
    }
}

impl IntoIterator for &CellSet {
    type Item = Cell;
    type IntoIter = Cells;

    fn into_iter(self) -> Cells {
        self.iter()
    }
}

impl fmt::Display for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|cell| cell.to_string()).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{self}}}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;

    #[test]
    fn growing_adds_exactly_the_six_neighbours() {
        let size = Size::square(19).unwrap();
        for cell in size.cells() {
            let steps = Cell::STEPS.into_iter().chain([(0, 0)]);
            let expected: CellSet = steps.filter_map(|step| cell.offset(step)).collect();
            assert_eq!(CellSet::from(cell).grown(size.cells()), expected, "{cell}");
        }
    }

    #[test]
    fn rows_round_trip_across_word_boundaries() {
        for cell in Size::square(19).unwrap().cells() {
            let mut set = CellSet::EMPTY;
            set.insert_row_bits(cell.row(), 1 << cell.column());
            assert_eq!(set, cell.into());
            assert_eq!(set.row_bits(cell.row()), 1 << cell.column());
        }
    }
}
