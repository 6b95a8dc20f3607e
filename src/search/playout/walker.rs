//! One thread's walks through the tree under playouts.
//!
//! A well-visited node's choice rarely changes from one simulation to the next, so a walker sends a
//! batch down that child and backs up the sum. Batches shrink with the visits, to single
//! simulations near the leaves. This spares most selections, and most writes to the cache lines
//! that all threads share. Every simulation still has its own playout.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::node::MAX_BATCH;
use super::rave::Rave;
use super::{PlayoutNode, PlayoutParams};
use crate::board::Color;
use crate::knowledge::playout::{PlayoutBoard, Tally};
use crate::search::merit_order::select_even;
use crate::search::node::Pick;
use crate::search::tree::Tree;
use crate::search::{Goal, Node, Priors, Root, Run, TreeProver};
use crate::stop::Stop;
use crate::workspace::Workspace;

/// The visits from which a node's AMAF values guide the priors below it.
const WELL_VISITED: u32 = 100;
const _: () = assert!(MAX_BATCH <= Tally::CAPACITY);

pub struct Walker<'a> {
    pub(super) tree: &'a Tree<PlayoutNode>,
    root: &'a Root,
    pub(super) params: &'a PlayoutParams,
    pub(super) prover: TreeProver<'a>,
    virtual_loss: bool,
    pub(super) stop: &'a dyn Stop,
    pub(super) board: PlayoutBoard,
    pub(super) priors: Priors,
    rave: Rave,
    rng: Xoshiro256PlusPlus,
    /// A stack of tallies. The results below a node are summed at the node's level, and then added
    /// to its parent's tally.
    tallies: Vec<Tally>,
}

/// A node that a walk has reached.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub node: &'a PlayoutNode,
    /// The player to move at `node`.
    pub mover: Color,
    /// The children of the nearest well-visited node above.
    pub ancestor: &'a [PlayoutNode],
    /// The index in `tallies` that collects this node's results. That tally is empty when the visit
    /// begins.
    level: usize,
}

impl<'a> Walker<'a> {
    /// With `virtual_loss`, a batch counts as lost until it is backed up, so that other walkers go
    /// elsewhere. `stop` cuts short knowledge and the solver.
    pub fn new(
        run: &Run<'a, PlayoutNode>,
        params: &'a PlayoutParams,
        virtual_loss: bool,
        rng: Xoshiro256PlusPlus,
        stop: &'a dyn Stop,
    ) -> Self {
        let board = &run.root.position.filled;
        Self {
            tree: run.tree,
            root: run.root,
            params,
            prover: run.prover,
            virtual_loss,
            stop,
            board: PlayoutBoard::new(board),
            priors: Priors::new(),
            rave: Rave::new(params),
            rng,
            tallies: vec![Tally::new(board.size())],
        }
    }

    /// Runs at most `budget` simulations and returns their number. None if the search is for an
    /// even opening, and every opening is proved.
    pub fn simulate(&mut self, budget: u32, workspace: &mut Workspace) -> Option<u32> {
        let (moves, mover) = (self.tree.moves(), self.root.position.mover);
        let root = Visit { node: &self.tree.root, mover, level: 0, ancestor: &[] };
        self.tallies[0].clear();
        match self.root.goal {
            Goal::Win => self.explore(root, moves, budget, workspace),
            Goal::EvenOpening => {
                let node = &moves[select_even(self.tree)?];
                let budget = budget.min(node.batch_size());
                self.enter(Visit { node, mover: !mover, ..root }, budget, workspace);
            }
        }
        Some(self.back_up(root, 0))
    }

    /// Makes the move of a node, runs up to `budget` simulations there, and takes the move back.
    fn enter(&mut self, visit: Visit<'a>, budget: u32, workspace: &mut Workspace) {
        let virtual_losses = if self.virtual_loss { budget } else { 0 };
        let visits = visit.node.visits();
        visit.node.add(virtual_losses as i32, 0);
        let (checkpoint, spot) = (self.board.checkpoint(), visit.node.spot());
        self.board.place(!visit.mover, spot);

        let status = self.grow(visit, visits, budget, workspace);
        if status.winner().is_some() {
            // Nothing is left to estimate. The parent's next selection reads the proof.
        } else if let Some(block) = status.block() {
            for stone in self.tree.arena.filled(block) {
                self.board.place(stone.color(), stone.spot());
            }
            self.explore(visit, self.tree.arena.children(block), budget, workspace);
        } else {
            let tally = &mut self.tallies[visit.level];
            for _ in 0..budget {
                if self.params.use_bridge_reply {
                    self.board.play_out::<true>(visit.mover, spot, &mut self.rng, tally);
                } else {
                    self.board.play_out::<false>(visit.mover, spot, &mut self.rng, tally);
                }
            }
        }
        self.board.rewind(checkpoint);
        self.back_up(visit, virtual_losses);
    }

    /// Shares `budget` among the children of a node, and then updates their AMAF values.
    fn explore(
        &mut self,
        visit: Visit<'a>,
        children: &'a [PlayoutNode],
        budget: u32,
        workspace: &mut Workspace,
    ) {
        let ancestor = if visit.node.visits() >= WELL_VISITED { children } else { visit.ancestor };
        let mut done = 0;
        while done < budget {
            let node = match self.rave.select(visit.node, children, visit.mover) {
                Pick::Try(index) => &children[index],
                Pick::Decided(winner) => {
                    visit.node.prove(winner);
                    break;
                }
            };
            // While this node's tally is empty, the child can write straight into it.
            let level = visit.level + usize::from(done > 0);
            if level == self.tallies.len() {
                self.tallies.push(Tally::new(self.board.size()));
            }
            self.tallies[level].clear();
            let batch = node.batch_size().min(budget - done);
            self.enter(Visit { node, mover: !visit.mover, level, ancestor }, batch, workspace);
            if let [sum, part] = &mut self.tallies[visit.level..=level] {
                sum.add(part);
            }
            let before = std::mem::replace(&mut done, self.tallies[visit.level].playouts());
            // A visit that ends in a proof uses none of the budget. A long run of those could
            // overrun the time, so check whether to stop.
            if done == before && self.stop.should_stop() {
                break;
            }
        }
        if self.params.use_rave {
            let tally = &self.tallies[visit.level];
            for child in children {
                let (held, won) = tally.held(visit.mover, child.spot());
                child.add_amaf(held, won);
            }
        }
    }

    fn back_up(&self, visit: Visit<'a>, virtual_losses: u32) -> u32 {
        let tally = &self.tallies[visit.level];
        visit.node.add(tally.playouts() as i32 - virtual_losses as i32, tally.wins(!visit.mover));
        tally.playouts()
    }
}
