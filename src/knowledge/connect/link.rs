//! How a connection is built from smaller ones.
//!
//! H-search does not record that, so it is found afterwards, by trying the rules on the connections
//! that the search kept. Each part is one of those, and so is true whatever is said of the whole.

use super::{Connections, Point, Semi};
use crate::board::{Cell, CellSet};
use crate::knowledge::inferior::End;

/// A connection, with the smaller ones that it is built from.
#[derive(Clone, Debug)]
pub struct Link {
    /// An end on an empty cell counts as a stone there.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Adjacent,
    Template,
    /// The parts are fulls that lead from one end to the other.
    And,
    /// The parts are semis that no one move breaks. They are left out below the depth asked for.
    Or,
    /// Neither rule rebuilds it, so it was lent by an edge and may run along that edge.
    Ladder,
    /// The one part holds once the captured cells are stones.
    Captured,
    /// Proved by the solver, and not taken apart.
    Search,
}

impl Link {
    /// A full with no parts.
    pub fn new(ends: [End; 2], carrier: CellSet, rule: Rule) -> Self {
        let (parts, captured) = (Vec::new(), CellSet::EMPTY);
        Self { ends, carrier, key: None, rule, parts, captured, pairs: None }
    }

    /// The fulls that this one strings together, or else this one.
    pub fn into_series(self) -> Vec<Self> {
        if self.rule == Rule::And && self.captured.is_empty() { self.parts } else { vec![self] }
    }
}

impl Connections {
    /// Takes apart the full between `ends` in `carrier`, opening `depth` levels of the OR rule.
    pub fn derive(&self, ends: [Point; 2], carrier: CellSet, depth: usize) -> Link {
        let is_template = |&(apex, edge, cells): &(Point, Point, CellSet)| {
            cells == carrier && (ends == [apex, edge] || ends == [edge, apex])
        };
        if carrier.is_empty() {
            return self.leaf(ends, carrier, Rule::Adjacent);
        }
        if self.seeds.templates.iter().any(is_template) {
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

    /// The AND rule backwards: two fulls that meet at `middle`, and the captured cells they share.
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
                // A half that took every cell and shared some could lead back to the whole.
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

    /// The OR rule backwards. Greedily, it takes the semi that leaves the least overlap.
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

    /// A group is named by a stone beside the carrier.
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

    /// What stones on `points` would capture, without the sets that reach out of `region`.
    fn captured_within(&self, points: &[Point], region: CellSet) -> CellSet {
        let sets = points.iter().filter_map(|&point| self.seeds.captured.get(point));
        sets.filter(|cells| cells.is_subset(region)).fold(CellSet::EMPTY, |all, &cells| all | cells)
    }
}
