//! A search thread's walk, under either evaluator.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::guided::{Guide, Guided};
use super::select::select_even;
use super::worker::{Worker, batch_size};
use super::{Goal, Task};
use crate::params::Evaluator;
use crate::solver::Scratch;

pub struct Walker<'a> {
    guide: Guide<'a>,
    task: &'a Task<'a>,
    walk: Walk<'a>,
}

enum Walk<'a> {
    Network(Guided<'a>),
    Playouts(Box<Worker<'a>>),
}

impl<'a> Walker<'a> {
    pub fn new(
        guide: Guide<'a>,
        task: &'a Task<'a>,
        scratch: &'a mut Scratch,
        rng: Xoshiro256PlusPlus,
    ) -> Self {
        let walk = match guide.tree.evaluator {
            Evaluator::Network => Walk::Network(Guided::new(guide, scratch)),
            Evaluator::Playouts => {
                Walk::Playouts(Worker::new(guide.tree, task, guide.control, scratch, rng).into())
            }
        };
        Self { guide, task, walk }
    }

    /// The simulations that the next step should run.
    pub fn batch_size(&self) -> u32 {
        match self.walk {
            Walk::Network(_) => 1,
            Walk::Playouts(_) => batch_size(&self.guide.tree.root),
        }
    }

    /// Runs at most `budget` simulations and returns their number, or None if no opening is left
    /// to search.
    pub fn simulate(&mut self, budget: u32) -> Option<u32> {
        let (tree, position) = (self.guide.tree, &self.task.position);
        let (board, mover) = (&position.filled, position.mover);
        Some(match (&mut self.walk, self.task.goal) {
            (Walk::Playouts(worker), Goal::Win) => worker.simulate(budget),
            (Walk::Playouts(worker), Goal::EvenOpening) => worker.simulate_even_opening(budget)?,
            (Walk::Network(guided), Goal::Win) => guided.descend(&tree.root, board, mover).into(),
            (Walk::Network(guided), Goal::EvenOpening) => {
                let ran = guided.try_move(select_even(tree)?, board, mover);
                // The root is not backed up, because one winning opening would end the search.
                tree.root.record(0.5);
                ran.into()
            }
        })
    }

    pub fn scratch(&mut self) -> &mut Scratch {
        match &mut self.walk {
            Walk::Network(guided) => guided.scratch,
            Walk::Playouts(worker) => worker.scratch,
        }
    }
}
