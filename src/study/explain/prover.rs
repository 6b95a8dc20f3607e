//! Proofs of one player's win, in as simple a form as can be found: a connection on the board as it
//! stands; else, with captured cells as stones, a connection or an answer to each of the loser's
//! tries.

use crate::board::{Board, Cell, CellSet, Color};
use crate::control::Control;
use crate::knowledge::connect::{Connections, Effort, Link, Rule, Semi, TEMPLATES, Threats, Until};
use crate::knowledge::inferior::{End, FillIn, FillKind, Inferior};
use crate::knowledge::{
    Mirror, Pairing, Proof, completing_cells, finishing_move, next_on_shortest_chain,
};
use crate::solver::Solver;
use crate::workspace::Workspace;

const EDGES: [End; 2] = [End::Edge(0), End::Edge(1)];
/// The tests of connection spent on the pairing of one link.
const PAIRING_BUDGET: usize = 300_000;
/// The positions spent on showing that the winner can do without some captured cells.
const TRIM_BUDGET: u64 = 20;

/// Once `control` has stopped it, a method returns None or a less detailed answer, never a false one.
pub struct Prover<'a> {
    pub(super) winner: Color,
    pub(super) control: Control,
    solver: &'a Solver,
    workspace: Workspace,
    inferior: Inferior,
    connections: [Connections; 2],
}

impl<'a> Prover<'a> {
    pub fn new(solver: &'a Solver, winner: Color, control: Control) -> Self {
        let connections = Color::BOTH.map(|color| Connections::new(color, TEMPLATES.len()));
        let (workspace, inferior) = (solver.new_workspace(), Inferior::builtin());
        Self { winner, control, solver, workspace, inferior, connections }
    }

    pub(super) fn prove(&mut self, board: &Board, mover: Color, budget: u64) -> Option<Proof> {
        let proof =
            self.solver.dfpn().prove(&mut self.workspace, board, mover, budget, &self.control);
        proof.filter(|proof| proof.winner() == self.winner)
    }

    fn survey(&mut self, board: &Board, color: Color, until: Until) -> Option<&Connections> {
        let side = &mut self.connections[color];
        side.build(board, &self.inferior, until, Effort::Thorough, &self.control)?;
        Some(side)
    }

    pub(super) fn fill(&self, board: &Board) -> FillIn {
        self.inferior.filled(board, FillKind::Lasting)
    }

    /// `board` with every empty cell outside `carrier` given to the loser.
    pub(super) fn concede(&self, board: &Board, carrier: CellSet) -> Board {
        board.with(!self.winner, board.empty_cells() - carrier)
    }

    /// The winner's move on an unfinished `board`, and the cells that the win needs.
    pub(super) fn winning_move(&mut self, board: &Board) -> Option<Semi> {
        let winner = self.winner;
        if let Some(key) = completing_cells(board, winner).first() {
            return Some(Semi { carrier: key.into(), key });
        }
        let side = self.survey(board, winner, Until::Everything)?;
        let inside =
            |carrier| Some(Semi { carrier, key: next_on_shortest_chain(board, winner, carrier)? });
        let known = side.winning_full().and_then(inside).into_iter().chain(side.winning_semi());
        known.min_by_key(|semi| semi.carrier.len()).or_else(|| {
            let proof = self.prove(board, winner, u64::MAX)?;
            let key = finishing_move(board, &proof)?;
            Some(Semi { carrier: proof.carrier() & board.empty_cells() | key.into(), key })
        })
    }

    /// The moves with which `color`, if it could move now, would win by a connection; and the cells
    /// outside which no move of the opponent stops them all.
    pub(super) fn threats(&mut self, board: &Board, color: Color) -> Option<(CellSet, CellSet)> {
        let side = self.survey(board, color, Until::Everything)?;
        let mut keys = CellSet::EMPTY;
        side.each_semi(side.points().edges(), |semi| keys.insert(semi.key));
        let Threats { must_play, .. } = side.threats(board.empty_cells());
        Some((keys, if side.winning_full().is_some() { CellSet::EMPTY } else { must_play }))
    }

    /// The loser's moves that no connection of the winner refutes, with or without fill-in.
    pub(super) fn must_play(&mut self, board: &Board) -> CellSet {
        let mut must_play = board.empty_cells();
        for board in [*board, self.fill(board).board] {
            must_play &= self.threats(&board, self.winner).map_or(must_play, |(_, cells)| cells);
        }
        must_play
    }

    /// Whether the loser, after `cell`, would win by a connection if the winner passed.
    pub(super) fn is_threat(&mut self, board: &Board, cell: Cell) -> bool {
        let loser = !self.winner;
        let side = self.survey(&board.with(loser, cell), loser, Until::Semi);
        side.is_some_and(|side| side.winning_semi().is_some())
    }

    /// How the winner joins the edges with the loser to move, given that it can be done in `carrier`.
    pub(super) fn full(&mut self, board: &Board, carrier: CellSet, depth: usize) -> Link {
        let mirror = Mirror::of_large(board, !self.winner).filter(|it| it.winner == self.winner);
        let mirror = mirror.map(|mirror| {
            let link = Link::new(EDGES, mirror.proof().carrier(), Rule::Mirror);
            Link { pairs: Some(mirror.pairs), ..link }
        });
        let link =
            self.connection(board, depth).or(mirror).or_else(|| self.with_fill_in(board, depth));
        link.unwrap_or_else(|| self.paired(board, Link::new(EDGES, carrier, Rule::Search)))
    }

    fn connection(&mut self, board: &Board, depth: usize) -> Option<Link> {
        let side = self.survey(board, self.winner, Until::Everything)?;
        let link = side.derive(side.points().edges(), side.winning_full()?, depth);
        Some(self.paired_throughout(board, link))
    }

    /// A connection or cases on the filled board.
    fn with_fill_in(&mut self, board: &Board, depth: usize) -> Option<Link> {
        let fill = self.fill(board);
        let captured = self.needed_captures(board, &fill);
        let filled = self.filled(board, &fill, captured);
        let inner = self
            .connection(&filled, depth)
            .or_else(|| self.cases(&filled, depth.checked_sub(1)?))?;
        if captured.is_empty() {
            return Some(inner);
        }
        let link = Link::new(EDGES, inner.carrier | captured, Rule::Captured);
        Some(self.paired(board, Link { parts: vec![inner], captured, ..link }))
    }

    /// The winner gets `captured`, and the loser every other filled cell. So a link there rests on no
    /// stone that is not named.
    fn filled(&self, board: &Board, fill: &FillIn, captured: CellSet) -> Board {
        self.concede(&board.with(self.winner, captured), fill.board.empty_cells())
    }

    /// The winner's captured cells, without the regions that a connection can do without.
    fn needed_captures(&mut self, board: &Board, fill: &FillIn) -> CellSet {
        let winner = self.winner;
        let (mut needed, mut untried) = (fill.captured[winner], fill.captured[winner]);
        while let Some(cell) = untried.first() {
            let region = CellSet::from(cell).flooded(untried);
            untried -= region;
            let rest = needed - region;
            let filled = self.filled(board, fill, rest);
            let full =
                self.survey(&filled, winner, Until::Everything).and_then(Connections::winning_full);
            // The rest may have been captured only thanks to this region, so the solver checks.
            let conceded = full.map(|full| self.concede(board, full | rest));
            if conceded.is_some_and(|board| self.prove(&board, !winner, TRIM_BUDGET).is_some()) {
                needed = rest;
            }
        }
        needed
    }

    /// The OR rule with semis from the solver. Each answers a try that the others do not.
    fn cases(&mut self, board: &Board, depth: usize) -> Option<Link> {
        let unanswered = |semis: &[Link]| {
            semis.iter().fold(board.empty_cells(), |tries, semi| tries & semi.carrier)
        };
        let (mut semis, mut tried) = (Vec::new(), Some(*board));
        while let Some(position) = tried {
            let Semi { carrier, key } = self.winning_move(&position)?;
            let full = self.full(&position.with(self.winner, key), carrier - key.into(), depth);
            semis.push(Link { key: Some(key), carrier: full.carrier | key.into(), ..full });
            tried = unanswered(&semis).first().map(|cell| board.with(!self.winner, cell));
        }
        // A later semi may have made an earlier one needless. The largest are dropped first.
        semis.sort_by_key(|semi| semi.carrier.len());
        for place in (0..semis.len()).rev() {
            let semi = semis.remove(place);
            if !unanswered(&semis).is_empty() {
                semis.insert(place, semi);
            }
        }
        let carrier = semis.iter().fold(CellSet::EMPTY, |all, semi| all | semi.carrier);
        Some(self.paired(board, Link { parts: semis, ..Link::new(EDGES, carrier, Rule::Or) }))
    }

    fn paired_throughout(&self, board: &Board, link: Link) -> Link {
        let parts = link.parts.into_iter().map(|part| self.paired_throughout(board, part));
        self.paired(board, Link { parts: parts.collect(), ..link })
    }

    /// Seeks a pairing for `link`, starting from those of the fulls that it is built from.
    fn paired(&self, board: &Board, link: Link) -> Link {
        let (winner, key) = (self.winner, CellSet::from_iter(link.key));
        let mut stones = board.stones(winner) | key;
        let ends = link.ends.map(|end| match end {
            End::Edge(edge) => board.size().edges(winner)[edge],
            End::Stone(cell) => {
                stones.insert(cell);
                cell.into()
            }
        });
        let (mut seeds, mut free) = (Vec::new(), link.carrier - key);
        let fulls = link.parts.iter().filter(|part| part.key.is_none());
        for &pair in fulls.flat_map(|part| part.pairs.iter().flatten()) {
            if CellSet::from_iter(pair).is_subset(free) {
                free -= CellSet::from_iter(pair);
                seeds.push(pair);
            }
        }
        let budget = if self.control.should_stop() { 0 } else { PAIRING_BUDGET };
        let pairs = Pairing { ends, stones, carrier: link.carrier - key, budget }.extend(seeds);
        Link { pairs, ..link }
    }
}
