//! What a node of the playout search earns as its visits mount: children, knowledge, the solver.
//!
//! The thread that claims a node does the work while the others go on through the node as it was.

use super::node::Link;
use super::playout_walk::{PlayoutWalk, Step};
use super::prior::{self, Context};
use super::solver_budget::solver_budget;
use crate::inferior::FillKind;
use crate::knowledge::{Immediate, Verdict};
use crate::playout::{PlayoutBoard, Spot};

impl<'a> PlayoutWalk<'a> {
    /// Does what is due at a node that is about to go from `visits` to `visits + batch`, and
    /// returns its link. In a full arena a claim is never released, so nobody tries again.
    pub(super) fn grow(&mut self, step: Step<'a>, visits: u32, batch: u32) -> Link {
        let (node, settings) = (step.node, self.task.settings);
        let link = node.link();
        let reached = |threshold: u64| u64::from(visits) >= threshold;
        let knowledge = settings.knowledge_threshold;
        let analysis_due = knowledge > 0 && reached(knowledge) && !link.is_analysed();
        // A leaf gets at least one playout, or a descent would end only at a proof.
        let expansion_due = link.block().is_none() && reached(settings.expand_threshold.max(1));
        if link.proved().is_some() {
            return link;
        } else if (analysis_due || expansion_due) && node.claim(link) {
            if analysis_due { self.analyse(step) } else { self.expand(step) }
        } else if let Some(budget) = solver_budget(settings, node, visits, batch)
            && let Some(proof) = self.task.solver.prove(
                self.scratch,
                &self.board.board(),
                step.mover,
                budget,
                self.control,
            )
        {
            node.prove(proof.winner() != step.mover);
        }
        node.link()
    }

    fn expand(&mut self, step: Step<'a>) {
        let board = self.board.board();
        match Immediate::of(&board, step.mover) {
            Immediate::Proved(proof) => step.node.prove(proof.winner() != step.mover),
            Immediate::Choices(moves) => {
                prior::weigh(&context(step, &self.board), moves, &mut self.priors);
                if let Some(block) = self.tree.build(&self.priors, &board, &board) {
                    step.node.publish(block, false);
                }
            }
        }
    }

    /// Proves the node, or replaces its children by the moves to consider on the filled board.
    fn analyse(&mut self, step: Step<'a>) {
        let (node, board) = (step.node, self.board.board());
        if let Some(winner) = self.task.solver.known_winner(&board, step.mover) {
            return node.prove(winner != step.mover);
        }
        // Only lasting fills, because this node may become the root, where its moves are played.
        let analyzer = &mut self.scratch.analyzer;
        let Some(analysis) =
            analyzer.analyze_board(&board, step.mover, FillKind::Lasting, self.control)
        else {
            return node.release();
        };
        let moves = match analysis.verdict {
            Verdict::Proved(proof) => return node.prove(proof.winner() != step.mover),
            Verdict::Open(choices) => choices.consider,
        };
        prior::weigh_by_resistance(&context(step, &self.board), moves, analyzer, &mut self.priors);
        let filled = &analysis.fill.board;
        if let Some(block) = self.tree.build(&self.priors, &board, filled) {
            self.tree.inherit(block, self.tree.children(node), *filled == board);
            node.publish(block, true);
        }
    }
}

fn context<'a>(step: Step<'a>, board: &'a PlayoutBoard) -> Context<'a> {
    Context {
        board,
        mover: step.mover,
        last: Some(Spot(step.node.spot())),
        ancestor: step.ancestor,
    }
}
