//! What is known between each two points.
//!
//! A pair's connections are a linked list in one arena, newest first, so adding one costs neither
//! a search nor a branch.

use std::hint::select_unpredictable;
use std::{iter, mem};

use super::Carrier;
use super::points::Point;

/// An index into an arena, whose first entry is a dummy that ends every list.
type ListIndex = u32;

#[derive(Clone, Copy)]
pub struct Pair<const WORDS: usize> {
    /// The cells common to all fulls, where one stone of the opponent would break them all. A new
    /// connection is kept only if it avoids one of these cells. With no full yet, every cell is
    /// weak.
    pub weak: Carrier<WORDS>,
    /// The cells common to all semis.
    pub overlap: Carrier<WORDS>,
    /// The cells common to the semis found since the OR rule last ran here.
    pub fresh_overlap: Carrier<WORDS>,
    /// Whether the pair is in the queue of the OR rule.
    pub awaits_or: bool,
    semis: ListIndex,
    fulls: ListIndex,
}

#[derive(Clone, Copy, Default)]
pub struct StoredFull<const WORDS: usize> {
    pub carrier: Carrier<WORDS>,
    pub ends: [u16; 2],
    next: ListIndex,
}

#[derive(Clone, Copy, Default)]
struct StoredSemi<const WORDS: usize> {
    carrier: Carrier<WORDS>,
    key: u32,
    next: ListIndex,
}

#[derive(Default)]
pub struct Pairs<const WORDS: usize> {
    /// The lower triangle of the matrix of points, with its diagonal.
    triangle: Vec<Pair<WORDS>>,
    fulls: Vec<StoredFull<WORDS>>,
    semis: Vec<StoredSemi<WORDS>>,
}

fn place(x: Point, y: Point) -> usize {
    let (low, high) = (x.min(y), x.max(y));
    high * (high + 1) / 2 + low
}

impl<const WORDS: usize> Pair<WORDS> {
    const UNKNOWN: Self = Self {
        weak: Carrier::ALL,
        overlap: Carrier::ALL,
        fresh_overlap: Carrier::ALL,
        awaits_or: false,
        semis: 0,
        fulls: 0,
    };

    /// Marks the pair as awaiting the OR rule if the rule could now find something, and returns
    /// whether the caller must queue it.
    ///
    /// That is so if the pair is not queued yet, a semi that is new since the last run avoids a
    /// weak cell, and all semis overlap only in `tolerated`.
    #[inline]
    pub fn schedule_or(&mut self, tolerated: Carrier<WORDS>) -> bool {
        // The conditions are combined without branches, because each alone is hard to predict.
        let is_fresh = !self.weak.is_subset(self.fresh_overlap);
        let may = !self.awaits_or & is_fresh & self.has_semi();
        let due = (self.overlap - tolerated).or_all_unless(may).is_empty();
        self.awaits_or |= due;
        due
    }

    pub fn has_full(&self) -> bool {
        self.fulls != 0
    }

    pub fn has_semi(&self) -> bool {
        self.semis != 0
    }
}

impl<const WORDS: usize> Pairs<WORDS> {
    pub fn reset(&mut self, point_count: usize) {
        self.triangle.clear();
        self.triangle.resize(place(point_count, 0), Pair::UNKNOWN);
        (0..point_count).for_each(|point| self.get_mut(point, point).weak = Carrier::EMPTY);
        self.fulls.clear();
        self.fulls.push(StoredFull::default());
        self.semis.clear();
        self.semis.push(StoredSemi::default());
    }

    pub fn get(&self, x: Point, y: Point) -> &Pair<WORDS> {
        &self.triangle[place(x, y)]
    }

    pub fn get_mut(&mut self, x: Point, y: Point) -> &mut Pair<WORDS> {
        &mut self.triangle[place(x, y)]
    }

    /// Keeps a full if it avoids a weak cell.
    #[inline]
    pub fn add_full(&mut self, x: Point, y: Point, carrier: Carrier<WORDS>) {
        let pair = &mut self.triangle[place(x, y)];
        if !pair.weak.is_subset(carrier) {
            pair.weak &= carrier;
            self.fulls.push(StoredFull { carrier, ends: [x as u16, y as u16], next: pair.fulls });
            pair.fulls = self.fulls.len() as ListIndex - 1;
        }
    }

    /// Keeps a semi if it avoids a weak cell, and returns the pair.
    #[inline]
    pub fn add_semi(
        &mut self,
        x: Point,
        y: Point,
        carrier: Carrier<WORDS>,
        key: Point,
    ) -> &mut Pair<WORDS> {
        let pair = &mut self.triangle[place(x, y)];
        let useful = !pair.weak.is_subset(carrier);
        let index = self.semis.len() as ListIndex;
        self.semis.push(StoredSemi { carrier, key: key as u32, next: pair.semis });
        pair.semis = select_unpredictable(useful, index, pair.semis);
        pair.overlap &= carrier.or_all_unless(useful);
        pair.fresh_overlap &= carrier.or_all_unless(useful);
        pair
    }

    pub fn semi_count(&self) -> usize {
        self.semis.len() - 1
    }

    /// The fulls of all pairs, oldest first.
    pub fn all_fulls(&self) -> &[StoredFull<WORDS>] {
        &self.fulls[1..]
    }

    /// Carriers and their places among all fulls, newest first.
    pub fn fulls(&self, x: Point, y: Point) -> impl Iterator<Item = (Carrier<WORDS>, u32)> {
        let mut index = self.get(x, y).fulls;
        iter::from_fn(move || {
            let full = (index != 0).then(|| self.fulls[index as usize])?;
            Some((full.carrier, mem::replace(&mut index, full.next)))
        })
    }

    /// Carriers and keys, newest first.
    pub fn semis(&self, x: Point, y: Point) -> impl Iterator<Item = (Carrier<WORDS>, Point)> {
        let mut index = self.get(x, y).semis;
        iter::from_fn(move || {
            let semi = (index != 0).then(|| self.semis[index as usize])?;
            index = semi.next;
            Some((semi.carrier, semi.key as Point))
        })
    }

    /// Each pair of points that a full joins, listed once.
    pub fn connected(&self) -> impl Iterator<Item = [Point; 2]> {
        let first = self.all_fulls().iter().filter(|full| full.next == 0);
        first.map(|full| full.ends.map(Point::from))
    }
}
