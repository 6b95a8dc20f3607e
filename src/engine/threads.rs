//! The threads of one tree search. The calling thread searches too, watches the clock, reports, and
//! gives the solver its turns at the root.

use std::thread;
use std::time::Duration;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use web_time::Instant;

use super::Report;
use super::limits::Limits;
use super::pacer::{Contender, Pacer};
use super::searcher::Tools;
use crate::control::{Control, StopFlag};
use crate::search::{Node, Run, SolverShare};
use crate::workspace::Workspace;

/// The share of a search's time that asking the solver about the root's moves may take.
const LOOK_UP_TIME_SHARE: f64 = 0.1;
/// The steps after which the tree takes in the moves that the solver has refuted meanwhile. That is
/// some tenths of a second, but counting steps keeps a search on one thread repeatable.
const STEPS_PER_RECALL: u64 = 512;

/// Runs at most so many simulations, and returns their number. None if nothing is left to search.
pub trait Simulate: FnMut(u32, &mut Workspace) -> Option<u32> {}

impl<F: FnMut(u32, &mut Workspace) -> Option<u32>> Simulate for F {}

pub struct Threads {
    /// The search's hard limit, and `done`.
    control: Control,
    /// Raised by the end of the calling thread's work, by a proof of the root, and by a panic.
    done: StopFlag,
}

impl Threads {
    pub fn new(limits: &Limits<'_>) -> Self {
        let done = StopFlag::new();
        Self { control: limits.hard_limit().or_flag(&done), done }
    }

    /// What ends the work of every thread.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// Searches until a limit is met. Each thread calls `simulator` once, with its random numbers.
    pub fn run<N: Node, S: Simulate>(
        &self,
        run: &Run<'_, N>,
        tools: &mut Tools<'_>,
        limits: &mut Limits<'_>,
        simulator: impl Fn(Xoshiro256PlusPlus) -> S + Sync,
    ) {
        run.recall_solved_moves(&limits.control.share(LOOK_UP_TIME_SHARE));
        let (own, others) = tools.workspaces.split_first_mut().expect("there is a thread");
        let (helpers, solvers) = others.split_at_mut(tools.params.cpu.num_threads as usize - 1);
        let solves = run.root.is_for_solver() && run.prover.solver().is_some();
        let simulator = &simulator;
        thread::scope(|scope| {
            let _ends_the_others = self.done.raise_on_drop();
            let solvers = solvers.iter_mut().filter(|_| solves).map(|workspace| (workspace, true));
            let others = solvers.chain(helpers.iter_mut().map(|workspace| (workspace, false)));
            // With no time left, a thread would only have to be waited for.
            for (workspace, is_solver) in others.take_while(|_| !limits.control.should_stop()) {
                let rng = Xoshiro256PlusPlus::from_rng(tools.rng);
                let work = move || {
                    let _ends_the_others = self.done.raise_on_panic();
                    if is_solver {
                        run.solve_root(workspace, u64::MAX, &self.control);
                    } else {
                        let mut simulate = simulator(rng);
                        while self.step(run, &mut simulate, workspace) {}
                    }
                    if run.is_solved() {
                        self.done.raise();
                    }
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            let share = (!tools.params.cpu.use_parallel_solver)
                .then(|| SolverShare::new(limits.only_best_move));
            self.lead(run, simulator(Xoshiro256PlusPlus::from_rng(tools.rng)), share, own, limits);
        });
        if let Some(bytes) = run.tree.refused_beyond() {
            log::warn!("the system refuses more memory, so the tree is held to {bytes} bytes");
        }
    }

    fn lead<N: Node>(
        &self,
        run: &Run<'_, N>,
        mut simulate: impl Simulate,
        mut solver_share: Option<SolverShare>,
        workspace: &mut Workspace,
        limits: &mut Limits<'_>,
    ) {
        let mut pacer = Pacer::new(limits.control.time_left().unwrap_or_default());
        let (started, mut steps) = (Instant::now(), 0);
        while self.step(run, &mut simulate, workspace)
            && !has_enough(run, limits, &mut pacer, started)
        {
            if let Some(nodes) = solver_share.as_mut().and_then(|share| share.turn(run, workspace))
            {
                run.solve_root(workspace, nodes, &self.control);
            }
            steps += 1;
            if steps % STEPS_PER_RECALL == 0 {
                run.recall_refuted_moves();
            }
            limits.reporter.report_if_due(|elapsed| Report { elapsed, ..run.report() });
        }
    }

    /// Runs one batch of simulations, and tells whether to go on.
    fn step<N: Node>(
        &self,
        run: &Run<'_, N>,
        simulate: &mut impl Simulate,
        workspace: &mut Workspace,
    ) -> bool {
        let Some(reservation) = run.reserve() else { return false };
        let finished = simulate(reservation.count, workspace);
        run.settle(reservation, finished.unwrap_or(0));
        finished.is_some() && !self.control.should_stop()
    }
}

/// Whether to end the search before its hard limit.
fn has_enough<N: Node>(
    run: &Run<'_, N>,
    limits: &Limits<'_>,
    pacer: &mut Pacer,
    started: Instant,
) -> bool {
    if limits.until_full && run.tree.is_full() {
        return true;
    }
    let (elapsed, mut left) = (started.elapsed(), limits.hard_limit().time_left());
    if limits.stretched.is_some() {
        let Some(leaders) = run.leaders() else { return true };
        let contender = |node: &N| Contender { visits: node.visits(), win_rate: node.win_rate() };
        let deserved = pacer.time_left(elapsed, leaders.map(contender));
        if deserved.is_zero() {
            return true;
        }
        left = left.min(Some(deserved));
    }
    limits.only_best_move && run.is_settled(simulations_in(left, run.simulations(), elapsed))
}

/// How many simulations fit in the time that is `left`, if `done` of them took `elapsed`.
fn simulations_in(left: Option<Duration>, done: u64, elapsed: Duration) -> u64 {
    // Early on, the measured speed says too little.
    let left = left.filter(|&left| elapsed * 8 > left);
    left.map_or(u64::MAX, |left| (done as f64 * left.div_duration_f64(elapsed)) as u64)
}
