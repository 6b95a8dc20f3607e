//! One search while it runs: what its threads share, and when it ends.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::network_walk::Guide;
use super::node::Node;
use super::pace::{Contender, Pace, Pacer};
use super::solver_budget::solver_budget;
use super::tree::Tree;
use super::walker::Walker;
use super::{Candidate, Goal, Outcome, Report, Task, Value};
use crate::board::Size;
use crate::control::{Control, PROGRESS_INTERVAL, StopFlag};
use crate::knowledge::Proof;
use crate::net::{Cache, Network};
use crate::params::Evaluator;
use crate::solver::Scratch;

/// Visit counts have 32 bits, so the search ends well before they overflow.
const MAX_ROOT_VISITS: u32 = 1 << 31;

pub struct Run<'a> {
    tree: &'a Tree,
    network: &'a Network,
    cache: &'a Cache,
    salt: u64,
    task: &'a Task<'a>,
    control: Control,
    done: StopFlag,
    /// Simulations finished or in flight. Relaxed throughout: it guards no other data.
    reserved: CachePadded<AtomicU64>,
    proof: OnceLock<Proof>,
    started: Instant,
}

impl<'a> Run<'a> {
    pub fn new(
        tree: &'a Tree,
        network: &'a Network,
        cache: &'a Cache,
        salt: u64,
        task: &'a Task<'a>,
    ) -> Self {
        let done = StopFlag::new();
        let control = match task.pace {
            Pace::Flexible(limit) => limit.or_flag(&done),
            _ => task.control.or_flag(&done),
        };
        let (reserved, proof) = Default::default();
        Self {
            tree,
            network,
            cache,
            salt,
            task,
            control,
            done,
            reserved,
            proof,
            started: Instant::now(),
        }
    }

    /// The calling thread searches too, reports progress and ends the search.
    pub fn lead(
        &self,
        scratch: &mut Scratch,
        rng: Xoshiro256PlusPlus,
        progress: &mut dyn FnMut(&Report),
    ) {
        let mut walker = Walker::new(self.guide(), self.task, scratch, rng);
        let mut reported = self.started;
        let mut pacer = Pacer::new(self.task.control.time_left().unwrap_or_default());
        let _ends_the_others = self.done.raise_on_drop();
        // With no time, one simulation is a third of a move's cost, and it goes to the top prior.
        let has_priors = (self.tree.evaluator, self.task.goal) == (Evaluator::Network, Goal::Win);
        if has_priors && self.control.should_stop() {
            return;
        }
        while self.step(&mut walker) && !self.has_enough(&mut pacer) {
            if reported.elapsed() >= PROGRESS_INTERVAL {
                self.drop_refuted_moves();
                progress(&self.report());
                reported = Instant::now();
            }
        }
    }

    pub fn help(&self, scratch: &mut Scratch, rng: Xoshiro256PlusPlus) {
        let mut walker = Walker::new(self.guide(), self.task, scratch, rng);
        while self.step(&mut walker) {}
    }

    /// Solves the root for as long as the search runs.
    pub fn solve_root(&self, scratch: &mut Scratch) {
        self.try_to_solve(scratch, u64::MAX);
    }

    pub fn finish(self) -> Outcome {
        self.drop_refuted_moves();
        Outcome { report: self.report(), proof: self.proof.into_inner() }
    }

    fn guide(&self) -> Guide<'_> {
        let Self { tree, network, cache, salt, task, ref control, .. } = *self;
        Guide { tree, network, cache, settings: task.settings, solver: task.solver, control, salt }
    }

    /// Runs one batch, and tells whether to go on.
    fn step(&self, walker: &mut Walker<'_>) -> bool {
        let root = &self.tree.root;
        let visits = root.visits();
        if root.link().proved().is_some() || visits >= MAX_ROOT_VISITS {
            return false;
        }
        let wanted = u64::from(walker.batch_size());
        let before = self.reserved.fetch_add(wanted, Ordering::Relaxed);
        let budget = wanted.min(self.task.max_simulations.saturating_sub(before)) as u32;
        let run = if budget == 0 { None } else { walker.simulate(budget) };
        let unused = wanted - u64::from(run.unwrap_or(0));
        if unused > 0 {
            self.reserved.fetch_sub(unused, Ordering::Relaxed);
        }
        let solving = solver_budget(self.task.settings, root, before as u32, run.unwrap_or(0));
        if let (Some(budget), Goal::Win) = (solving, self.task.goal) {
            self.try_to_solve(walker.scratch(), budget);
            self.drop_refuted_moves();
        }
        run.is_some() && !self.control.should_stop()
    }

    fn try_to_solve(&self, scratch: &mut Scratch, budget: u64) {
        let position = &self.task.position;
        let proof =
            self.task.solver.prove(scratch, &position.real, position.mover, budget, &self.control);
        if let Some(proof) = proof {
            self.proof.get_or_init(|| proof);
            if proof.winner() != position.mover {
                self.moves().iter().for_each(|child| child.prove(false));
            }
            self.done.raise();
        }
    }

    /// Marks the moves that the solver has refuted as lost.
    fn drop_refuted_moves(&self) {
        if !self.task.settings.uses_knowledge() {
            return;
        }
        let position = &self.task.position;
        let refuted = self.task.solver.refuted_moves(&position.real, position.mover);
        let lost = self.moves().iter().filter(|child| refuted.contains(child.cell()));
        lost.for_each(|child| child.prove(false));
    }

    fn moves(&self) -> &[Node] {
        self.tree.children(&self.tree.root)
    }

    /// Whether to end before any limit is met.
    fn has_enough(&self, pacer: &mut Pacer) -> bool {
        let mut left = self.control.time_left();
        match self.task.pace {
            Pace::Pondering => return self.tree.arena.room() < Size::MAX_AREA,
            Pace::Flexible(_) => {
                let [Some(leader), Some(rival)] = self.leaders() else { return true };
                let contender = |node: &Node| Contender {
                    visits: node.visits(),
                    win_rate: self.tree.win_rate(node),
                };
                let due = pacer.time_left(self.started.elapsed(), [leader, rival].map(contender));
                if due.is_zero() {
                    return true;
                }
                left = left.min(Some(due));
            }
            Pace::Fixed => {}
        }
        self.task.only_best_move && self.is_settled(left)
    }

    /// The best move that is not proved, and the most visited of the other such moves.
    fn leaders(&self) -> [Option<&Node>; 2] {
        let open = || self.moves().iter().filter(|child| child.link().proved().is_none());
        let best = open().max_by_key(|child| self.tree.merit(child, self.task.goal));
        let others = open().filter(|child| Some(child.spot()) != best.map(Node::spot));
        [best, others.max_by_key(|child| child.visits())]
    }

    /// Whether the best move leads by more than the simulations still to come can make up.
    fn is_settled(&self, time_left: Option<Duration>) -> bool {
        let simulations = self.reserved.load(Ordering::Relaxed);
        let mut to_come = self.task.max_simulations.saturating_sub(simulations);
        if let Some(left) = time_left {
            let elapsed = self.started.elapsed();
            // Early on, the measured speed says too little.
            if elapsed * 8 > left {
                to_come = to_come.min((simulations as f64 * left.div_duration_f64(elapsed)) as u64);
            }
        }
        if to_come > self.tree.root.visits().into() {
            return false;
        }
        let [leader, _] = self.leaders();
        leader.is_some_and(|best| self.tree.is_out_of_reach(best, self.task.goal, to_come as u32))
    }

    fn report(&self) -> Report {
        let mut candidates = self.tree.candidates(self.task.goal);
        if let Some(Candidate { visits: 0, value: Value::Estimate(win_rate), .. }) =
            candidates.first_mut()
        {
            // With no simulation, the position's own value is all that is known of its best move.
            *win_rate = 1.0 - self.tree.win_rate(&self.tree.root);
        }
        Report {
            mover: self.task.position.mover,
            value: candidates.first().map_or(Value::Loss, |best| best.value),
            candidates,
            simulations: self.reserved.load(Ordering::Relaxed),
            elapsed: self.started.elapsed(),
        }
    }
}
