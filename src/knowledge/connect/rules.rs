//! The rules of H-search: AND, OR, and two additions to them.
//!
//! In the diagrams, `x` and `y` are the ends of a connection, and count as Black stones.
//!
//! # Captured cells
//!
//! The plain rules need carriers that do not overlap. But cells that an end captures are as good as
//! Black stones, so any number of connections may share them. Here `x` captures both cells `c`: if
//! White takes one, Black takes the other, and White's stone is dead.
//!
//! ```text
//!  x
//! c c
//! ===
//! ```
//!
//! When carriers overlap in a captured set, the whole set joins the new carrier, since Black needs
//! all of it to answer. The AND rule may also use what its midpoint captures.
//!
//! # Anchored cells and ladders
//!
//! A cell is *anchored* to an edge if it touches the edge, or if a stone there captures a
//! connection to the edge, as `x` does above. Whatever reaches the edge then reaches that cell too.
//! So the OR rule *lends* the semis between a point and an edge to the cells anchored there.
//!
//! ```text
//!  x 1 y
//! W 2 c c
//! =======
//! ```
//!
//! Here `y` is anchored by the cells `c`. The move `1` joins `x` to `y`. The move `2` joins `x` to
//! the edge, and so to `y` as well. The two semis do not overlap, so they make a full from `x` to
//! `y`: one rung of a ladder that ends at `y`.
//!
//! Allowing an edge as the midpoint of the AND rule would find the same ladders, but at many times
//! the cost.

use std::mem;

use super::Carrier;
use super::Effort;
use super::arms::{Arm, Arms, Importance};
use super::combine::{any_full, cover, fulls_avoiding};
use super::pairs::Pairs;
use super::points::Point;

/// A limit for speed. If a full from an empty cell to an anchored cell has a larger carrier than
/// this, the AND rule joins it only to fulls that lead on to a group or an edge. Joining it to the
/// others connects distant cells along the edge, which was measured to be slow and to decide no
/// more positions.
const MAX_ONWARD_CARRIER: usize = 4;

/// What anchors an empty cell: a full to an edge, whose carrier a stone on that cell would capture.
#[derive(Clone, Copy)]
pub struct Anchor<const WORDS: usize> {
    pub edge: Point,
    pub carrier: Carrier<WORDS>,
}

/// What the rules need to know of a point.
#[derive(Clone, Copy, Default)]
pub struct PointFacts<const WORDS: usize> {
    /// The point's own cell if it is an empty cell, and otherwise nothing.
    pub cell: Carrier<WORDS>,
    /// What a stone there would capture.
    pub captured: Carrier<WORDS>,
    /// The OR rule is queued once a pair's semis overlap only in cells that its ends tolerate. A
    /// cell tolerates what it captures. An edge tolerates any overlap, because its semis must be
    /// offered to its anchored cells even when they make no full to the edge itself.
    pub tolerated: Carrier<WORDS>,
    pub importance: Importance,
    pub anchor: Option<Anchor<WORDS>>,
}

#[derive(Default)]
pub struct HSearch<const WORDS: usize> {
    pub effort: Effort,
    pub edges: [Point; 2],
    pub facts: Vec<PointFacts<WORDS>>,
    /// For each edge, the points anchored to it, with the carriers of their anchors.
    pub anchored: [Vec<(Point, Carrier<WORDS>)>; 2],
    pub pairs: Pairs<WORDS>,
    pub arms: Arms<WORDS>,
    pub or_queue: Vec<[Point; 2]>,
    /// A buffer for the semis that the OR rule is combining, both the pair's own and lent ones.
    pool: Vec<Carrier<WORDS>>,
}

impl<const WORDS: usize> HSearch<WORDS> {
    /// The AND rule: joins the full from `x` to `middle` with each earlier full at `middle` whose
    /// carrier does not clash with it.
    ///
    /// ```text
    /// x a
    ///  a m b
    ///     b y
    /// ```
    ///
    /// Here `x` reaches the midpoint `m` inside the cells `a`, and `m` reaches `y` inside the cells
    /// `b`. Black answers a move in either carrier inside that same carrier. If `m` is a Black
    /// group, the result is a full from `x` to `y`. If `m` is empty, it is a semi whose key is `m`.
    pub fn and_rule(&mut self, x: Point, middle: Point, carrier: Carrier<WORDS>) {
        if self.edges.contains(&middle) {
            return;
        }
        let Self { facts, pairs, arms, or_queue, .. } = self;
        let (facts, arm) = (facts.as_slice(), Arm { carrier, end: x });
        let (near, key) = (facts[x], facts[middle]);
        // The other full must keep off these cells: the uncaptured part of the carrier, and `x`.
        let exclusive = (carrier - key.captured - near.captured) | near.cell;
        let join = |arm: Arm<WORDS>| {
            let far = &facts[arm.end];
            let shared = cover(arm.carrier & carrier, [key.captured, near.captured, far.captured]);
            (carrier | key.cell | arm.carrier | shared) - near.cell - far.cell
        };
        if key.cell.is_empty() {
            let importances = [near.importance, Importance::Dominated];
            let add_full = |arm: Arm<WORDS>| pairs.add_full(x, arm.end, join(arm));
            return arms.add(middle, arm, exclusive, importances, add_full);
        }
        let is_cell = !near.cell.is_empty();
        let importances = if carrier.is_empty() {
            // Adjacent points are always joined, so that every bridge is found.
            [near.importance, Importance::Dominated]
        } else if is_cell && key.anchor.is_some() && carrier.len() > MAX_ONWARD_CARRIER {
            [Importance::Dominated, Importance::Stones]
        } else {
            [near.importance, near.importance.lowest_partner()]
        };
        arms.add(middle, arm, exclusive, importances, |arm| {
            let tolerated = near.tolerated | facts[arm.end].tolerated;
            if pairs.add_semi(x, arm.end, join(arm), middle).schedule_or(tolerated) {
                or_queue.push([x, arm.end]);
            }
        });
    }

    /// The OR rule: semis between `x` and `y` that have no cell in common make a full. Wherever
    /// White plays, one semi is left whole, and Black plays its key.
    ///
    /// ```text
    ///   x b
    ///  1 b 2
    /// a a b b
    /// =======
    /// ```
    ///
    /// Here `y` is the edge. One semi has the key `1` and also needs the cells `a`. The other has
    /// the key `2` and also needs the cells `b`. Together they make the ziggurat.
    ///
    /// The rule looks only for fulls that avoid a weak cell, one that all known fulls of the pair
    /// need.
    pub fn or_rule(&mut self, x: Point, y: Point) {
        let pair = self.pairs.get_mut(x, y);
        let (mut weak, overlap) = (pair.weak, pair.overlap);
        let fresh_overlap = mem::replace(&mut pair.fresh_overlap, Carrier::ALL);
        pair.awaits_or = false;
        let own_cells = self.facts[x].cell | self.facts[y].cell;
        let captured = [x, y].map(|end| self.facts[end].captured - own_cells);
        for (from, to) in [(x, y), (y, x)] {
            if self.edges.contains(&to) && !self.edges.contains(&from) && self.lends(from, to) {
                self.offer_semis(from, to, overlap, fresh_overlap);
            }
        }
        let lenders = [(x, y), (y, x)].map(|(from, to)| {
            Some((from, self.facts[to].anchor.filter(|anchor| self.lends(from, anchor.edge))?))
        });
        // A full to an anchored cell is wanted only if it improves on going by way of the edge. So
        // a cell counts as weak only if the fulls to that edge, or the anchor, need it too.
        for (from, anchor) in lenders.into_iter().flatten() {
            weak &= self.pairs.get(from, anchor.edge).weak | anchor.carrier;
        }
        // If every new semi needs a cell, the semis that avoid it are those of the last run, and
        // would give the same answer.
        let mut wanted = weak - fresh_overlap;
        if wanted.is_empty() || !overlap.is_subset(captured[0] | captured[1]) {
            return;
        }
        self.pool.clear();
        for (from, anchor) in lenders.into_iter().flatten() {
            let lent = self.pairs.semis(from, anchor.edge);
            // A lent semi is extended by the anchor's carrier. If the two overlap, they rely on the
            // anchored cell's capture, so the whole captured set is added.
            let captured = self.facts[x + y - from].captured;
            let joined = |semi: Carrier<WORDS>| {
                semi | anchor.carrier | captured.only_if(semi.intersects(anchor.carrier))
            };
            self.pool.extend(lent.map(|(semi, _)| joined(semi) - own_cells));
        }
        self.pool.extend(self.pairs.semis(x, y).map(|(semi, _)| semi));
        if weak == Carrier::ALL {
            let Some(full) = any_full(&self.pool, captured) else { return };
            self.pairs.add_full(x, y, full);
            wanted &= full;
        }
        fulls_avoiding(wanted, &self.pool, captured, |full| self.pairs.add_full(x, y, full));
    }

    /// Whether the semis from `x` to `edge` are lent to the cells anchored there.
    fn lends(&self, x: Point, edge: Point) -> bool {
        self.effort == Effort::Thorough || !self.pairs.get(x, edge).has_full()
    }

    /// Passes the overlap of the semis from `x` to `edge` on to the cells anchored there, and
    /// queues the OR rule between `x` and each such cell where it could now succeed.
    fn offer_semis(
        &mut self,
        x: Point,
        edge: Point,
        overlap: Carrier<WORDS>,
        fresh: Carrier<WORDS>,
    ) {
        for &(point, anchor) in &self.anchored[edge - self.edges[0]] {
            let (end, pair) = (&self.facts[point], self.pairs.get_mut(x, point));
            pair.overlap &= (overlap | anchor) - end.cell;
            pair.fresh_overlap &= fresh | anchor;
            if pair.schedule_or(self.facts[x].captured | end.captured) {
                self.or_queue.push([x, point]);
            }
        }
    }
}
