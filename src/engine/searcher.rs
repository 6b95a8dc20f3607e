//! Drives the tree search: it keeps the tree from one search to the next, and runs the network.

use rand::Rng;

use super::limits::Limits;
use super::params::{Evaluator, SearchParams, TreeParams};
use super::threads::Threads;
use crate::board::{Board, Cell, Color};
use crate::control::Control;
use crate::net::Network;
use crate::search::network::{Context, NetworkSearch, Simulation, Step};
use crate::search::playout::{self, PlayoutNode, Walker};
use crate::search::{Goal, Outcome, ReusableTree, Root, Run};
use crate::solver::Dfpn;
use crate::workspace::Workspace;

/// The share of a search's time that copying the old tree may take.
const REUSE_TIME_SHARE: f64 = 0.1;

pub struct Searcher {
    pub network: Network,
    /// The trees, and the `max_memory` that they were made for.
    trees: Option<(Trees, u64)>,
    /// Whether the last root was left unfilled to keep the caller's moves open.
    is_unfilled: bool,
}

enum Trees {
    Network(NetworkSearch),
    Playouts(ReusableTree<PlayoutNode>),
}

/// What a search borrows from its caller.
pub struct Tools<'a> {
    pub params: &'a SearchParams,
    pub dfpn: &'a Dfpn,
    /// One for each of [`SearchParams::threads`]. The first is the calling thread's.
    pub workspaces: &'a mut [Workspace],
    pub rng: &'a mut dyn Rng,
}

impl Searcher {
    pub fn new(network: Network) -> Self {
        Self { network, trees: None, is_unfilled: false }
    }

    pub fn search(
        &mut self,
        root: &Root,
        tools: &mut Tools<'_>,
        limits: &mut Limits<'_>,
    ) -> Outcome {
        self.plant(root, tools, &limits.control);
        self.grow(root, tools, limits)
    }

    /// Searches only to fill the tree. However often it is stopped, and however soon, the tree loses
    /// nothing.
    pub(super) fn ponder(&mut self, root: &Root, tools: &mut Tools<'_>, mut limits: Limits<'_>) {
        let has_root = match fit(&mut self.trees, &tools.params.tree) {
            Trees::Network(search) => search.trees.has_root(root),
            Trees::Playouts(trees) => trees.has_root(root),
        };
        if !has_root {
            self.plant(root, tools, &limits.control);
            // The copy may have been cut short, but the tree that it was made from is whole.
            if limits.control.should_stop() {
                return match fit(&mut self.trees, &tools.params.tree) {
                    Trees::Network(search) => search.trees.revert(),
                    Trees::Playouts(trees) => trees.revert(),
                };
            }
        }
        limits.until_full = true;
        self.grow(root, tools, &mut limits);
    }

    /// The last tree's own fill-in of a position, if it can stand for `filled`. Dead cells take
    /// their colour from the order of the moves, and subtrees fit only the fill that they grew on.
    pub(super) fn matching_fill(
        &self,
        board: &Board,
        mover: Color,
        filled: &Board,
    ) -> Option<Board> {
        if self.is_unfilled {
            return None;
        }
        let stones = filled.occupied();
        match &self.trees.as_ref()?.0 {
            // Under the network a few more filled cells are worth less than the subtrees.
            Trees::Network(search) => {
                search.trees.fill_of(board, mover).filter(|own| own.occupied().is_subset(stones))
            }
            Trees::Playouts(trees) => {
                trees.fill_of(board, mover).filter(|own| own.occupied() == stones)
            }
        }
    }

    /// A move that the last tree has proved to win a position at or below its root.
    pub(super) fn winning_move(&self, board: &Board, mover: Color) -> Option<Cell> {
        match &self.trees.as_ref()?.0 {
            Trees::Network(search) => search.trees.winning_move(board, mover),
            Trees::Playouts(trees) => trees.winning_move(board, mover),
        }
    }

    fn plant(&mut self, root: &Root, tools: &mut Tools<'_>, control: &Control) {
        let (params, stop) = (tools.params, &control.share(REUSE_TIME_SHARE));
        self.is_unfilled = root.is_restricted && root.position.filled == root.position.real;
        match fit(&mut self.trees, &params.tree) {
            Trees::Network(search) => {
                let inference = &mut tools.workspaces[0].inference;
                let evaluation = NetworkSearch::root_leaf(root).evaluate(&self.network, inference);
                search.plant(root, evaluation, &params.network, params.tree.reuse_subtree, stop);
            }
            Trees::Playouts(trees) => playout::plant(trees, root, params.tree.reuse_subtree, stop),
        }
    }

    fn grow(&mut self, root: &Root, tools: &mut Tools<'_>, limits: &mut Limits<'_>) -> Outcome {
        let (params, salt) = (tools.params, tools.rng.next_u64());
        let prover = params.prover(tools.dfpn);
        let virtual_loss = params.tree.virtual_loss && params.cpu.num_threads > 1;
        let threads = Threads::new(limits);
        let stop = threads.control();
        match &*fit(&mut self.trees, &params.tree) {
            Trees::Network(NetworkSearch { trees, cache, history }) => {
                let (tree, network, params) = (trees.tree(), &self.network, &params.network);
                let context = &Context {
                    tree,
                    cache,
                    history,
                    params,
                    prover,
                    virtual_loss,
                    fills_by_graphs: true,
                    salt,
                    stop,
                };
                // With no time, one simulation would be a third of the move's cost, and would only
                // confirm the highest prior.
                if root.goal == Goal::Win && stop.should_stop() {
                    limits.simulations = 0;
                }
                let run = Run::new(tree, root, prover, limits.simulations);
                threads.run(&run, tools, limits, |_| {
                    let mut simulation = Simulation::new();
                    move |_, workspace: &mut Workspace| {
                        simulate(&mut simulation, context, root, network, workspace)
                    }
                });
                run.finish()
            }
            Trees::Playouts(trees) => {
                let run = Run::new(trees.tree(), root, prover, limits.simulations);
                threads.run(&run, tools, limits, |rng| {
                    let mut walker = Walker::new(&run, &params.playout, virtual_loss, rng, stop);
                    move |budget, workspace: &mut Workspace| walker.simulate(budget, workspace)
                });
                run.finish()
            }
        }
    }
}

/// The trees for `params`. They are made anew if its evaluator or memory has changed.
fn fit<'a>(trees: &'a mut Option<(Trees, u64)>, params: &TreeParams) -> &'a mut Trees {
    let (bytes, uses_network) = (params.max_memory, params.evaluator == Evaluator::Network);
    trees.take_if(|old| old.1 != bytes || matches!(old.0, Trees::Network(_)) != uses_network);
    let new = || match params.evaluator {
        Evaluator::Network => (Trees::Network(NetworkSearch::new(bytes)), bytes),
        Evaluator::Playouts => (Trees::Playouts(ReusableTree::new(bytes)), bytes),
    };
    &mut trees.get_or_insert_with(new).0
}

/// Runs one simulation, and evaluates each of its leaves as it comes. Returns the visits that it
/// added, or None if there is nothing left to search.
fn simulate(
    simulation: &mut Simulation,
    context: &Context<'_>,
    root: &Root,
    network: &Network,
    workspace: &mut Workspace,
) -> Option<u32> {
    let mut step = simulation.start(context, root, workspace);
    loop {
        step = match step {
            Step::Evaluate(leaf) => {
                let evaluation = leaf.evaluate(network, &mut workspace.inference).clone();
                simulation.resume(context, &evaluation, workspace)
            }
            Step::Finished => return Some(1),
            Step::Abandoned => return Some(0),
            Step::NothingLeft => return None,
        };
    }
}
