//! Gathers every reason to leave a move out, and chooses among them to keep few moves.

use super::graph::{Fate, Graph};
use super::{Pruned, Reason};
use crate::board::{Bits, Cell, CellSet, Color};
use crate::knowledge::pattern::{Claim, Grid, Match, Matcher};

/// One reason to leave a vertex out. Its carrier is worked out only if it is chosen.
#[derive(Clone, Copy, Debug)]
struct Excuse {
    vertex: u16,
    by: Cell,
    source: Source,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Killer,
    Pattern(Match),
    /// An index into `Options::carriers`.
    Given(u32),
}

/// The chooser's buffers.
#[derive(Clone, Debug, Default)]
pub struct Options {
    vulnerabilities: Vec<Excuse>,
    reversals: Vec<Excuse>,
    dominations: Vec<Excuse>,
    carriers: Vec<CellSet>,
}

pub struct Chooser<'a, const W: usize, const N: usize> {
    graph: &'a Graph<W, N>,
    grid: &'a Grid,
    patterns: &'a Matcher,
    mover: Color,
    options: &'a mut Options,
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
        options: &'a mut Options,
    ) -> Self {
        let Options { vulnerabilities, reversals, dominations, carriers } = options;
        [vulnerabilities, reversals, dominations].into_iter().for_each(Vec::clear);
        carriers.clear();
        let (candidates, vulnerable) = (Bits::EMPTY, Bits::EMPTY);
        let (below, above) = ([Bits::EMPTY; N], [Bits::EMPTY; N]);
        Self { graph, grid, patterns, mover, options, candidates, vulnerable, below, above }
    }

    pub fn gather(&mut self, candidates: Bits<W>, given: &[Pruned]) {
        self.candidates = candidates;
        candidates.iter().for_each(|vertex| self.add_killers(vertex));
        let matched = candidates - self.vulnerable;
        matched.iter().for_each(|vertex| self.add_patterns(vertex));
        for domination in given.iter().filter(|pruned| pruned.reason == Reason::Dominated) {
            let source = Source::Given(self.options.carriers.len() as u32);
            self.options.carriers.push(domination.carrier);
            for vertex in (self.graph.vertices([domination.cell]) & candidates).iter() {
                self.add_domination(vertex, domination.by, source);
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
        let killers = match self.graph.fate(vertex) {
            Fate::Dead => [Bits::single(vertex); 2],
            Fate::Killers(killers) => killers,
        };
        if let Some(killer) = killers[!self.mover].iter().next() {
            self.add_vulnerability(vertex, self.graph.cell(killer), Source::Killer);
        }
        for better in killers[self.mover].iter() {
            self.add_domination(vertex, self.graph.cell(better), Source::Killer);
        }
    }

    fn add_patterns(&mut self, vertex: usize) {
        let (cell, patterns) = (self.graph.cell(vertex), self.patterns);
        for found in patterns.matches(self.grid, cell, self.mover) {
            let (by, source) = (patterns.reply(found, cell), Source::Pattern(found));
            match patterns.claim(found) {
                Claim::Vulnerable => self.add_vulnerability(vertex, by, source),
                Claim::Dominated => self.add_domination(vertex, by, source),
                _ => self.options.reversals.push(Excuse { vertex: vertex as u16, by, source }),
            }
        }
    }

    fn add_vulnerability(&mut self, vertex: usize, by: Cell, source: Source) {
        if !self.vulnerable.contains(vertex) {
            self.vulnerable |= Bits::single(vertex);
            self.options.vulnerabilities.push(Excuse { vertex: vertex as u16, by, source });
        }
    }

    #[inline]
    fn add_domination(&mut self, vertex: usize, by: Cell, source: Source) {
        let new = self.graph.vertices([by]) - self.above[vertex] - Bits::single(vertex);
        if let Some(better) = new.iter().next() {
            self.above[vertex] |= new;
            self.below[better] |= Bits::single(vertex);
            self.options.dominations.push(Excuse { vertex: vertex as u16, by, source });
        }
    }

    /// Fills `pruned`, and returns the moves kept.
    pub fn choose(&mut self, pruned: &mut Vec<Pruned>) -> CellSet {
        // Every live move is a top, or is led to one by dominations among live moves.
        let mut live = self.graph.empty - (self.vulnerable & self.candidates);
        let mut tops = self.reverse_tops(&mut live, pruned);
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
            self.options.vulnerabilities.iter().filter(|e| !live.contains(e.vertex.into()));
        pruned.extend(vulnerable.map(|excuse| self.spell_out(excuse, Reason::Vulnerable)));

        let mut settled = tops | (self.graph.empty - self.candidates);
        while !(live - settled).is_empty() {
            let targets = settled;
            for excuse in &self.options.dominations {
                let open = (live - settled).contains(excuse.vertex.into());
                if open && self.graph.vertices([excuse.by]).intersects(targets) {
                    settled |= Bits::single(excuse.vertex.into());
                    pruned.push(self.spell_out(excuse, Reason::Dominated));
                }
            }
        }
        self.graph.cells(tops)
    }

    /// Reversals exclude one another, so they are spent only on moves that domination leaves. Each
    /// must fit first or last in an order where no reverser lies in a later carrier.
    fn reverse_tops(&self, live: &mut Bits<W>, pruned: &mut Vec<Pruned>) -> Bits<W> {
        let (mut reversers, mut carriers) = (CellSet::EMPTY, CellSet::EMPTY);
        loop {
            let tops = self.tops(*live);
            for excuse in &self.options.reversals {
                if (tops & *live).contains(excuse.vertex.into()) {
                    let reversal = self.spell_out(excuse, Reason::Reversible);
                    let carrier = reversal.carrier - reversal.by.into();
                    if !carriers.contains(reversal.by) || !carrier.intersects(reversers) {
                        *live -= Bits::single(excuse.vertex.into());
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

    fn spell_out(&self, excuse: &Excuse, reason: Reason) -> Pruned {
        let (cell, by) = (self.graph.cell(excuse.vertex.into()), excuse.by);
        let mut carrier = match excuse.source {
            Source::Killer => CellSet::EMPTY,
            Source::Pattern(found) => self.patterns.empty_cells(found, cell),
            Source::Given(index) => self.options.carriers[index as usize],
        };
        carrier.insert(cell);
        carrier.insert(by);
        Pruned { cell, reason, by, carrier }
    }
}
