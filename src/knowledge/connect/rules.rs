//! The AND and OR rules.
//!
//! A stone beside an edge, or one that captures the two cells between it and the edge, is as good as
//! part of it. So whatever reaches the edge reaches such an *anchored* cell too. Lending it the
//! edge's semis finds the ladders that end there, at a small part of the cost of the AND rule
//! through edges.

use std::mem;

use super::Carrier;
use super::Effort;
use super::arms::{Arm, Arms, Importance};
use super::combine::{any_full, cover, fulls_avoiding};
use super::pairs::Pairs;
use super::points::Point;

/// A longer full to an anchored cell is joined only to fulls that lead on to stones. Joining it to
/// the rest links distant cells along the edge, which measured dear and decided nothing more.
const MAX_ONWARD_CARRIER: usize = 4;

/// A full from an empty cell to an edge, inside what a stone on that cell captures.
#[derive(Clone, Copy)]
pub struct Anchor<const WORDS: usize> {
    pub edge: Point,
    pub carrier: Carrier<WORDS>,
}

/// What the rules need to know of a point.
#[derive(Clone, Copy, Default)]
pub struct PointFacts<const WORDS: usize> {
    /// Its own cell, if it is empty.
    pub cell: Carrier<WORDS>,
    /// What a stone there would capture.
    pub captured: Carrier<WORDS>,
    /// The OR rule is due once semis overlap only here. An edge, which lends them, tolerates all.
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
    /// The semis of the pair that the OR rule is at.
    pool: Vec<Carrier<WORDS>>,
}

impl<const WORDS: usize> HSearch<WORDS> {
    /// Joins the full from `x` to `middle` with each earlier full at `middle`. That gives a full
    /// through a group, and a semi through an empty cell.
    pub fn and_rule(&mut self, x: Point, middle: Point, carrier: Carrier<WORDS>) {
        if self.edges.contains(&middle) {
            return;
        }
        let Self { facts, pairs, arms, or_queue, .. } = self;
        let (facts, arm) = (facts.as_slice(), Arm { carrier, end: x });
        let (near, key) = (facts[x], facts[middle]);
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

    /// Seeks fulls between `x` and `y` that avoid cells which all their known fulls need.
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
        // A full to an anchored cell is no use if it is weak wherever the fulls to its edge are.
        for (from, anchor) in lenders.into_iter().flatten() {
            weak &= self.pairs.get(from, anchor.edge).weak | anchor.carrier;
        }
        // A cell that all fresh semis need would give the same answer as last time.
        let mut wanted = weak - fresh_overlap;
        if wanted.is_empty() || !overlap.is_subset(captured[0] | captured[1]) {
            return;
        }
        self.pool.clear();
        for (from, anchor) in lenders.into_iter().flatten() {
            let lent = self.pairs.semis(from, anchor.edge);
            // A semi may share cells with the anchor only because they are captured.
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

    /// Tells the cells anchored to `edge` how the semis from `x` to that edge now overlap.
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
