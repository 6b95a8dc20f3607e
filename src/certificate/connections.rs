//! Derives the links that H-search has found.
//!
//! H-search does not record how it made a connection. But it made each full from older ones, so
//! trying its rules on the older fulls finds a way, and never goes in a circle. Any part may fail,
//! if it rests on a capture that a certificate's rules cannot show.

use std::collections::HashMap;

use super::CertifyError;
use super::fills::Loan;
use super::local::{End, Holding};
use super::steps::{Id, Threat};
use super::walk::Walk;
use crate::board::{Cell, CellSet};
use crate::knowledge::connect::{Connections, Full, Point, Semi};

/// Links and stones in series, which are not yet joined into one step.
#[derive(Clone, Default)]
struct Series {
    parts: Vec<Id>,
    holding: Holding,
}

/// None if the rules cannot show it.
type Derived<T> = Result<Option<T>, CertifyError>;

/// A semi that the OR rule may use.
#[derive(Clone, Copy)]
struct Candidate {
    cells: CellSet,
    semi: Semi,
    /// If the semi only reaches an edge: where it starts, that edge, and the full from there on.
    lent: Option<(Point, Point, Full)>,
}

pub struct Deriver<'a, 'w> {
    pub walk: &'a mut Walk<'w>,
    connections: &'a Connections,
    /// What the two edges of the searched board stand for.
    ends: [End; 2],
    stones: CellSet,
    by_age: HashMap<u32, Option<Series>>,
}

impl<'a, 'w> Deriver<'a, 'w> {
    pub fn new(
        walk: &'a mut Walk<'w>,
        connections: &'a Connections,
        ends: [End; 2],
        stones: CellSet,
    ) -> Self {
        Self { walk, connections, ends, stones, by_age: HashMap::new() }
    }

    pub fn winning_full(&mut self) -> Derived<Id> {
        let edges = self.connections.points().edges();
        let fulls = self.connections.fulls_before(edges, u32::MAX);
        let Some(&full) = fulls.iter().min_by_key(|it| it.carrier.len()) else { return Ok(None) };
        Ok(self.full(edges, full)?.and_then(|series| self.joined(edges, &series)))
    }

    /// The link of a semi between the edges, once its key is played.
    pub fn winning_semi(&mut self, semi: Semi) -> Derived<Id> {
        let edges = self.connections.points().edges();
        Ok(self.semi(edges, semi, u32::MAX)?.and_then(|series| self.joined(edges, &series)))
    }

    fn full(&mut self, ends: [Point; 2], full: Full) -> Derived<Series> {
        if let Some(known) = self.by_age.get(&full.age) {
            return Ok(known.clone());
        }
        let mut series = self.chain(ends, self.ends(ends)).filter(|_| full.carrier.is_empty());
        for rule in [Self::by_template, Self::by_and, Self::by_or] {
            if series.is_none() {
                let fits = |it: &Series| it.holding.carrier.is_subset(full.carrier);
                series = rule(self, ends, full)?.filter(fits);
            }
        }
        self.by_age.insert(full.age, series.clone());
        Ok(series)
    }

    /// The stones between `ends`, in a connection between `points`.
    fn chain(&self, points: [Point; 2], ends: [End; 2]) -> Option<Series> {
        let stones = self.walk.steps.view.path(ends, self.stones)? | self.empty_cells(points);
        let stones = stones | ends[0].cell() | ends[1].cell();
        Some(Series { parts: Vec::new(), holding: Holding { stones, carrier: CellSet::EMPTY } })
    }

    fn by_template(&mut self, ends: [Point; 2], full: Full) -> Derived<Series> {
        let Some((point, place)) = self.connections.template_of(ends, full.carrier) else {
            return Ok(None);
        };
        let edge = self.connections.points().edges()[place.edge()];
        let to_apex = self.chain(ends, [self.end(point), End::Cell(place.apex())]);
        let is_real = self.end(edge) == End::Edge(place.edge() as u8);
        let Some(mut series) = to_apex.filter(|_| is_real) else { return Ok(None) };
        let Some(link) = self.walk.template(place)? else { return Ok(None) };
        let Holding { stones, carrier } = self.walk.steps.holding(link);
        series.parts.push(link);
        series.holding.stones |= stones | carrier & self.stones;
        series.holding.carrier = carrier - series.holding.stones;
        Ok(stones.is_subset(self.stones | place.apex().into()).then_some(series))
    }

    fn by_and(&mut self, ends: [Point; 2], Full { carrier, age }: Full) -> Derived<Series> {
        let groups = self.connections.points().groups().skip(2).map(|(group, _)| group);
        let split = |group| Some((group, self.split(ends, group, carrier, age)?));
        let splits = groups.filter(|group| !ends.contains(group)).filter_map(split);
        match splits.min_by_key(|(_, (cost, _))| *cost) {
            Some((group, (_, halves))) => self.both(ends, group, carrier, halves),
            None => Ok(None),
        }
    }

    fn semi(&mut self, ends: [Point; 2], semi: Semi, age: u32) -> Derived<Series> {
        let middle = self.connections.points().at(semi.key).expect("a key is an empty cell");
        match self.split(ends, middle, semi.carrier, age) {
            Some((_, halves)) => self.both(ends, middle, semi.carrier, halves),
            None => Ok(None),
        }
    }

    /// The AND rule in reverse: the cheapest two fulls before `age` that meet at `middle`.
    fn split(
        &self,
        [x, y]: [Point; 2],
        middle: Point,
        carrier: CellSet,
        age: u32,
    ) -> Option<((usize, usize), [Full; 2])> {
        let region = carrier | self.empty_cells([x, y]);
        let inside = |ends| {
            let mut fulls = self.connections.fulls_before(ends, age);
            fulls.retain(|full| full.carrier.is_subset(region));
            Some(fulls).filter(|fulls| !fulls.is_empty())
        };
        let (firsts, seconds) = (inside([x, middle])?, inside([middle, y])?);
        let captured = self.connections.captured_within(&[x, middle, y], region);
        let pairs = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| [a, b]));
        let priced = pairs.filter_map(|[a, b]| {
            let shared = (a.carrier & b.carrier) - self.empty_cells([x, y]);
            let cost = (shared.len(), (a.carrier | b.carrier).len());
            shared.is_subset(captured).then_some((cost, [a, b]))
        });
        priced.min_by_key(|(cost, _)| *cost)
    }

    fn both(
        &mut self,
        [x, y]: [Point; 2],
        middle: Point,
        carrier: CellSet,
        [first, second]: [Full; 2],
    ) -> Derived<Series> {
        let Some(first) = self.full([x, middle], first)? else { return Ok(None) };
        let Some(second) = self.full([middle, y], second)? else { return Ok(None) };
        let region = carrier | self.empty_cells([x, y]);
        let captured = self.connections.captured_within(&[x, middle, y], region);
        Ok(self.in_series([x, y], first, &second, captured))
    }

    /// One series after the other. They may share `captured` cells.
    fn in_series(
        &mut self,
        ends: [Point; 2],
        mut series: Series,
        next: &Series,
        captured: CellSet,
    ) -> Option<Series> {
        let stones = series.holding.stones | next.holding.stones;
        let shared = (series.holding.carrier & next.holding.carrier) - stones;
        let carrier = (series.holding.carrier | next.holding.carrier) - stones;
        series.parts.extend(&next.parts);
        series.holding = Holding { stones, carrier };
        if shared.is_empty() {
            return Some(series);
        }
        let link = self.walk.steps.join(self.ends(ends), &series.parts, stones | shared)?;
        self.repaid(link, shared, captured)
    }

    fn by_or(&mut self, ends: [Point; 2], Full { carrier, age }: Full) -> Derived<Series> {
        let own = self.empty_cells(ends);
        let captured = self.connections.captured_within(&ends, carrier | own);
        let mut candidates = self.candidates(ends, carrier, age);
        let (mut threats, mut weak, mut stones) = (Vec::new(), carrier, CellSet::EMPTY);
        while threats.is_empty() || !weak.is_subset(captured) {
            candidates.retain(|it| threats.is_empty() || !(weak - captured).is_subset(it.cells));
            let cost = |it: &Candidate| (((weak - captured) & it.cells).len(), it.cells.len());
            let best = (0..candidates.len()).min_by_key(|&index| cost(&candidates[index]));
            let Some(candidate) = best.map(|it| candidates.swap_remove(it)) else {
                return Ok(None);
            };
            let Some(series) = self.candidate(ends, candidate, captured, age)? else { continue };
            if own.contains(candidate.semi.key) {
                return Ok(Some(series));
            }
            let Some(link) = self.joined(ends, &series) else { continue };
            let threat = Threat { key: candidate.semi.key, link };
            weak &= self.walk.steps.needs(threat, own);
            stones |= series.holding.stones - threat.key.into();
            threats.push(threat);
        }
        let link = self.walk.steps.or(&threats, stones | weak);
        Ok(link.and_then(|link| self.repaid(link, weak, captured)))
    }

    /// The semis between `ends` inside `carrier`, and those that an edge lends to an anchored end.
    fn candidates(&self, [x, y]: [Point; 2], carrier: CellSet, age: u32) -> Vec<Candidate> {
        let (own, mut found) = (self.empty_cells([x, y]), Vec::new());
        let mut add = |ends, onward: CellSet, lent| {
            self.connections.each_semi(ends, |semi| {
                let cells = (semi.carrier | onward) - own;
                found.extend(cells.is_subset(carrier).then_some(Candidate { cells, semi, lent }));
            });
        };
        add([x, y], CellSet::EMPTY, None);
        for (from, to) in [(x, y), (y, x)].into_iter().filter(|&(_, to)| self.is_empty(to)) {
            let captured = self.connections.captured_within(&[to], self.walk.steps.view.cells);
            for edge in self.connections.points().edges().into_iter().filter(|&it| it != from) {
                let mut anchors = self.connections.fulls_before([to, edge], age);
                anchors.retain(|anchor| anchor.carrier.is_subset(captured));
                for anchor in anchors {
                    add([from, edge], anchor.carrier, Some((from, edge, anchor)));
                }
            }
        }
        found
    }

    fn candidate(
        &mut self,
        ends: [Point; 2],
        Candidate { semi, lent, .. }: Candidate,
        captured: CellSet,
        age: u32,
    ) -> Derived<Series> {
        let Some((from, edge, anchor)) = lent else { return self.semi(ends, semi, age) };
        let Some(first) = self.semi([from, edge], semi, age)? else { return Ok(None) };
        let onward = self.full([ends[0] + ends[1] - from, edge], anchor)?;
        Ok(onward.and_then(|onward| self.in_series(ends, first, &onward, captured)))
    }

    /// The link without its `borrowed` stones, which lie among the `captured` cells.
    fn repaid(&mut self, link: Id, borrowed: CellSet, captured: CellSet) -> Option<Series> {
        let steps = &mut self.walk.steps;
        let Holding { stones, carrier } = steps.holding(link);
        let stones = (self.stones | stones) - borrowed;
        let wanted = if borrowed.is_empty() { borrowed } else { captured - stones };
        let loan = Loan::of(&steps.view, wanted, Holding { stones, carrier });
        let link = loan.repay(steps, link).filter(|_| borrowed.is_subset(loan.cells))?;
        Some(Series { parts: vec![link], holding: steps.holding(link) })
    }

    fn joined(&mut self, ends: [Point; 2], series: &Series) -> Option<Id> {
        self.walk.steps.join(self.ends(ends), &series.parts, series.holding.stones)
    }

    fn ends(&self, points: [Point; 2]) -> [End; 2] {
        points.map(|point| self.end(point))
    }

    /// A group is named by its first stone.
    fn end(&self, point: Point) -> End {
        let points = self.connections.points();
        match points.edges().iter().position(|&edge| edge == point) {
            Some(edge) => self.ends[edge],
            None => End::Cell(points.cells(point).first().expect("a group has a stone")),
        }
    }

    fn is_empty(&self, point: Point) -> bool {
        point < self.connections.points().empty_cells().len()
    }

    /// The cells of those `points` that are empty.
    fn empty_cells(&self, points: [Point; 2]) -> CellSet {
        let empty: &[Cell] = self.connections.points().empty_cells();
        points.iter().filter_map(|&point| empty.get(point)).copied().collect()
    }
}
