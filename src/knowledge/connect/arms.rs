//! The fulls that meet at each point, indexed by cell so that many are compared at once.

use super::Carrier;
use super::points::Point;

/// Just under a word of bits: a power of two would put all blocks in the same sets of the cache.
const BUCKET_SIZE: usize = 60;

/// How much the connections of a point matter.
#[derive(Clone, Copy, Default)]
pub enum Importance {
    /// An edge or a group.
    #[default]
    Stones,
    Cell,
    /// An empty cell that a stone on another would capture.
    Dominated,
}

impl Importance {
    /// The lowest standing of the points to which semis from this one are worth their time.
    pub fn lowest_partner(self) -> Self {
        match self {
            Self::Stones => Self::Dominated,
            Self::Cell => Self::Cell,
            Self::Dominated => Self::Stones,
        }
    }
}

/// A full as seen from one end, the midpoint of the AND rule.
#[derive(Clone, Copy, Default)]
pub struct Arm<const WORDS: usize> {
    pub carrier: Carrier<WORDS>,
    pub end: Point,
}

/// Some arms of one point.
#[derive(Clone, Copy, Default)]
struct Bucket {
    len: usize,
    /// By standing: the arms whose ends have it, or a higher one.
    down_to: [u64; 3],
    /// The point's block that filled up before this one.
    older: Option<usize>,
}

#[derive(Default)]
pub struct Arms<const WORDS: usize> {
    cell_count: usize,
    /// By point: the block that is being filled.
    newest: Vec<usize>,
    buckets: Vec<Bucket>,
    /// By block and place.
    entries: Vec<[Arm<WORDS>; BUCKET_SIZE]>,
    /// By block and cell: the arms that need that cell for themselves.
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

    /// Adds `arm` at `middle`. It ends at a point of `importance`, and needs the cells of `exclusive`
    /// for itself. Visits the earlier arms there, down to `lowest`, that need none of those cells.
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
