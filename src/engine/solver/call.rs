//! One call of the solver: it steps a descent on each thread, the caller's included.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use super::{Progress, SolveRequest};
use crate::board::{Board, Color};
use crate::certificate::{self, CertifyError, Guide};
use crate::control::{Control, StopFlag};
use crate::engine::reporter::Reporter;
use crate::knowledge::Proof;
use crate::solver::{Descent, Dfpn, Position};
use crate::workspace::Workspace;

/// The positions in one step. Between two steps, the calling thread can report progress.
const STEP: u64 = 8;
/// The positions spent on a search for the certificate of a rectangle that its pairing wins.
const NODES_WITHOUT_PAIRING: u64 = 2_000;
/// How long a thread rests when the others hold every useful job.
const IDLE: Duration = Duration::from_micros(200);

pub struct Call<'a, 'r> {
    dfpn: &'a Dfpn,
    /// One for each thread.
    workspaces: &'a mut [Workspace],
    /// The position that progress is reported on.
    board: Board,
    mover: Color,
    control: Control,
    reporter: Reporter<'r, Progress>,
    /// The solver's count of nodes when the call began, and the count at which it must end.
    first_node: u64,
    last_node: u64,
}

impl<'a, 'r> Call<'a, 'r> {
    /// Starts the clock.
    pub fn new(
        dfpn: &'a Dfpn,
        workspaces: &'a mut [Workspace],
        (&board, mover): (&Board, Color),
        request: SolveRequest<'r>,
    ) -> Self {
        let control = request.control.or_after(request.time.unwrap_or(Duration::MAX));
        let reporter = Reporter::new(request.observer, request.progress_interval);
        let first_node = dfpn.nodes();
        let last_node = first_node.saturating_add(request.nodes.unwrap_or(u64::MAX));
        Self { dfpn, workspaces, board, mover, control, reporter, first_node, last_node }
    }

    pub fn nodes(&self) -> u64 {
        self.dfpn.nodes() - self.first_node
    }

    pub fn elapsed(&self) -> Duration {
        self.reporter.elapsed()
    }

    /// None if a limit is met first.
    pub fn solve(&mut self, root: &Position) -> Option<Proof> {
        let Self { dfpn, ref board, mover, ref mut reporter, first_node, last_node, .. } = *self;
        let (own, others) = self.workspaces.split_first_mut().expect("there is a thread");
        dfpn.recall_moves(root, own, &self.control);
        let mut report = || {
            reporter.report_if_due(|elapsed| Progress {
                nodes: dfpn.nodes() - first_node,
                elapsed,
                moves: dfpn.moves(board, mover),
                line: dfpn.promising_line(board, mover),
            });
        };
        let proof = if others.is_empty() {
            let (mut descent, budget) =
                (Descent::alone(dfpn, *root), last_node.saturating_sub(dfpn.nodes()));
            step_through(&mut descent, budget, own, &self.control, &mut report);
            descent.finish()
        } else {
            let done = StopFlag::new();
            let control = self.control.or_flag(&done);
            let team = Team { dfpn, root, last_node, control, done, proof: OnceLock::new() };
            team.run(own, others, &mut report)
        };
        dfpn.save_result(root);
        proof
    }

    /// The winner of a rectangle by a short search, since a certificate has no rule for its pairing.
    pub fn solve_without_pairing(&mut self, root: &Position) -> Result<Color, CertifyError> {
        let (limit, enough) = (self.last_node, self.dfpn.nodes() + NODES_WITHOUT_PAIRING);
        self.last_node = limit.min(enough);
        let proof = self.solve(root);
        self.last_node = limit;
        match proof {
            Some(proof) => Ok(proof.winner()),
            None if self.dfpn.nodes() >= enough => Err(CertifyError::Pairing),
            None => Err(CertifyError::Stopped),
        }
    }

    /// Writes the certificate that `winner` wins, on this thread, and has the checker read it.
    pub fn certify(self, winner: Color) -> Result<String, CertifyError> {
        let Self { dfpn, workspaces, board, mover, control, last_node, .. } = self;
        let guide = Guide { dfpn, workspace: &mut workspaces[0], last_node, stop: &control };
        let text = certificate::write(guide, (&board, mover), winner)?;
        let proved = toluene_checker::check(text.as_bytes()).expect("the derivation is sound");
        let [black, white] = Color::BOTH.map(|color| board.stones(color).to_string());
        let size = [board.size().width(), board.size().height()];
        assert_eq!(
            (proved.size, proved.black, proved.white, proved.to_move, proved.winner),
            (size, black, white, mover.to_string(), winner.to_string())
        );
        Ok(text)
    }
}

/// Steps `descent` until it is over or has analysed `budget` positions.
fn step_through(
    descent: &mut Descent<'_>,
    budget: u64,
    workspace: &mut Workspace,
    control: &Control,
    between_steps: &mut dyn FnMut(),
) {
    loop {
        descent.step(workspace, STEP.min(budget - descent.work()), control);
        between_steps();
        if descent.is_over() || descent.work() >= budget {
            return;
        }
    }
}

/// Several threads that solve one root.
struct Team<'a> {
    dfpn: &'a Dfpn,
    root: &'a Position,
    last_node: u64,
    /// It includes `done`, which a proof or a panic raises.
    control: Control,
    done: StopFlag,
    proof: OnceLock<Proof>,
}

impl Team<'_> {
    fn run(
        self,
        own: &mut Workspace,
        others: &mut [Workspace],
        report: &mut dyn FnMut(),
    ) -> Option<Proof> {
        self.dfpn.forget_jobs();
        thread::scope(|scope| {
            for workspace in others {
                let work = || self.work(workspace, &mut || {});
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                    log::warn!("solving with fewer threads: {error}");
                    break;
                }
            }
            self.work(own, report);
        });
        self.proof.into_inner()
    }

    /// Does one job after another.
    fn work(&self, workspace: &mut Workspace, between_steps: &mut dyn FnMut()) {
        let _ends_the_others = self.done.raise_on_panic();
        loop {
            let mut descent = Descent::in_team(self.dfpn, *self.root);
            step_through(
                &mut descent,
                self.dfpn.job_size(),
                workspace,
                &self.control,
                between_steps,
            );
            let was_idle = descent.work() == 0;
            if let Some(proof) = descent.finish() {
                self.proof.get_or_init(|| proof);
                return self.done.raise();
            } else if self.control.should_stop() || self.dfpn.nodes() >= self.last_node {
                return;
            } else if was_idle {
                thread::sleep(IDLE);
            }
        }
    }
}
