//! Follows the winner's strategy down the game, and derives a link for each position on the way up.

use std::collections::HashMap;

use super::connections::Deriver;
use super::fills::{Loan, trim};
use super::lemmas::{Fit, Lemmas};
use super::local::{End, Holding, View};
use super::steps::{Id, Steps, Threat};
use super::{CertifyError, Guide};
use crate::board::{Board, Cell, CellSet, Color, Size};
use crate::knowledge::Proof;
use crate::knowledge::connect::{Connections, Effort, Placement, TEMPLATES, Until};
use crate::solver::{Descent, Position};

pub struct Walk<'a> {
    guide: Guide<'a>,
    pub steps: Steps,
    /// The link of each template that was needed, by its place.
    templates: HashMap<Placement, Id>,
}

/// Two ends to join. The solver knows only whole games, so for a template it gets a board on which a
/// `stem` of stones joins the apex to the far edge. No link may use those stones.
struct Goal {
    ends: [End; 2],
    stem: CellSet,
    connections: Connections,
    lemmas: Lemmas,
}

/// A position after the fills that the rules can show.
struct Filled {
    board: Board,
    loan: Loan,
    /// The same position as the solver sees it.
    position: Position,
}

impl<'a> Walk<'a> {
    pub fn new(guide: Guide<'a>, size: Size, winner: Color) -> Self {
        Self { guide, steps: Steps::new(View::new(size, winner)), templates: HashMap::new() }
    }

    pub fn prove(&mut self, board: &Board, mover: Color) -> Result<Id, CertifyError> {
        let goal = &mut self.goal(End::EDGES, CellSet::EMPTY, TEMPLATES.len());
        let fit = if mover == self.winner() {
            self.attack(goal, board)
        } else {
            self.defend(goal, board)
        };
        Ok(fit?.link)
    }

    /// The link from a template's apex to its edge, derived with smaller templates only. None if the
    /// apex is on the far edge, which leaves no room for a stem.
    pub fn template(&mut self, place: Placement) -> Result<Option<Id>, CertifyError> {
        let (View { size, winner, cells, .. }, stem) = (self.steps.view, place.stem());
        if let Some(&link) = self.templates.get(&place) {
            return Ok(Some(link));
        } else if let Some(&link) = self.templates.get(&place.turned()) {
            return Ok(Some(self.steps.turn(link)));
        } else if stem.is_empty() {
            return Ok(None);
        }
        let (apex, carrier) = place.apex_and_carrier();
        let stones = place.stones() | stem | apex.into();
        let board = Board::new(size).with(winner, stones).with(!winner, cells - stones - carrier);
        let mut ends = End::EDGES;
        ends[1 - place.edge()] = End::Cell(apex);
        let goal = &mut self.goal(ends, stem, place.template());
        let link = self.defend(goal, &board)?.link;
        self.templates.insert(place, link);
        Ok(Some(link))
    }

    fn goal(&self, ends: [End; 2], stem: CellSet, templates: usize) -> Goal {
        let connections = Connections::new(self.winner(), templates);
        Goal { ends, stem, connections, lemmas: Lemmas::default() }
    }

    /// A link that wins `board` with the winner to move.
    fn attack(&mut self, goal: &mut Goal, board: &Board) -> Result<Fit, CertifyError> {
        let (winner, filled) = (self.winner(), self.fill(goal, board, self.winner()));
        let known = goal.lemmas.fitting(&self.steps, self.holding(goal, &filled.board));
        let link = if let Some(fit) = smallest(known.iter()) {
            fit.link
        } else {
            let (proof, work) = self.solve(&filled.position)?;
            let key: CellSet = proof.key().into_iter().collect();
            // Where the solver has not searched, there is no tree of its to keep to.
            let unused = filled.position.board.empty_cells() - proof.carrier() - key;
            let conceded = if work <= 1 { unused } else { CellSet::EMPTY };
            self.defend(goal, &filled.board.with(winner, key).with(!winner, conceded))?.link
        };
        Ok(self.repay(goal, link, &filled.loan, board))
    }

    /// A link that wins `board` with the loser to move.
    fn defend(&mut self, goal: &mut Goal, board: &Board) -> Result<Fit, CertifyError> {
        if self.guide.stop.should_stop() {
            return Err(CertifyError::Stopped);
        } else if self.steps.len() > toluene_checker::MAX_STEPS {
            return Err(CertifyError::TooLarge);
        }
        let filled = self.fill(goal, board, !self.winner());
        let holding = self.holding(goal, &filled.board);
        let mut known = goal.lemmas.fitting(&self.steps, holding);
        if goal.stem.is_empty() {
            known.extend(goal.lemmas.recall(&mut self.steps, &filled.position, holding));
        }
        if let Some(fit) = smallest(known.iter().filter(|fit| fit.key.is_none())) {
            return Ok(self.repay(goal, fit.link, &filled.loan, board));
        }
        let link = match self.steps.view.path(goal.ends, holding.stones) {
            Some(chain) => self.steps.join(goal.ends, &[], chain).expect("a chain has no parts"),
            None => self.answer_every_move(goal, &filled, known)?,
        };
        let link = self.repay(goal, link, &filled.loan, board).link;
        let stones = self.holding_stones(goal, board);
        let link = trim(&mut self.steps, link, stones);
        goal.lemmas.learn(&self.steps, &filled.position, link);
        Ok(self.fit(goal, link, board))
    }

    /// Collects threats until no move of the loser stops them all: first the `known` ones, then
    /// those of H-search, and then the answer to one move after another.
    fn answer_every_move(
        &mut self,
        goal: &mut Goal,
        filled: &Filled,
        mut threats: Vec<Fit>,
    ) -> Result<Id, CertifyError> {
        let (board, holding) = (&filled.board, self.holding(goal, &filled.board));
        let stop_all = |fits: &[Fit]| fits.iter().fold(holding.carrier, |all, it| all & it.cells);
        let mut weak = stop_all(&threats);
        if !weak.is_empty() {
            self.connect(goal, board, weak, &mut threats)?;
            weak = stop_all(&threats);
        }
        let is_symmetric = goal.stem.is_empty() && board.rotated() == *board;
        let mut moves = Vec::new();
        while !weak.is_empty() && threats.iter().all(|fit| fit.key.is_some()) {
            moves.retain(|&cell| weak.contains(cell));
            if moves.is_empty() {
                moves = self.next_moves(filled, weak);
            }
            let after = board.with(!self.winner(), moves.pop().expect("a cell is weak"));
            let fit = self.attack(goal, &after)?;
            let turned = is_symmetric.then(|| self.steps.turn(fit.link));
            for fit in [fit].into_iter().chain(turned.map(|link| self.fit(goal, link, board))) {
                weak &= fit.cells;
                threats.push(fit);
            }
        }
        if let Some(full) = smallest(threats.iter().filter(|fit| fit.key.is_none())) {
            return Ok(full.link);
        }
        // The largest go first, where the others are enough.
        threats.sort_by_key(|fit| fit.cells.len());
        for index in (0..threats.len()).rev() {
            let fit = threats.remove(index);
            if threats.is_empty() || !stop_all(&threats).is_empty() {
                threats.insert(index, fit);
            }
        }
        let threat = |fit: &Fit| Threat { key: fit.key.expect("fulls are gone"), link: fit.link };
        let threats: Vec<_> = threats.iter().map(threat).collect();
        let carriers = threats.iter().map(|it| self.steps.holding(it.link).carrier);
        let own = carriers.fold(CellSet::EMPTY, |all, cells| all | cells) & holding.stones;
        Ok(self.steps.or(&threats, own).expect("no cell is weak"))
    }

    /// Adds H-search's full to `threats`, or else those of its semis that narrow the `weak` cells.
    fn connect(
        &mut self,
        goal: &mut Goal,
        board: &Board,
        mut weak: CellSet,
        threats: &mut Vec<Fit>,
    ) -> Result<(), CertifyError> {
        let (holding, Guide { dfpn, stop, .. }) = (self.holding(goal, board), &self.guide);
        let built =
            goal.connections.build(board, dfpn.inferior(), Until::Full, Effort::Quick, *stop);
        built.ok_or(CertifyError::Stopped)?;
        let mut deriver = Deriver::new(self, &goal.connections, goal.ends, holding.stones);
        if let Some(link) = deriver.winning_full()? {
            threats.push(Fit::of(&self.steps, link, holding).expect("it was found on this board"));
            return Ok(());
        }
        let (mut semis, mut used) = (Vec::new(), CellSet::EMPTY);
        goal.connections.each_semi(goal.connections.points().edges(), |semi| semis.push(semi));
        loop {
            semis.retain(|semi| !weak.is_subset(semi.carrier));
            let best = (0..semis.len()).min_by_key(|&index| (semis[index].carrier - used).len());
            let Some(semi) = best.map(|index| semis.swap_remove(index)) else { return Ok(()) };
            if let Some(link) = deriver.winning_semi(semi)? {
                let fit = Fit::of(&deriver.walk.steps, link, holding);
                let fit = fit.expect("it was found on this board");
                (weak, used) = (weak & fit.cells, used | fit.cells);
                threats.push(fit);
            }
        }
    }

    /// Some of the loser's `weak` moves, with the one to answer first at the end. The answer to a
    /// strong move tends to answer others too.
    fn next_moves(&mut self, filled: &Filled, weak: CellSet) -> Vec<Cell> {
        let Guide { dfpn, workspace, .. } = &mut self.guide;
        let (position, mut moves) = (&filled.position, Vec::from_iter(weak));
        if weak.len() > 1 {
            let work = |cell| dfpn.result(&position.after(dfpn.inferior(), cell)).map(|it| it.1);
            let open = weak & position.board.empty_cells();
            let mut refuted: Vec<_> = open.iter().filter_map(|it| Some((work(it)?, it))).collect();
            refuted.sort_unstable();
            if !refuted.is_empty() {
                return refuted.into_iter().map(|(_, cell)| cell).collect();
            }
            let policy =
                workspace.inference.evaluate(&dfpn.network, &filled.board, position.mover, false);
            moves.sort_by(|&a, &b| policy.logit(a).total_cmp(&policy.logit(b)));
        }
        moves
    }

    /// The solver's proof, and the work that it took.
    fn solve(&mut self, position: &Position) -> Result<(Proof, u64), CertifyError> {
        let Guide { dfpn, workspace, last_node, stop } = &mut self.guide;
        let (proof, work) = if let Some(result) = dfpn.result(position) {
            result
        } else {
            let mut descent = Descent::alone(dfpn, *position);
            descent.step(workspace, last_node.saturating_sub(dfpn.nodes()), *stop);
            let work = descent.work();
            (descent.finish().ok_or(CertifyError::Stopped)?, work)
        };
        assert_eq!(proof.winner(), self.winner(), "proved both ways: {:?}", position.board);
        Ok((proof, work))
    }

    fn fill(&mut self, goal: &Goal, board: &Board, mover: Color) -> Filled {
        let (winner, view) = (self.winner(), &self.steps.view);
        let position = Position::root(self.guide.dfpn.inferior(), board, mover);
        let wanted = position.board.stones(winner) - board.stones(winner);
        let stones = self.holding_stones(goal, board);
        let loan =
            Loan::of(view, wanted, Holding { stones, carrier: position.board.empty_cells() });
        // A dead cell may as well be the loser's.
        if position.support[winner].is_subset(loan.cells) {
            let lost = board.empty_cells() - position.board.empty_cells() - loan.cells;
            let board = board.with(winner, loan.cells).with(!winner, lost);
            return Filled { board, loan, position };
        }
        // The loser's fills may rest on a capture that was not shown, so they are left out too.
        let loan = Loan::of(view, wanted, self.holding(goal, board));
        Filled { board: board.with(winner, loan.cells), loan, position }
    }

    /// A `link` of the filled board, as a link of the `board` before the fill.
    fn repay(&mut self, goal: &Goal, link: Id, loan: &Loan, board: &Board) -> Fit {
        let link = loan.repay(&mut self.steps, link).expect("the loan was shown on this board");
        self.fit(goal, link, board)
    }

    fn fit(&self, goal: &Goal, link: Id, board: &Board) -> Fit {
        Fit::of(&self.steps, link, self.holding(goal, board)).expect("it was made for this board")
    }

    fn holding(&self, goal: &Goal, board: &Board) -> Holding {
        Holding { stones: self.holding_stones(goal, board), carrier: board.empty_cells() }
    }

    fn holding_stones(&self, goal: &Goal, board: &Board) -> CellSet {
        board.stones(self.winner()) - goal.stem
    }

    fn winner(&self) -> Color {
        self.steps.view.winner
    }
}

fn smallest<'a>(fits: impl Iterator<Item = &'a Fit>) -> Option<Fit> {
    fits.min_by_key(|fit| fit.cells.len()).copied()
}
