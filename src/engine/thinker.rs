//! Answers one question: by what is already known if that decides it, and otherwise by a search.

use super::assessment::Assessment;
use super::limits::Limits;
use super::question::Question;
use super::searcher::{Searcher, Tools};
use super::wins::{Win, Wins};
use super::{Report, Value};
use crate::control::Control;
use crate::knowledge::{Mirror, Proof, finishing_move};
use crate::search::alphabeta::{self, AlphaBetaParams};
use crate::search::{Goal, Outcome, Root, RootPosition};

/// Every move loses there, so these only find a sensible one.
const SIMULATIONS_IN_A_LOST_RECTANGLE: u64 = 200;

/// The parts of an engine that one answer needs, under the parameters that it is to use.
pub struct Thinker<'a> {
    pub tools: Tools<'a>,
    pub searcher: &'a mut Searcher,
    /// If there are these, the classical player searches in place of `searcher`.
    pub alphabeta: Option<&'a AlphaBetaParams>,
    pub wins: &'a mut Wins,
}

impl Thinker<'_> {
    pub fn think(&mut self, question: &Question, mut limits: Limits<'_>) -> Report {
        let Question { board, mover, .. } = *question;
        if let Some(winner) = board.winner() {
            return Report::without_search(mover, Value::proved(winner, mover), None);
        }
        let assessment = self.assess(question, &limits);
        limits.renew_spent_target();
        let (report, proof) = match assessment {
            Assessment::Proved(proof) => {
                (self.decided(question, &proof, &limits.control), Some(proof))
            }
            Assessment::WonInTree(cell) => {
                (Report::without_search(mover, Value::Win, Some(cell)), None)
            }
            Assessment::Open(root) if self.is_shown_lost_by_pairing(&root, &limits) => {
                limits.simulations = limits.simulations.min(SIMULATIONS_IN_A_LOST_RECTANGLE);
                let (mut report, _) = self.search(question, &root, &mut limits);
                report.candidates.truncate(1);
                report.candidates.iter_mut().for_each(|best| best.value = Value::Loss);
                (Report { value: Value::Loss, ..report }, None)
            }
            Assessment::Open(root) => self.search(question, &root, &mut limits),
            Assessment::WonInside(root) => {
                let (report, proof) = self.search(question, &root, &mut limits);
                assert!(report.value != Value::Loss, "{board:?} is proved for both players");
                (report, proof)
            }
        };
        if let (Value::Win, Some(best)) = (report.value, report.candidates.first()) {
            let carrier = proof.map_or(board.empty_cells(), |proof| proof.carrier());
            self.wins.remember(mover, Win::new(board.with(mover, best.cell), carrier));
        }
        Report { elapsed: limits.reporter.elapsed(), ..report }
    }

    /// Searches only to fill the tree, in which the next search will find its own position.
    pub fn ponder(&mut self, question: &Question, limits: Limits<'_>) {
        if let Assessment::Open(root) | Assessment::WonInside(root) = self.assess(question, &limits)
        {
            self.searcher.ponder(&root, &mut self.tools, limits);
        }
    }

    /// An analysis says that a rectangle is lost. Play searches as usual, because few opponents know
    /// the pairing.
    fn is_shown_lost_by_pairing(&self, root: &Root, limits: &Limits<'_>) -> bool {
        let RootPosition { ref real, mover, .. } = root.position;
        !limits.only_best_move
            && root.is_for_solver()
            && self.tools.params.uses_knowledge()
            && Mirror::of(real, mover).is_some_and(|mirror| mirror.winner != mover)
    }

    /// The report, and the solver's proof if it shows that the mover wins.
    fn search(
        &mut self,
        question: &Question,
        root: &Root,
        limits: &mut Limits<'_>,
    ) -> (Report, Option<Proof>) {
        if let Some(params) = self.alphabeta {
            return (self.search_classically(params, root, limits), None);
        }
        if root.moves.len() == 1 && limits.only_best_move {
            limits.simulations = 1;
        }
        // The pacer judges a race for the best move, which the search for an even one is not.
        limits.stretched.take_if(|_| root.goal != Goal::Win);
        let Outcome { report, proof } = self.searcher.search(root, &mut self.tools, limits);
        // After a proved loss, the move that the search liked longest is the most stubborn.
        match proof.filter(|proof| proof.winner() == question.mover) {
            None => (report, None),
            Some(win) => {
                assert!(report.value != Value::Loss, "{:?} is proved both ways", question.board);
                let decided = self.decided(question, &win, &limits.control);
                (Report { simulations: report.simulations, ..decided }, Some(win))
            }
        }
    }

    fn search_classically(
        &mut self,
        params: &AlphaBetaParams,
        root: &Root,
        limits: &mut Limits<'_>,
    ) -> Report {
        let task = alphabeta::Task {
            board: root.position.filled,
            mover: root.position.mover,
            moves: root.moves,
            goal: root.goal,
            params,
            stop: &limits.control,
            max_positions: limits.simulations,
            max_memory: self.tools.params.tree.max_memory,
            only_best_move: limits.only_best_move,
        };
        alphabeta::search(&task, &mut self.tools.workspaces[0].analyzer, &mut |report| {
            limits.reporter.report_if_due(|elapsed| Report { elapsed, ..report() });
        })
    }

    /// The report on an unfinished position that `proof` decides.
    fn decided(&mut self, question: &Question, proof: &Proof, control: &Control) -> Report {
        let Question { ref board, mover, .. } = *question;
        let best = if proof.winner() == mover {
            finishing_move(board, proof)
        } else {
            self.tools.workspaces[0].analyzer.stubborn_move(board, proof, control)
        };
        Report::without_search(mover, Value::proved(proof.winner(), mover), best)
    }
}
