//! The closure of a set of seed connections under the AND and OR rules.

use super::Carrier;
use super::arms::Importance;
use super::points::{Point, Points};
use super::rules::{Anchor, HSearch, PointFacts};
use super::{Full, Search, Seeds, Semi, Until};
use crate::stop::Stop;

/// How many times a rule is applied between two checks of whether to stop.
const POLL_INTERVAL: usize = 64;
/// The search ends once it has made this many semis, which bounds its time and memory on the
/// largest boards.
const MAX_SEMIS: usize = 250_000;

impl<const WORDS: usize> HSearch<WORDS> {
    fn seed(&mut self, points: &Points, seeds: &Seeds) {
        (self.edges, self.effort) = (points.edges(), seeds.effort);
        self.pairs.reset(points.count());
        self.arms.reset(points.count(), seeds.captured.len());
        self.or_queue.clear();
        for &(x, y) in &seeds.adjacent {
            self.pairs.add_full(x, y, Carrier::EMPTY);
        }
        for &(x, y, carrier, _) in &seeds.templates {
            self.pairs.add_full(x, y, points.narrow(carrier));
        }
        self.describe_points(points, seeds);
    }

    fn describe_points(&mut self, points: &Points, seeds: &Seeds) {
        let mut dominated = Carrier::EMPTY;
        self.facts.clear();
        self.anchored.iter_mut().for_each(Vec::clear);
        for (point, &cells) in seeds.captured.iter().enumerate() {
            let captured = points.narrow(cells);
            dominated |= captured;
            let anchor_to = |edge| {
                let mut fulls = self.pairs.fulls(point, edge).map(|(full, _)| full);
                fulls.find(|full| full.is_subset(captured)).map(|carrier| Anchor { edge, carrier })
            };
            let anchor = self.edges.into_iter().find_map(anchor_to);
            if let Some(Anchor { edge, carrier }) = anchor {
                self.anchored[edge - self.edges[0]].push((point, carrier));
            }
            let (cell, importance) = (Carrier::single(point), Importance::Cell);
            self.facts.push(PointFacts { cell, captured, tolerated: captured, importance, anchor });
        }
        dominated.for_each(|point| self.facts[point].importance = Importance::Dominated);
        self.facts.extend([PointFacts { tolerated: Carrier::ALL, ..PointFacts::default() }; 2]);
        self.facts.resize(points.count(), PointFacts::default());
    }

    fn has_reached(&self, until: Until) -> bool {
        let edges = self.pairs.get(self.edges[0], self.edges[1]);
        match until {
            Until::Semi => edges.has_full() || edges.has_semi(),
            Until::Full => edges.has_full(),
            Until::Everything => false,
        }
    }
}

impl<const WORDS: usize> Search for HSearch<WORDS> {
    fn run(&mut self, points: &Points, seeds: &Seeds, until: Until, stop: &dyn Stop) -> Option<()> {
        self.seed(points, seeds);
        let (mut next_and, mut next_or) = (0, 0);
        while !self.has_reached(until) && self.pairs.semi_count() < MAX_SEMIS {
            if (next_and + next_or) % POLL_INTERVAL == 0 && stop.should_stop() {
                return None;
            }
            // The AND rule goes first, so that semis are combined in batches.
            if let Some(&full) = self.pairs.all_fulls().get(next_and) {
                next_and += 1;
                let [x, y] = full.ends.map(Point::from);
                self.and_rule(x, y, full.carrier);
                self.and_rule(y, x, full.carrier);
            } else if let Some(&[x, y]) = self.or_queue.get(next_or) {
                next_or += 1;
                self.or_rule(x, y);
            } else {
                break;
            }
        }
        Some(())
    }

    fn each_full(&self, points: &Points, [x, y]: [Point; 2], visit: &mut dyn FnMut(Full)) {
        for (full, age) in self.pairs.fulls(x, y) {
            visit(Full { carrier: points.widen(full), age });
        }
    }

    fn each_semi(&self, points: &Points, [x, y]: [Point; 2], visit: &mut dyn FnMut(Semi)) {
        for (semi, key) in self.pairs.semis(x, y) {
            visit(Semi { carrier: points.widen(semi), key: points.empty_cells()[key] });
        }
    }

    fn each_connected_pair(&self, visit: &mut dyn FnMut([Point; 2], usize)) {
        self.pairs.connected().for_each(|[x, y]| visit([x, y], self.pairs.get(x, y).weak.len()));
    }
}
