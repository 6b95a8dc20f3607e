//! One thread's walk through the tree under the network: each simulation evaluates one new leaf.
//!
//! Every leaf is filled in, and gets only its likeliest moves as children. It is *completed* with
//! all that are worth considering when it is analysed, and before it can be proved lost.

use super::node::{Link, Node};
use super::prior::Priors;
use super::puct::Puct;
use super::select::Selection;
use super::solver_budget::solver_budget;
use super::tree::Tree;
use crate::board::{Board, CellSet, Color};
use crate::control::Control;
use crate::inferior::FillKind;
use crate::knowledge::{Immediate, Verdict};
use crate::net::{Cache, Network, Summary};
use crate::params::Settings;
use crate::solver::{Scratch, Solver};

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub struct Guide<'a> {
    pub tree: &'a Tree,
    pub network: &'a Network,
    pub cache: &'a Cache,
    pub settings: &'a Settings,
    pub solver: &'a Solver,
    pub control: &'a Control,
    /// Decides which positions the network sees turned, so that games vary with the seed.
    pub salt: u64,
}

pub struct NetworkWalk<'a> {
    guide: Guide<'a>,
    pub(super) scratch: &'a mut Scratch,
    puct: Puct,
    priors: Priors,
}

impl<'a> NetworkWalk<'a> {
    pub fn new(guide: Guide<'a>, scratch: &'a mut Scratch) -> Self {
        Self { guide, scratch, puct: Puct::new(guide.settings), priors: Priors::new() }
    }

    /// Runs a simulation from a node that has children, on its filled board. False if the
    /// simulation came to nothing, because another thread holds its leaf or the node is decided.
    pub fn descend(&mut self, node: &Node, board: &Board, mover: Color) -> bool {
        // One reading of the link, because another thread may complete the node meanwhile.
        let link = node.link();
        let children = link.block().map_or(&[][..], |block| self.guide.tree.arena.children(block));
        match self.puct.select(node, children) {
            Selection::Try(child) => {
                let ran = self.try_move(child, board, mover);
                if ran {
                    self.puct.back_up(node, self.guide.tree.children(node));
                }
                return ran;
            }
            Selection::Decided { mover_wins: false } if !link.is_analysed() => {
                if Immediate::of(board, mover) == Immediate::Choices(cells(children)) {
                    node.prove(true);
                } else if !self.complete(node, link, board, mover) {
                    // No room for the other moves, or none yet: the node stays unproved.
                    node.record(1.0);
                    return true;
                }
            }
            Selection::Decided { mover_wins } => node.prove(!mover_wins),
        }
        false
    }

    /// The same through a given child, which leaves its parent as it is.
    pub fn try_move(&mut self, child: &Node, board: &Board, mover: Color) -> bool {
        let settings = self.guide.settings;
        let pending = settings.virtual_loss && settings.num_threads > 1;
        child.add_pending(pending.into());
        let ran = self.enter(child, &board.with(mover, child.cell()), !mover);
        child.add_pending(-i32::from(pending));
        ran
    }

    fn enter(&mut self, node: &Node, board: &Board, mover: Color) -> bool {
        let Guide { tree, settings, solver, control, .. } = self.guide;
        let (link, estimate) = (node.link(), node.estimate());
        if link.block().is_none() {
            if node.claim(link) {
                self.expand(node, board, mover);
            } else if estimate.visits > 0 {
                // In a full arena a claim is never released, and the leaf keeps its value.
                node.record(estimate.mean);
            } else {
                return false;
            }
            return true;
        }
        let board = &tree.filled_board(node, board);
        if !link.is_analysed() && u64::from(estimate.visits) >= settings.analysis_threshold {
            self.complete(node, link, board, mover);
        } else if let Some(budget) = solver_budget(settings, node, estimate.visits, 1)
            && node.claim(link)
        {
            if let Some(proof) = solver.prove(self.scratch, board, mover, budget, control) {
                node.prove(proof.winner() != mover);
            }
            node.release();
        }
        let ran = node.link().proved().is_none() && self.descend(node, board, mover);
        ran || node.link().proved().is_some()
    }

    fn expand(&mut self, node: &Node, board: &Board, mover: Color) {
        let fill = self.scratch.analyzer.inferior().filled_near(
            board,
            node.cell().into(),
            FillKind::Lasting,
        );
        match Immediate::of(&fill.board, mover) {
            Immediate::Proved(proof) => {
                let wins = proof.winner() != mover;
                node.record(wins.into());
                node.prove(wins);
            }
            Immediate::Choices(moves) => {
                let summary = self.summarise(&fill.board, mover, moves);
                self.priors.clear();
                self.priors.extend(summary.priors());
                node.set_evaluation(1.0 - summary.win_rate);
                node.record(1.0 - summary.win_rate);
                if let Some(block) = self.guide.tree.build(&self.priors, board, &fill.board) {
                    node.publish(block, false);
                }
            }
        }
    }

    fn summarise(&mut self, board: &Board, mover: Color, moves: CellSet) -> Summary {
        let Guide { cache, settings, salt, .. } = self.guide;
        let position = board.fingerprint() ^ mover as u64;
        let turned = (position & salt).count_ones() % 2 == 1;
        let temperature = settings.policy_temperature as f32;
        let key = position ^ u64::from(turned) << 1 ^ u64::from(temperature.to_bits()) << 2;
        // Keys may collide, and an illegal move would lead to a false proof.
        let is_legal = |known: &Summary| known.priors().all(|(cell, _)| moves.contains(cell));
        cache.get(key).filter(is_legal).unwrap_or_else(|| {
            let evaluation =
                self.scratch.inference.evaluate(self.guide.network, board, mover, turned);
            evaluation.priors(moves, temperature, &mut self.priors);
            let summary = Summary::new(evaluation.win_rate, &mut self.priors);
            cache.put(key, summary);
            summary
        })
    }

    /// Proves a node, or gives it every move worth considering. False if it could not.
    fn complete(&mut self, node: &Node, link: Link, board: &Board, mover: Color) -> bool {
        let Guide { tree, settings, solver, control, .. } = self.guide;
        if !node.claim(link) {
            return false;
        }
        let outlook = if !settings.uses_knowledge() {
            Immediate::of(board, mover)
        } else if let Some(winner) = solver.known_winner(board, mover) {
            node.prove(winner != mover);
            return true;
        } else {
            // Any further fill is lasting, so its moves serve on this board, which the subtrees fit.
            let analyzer = &mut self.scratch.analyzer;
            let Some(analysis) = analyzer.analyze_board(board, mover, FillKind::Lasting, control)
            else {
                node.release();
                return false;
            };
            match analysis.verdict {
                Verdict::Proved(proof) => Immediate::Proved(proof),
                Verdict::Open(choices) => Immediate::Choices(choices.consider),
            }
        };
        let moves = match outlook {
            Immediate::Proved(proof) => {
                node.prove(proof.winner() != mover);
                return true;
            }
            Immediate::Choices(moves) => moves,
        };
        let evaluation = self.scratch.inference.evaluate(self.guide.network, board, mover, false);
        evaluation.priors(moves, settings.policy_temperature as f32, &mut self.priors);
        let Some(block) = tree.rebuild(&self.priors, node) else { return false };
        node.publish(block, true);
        true
    }
}

fn cells(nodes: &[Node]) -> CellSet {
    nodes.iter().map(Node::cell).collect()
}
