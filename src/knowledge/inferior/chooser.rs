//! Gathers every reason to prune a move, and chooses a set of reasons that are sound together.
//!
//! Two reasons can each be true and still not be usable at once. For example, two moves may
//! dominate each other, and one of them must stay. `prune.rs` gives the argument that the choice
//! must fit.
//!
//! Here a move is *live* if it is not pruned as vulnerable or reversible. A *top* is a live move
//! that is kept, and every other live move is pruned as dominated.

use super::graph::{Graph, Liveness};
use super::{Pruned, Reason};
use crate::board::{Bits, Cell, CellSet, Color};
use crate::knowledge::pattern::{Claim, Grid, Match, Matcher};

/// One reason to prune the move at `vertex`. Most are never used, so the carrier is worked out only
/// for those that are chosen.
#[derive(Clone, Copy, Debug)]
struct Justification {
    vertex: u16,
    /// The opponent's reply, or the better move.
    by: Cell,
    evidence: Evidence,
}

/// Where a justification comes from, which tells how to find its carrier.
#[derive(Clone, Copy, Debug)]
enum Evidence {
    /// The graphs show that a stone on `by` would make the cell dead.
    Killer,
    Pattern(Match),
    /// The caller supplied a domination. This is the index of its carrier in [`ChooserBuffers`].
    Given(u32),
}

/// The justifications found in one position. The memory is reused for the next.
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
    /// For each move, the moves that it dominates.
    below: [Bits<W>; N],
    /// For each move, the moves that dominate it.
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

    /// Finds the justifications for each of `candidates`, and adds the dominations in `given`.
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
        // Patterns were skipped for moves that are already vulnerable. But such a move may be worth
        // keeping live, as a step in a chain of dominations, so match those that dominate a move
        // that is not vulnerable.
        for vertex in (candidates - matched).iter() {
            if !(self.below[vertex] - self.vulnerable).is_empty() {
                self.add_patterns(vertex);
            }
        }
    }

    /// A move is vulnerable if the opponent can kill it, and dominated by any move of the mover's
    /// own that would kill it. [`Graph::liveness`] has the diagram.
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
        // Throughout, each live move is a top, or a chain of dominations through live moves leads
        // from it to a top or to a move that is known to lose.
        let mut live = self.graph.empty - (self.vulnerable & self.candidates);
        let mut tops = self.prune_reversible(&mut live, pruned);
        // Bring a vulnerable or reversible move back to life if that leaves fewer tops.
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

        // Work outwards from the tops and the losing moves, so that no domination is circular.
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

    /// Prunes reversible moves, takes them out of `live`, and returns the tops that remain.
    ///
    /// Using one reversal can rule out another, so they are spent only on tops, which domination
    /// cannot prune. The reversals must have an order in which no reverser lies in the carrier of a
    /// later one, unless it is that one's reverser too. A new reversal is accepted if it can go
    /// first or last in that order.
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

    /// The fewest candidates that must be kept. Every other live move is dominated, through a chain
    /// of live moves, by one of them or by a move that is known to lose.
    fn tops(&self, live: Bits<W>) -> Bits<W> {
        let under = |tops: Bits<W>, within| tops.flooded(within, |vertex| self.below[vertex]);
        let open = live - under(self.graph.empty - self.candidates, live);
        let undominated = open.iter().filter(|&vertex| !self.above[vertex].intersects(open));
        let mut tops = undominated.fold(Bits::EMPTY, |all, vertex| all | Bits::single(vertex));
        // The remaining moves dominate one another in cycles, or lie below such a cycle. Keep one
        // move from each cycle that has nothing above it.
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
