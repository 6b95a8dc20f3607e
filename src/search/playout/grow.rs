//! How a node grows under playouts. As its visits mount it gets children, then an analysis, and
//! then calls of the solver.
//!
//! The walker that claims a node does the work, while the others go on through the node as it was.
//! If the tree is full, that walker keeps the claim, so that no other tries in vain.

use super::prior::{Currents, Hints};
use super::walker::{Visit, Walker};
use crate::board::CellSet;
use crate::knowledge::inferior::FillKind;
use crate::knowledge::{Analyzer, Immediate, Verdict};
use crate::search::Node;
use crate::search::status::Status;
use crate::workspace::Workspace;

impl<'a> Walker<'a> {
    /// Does what is due at a node that is about to go from `visits` to `visits + batch`, and
    /// returns its status.
    #[inline]
    pub(super) fn grow(
        &mut self,
        visit: Visit<'a>,
        visits: u32,
        batch: u32,
        workspace: &mut Workspace,
    ) -> Status {
        let (Visit { node, mover, .. }, prover) = (visit, self.prover);
        let status = node.status().load();
        if status.winner().is_some() {
            return status;
        }
        let reached = |threshold: u64| u64::from(visits) >= threshold;
        let needs_analysis = prover.uses_knowledge()
            && reached(self.params.knowledge_threshold)
            && !status.is_analysed();
        // The threshold is at least 1. Otherwise each new child would be expanded at once, and a
        // simulation would end only at a proof.
        let needs_children =
            status.block().is_none() && reached(self.params.expand_threshold.max(1));
        if (needs_analysis || needs_children) && node.status().claim(status) {
            if needs_analysis {
                self.analyse(visit, &mut workspace.analyzer);
            } else {
                self.expand(visit);
            }
        } else if let Some(budget) = prover.solver_budget(status, visits, batch)
            && let Some(proof) =
                prover.solve(workspace, &self.board.board(), mover, budget, self.stop)
        {
            node.prove(proof.winner());
        }
        node.status().load()
    }

    fn expand(&mut self, visit: Visit<'a>) {
        let board = self.board.board();
        match Immediate::of(&board, visit.mover) {
            Immediate::Proved(proof) => visit.node.prove(proof.winner()),
            Immediate::Choices(moves) => {
                self.weigh(visit, moves, None);
                if let Some(block) = self.tree.build(&self.priors, &board, &board) {
                    visit.node.status().publish(block, false);
                }
            }
        }
    }

    /// Proves the node, or replaces its children by the moves to consider on the filled board.
    fn analyse(&mut self, visit: Visit<'a>, analyzer: &mut Analyzer) {
        let (Visit { node, mover, .. }, board) = (visit, self.board.board());
        if let Some(winner) = self.prover.known_winner(&board, mover) {
            return node.prove(winner);
        }
        // Only lasting fills are made, because this node may later become the root. Its moves must
        // then be good on the real board.
        let Some(analysis) = analyzer.analyze_board(&board, mover, FillKind::Lasting, self.stop)
        else {
            return node.status().release();
        };
        let moves = match analysis.verdict {
            Verdict::Proved(proof) => return node.prove(proof.winner()),
            Verdict::Open(choices) => choices.consider,
        };
        let currents = Currents::new(analyzer, moves, &mut self.priors);
        self.weigh(visit, moves, Some(&currents));
        let filled = &analysis.fill.board;
        if let Some(block) = self.tree.build(&self.priors, &board, filled) {
            self.tree.inherit(block, self.tree.children(node), *filled == board);
            node.status().publish(block, true);
        }
    }

    fn weigh(&mut self, visit: Visit<'a>, moves: CellSet, currents: Option<&Currents>) {
        let (Visit { node, mover, ancestor, .. }, board) = (visit, &self.board);
        let hints = Hints { board, mover, last: Some(node.spot()), ancestor, currents };
        hints.weigh(moves, &mut self.priors);
    }
}
