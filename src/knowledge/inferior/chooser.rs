//! Gathers every reason to leave a move out, and chooses among them to keep few moves.

use super::graph::{Graph, Liveness};
use super::{Pruned, Reason};
use crate::board::{Bits, Cell, CellSet, Color};
use crate::knowledge::pattern::{Claim, Grid, Match, Matcher};

/// One reason to leave a vertex out. Its carrier is worked out only if it is chosen.
#[derive(Clone, Copy, Debug)]
struct Justification {
    vertex: u16,
    by: Cell,
    evidence: Evidence,
}

#[derive(Clone, Copy, Debug)]
enum Evidence {
    Killer,
    Pattern(Match),
    /// An index into `ChooserBuffers::carriers`.
    Given(u32),
}

/// The chooser's buffers.
#[derive(Clone, Debug, Default)]
pub struct ChooserBuffers {
    vulnerabilities: Vec<Justification>,
    reversals: Vec<Justification>,
    dominations: Vec<Justification>,
    carriers: Vec<CellSet>,
}

pub struct Chooser<'a, const W: usize, const N: usize> {
    graph: &'a Graph<W, N>,
    grid: &'a Grid,
    patterns: &'a Matcher,
    mover: Color,
    buffers: &'a mut ChooserBuffers,
    candidates: Bits<W>,
    vulnerable: Bits<W>,
    /// The moves that each move dominates, and those that dominate it.
    below: [Bits<W>; N],
    above: [Bits<W>; N],
}

impl<'a, const W: usize, const N: usize> Chooser<'a, W, N> {
    #[inline]
    pub fn new(
        graph: &'a Graph<W, N>,
        grid: &'a Grid,
        patterns: &'a Matcher,
        mover: Color,
        buffers: &'a mut ChooserBuffers,
    ) -> Self {
        let ChooserBuffers { vulnerabilities, reversals, dominations, carriers } = buffers;
        [vulnerabilities, reversals, dominations].into_iter().for_each(Vec::clear);
        carriers.clear();
        let (candidates, vulnerable) = (Bits::EMPTY, Bits::EMPTY);
        let (below, above) = ([Bits::EMPTY; N], [Bits::EMPTY; N]);
        Self { graph, grid, patterns, mover, buffers, candidates, vulnerable, below, above }
    }

    pub fn gather(&mut self, candidates: Bits<W>, given: &[Pruned]) {
        self.candidates = candidates;
        candidates.iter().for_each(|vertex| self.add_killers(vertex));
        let matched = candidates - self.vulnerable;
        matched.iter().for_each(|vertex| self.add_patterns(vertex));
        for domination in given.iter().filter(|pruned| pruned.reason == Reason::Dominated) {
            let evidence = Evidence::Given(self.buffers.carriers.len() as u32);
            self.buffers.carriers.push(domination.carrier);
            for vertex in (self.graph.vertices([domination.cell]) & candidates).iter() {
                self.add_domination(vertex, domination.by, evidence);
            }
        }
        // A vulnerable move may still be wanted as a link in a chain of dominations.
        for vertex in (candidates - matched).iter() {
            if !(self.below[vertex] - self.vulnerable).is_empty() {
                self.add_patterns(vertex);
            }
        }
    }

    fn add_killers(&mut self, vertex: usize) {
        let killers = match self.graph.liveness(vertex) {
            Liveness::Dead => [Bits::single(vertex); 2],
            Liveness::Killers(killers) => killers,
        };
        if let Some(killer) = killers[!self.mover].iter().next() {
            self.add_vulnerability(vertex, self.graph.cell(killer), Evidence::Killer);
        }
        for better in killers[self.mover].iter() {
            self.add_domination(vertex, self.graph.cell(better), Evidence::Killer);
        }
    }

    fn add_patterns(&mut self, vertex: usize) {
        let (cell, patterns) = (self.graph.cell(vertex), self.patterns);
        for found in patterns.matches(self.grid, cell, self.mover) {
            let (by, evidence) = (patterns.reply(found, cell), Evidence::Pattern(found));
            match patterns.claim(found) {
                Claim::Vulnerable => self.add_vulnerability(vertex, by, evidence),
                Claim::Dominated => self.add_domination(vertex, by, evidence),
                _ => self.buffers.reversals.push(Justification {
                    vertex: vertex as u16,
                    by,
                    evidence,
                }),
            }
        }
    }

    fn add_vulnerability(&mut self, vertex: usize, by: Cell, evidence: Evidence) {
        if !self.vulnerable.contains(vertex) {
            self.vulnerable |= Bits::single(vertex);
            self.buffers.vulnerabilities.push(Justification {
                vertex: vertex as u16,
                by,
                evidence,
            });
        }
    }

    #[inline]
    fn add_domination(&mut self, vertex: usize, by: Cell, evidence: Evidence) {
        let new = self.graph.vertices([by]) - self.above[vertex] - Bits::single(vertex);
        if let Some(better) = new.iter().next() {
            self.above[vertex] |= new;
            self.below[better] |= Bits::single(vertex);
            self.buffers.dominations.push(Justification { vertex: vertex as u16, by, evidence });
        }
    }

    /// Fills `pruned`, and returns the moves kept.
    pub fn choose(&mut self, pruned: &mut Vec<Pruned>) -> CellSet {
        // Every live move is a top, or is led to one by dominations among live moves.
        let mut live = self.graph.empty - (self.vulnerable & self.candidates);
        let mut tops = self.prune_reversible(&mut live, pruned);
        for vertex in (self.candidates - live).iter() {
            let covered = (self.below[vertex].flooded(live, |v| self.below[v]) & tops).len();
            if covered > 1 || covered == 1 && self.above[vertex].intersects(live) {
                let fewer = self.tops(live | Bits::single(vertex));
                if fewer.len() < tops.len() {
                    (live, tops) = (live | Bits::single(vertex), fewer);
                    pruned.retain(|reversal| reversal.cell != self.graph.cell(vertex));
                }
            }
        }
        let vulnerable =
            self.buffers.vulnerabilities.iter().filter(|one| !live.contains(one.vertex.into()));
        pruned.extend(
            vulnerable.map(|justification| self.to_pruned(justification, Reason::Vulnerable)),
        );

        let mut settled = tops | (self.graph.empty - self.candidates);
        while !(live - settled).is_empty() {
            let targets = settled;
            for justification in &self.buffers.dominations {
                let open = (live - settled).contains(justification.vertex.into());
                if open && self.graph.vertices([justification.by]).intersects(targets) {
                    settled |= Bits::single(justification.vertex.into());
                    pruned.push(self.to_pruned(justification, Reason::Dominated));
                }
            }
        }
        self.graph.cells(tops)
    }

    /// Reversals exclude one another, so they are spent only on moves that domination leaves. Each
    /// must fit first or last in an order where no reverser lies in a later carrier.
    fn prune_reversible(&self, live: &mut Bits<W>, pruned: &mut Vec<Pruned>) -> Bits<W> {
        let (mut reversers, mut carriers) = (CellSet::EMPTY, CellSet::EMPTY);
        loop {
            let tops = self.tops(*live);
            for justification in &self.buffers.reversals {
                if (tops & *live).contains(justification.vertex.into()) {
                    let reversal = self.to_pruned(justification, Reason::Reversible);
                    let carrier = reversal.carrier - reversal.by.into();
                    if !carriers.contains(reversal.by) || !carrier.intersects(reversers) {
                        *live -= Bits::single(justification.vertex.into());
                        reversers.insert(reversal.by);
                        carriers |= carrier;
                        pruned.push(reversal);
                    }
                }
            }
            if (tops - *live).is_empty() {
                return tops;
            }
        }
    }

    /// The fewest candidates that, with the losing moves, dominate all of `live` through `live`.
    fn tops(&self, live: Bits<W>) -> Bits<W> {
        let under = |tops: Bits<W>, within| tops.flooded(within, |vertex| self.below[vertex]);
        let open = live - under(self.graph.empty - self.candidates, live);
        let undominated = open.iter().filter(|&vertex| !self.above[vertex].intersects(open));
        let mut tops = undominated.fold(Bits::EMPTY, |all, vertex| all | Bits::single(vertex));
        // What is left hangs from cycles of equivalent moves.
        let cyclic = open - under(tops, open);
        let mut rest = cyclic;
        while let Some(vertex) = rest.iter().next() {
            let covered = under(Bits::single(vertex), cyclic);
            (tops, rest) = ((tops - covered) | Bits::single(vertex), rest - covered);
        }
        tops
    }

    fn to_pruned(&self, justification: &Justification, reason: Reason) -> Pruned {
        let (cell, by) = (self.graph.cell(justification.vertex.into()), justification.by);
        let mut carrier = match justification.evidence {
            Evidence::Killer => CellSet::EMPTY,
            Evidence::Pattern(found) => self.patterns.empty_cells(found, cell),
            Evidence::Given(index) => self.buffers.carriers[index as usize],
        };
        carrier.insert(cell);
        carrier.insert(by);
        Pruned { cell, reason, by, carrier }
    }
}
