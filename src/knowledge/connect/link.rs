//! How a connection is built from smaller ones.
//!
//! H-search does not record how it made a connection. This module works that out afterwards, for
//! explanations, by trying the rules on the connections that the search kept. Every part is one of
//! those connections, so it is true even if the search really took another way.

use super::{Connections, Point, Semi};
use crate::board::{Cell, CellSet};
use crate::knowledge::inferior::End;

/// A connection, with the smaller ones that it is built from.
#[derive(Clone, Debug)]
pub struct Link {
    /// The two points that are joined. An end on an empty cell is treated as a stone of the owner.
    pub ends: [End; 2],
    pub carrier: CellSet,
    /// The cell that the owner must play first, if the link is a semi.
    pub key: Option<Cell>,
    pub rule: Rule,
    pub parts: Vec<Link>,
    /// Captured cells, which the parts share or count as stones.
    pub captured: CellSet,
    /// A pairing strategy for the link once its key is played, if one is known.
    pub pairs: Option<Vec<[Cell; 2]>>,
}

/// The reason why a [`Link`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Adjacent,
    Template,
    /// The parts are fulls that lead from one end to the other.
    And,
    /// The parts are semis that no single move breaks. Below the depth that was asked for, they are
    /// not listed.
    Or,
    /// Neither AND nor OR rebuilds the link from kept connections. So it came from semis that an
    /// edge lent to an anchored cell, and its chain may run along that edge.
    Ladder,
    /// The link has one part, which holds once the captured cells count as stones.
    Captured,
    /// The pairing of a rectangle.
    Mirror,
    /// Proved by the solver, and not taken apart.
    Search,
}

impl Link {
    /// A full with no parts.
    pub fn new(ends: [End; 2], carrier: CellSet, rule: Rule) -> Self {
        let (parts, captured) = (Vec::new(), CellSet::EMPTY);
        Self { ends, carrier, key: None, rule, parts, captured, pairs: None }
    }

    /// The parts of a plain AND link, in order. Any other link is a series of one.
    pub fn into_series(self) -> Vec<Self> {
        if self.rule == Rule::And && self.captured.is_empty() { self.parts } else { vec![self] }
    }
}

impl Connections {
    /// Takes apart the full between `ends` that has this `carrier`. OR rules are opened to a
    /// nesting of `depth`.
    pub fn derive(&self, ends: [Point; 2], carrier: CellSet, depth: usize) -> Link {
        if carrier.is_empty() {
            return self.leaf(ends, carrier, Rule::Adjacent);
        }
        if self.template_of(ends, carrier).is_some() {
            return self.leaf(ends, carrier, Rule::Template);
        }
        let groups = self.points.groups().skip(2).map(|(group, _)| group);
        let splits = groups.filter_map(|group| Some((group, self.split(ends, group, carrier)?)));
        match splits.min_by_key(|(_, (_, shared))| shared.len()) {
            Some((group, split)) => self.series(ends, group, carrier, split, depth),
            None => self.alternatives(ends, carrier, depth),
        }
    }

    fn derive_semi(&self, ends: [Point; 2], Semi { carrier, key }: Semi, depth: usize) -> Link {
        let middle = self.points.at(key).expect("a key is an empty cell");
        let link = match self.split(ends, middle, carrier) {
            Some(split) => self.series(ends, middle, carrier, split, depth),
            None => self.leaf(ends, carrier, Rule::Ladder),
        };
        Link { key: Some(key), ..link }
    }

    /// The AND rule in reverse. It finds two fulls that meet at `middle`, and the captured cells
    /// that they share.
    fn split(
        &self,
        [x, y]: [Point; 2],
        middle: Point,
        carrier: CellSet,
    ) -> Option<([CellSet; 2], CellSet)> {
        let region = carrier | self.cell(x) | self.cell(y);
        let captured = self.captured_within(&[x, middle, y], region);
        let mut splits = Vec::new();
        self.each_full([x, middle], |first| {
            self.each_full([middle, y], |second| {
                let shared = (first | self.cell(x)) & (second | self.cell(y));
                // If the halves share cells, each must be smaller than the whole. Otherwise taking
                // a half apart could lead back to the whole, without end.
                let shrinks = shared.is_empty() || first.len().max(second.len()) < carrier.len();
                if (first | second).is_subset(region) && shared.is_subset(captured) && shrinks {
                    splits.push(([first, second], shared));
                }
            });
        });
        splits.into_iter().min_by_key(|([a, b], shared)| (shared.len(), a.len() + b.len()))
    }

    fn series(
        &self,
        [x, y]: [Point; 2],
        middle: Point,
        carrier: CellSet,
        ([first, second], captured): ([CellSet; 2], CellSet),
        depth: usize,
    ) -> Link {
        let halves = [([x, middle], first), ([middle, y], second)];
        let parts = halves
            .into_iter()
            .flat_map(|(ends, half)| self.derive(ends, half, depth).into_series());
        Link { parts: parts.collect(), captured, ..self.leaf([x, y], carrier, Rule::And) }
    }

    /// The OR rule in reverse. It takes one semi at a time, each time the one that leaves the least
    /// overlap.
    fn alternatives(&self, ends: [Point; 2], carrier: CellSet, depth: usize) -> Link {
        let mut semis = Vec::new();
        self.each_semi(ends, |semi| semis.extend(semi.carrier.is_subset(carrier).then_some(semi)));
        let (mut overlap, mut chosen) = (carrier, Vec::new());
        while let Some(&semi) = (semis.iter().filter(|semi| !overlap.is_subset(semi.carrier)))
            .min_by_key(|semi| ((overlap & semi.carrier).len(), semi.carrier.len()))
        {
            overlap &= semi.carrier;
            chosen.push(semi);
        }
        let region = carrier | self.cell(ends[0]) | self.cell(ends[1]);
        if chosen.is_empty() || !overlap.is_subset(self.captured_within(&ends, region)) {
            return self.leaf(ends, carrier, Rule::Ladder);
        }
        let opened = chosen.into_iter().filter(|_| depth > 0);
        let parts = opened.map(|semi| self.derive_semi(ends, semi, depth - 1)).collect();
        Link { parts, captured: overlap, ..self.leaf(ends, carrier, Rule::Or) }
    }

    /// A link with no parts. An end that is a group is named by one of its stones, beside the
    /// carrier if there is one.
    fn leaf(&self, ends: [Point; 2], carrier: CellSet, rule: Rule) -> Link {
        let end = |point| {
            let (edge, cells) = (
                self.points.edges().iter().position(|&edge| edge == point),
                self.points.cells(point),
            );
            let stone = || carrier.grown(cells).first().or(cells.first()).expect("a group");
            edge.map_or_else(|| End::Stone(stone()), End::Edge)
        };
        Link::new(ends.map(end), carrier, rule)
    }

    /// The cell of `point`, if it is empty.
    fn cell(&self, point: Point) -> CellSet {
        self.points.empty_cells().get(point).map_or(CellSet::EMPTY, |&cell| cell.into())
    }

    /// The cells that stones on `points` would capture. A captured set that reaches outside
    /// `region` is left out whole.
    pub fn captured_within(&self, points: &[Point], region: CellSet) -> CellSet {
        let sets = points.iter().filter_map(|&point| self.seeds.captured.get(point));
        sets.filter(|cells| cells.is_subset(region)).fold(CellSet::EMPTY, |all, &cells| all | cells)
    }
}
