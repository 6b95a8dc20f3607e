//! A search thread's walk, under either evaluator.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::network_walk::{Guide, NetworkWalk};
use super::playout_walk::{PlayoutWalk, batch_size};
use super::select::select_even;
use super::{Goal, Task};
use crate::params::Evaluator;
use crate::solver::Scratch;

pub struct Walker<'a> {
    guide: Guide<'a>,
    task: &'a Task<'a>,
    walk: Walk<'a>,
}

enum Walk<'a> {
    Network(NetworkWalk<'a>),
    Playouts(Box<PlayoutWalk<'a>>),
}

impl<'a> Walker<'a> {
    pub fn new(
        guide: Guide<'a>,
        task: &'a Task<'a>,
        scratch: &'a mut Scratch,
        rng: Xoshiro256PlusPlus,
    ) -> Self {
        let walk = match guide.tree.evaluator {
            Evaluator::Network => Walk::Network(NetworkWalk::new(guide, scratch)),
            Evaluator::Playouts => Walk::Playouts(
                PlayoutWalk::new(guide.tree, task, guide.control, scratch, rng).into(),
            ),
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
            (Walk::Playouts(walk), Goal::Win) => walk.simulate(budget),
            (Walk::Playouts(walk), Goal::EvenOpening) => walk.simulate_even_opening(budget)?,
            (Walk::Network(walk), Goal::Win) => walk.descend(&tree.root, board, mover).into(),
            (Walk::Network(walk), Goal::EvenOpening) => {
                let ran = walk.try_move(select_even(tree)?, board, mover);
                // The root is not backed up, because one winning opening would end the search.
                tree.root.record(0.5);
                ran.into()
            }
        })
    }

    pub fn scratch(&mut self) -> &mut Scratch {
        match &mut self.walk {
            Walk::Network(walk) => walk.scratch,
            Walk::Playouts(walk) => walk.scratch,
        }
    }
}
