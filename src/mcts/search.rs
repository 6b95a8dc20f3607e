//! The tree from one search to the next, and the threads of each.

use std::thread;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::memory::Memory;
use super::node::Node;
use super::prior::{self, Context, Priors};
use super::reuse::{self, RootPosition};
use super::run::Run;
use super::tree::Tree;
use super::{Pace, Report};
use crate::board::{Board, Cell, CellSet, Color};
use crate::control::Control;
use crate::knowledge::Proof;
use crate::net::Network;
use crate::params::{Evaluator, Settings};
use crate::playout::PlayoutBoard;
use crate::solver::{Scratch, Solver};

/// The share of a search's time that copying the old tree, or looking up its moves, may take.
const REUSE_TIME_SHARE: f64 = 0.1;

/// What the root looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The move most likely to win.
    Win,
    /// The opening nearest to even, since the opponent may swap.
    EvenOpening,
}

pub struct Task<'a> {
    pub position: RootPosition,
    /// The moves to choose from: at least one, all empty on the filled board.
    pub moves: CellSet,
    /// Whether the first scratch's analyzer holds this position's connections.
    pub analysed: bool,
    pub last_move: Option<Cell>,
    pub goal: Goal,
    pub settings: &'a Settings,
    pub solver: &'a Solver,
    pub control: &'a Control,
    pub pace: Pace<'a>,
    pub max_simulations: u64,
    /// Stop once the limits leave no other move a chance to catch up.
    pub only_best_move: bool,
}

pub struct Outcome {
    pub report: Report,
    /// The solver's result for the root, on the real board. Its move may be none of the report's.
    pub proof: Option<Proof>,
}

pub struct Search {
    pub network: Network,
    memory: Option<Memory>,
    /// The position at the root of the first tree.
    position: Option<RootPosition>,
}

impl Search {
    pub fn new(network: Network) -> Self {
        Self { network, memory: None, position: None }
    }

    pub fn run(
        &mut self,
        task: &Task<'_>,
        scratches: &mut Vec<Scratch>,
        rng: &mut impl Rng,
        progress: &mut dyn FnMut(&Report),
    ) -> Outcome {
        self.plant(task, &mut scratches[0]);
        self.grow(task, scratches, rng, progress)
    }

    /// Searches only to fill the tree. However often it is stopped, and however soon, the tree loses
    /// nothing.
    pub fn ponder(&mut self, task: &Task<'_>, scratches: &mut Vec<Scratch>, rng: &mut impl Rng) {
        let fits = self.memory.as_ref().is_some_and(|memory| memory.suits(task.settings));
        if !(fits && self.position == Some(task.position)) {
            let previous = self.plant(task, &mut scratches[0]);
            // The copy may be cut short, but the tree that it was made from is whole.
            if let (Some(_), Some(memory)) = (previous, &mut self.memory)
                && task.control.should_stop()
            {
                memory.trees.swap(0, 1);
                self.position = previous;
                return;
            }
        }
        self.grow(task, scratches, rng, &mut |_| {});
    }

    fn grow(
        &self,
        task: &Task<'_>,
        scratches: &mut Vec<Scratch>,
        rng: &mut impl Rng,
        progress: &mut dyn FnMut(&Report),
    ) -> Outcome {
        let settings = task.settings;
        let solver_threads = usize::from(
            settings.use_parallel_solver && settings.uses_knowledge() && task.goal == Goal::Win,
        );
        scratches
            .resize_with(settings.num_threads as usize + solver_threads, || task.solver.scratch());
        let (own, others) = scratches.split_first_mut().expect("there is at least one thread");
        let Memory { trees: [tree, _], cache, .. } = self.memory.as_ref().expect("it is planted");
        let run = Run::new(tree, &self.network, cache, rng.next_u64(), task);
        thread::scope(|scope| {
            let run = &run;
            // With no time left, a thread would only have to be waited for.
            let is_needed = !task.control.should_stop();
            for (index, scratch) in others.iter_mut().enumerate().filter(|_| is_needed) {
                let rng = Xoshiro256PlusPlus::from_rng(rng);
                let solves = index < solver_threads;
                let work = move || {
                    if solves { run.solve_root(scratch) } else { run.help(scratch, rng) }
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            run.lead(own, Xoshiro256PlusPlus::from_rng(rng), progress);
        });
        run.finish()
    }

    /// The tree's own fill-in of a position, if it can stand for `filled`. Dead cells
    /// take their colour from the order of the moves, and subtrees fit only the fill they grew on.
    pub fn matching_fill(&self, board: &Board, mover: Color, filled: &Board) -> Option<Board> {
        let (tree, node, own) = self.find(board, mover)?;
        node.link().block()?;
        // Under the network a few more filled cells are worth less than the subtrees.
        let fits = match tree.evaluator {
            Evaluator::Network => own.occupied().is_subset(filled.occupied()),
            Evaluator::Playouts => own.occupied() == filled.occupied(),
        };
        fits.then_some(own)
    }

    fn find(&self, board: &Board, mover: Color) -> Option<(&Tree, &Node, Board)> {
        let [tree, _] = &self.memory.as_ref()?.trees;
        let (node, filled) = reuse::find(tree, self.position.as_ref()?, board, mover)?;
        Some((tree, node, filled))
    }

    /// A move that the tree has proved to win a position at or below its root.
    pub fn proved_win(&self, board: &Board, mover: Color) -> Option<Cell> {
        let (tree, node, _) = self.find(board, mover)?;
        tree.children(node).iter().find(|child| child.link().proved() == Some(true)).map(Node::cell)
    }

    /// Makes the task's position the root, and returns the old root's if its tree is kept.
    fn plant(&mut self, task: &Task<'_>, scratch: &mut Scratch) -> Option<RootPosition> {
        let (settings, position) = (task.settings, &task.position);
        let mut previous = self.position.replace(*position).filter(|_| settings.reuse_subtree);
        if self.memory.take_if(|memory| !memory.suits(settings)).is_some() {
            previous = None;
        }
        let memory = self.memory.get_or_insert_with(|| Memory::new(settings));
        let trees = &mut memory.trees;
        let previous = previous.filter(|old| old.real.size() == position.real.size());
        if previous.is_some() {
            trees.swap(0, 1);
        }
        let [tree, old] = trees;
        tree.clear();
        plant_root(tree, task, &self.network, scratch);
        if let Some(previous) = &previous {
            reuse::carry_over(
                (old, previous),
                (tree, position),
                &task.control.share(REUSE_TIME_SHARE),
            );
        }
        let control = task.control.share(REUSE_TIME_SHARE);
        let may_look_up = |_: &_| settings.uses_knowledge() && !control.should_stop();
        for child in tree.children(&tree.root).iter().take_while(may_look_up) {
            let after = position.filled.with(position.mover, child.cell());
            if let Some(winner) = task.solver.known_winner(&after, !position.mover) {
                child.prove(winner == position.mover);
            }
        }
        previous
    }
}

/// Gives a cleared tree its root.
fn plant_root(tree: &Tree, task: &Task<'_>, network: &Network, scratch: &mut Scratch) {
    let RootPosition { filled, mover, .. } = &task.position;
    let mut priors = Priors::new();
    if tree.evaluator == Evaluator::Network {
        let evaluation = scratch.inference.evaluate(network, filled, *mover, false);
        let temperature = task.settings.policy_temperature * task.settings.root_temperature;
        evaluation.priors(task.moves, temperature as f32, &mut priors);
        tree.root.set_evaluation(1.0 - evaluation.win_rate);
        tree.root.record(1.0 - evaluation.win_rate);
    } else {
        let (board, last) = (&PlayoutBoard::new(filled), task.last_move.map(Into::into));
        let context = Context { board, mover: *mover, last, ancestor: &[] };
        if task.analysed {
            prior::weigh_by_resistance(&context, task.moves, &mut scratch.analyzer, &mut priors);
        } else {
            prior::weigh(&context, task.moves, &mut priors);
        }
    }
    tree.plant(&priors, filled);
}
