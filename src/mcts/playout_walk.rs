//! One thread's walk through the tree under playouts.
//!
//! A well-visited node's choice rarely changes from one simulation to the next, so a thread sends a
//! batch down that child and backs up the sum. Batches shrink with the visits, to single
//! simulations near the leaves. This spares most selections, and most writes to the cache lines
//! that all threads share. Every simulation still has its own leaf and its own playout.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::Task;
use super::node::Node;
use super::prior::Priors;
use super::rave::Selector;
use super::select::{Selection, select_even};
use super::tree::Tree;
use crate::board::Color;
use crate::control::Control;
use crate::playout::{PlayoutBoard, Spot, Tally};
use crate::solver::Scratch;

/// The visits from which a node's AMAF values guide the priors below it.
const WELL_VISITED: u32 = 100;
/// A batch may add this share to a node's visits.
const VISITS_PER_BATCHED_SIMULATION: u32 = 16;
const MAX_BATCH: u32 = 128;
const _: () = assert!(MAX_BATCH <= Tally::CAPACITY);

/// How many simulations may pass through `node` on one choice.
pub fn batch_size(node: &Node) -> u32 {
    (1 + node.visits() / VISITS_PER_BATCHED_SIMULATION).min(MAX_BATCH)
}

pub struct PlayoutWalk<'a> {
    pub(super) tree: &'a Tree,
    pub(super) task: &'a Task<'a>,
    pub(super) control: &'a Control,
    pub(super) board: PlayoutBoard,
    pub(super) priors: Priors,
    pub(super) scratch: &'a mut Scratch,
    selector: Selector,
    rng: Xoshiro256PlusPlus,
    /// A stack: the simulations of a node are summed at its level, and then added to the one below.
    tallies: Vec<Tally>,
}

/// Where a walk stands.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub node: &'a Node,
    /// The player to move at `node`.
    pub mover: Color,
    /// The children of the nearest well-visited node above.
    pub ancestor: &'a [Node],
    /// The tally, so far empty, that gets the results.
    level: usize,
}

impl<'a> PlayoutWalk<'a> {
    pub fn new(
        tree: &'a Tree,
        task: &'a Task<'a>,
        control: &'a Control,
        scratch: &'a mut Scratch,
        rng: Xoshiro256PlusPlus,
    ) -> Self {
        let board = &task.position.filled;
        Self {
            tree,
            task,
            control,
            board: PlayoutBoard::new(board),
            priors: Priors::new(),
            scratch,
            selector: Selector::new(task.settings),
            rng,
            tallies: vec![Tally::new(board.size())],
        }
    }

    /// Runs at most `budget` simulations from the root; fewer only if proofs cut them short.
    pub fn simulate(&mut self, budget: u32) -> u32 {
        let root = self.root_step();
        self.tallies[0].clear();
        self.explore(root, self.tree.children(root.node), budget);
        self.back_up(root, 0)
    }

    /// The same in search of an even opening. `None` once every opening is proved.
    pub fn simulate_even_opening(&mut self, budget: u32) -> Option<u32> {
        let root = self.root_step();
        let child = select_even(self.tree)?;
        self.tallies[0].clear();
        self.enter(Step { node: child, mover: !root.mover, ..root }, budget.min(batch_size(child)));
        Some(self.back_up(root, 0))
    }

    fn root_step(&self) -> Step<'a> {
        Step { node: &self.tree.root, mover: self.task.position.mover, level: 0, ancestor: &[] }
    }

    /// Makes the move of a node, runs up to `budget` simulations there, and takes it back.
    fn enter(&mut self, step: Step<'a>, budget: u32) {
        let contended = self.task.settings.virtual_loss && self.task.settings.num_threads > 1;
        let virtual_losses = if contended { budget } else { 0 };
        let visits = step.node.visits();
        step.node.add(virtual_losses as i32, 0);
        let checkpoint = self.board.checkpoint();
        let spot = Spot(step.node.spot());
        self.board.place(!step.mover, spot);

        let link = self.grow(step, visits, budget);
        if link.proved().is_some() {
            // Nothing is left to estimate; the parent's next selection reads the proof.
        } else if let Some(block) = link.block() {
            for (color, spot) in self.tree.arena.filled(block).iter().map(Node::stone) {
                self.board.place(color, spot);
            }
            self.explore(step, self.tree.arena.children(block), budget);
        } else {
            let tally = &mut self.tallies[step.level];
            for _ in 0..budget {
                if self.task.settings.use_bridge_reply {
                    self.board.play_out::<true>(step.mover, spot, &mut self.rng, tally);
                } else {
                    self.board.play_out::<false>(step.mover, spot, &mut self.rng, tally);
                }
            }
        }
        self.board.rewind(checkpoint);
        self.back_up(step, virtual_losses);
    }

    /// Shares `budget` among the children of a node, and then updates their AMAF values.
    fn explore(&mut self, step: Step<'a>, children: &'a [Node], budget: u32) {
        let well_visited = step.node.visits() >= WELL_VISITED;
        let ancestor = if well_visited { children } else { step.ancestor };
        let mut done = 0;
        while done < budget {
            let child = match self.selector.select(step.node, children) {
                Selection::Try(child) => child,
                Selection::Decided { mover_wins } => {
                    step.node.prove(!mover_wins);
                    break;
                }
            };
            // While this node's tally is empty, the child can write straight into it.
            let level = step.level + usize::from(done > 0);
            if level == self.tallies.len() {
                self.tallies.push(Tally::new(self.board.size()));
            }
            self.tallies[level].clear();
            let batch = batch_size(child).min(budget - done);
            self.enter(Step { node: child, mover: !step.mover, level, ancestor }, batch);
            if let [sum, part] = &mut self.tallies[step.level..=level] {
                sum.add(part);
            }
            let before = std::mem::replace(&mut done, self.tallies[step.level].playouts());
            // Proofs use none of the budget, so a long run of them must look at the clock.
            if done == before && self.control.should_stop() {
                break;
            }
        }
        if self.task.settings.use_rave {
            let tally = &self.tallies[step.level];
            for child in children {
                let (held, won) = tally.held(step.mover, Spot(child.spot()));
                child.add_amaf(held, won);
            }
        }
    }

    fn back_up(&self, step: Step<'a>, virtual_losses: u32) -> u32 {
        let tally = &self.tallies[step.level];
        step.node.add(tally.playouts() as i32 - virtual_losses as i32, tally.wins(!step.mover));
        tally.playouts()
    }
}
