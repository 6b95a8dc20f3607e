//! The index by which the AND rule finds the fulls that it can join.
//!
//! An *arm* is a full seen from one of its ends, the midpoint of the rule. Two arms at a midpoint
//! can be joined if they do not need the same cell. For each cell, a bit mask lists the arms that
//! need it, so a new arm is compared with a whole bucket of others in a few instructions.

use super::Carrier;
use super::points::Point;

/// The arms in a bucket, each of which has a bit in a 64-bit mask. With exactly 64, the buckets
/// would lie a power of two apart, and compete for the same sets of the processor's cache.
const BUCKET_SIZE: usize = 60;

/// How much the connections of a point matter, from most to least. To save time, the AND rule makes
/// few semis between unimportant points.
#[derive(Clone, Copy, Default)]
pub enum Importance {
    /// An edge or a group.
    #[default]
    Stones,
    /// Any empty cell that is not dominated.
    Cell,
    /// An empty cell that a stone on another would capture.
    Dominated,
}

impl Importance {
    /// The least important kind of point to which a semi from this kind is worth making.
    pub fn lowest_partner(self) -> Self {
        match self {
            Self::Stones => Self::Dominated,
            Self::Cell => Self::Cell,
            Self::Dominated => Self::Stones,
        }
    }
}

/// A full that starts at the midpoint of the AND rule and leads to `end`.
#[derive(Clone, Copy, Default)]
pub struct Arm<const WORDS: usize> {
    pub carrier: Carrier<WORDS>,
    pub end: Point,
}

/// Up to `BUCKET_SIZE` arms of one midpoint.
#[derive(Clone, Copy, Default)]
struct Bucket {
    len: usize,
    /// For each importance, a mask of the arms whose far ends are at least that important.
    down_to: [u64; 3],
    /// The same midpoint's previous bucket, which is full.
    older: Option<usize>,
}

#[derive(Default)]
pub struct Arms<const WORDS: usize> {
    cell_count: usize,
    /// For each point, the bucket that its next arm goes into.
    newest: Vec<usize>,
    buckets: Vec<Bucket>,
    /// The arms of each bucket.
    entries: Vec<[Arm<WORDS>; BUCKET_SIZE]>,
    /// For each bucket and cell, a mask of the arms that cannot share that cell.
    users: Vec<u64>,
}

impl<const WORDS: usize> Arms<WORDS> {
    pub fn reset(&mut self, point_count: usize, cell_count: usize) {
        self.cell_count = cell_count;
        self.newest.clear();
        self.newest.extend(0..point_count);
        self.buckets.clear();
        self.buckets.resize(point_count, Bucket::default());
        self.users.clear();
        self.make_room();
    }

    fn make_room(&mut self) {
        self.users.resize(self.buckets.len() * self.cell_count, 0);
        self.entries
            .resize(self.entries.len().max(self.buckets.len()), [Arm::default(); BUCKET_SIZE]);
    }

    /// Adds `arm` at `middle`, and visits the earlier arms there that it can be joined with.
    ///
    /// `exclusive` holds the cells that the new arm cannot share, and `importance` is that of its
    /// far end. An earlier arm is visited if its own exclusive cells are all different, and its far
    /// end is at least as important as `lowest`.
    #[inline]
    pub fn add(
        &mut self,
        middle: Point,
        arm: Arm<WORDS>,
        exclusive: Carrier<WORDS>,
        [importance, lowest]: [Importance; 2],
        mut visit: impl FnMut(Arm<WORDS>),
    ) {
        if self.buckets[self.newest[middle]].len == BUCKET_SIZE {
            self.buckets.push(Bucket { older: Some(self.newest[middle]), ..Bucket::default() });
            self.newest[middle] = self.buckets.len() - 1;
            self.make_room();
        }
        let newest = self.newest[middle];
        let place = self.buckets[newest].len;
        let (mut next, mut mark) = (Some(newest), 1 << place);
        while let Some(bucket) = next {
            let users = &mut self.users[bucket * self.cell_count..][..self.cell_count];
            let mut partners = self.buckets[bucket].down_to[lowest as usize];
            exclusive.for_each(|cell| {
                partners &= !users[cell];
                users[cell] |= mark;
            });
            let arms = &self.entries[bucket];
            while partners != 0 {
                visit(arms[partners.trailing_zeros() as usize]);
                partners &= partners - 1;
            }
            (next, mark) = (self.buckets[bucket].older, 0);
        }
        self.entries[newest][place] = arm;
        let bucket = &mut self.buckets[newest];
        bucket.len += 1;
        for (level, arms) in bucket.down_to.iter_mut().enumerate() {
            *arms |= u64::from(level >= importance as usize) << place;
        }
    }
}
