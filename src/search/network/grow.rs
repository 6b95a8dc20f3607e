//! The two times that a node gets children under the network. Each needs an evaluation.
//!
//! The simulation holds the node's claim from the time it asks for the evaluation until it publishes
//! the children. If the tree is full it keeps the claim, so that no other tries again.

use super::cache::Summary;
use super::certainty;
use super::simulation::{Context, Leaf, Phase, Simulation};
use crate::board::{Board, CellSet};
use crate::knowledge::inferior::FillKind;
use crate::knowledge::{Immediate, Verdict};
use crate::net::Evaluation;
use crate::search::Node;
use crate::search::status::Status;
use crate::workspace::Workspace;

/// What a simulation will do with the evaluation that it waits for.
pub enum Purpose {
    /// Give a leaf the likeliest of `moves` on the `filled` board, and cache them under `key`.
    Expand { filled: Board, moves: CellSet, key: u64 },
    /// Give a node all of `moves`.
    Complete { moves: CellSet, cause: Completion },
}

/// Why a node is completed.
#[derive(Clone, Copy)]
pub enum Completion {
    /// It has reached `analysis_threshold` visits.
    WellVisited,
    /// Each of its children loses, but it has other moves.
    AllRefuted,
}

impl Simulation {
    /// Fills in a leaf that this simulation has claimed, and proves it or gives it children.
    pub(super) fn expand(&mut self, context: &Context<'_>, workspace: &Workspace) -> Phase {
        let (node, mover, inferior) =
            (self.node(context), self.mover, workspace.analyzer.inferior());
        let filled = if context.fills_by_graphs {
            inferior.filled_near(&self.board, node.cell().into(), FillKind::Lasting).board
        } else {
            inferior.filled_by_patterns(&self.board, node.cell().into())
        };
        let moves = match Immediate::of(&filled, mover) {
            Immediate::Proved(proof) => {
                node.record(f32::from(proof.winner() != mover));
                node.prove(proof.winner());
                return Phase::BackUp { is_visit: true };
            }
            Immediate::Choices(moves) => moves,
        };
        let position = filled.fingerprint() ^ mover as u64;
        let turned = (position & context.salt).count_ones() % 2 == 1;
        let mix = |key: u64, it: f32| key.rotate_left(21) ^ u64::from(it.to_bits());
        let key = shaping(context).into_iter().fold(position ^ u64::from(turned) << 1, mix);
        // Keys may collide, and an illegal move would lead to a false proof.
        let is_legal = |known: &Summary| known.priors().all(|(cell, _)| moves.contains(cell));
        match context.cache.get(key).filter(is_legal) {
            Some(summary) => self.add_children(context, &filled, &summary),
            None => Phase::Wait(
                Leaf { board: filled, mover, turned },
                Purpose::Expand { filled, moves, key },
            ),
        }
    }

    /// Proves the node, or sets out to give it every move worth considering.
    pub(super) fn complete(
        &mut self,
        context: &Context<'_>,
        status: Status,
        cause: Completion,
        workspace: &mut Workspace,
    ) -> Phase {
        let (node, board, mover) = (self.node(context), self.board, self.mover);
        if !node.status().claim(status) {
            return self.after_completion(context, cause, false);
        }
        if let Some(winner) = context.prover.known_winner(&board, mover) {
            node.prove(winner);
            return self.after_completion(context, cause, true);
        }
        let outlook = if context.prover.uses_knowledge() {
            // Any further fill is lasting, so its moves serve on this board, which the subtrees fit.
            let analysis =
                workspace.analyzer.analyze_board(&board, mover, FillKind::Lasting, context.stop);
            match analysis.map(|analysis| analysis.verdict) {
                Some(Verdict::Proved(proof)) => Immediate::Proved(proof),
                Some(Verdict::Open(choices)) => Immediate::Choices(choices.consider),
                None => {
                    node.status().release();
                    return self.after_completion(context, cause, false);
                }
            }
        } else {
            Immediate::of(&board, mover)
        };
        match outlook {
            Immediate::Proved(proof) => {
                node.prove(proof.winner());
                self.after_completion(context, cause, true)
            }
            Immediate::Choices(moves) => Phase::Wait(
                Leaf { board, mover, turned: false },
                Purpose::Complete { moves, cause },
            ),
        }
    }

    pub(super) fn take_evaluation(
        &mut self,
        context: &Context<'_>,
        purpose: &Purpose,
        evaluation: &Evaluation,
    ) -> Phase {
        let (Purpose::Expand { moves, .. } | Purpose::Complete { moves, .. }) = *purpose;
        let [temperature, optimism, certainty_power] = shaping(context);
        evaluation.optimistic_priors(moves, temperature, optimism, &mut self.priors);
        match purpose {
            Purpose::Expand { filled, key, .. } => {
                let certainty = certainty::of(evaluation, certainty_power);
                let summary = Summary::new(evaluation.win_rate, certainty, &mut self.priors);
                context.cache.put(*key, summary);
                self.add_children(context, filled, &summary)
            }
            Purpose::Complete { cause, .. } => {
                let node = self.node(context);
                let block = context.tree.rebuild(&self.priors, node);
                if let Some(block) = block {
                    node.status().publish(block, true);
                }
                self.after_completion(context, *cause, block.is_some())
            }
        }
    }

    fn add_children(&mut self, context: &Context<'_>, filled: &Board, summary: &Summary) -> Phase {
        let node = self.node(context);
        self.priors.clear();
        self.priors.extend(summary.priors());
        node.record_evaluation(1.0 - summary.win_rate(), summary.certainty());
        if let Some(block) = context.tree.build(&self.priors, &self.board, filled) {
            node.status().publish(block, false);
        }
        Phase::BackUp { is_visit: true }
    }

    fn after_completion(&self, context: &Context<'_>, cause: Completion, succeeded: bool) -> Phase {
        match cause {
            Completion::WellVisited => Phase::Select,
            Completion::AllRefuted if succeeded => Phase::BackUp { is_visit: false },
            Completion::AllRefuted => {
                // The node looks lost for the mover, but without its other moves that is no proof.
                self.node(context).record(1.0);
                Phase::BackUp { is_visit: true }
            }
        }
    }
}

/// The settings that a summary depends on, which the cache must tell apart.
fn shaping(Context { params, .. }: &Context<'_>) -> [f32; 3] {
    [params.policy_temperature, params.optimism, params.certainty_power].map(|it| it as f32)
}
