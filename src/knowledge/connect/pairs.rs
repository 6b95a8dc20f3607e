//! What is known between each two points.
//!
//! A pair's connections are a linked list in one arena, newest first, so adding one costs neither
//! a search nor a branch.

use std::hint::select_unpredictable;
use std::iter;

use super::Carrier;
use super::points::Point;

/// An index into an arena, whose first entry is a dummy that ends every list.
type Link = u32;

#[derive(Clone, Copy)]
pub struct Pair<const WORDS: usize> {
    /// The cells where one enemy stone breaks every full. Only a connection that avoids one of
    /// them is worth keeping.
    pub weak: Carrier<WORDS>,
    /// The cells common to all semis.
    pub overlap: Carrier<WORDS>,
    /// The cells common to the semis found since the OR rule last ran here.
    pub fresh_overlap: Carrier<WORDS>,
    pub awaits_or: bool,
    semis: Link,
    fulls: Link,
}

#[derive(Clone, Copy, Default)]
pub struct Full<const WORDS: usize> {
    pub carrier: Carrier<WORDS>,
    pub ends: [u16; 2],
    next: Link,
}

#[derive(Clone, Copy, Default)]
struct Semi<const WORDS: usize> {
    carrier: Carrier<WORDS>,
    key: u32,
    next: Link,
}

#[derive(Default)]
pub struct Pairs<const WORDS: usize> {
    /// The lower triangle of the matrix of points, with its diagonal.
    triangle: Vec<Pair<WORDS>>,
    fulls: Vec<Full<WORDS>>,
    semis: Vec<Semi<WORDS>>,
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

    /// Whether the OR rule, which was not awaited, now is: there are fresh semis, and all semis
    /// overlap only in `tolerated`.
    #[inline]
    pub fn falls_due(&mut self, tolerated: Carrier<WORDS>) -> bool {
        // One branch in all, since each part alone is hard to predict.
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
        self.fulls.push(Full::default());
        self.semis.clear();
        self.semis.push(Semi::default());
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
            self.fulls.push(Full { carrier, ends: [x as u16, y as u16], next: pair.fulls });
            pair.fulls = self.fulls.len() as Link - 1;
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
        let link = self.semis.len() as Link;
        self.semis.push(Semi { carrier, key: key as u32, next: pair.semis });
        pair.semis = select_unpredictable(useful, link, pair.semis);
        pair.overlap &= carrier.or_all_unless(useful);
        pair.fresh_overlap &= carrier.or_all_unless(useful);
        pair
    }

    pub fn semi_count(&self) -> usize {
        self.semis.len() - 1
    }

    /// The fulls of all pairs, oldest first.
    pub fn all_fulls(&self) -> &[Full<WORDS>] {
        &self.fulls[1..]
    }

    pub fn fulls(&self, x: Point, y: Point) -> impl Iterator<Item = Carrier<WORDS>> {
        let mut link = self.get(x, y).fulls;
        iter::from_fn(move || {
            let full = (link != 0).then(|| self.fulls[link as usize])?;
            link = full.next;
            Some(full.carrier)
        })
    }

    /// Carriers and keys, newest first.
    pub fn semis(&self, x: Point, y: Point) -> impl Iterator<Item = (Carrier<WORDS>, Point)> {
        let mut link = self.get(x, y).semis;
        iter::from_fn(move || {
            let semi = (link != 0).then(|| self.semis[link as usize])?;
            link = semi.next;
            Some((semi.carrier, semi.key as Point))
        })
    }

    /// Each pair that has a full, once.
    pub fn linked(&self) -> impl Iterator<Item = [Point; 2]> {
        let first = self.all_fulls().iter().filter(|full| full.next == 0);
        first.map(|full| full.ends.map(Point::from))
    }
}
