//! Which ways to fill a few cells are at least as good for Black as which others.

use crate::knowledge::pattern::Offset;

/// The empty cells of a pattern, and the border of cells around them that may hold Black stones.
pub struct LocalBoard {
    empty: usize,
    /// The neighbours of each cell, with the empty cells in the lowest bits.
    beside: Vec<u64>,
}

impl LocalBoard {
    pub fn new(empty: &[Offset], border: &[Offset]) -> Self {
        let cells = [empty, border].concat();
        let beside = |at: &Offset| {
            let neighbours = (0..).zip(&cells).filter(|(_, cell)| (**cell - *at).length() == 1);
            neighbours.map(|(bit, _)| 1 << bit).sum()
        };
        Self { empty: empty.len(), beside: cells.iter().map(beside).collect() }
    }

    /// The order on fillings when exactly the border cells in `black_border` are Black. One filling
    /// is at most another if every two border stones that it joins are joined by the other too.
    pub fn order(&self, black_border: u64) -> Order {
        let border = black_border << self.empty;
        let mut partitions: Vec<Vec<u64>> = Vec::new();
        let mut blocks = Vec::new();
        let mut classify = |filling| {
            self.partition(border, border | filling, &mut blocks);
            partitions.iter().position(|known| *known == blocks).unwrap_or_else(|| {
                partitions.push(blocks.clone());
                partitions.len() - 1
            })
        };
        let classes: Vec<_> = (0..1 << self.empty).map(&mut classify).collect();

        let row = |lower: &Vec<u64>| {
            let within = |upper: &Vec<u64>| lower.iter().all(|a| upper.iter().any(|b| a & !b == 0));
            let above: Vec<_> = partitions.iter().map(within).collect();
            let word = |classes: &[usize]| {
                classes.iter().rev().fold(0, |word, &class| word << 1 | u64::from(above[class]))
            };
            classes.chunks(64).map(word).collect::<Vec<_>>()
        };
        let rows: Vec<_> = partitions.iter().map(row).collect();
        Order {
            empty: self.empty,
            above: classes.iter().flat_map(|&c| &rows[c]).copied().collect(),
        }
    }

    /// Sorts the `border` stones into the sets that the `black` stones join.
    fn partition(&self, mut border: u64, black: u64, blocks: &mut Vec<u64>) {
        blocks.clear();
        while border != 0 {
            let first = border & border.wrapping_neg();
            let (mut reached, mut pending) = (first, first);
            while pending != 0 {
                let fresh = self.beside[pending.trailing_zeros() as usize] & black & !reached;
                reached |= fresh;
                pending = pending & (pending - 1) | fresh;
            }
            blocks.push(reached & border);
            border &= !reached;
        }
    }
}

/// A preorder on fillings, each given as the set of its Black cells.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Order {
    empty: usize,
    /// For each filling, a row of bits for the fillings that are at least as good.
    above: Vec<u64>,
}

impl Order {
    /// The order in which all fillings are equal.
    pub fn indifferent(empty: usize) -> Self {
        let fillings = 1usize << empty;
        Self { empty, above: vec![u64::MAX; fillings * fillings.div_ceil(64)] }
    }

    /// Keeps the comparisons that hold in `other` too.
    pub fn restrict(&mut self, other: &Self) {
        self.above.iter_mut().zip(&other.above).for_each(|(word, other)| *word &= other);
    }

    pub fn cells(&self) -> u16 {
        (1 << self.empty) - 1
    }

    pub fn at_most(&self, lower: u16, upper: u16) -> bool {
        let row = usize::from(lower) << self.empty.saturating_sub(6);
        self.above[row + usize::from(upper / 64)] >> (upper % 64) & 1 != 0
    }
}
