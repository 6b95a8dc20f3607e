//! One simulation under the network: down the tree to a leaf, out for an evaluation, and back up.

use super::cache::Cache;
use super::grow::{Completion, Purpose};
use super::history::{History, Turn};
use super::{NetworkNode, NetworkParams, puct};
use crate::board::{Board, Color, Size};
use crate::knowledge::Immediate;
use crate::net::{Evaluation, Inference, Network};
use crate::search::merit_order::select_even;
use crate::search::node::Pick;
use crate::search::tree::Tree;
use crate::search::{Goal, Node, Priors, Root, TreeProver};
use crate::stop::Stop;
use crate::workspace::Workspace;

/// What the simulations of one search share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub tree: &'a Tree<NetworkNode>,
    pub cache: &'a Cache,
    pub history: &'a History,
    pub params: &'a NetworkParams,
    pub prover: TreeProver<'a>,
    /// Whether a pending simulation counts as a loss, so that the next one goes elsewhere.
    pub virtual_loss: bool,
    /// False fills a leaf by patterns alone. The graphs find little more, and where a GPU evaluates
    /// they would take two fifths of the processor's time.
    pub fills_by_graphs: bool,
    /// Decides which positions the network sees turned, so that games vary with the seed.
    pub salt: u64,
    /// Cuts short knowledge and the solver.
    pub stop: &'a dyn Stop,
}

/// A position that a simulation needs evaluated.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub board: Board,
    pub mover: Color,
    /// Whether the network is to see the board after a half turn.
    pub turned: bool,
}

impl Leaf {
    /// The size of the board as the network sees it.
    pub fn size(&self) -> Size {
        self.board.size().seen_by(self.mover)
    }

    /// Evaluates the leaf alone, on this thread.
    pub fn evaluate<'a>(&self, network: &Network, inference: &'a mut Inference) -> &'a Evaluation {
        inference.evaluate(network, &self.board, self.mover, self.turned)
    }
}

/// How far a simulation has come.
#[must_use = "a simulation that waits must be resumed"]
pub enum Step {
    /// It waits for [`Simulation::resume`] with the evaluation of this leaf.
    Evaluate(Leaf),
    /// It is backed up, and counts as a visit.
    Finished,
    /// It ended without a visit, because its leaf is waiting in another simulation, or because it
    /// only changed a node's children or proved the root.
    Abandoned,
    /// It did not start, because every opening is proved.
    NothingLeft,
}

/// What a simulation does next at the last node of its path.
#[expect(clippy::large_enum_variant, reason = "a box would be an allocation for each leaf")]
pub(super) enum Phase {
    /// The node's move has just been made.
    Enter,
    /// The node has children, and its stones are filled in.
    Select,
    Wait(Leaf, Purpose),
    BackUp {
        is_visit: bool,
    },
}

/// The state of one simulation. It borrows nothing, so any number can wait for a batch. One value
/// serves for one simulation after another, and allocates nothing for each.
pub struct Simulation {
    /// The arena's indices of the nodes below the root that it has gone through.
    path: Vec<u32>,
    /// False if the first move was not the root's own choice.
    backs_up_root: bool,
    /// The position at the last node of the path.
    pub(super) board: Board,
    pub(super) mover: Color,
    waits_for: Option<Purpose>,
    pub(super) priors: Priors,
}

impl Simulation {
    pub fn new() -> Self {
        let (board, mover) = (Board::new(Size::default()), Color::Black);
        let (path, priors) = Default::default();
        Self { path, backs_up_root: true, board, mover, waits_for: None, priors }
    }

    /// Starts from the root of the context's tree, which must be `root`.
    pub fn start(&mut self, context: &Context<'_>, root: &Root, workspace: &mut Workspace) -> Step {
        let (board, mover) = (&root.position.filled, root.position.mover);
        if root.goal == Goal::EvenOpening {
            let Some(index) = select_even(context.tree) else { return Step::NothingLeft };
            // The root is not backed up, because one winning opening would end the search.
            context.tree.root.record(0.5);
            return self.start_with_move(context, (board, mover), index, workspace);
        }
        self.reset(board, mover, true);
        self.advance(context, Phase::Select, workspace)
    }

    /// Starts with the root's move of this `index`, and leaves the root's own statistics alone.
    pub(super) fn start_with_move(
        &mut self,
        context: &Context<'_>,
        (board, mover): (&Board, Color),
        index: usize,
        workspace: &mut Workspace,
    ) -> Step {
        self.reset(board, mover, false);
        let block = context.tree.root.status().load().block().expect("a root has moves");
        self.make_move(context, block.first + index as u32);
        self.advance(context, Phase::Enter, workspace)
    }

    /// Goes on with the evaluation of the leaf that the last step handed out.
    pub fn resume(
        &mut self,
        context: &Context<'_>,
        evaluation: &Evaluation,
        workspace: &mut Workspace,
    ) -> Step {
        let purpose = self.waits_for.take().expect("the simulation is waiting");
        let phase = self.take_evaluation(context, &purpose, evaluation);
        self.advance(context, phase, workspace)
    }

    fn reset(&mut self, board: &Board, mover: Color, backs_up_root: bool) {
        assert!(self.waits_for.is_none(), "the last simulation is still waiting");
        self.path.clear();
        (self.board, self.mover, self.backs_up_root) = (*board, mover, backs_up_root);
    }

    fn advance(
        &mut self,
        context: &Context<'_>,
        mut phase: Phase,
        workspace: &mut Workspace,
    ) -> Step {
        loop {
            phase = match phase {
                Phase::Enter => self.enter(context, workspace),
                Phase::Select => self.select(context, workspace),
                Phase::Wait(leaf, purpose) => {
                    self.waits_for = Some(purpose);
                    return Step::Evaluate(leaf);
                }
                Phase::BackUp { is_visit } => return self.back_up(context, is_visit),
            };
        }
    }

    /// The last node of the path.
    pub(super) fn node<'a>(&self, context: &Context<'a>) -> &'a NetworkNode {
        self.path.last().map_or(&context.tree.root, |&index| context.tree.arena.node(index))
    }

    fn turn(&self, context: &Context<'_>) -> Turn {
        let after = self.path.last().map(|&index| context.tree.arena.node(index).cell());
        Turn { mover: self.mover, after }
    }

    fn make_move(&mut self, context: &Context<'_>, index: u32) {
        let child = context.tree.arena.node(index);
        if context.virtual_loss {
            child.add_pending();
        }
        self.path.push(index);
        (self.board, self.mover) = (self.board.with(self.mover, child.cell()), !self.mover);
    }

    fn enter(&mut self, context: &Context<'_>, workspace: &mut Workspace) -> Phase {
        let node = self.node(context);
        let (status, estimate) = (node.status().load(), node.estimate());
        if status.block().is_none() {
            if node.status().claim(status) {
                return self.expand(context, workspace);
            }
            // In a full tree a claim never ends, and the leaf keeps its value.
            if estimate.visits > 0 {
                node.record(estimate.mean);
            }
            return Phase::BackUp { is_visit: estimate.visits > 0 };
        }
        self.board = context.tree.filled_board(node, &self.board);
        if !status.is_analysed() && u64::from(estimate.visits) >= context.params.analysis_threshold
        {
            return self.complete(context, status, Completion::WellVisited, workspace);
        }
        let Context { prover, stop, .. } = *context;
        if let Some(budget) = prover.solver_budget(status, estimate.visits, 1)
            && node.status().claim(status)
        {
            if let Some(proof) = prover.solve(workspace, &self.board, self.mover, budget, stop) {
                node.prove(proof.winner());
            }
            node.status().release();
        }
        Phase::Select
    }

    fn select(&mut self, context: &Context<'_>, workspace: &mut Workspace) -> Phase {
        let node = self.node(context);
        // The status is read once, because another simulation may complete the node meanwhile.
        let status = node.status().load();
        let Some(block) = status.block().filter(|_| status.winner().is_none()) else {
            return Phase::BackUp { is_visit: false };
        };
        let children = context.tree.arena.children(block);
        let has_every_move = || {
            let moves = children.iter().map(Node::cell).collect();
            status.is_analysed()
                || Immediate::of(&self.board, self.mover) == Immediate::Choices(moves)
        };
        match puct::select(context.params, context.history, node, children, self.turn(context)) {
            Pick::Try(index) => {
                self.make_move(context, block.first + index as u32);
                Phase::Enter
            }
            Pick::Decided(winner) if winner == self.mover || has_every_move() => {
                node.prove(winner);
                Phase::BackUp { is_visit: false }
            }
            Pick::Decided(_) => self.complete(context, status, Completion::AllRefuted, workspace),
        }
    }

    /// Renews the nodes above the last one. A proof counts as a visit for the nodes above it.
    fn back_up(&mut self, context: &Context<'_>, mut is_visit: bool) -> Step {
        while let Some(index) = self.path.pop() {
            let (child, parent) = (context.tree.arena.node(index), self.node(context));
            is_visit |= child.winner().is_some();
            if context.virtual_loss {
                child.remove_pending();
            }
            self.mover = !self.mover;
            if is_visit && (self.backs_up_root || !self.path.is_empty()) {
                puct::back_up(context.params, parent, context.tree.children(parent), self.mover);
                puct::note_result(
                    context.params,
                    context.history,
                    parent,
                    child,
                    self.turn(context),
                );
            }
        }
        if is_visit { Step::Finished } else { Step::Abandoned }
    }
}
