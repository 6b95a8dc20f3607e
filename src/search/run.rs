//! One search from start to finish: it counts the simulations, keeps the root's proof and makes the
//! report.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crossbeam::utils::CachePadded;
use once_cell::race::OnceBox;

use super::merit_order::{MeritOrder, rivals};
use super::tree::Tree;
use super::{Candidate, Node, Report, Root, RootPosition, TreeProver, Value};
use crate::knowledge::Proof;
use crate::stop::Stop;
use crate::workspace::Workspace;

/// Visit counts have 32 bits, so a search ends well before they overflow.
const MAX_ROOT_VISITS: u32 = 1 << 31;

/// The state that all threads of one search share.
///
/// Each thread calls [`Run::reserve`], runs that many simulations, and calls [`Run::settle`].
pub struct Run<'a, N> {
    pub tree: &'a Tree<N>,
    pub root: &'a Root,
    pub prover: TreeProver<'a>,
    max_simulations: u64,
    /// The simulations that are finished or reserved. Relaxed: it guards no other data.
    simulations: CachePadded<AtomicU64>,
    proof: OnceBox<Proof>,
}

/// Permission to run a number of simulations, which already count towards the limit.
#[must_use = "a reservation must be settled"]
pub struct Reservation {
    /// At least 1.
    pub count: u32,
}

/// The end of a search.
pub struct Outcome {
    pub report: Report,
    /// The solver's result for the root, on the real board. Its move may be none of the report's.
    pub proof: Option<Proof>,
}

impl<'a, N: Node> Run<'a, N> {
    /// `root` must be the one that was last planted in `tree`.
    pub fn new(
        tree: &'a Tree<N>,
        root: &'a Root,
        prover: TreeProver<'a>,
        max_simulations: u64,
    ) -> Self {
        let (simulations, proof) = Default::default();
        Self { tree, root, prover, max_simulations, simulations, proof }
    }

    /// Marks the root's moves whose results the solver already knows. `stop` can cut this short.
    pub fn recall_solved_moves(&self, stop: &dyn Stop) {
        let RootPosition { filled, mover, .. } = &self.root.position;
        for child in self.tree.moves().iter().take_while(|_| !stop.should_stop()) {
            let after = filled.with(*mover, child.cell());
            if let Some(winner) = self.prover.known_winner(&after, !*mover) {
                child.prove(winner);
            }
        }
    }

    /// The next batch of simulations. None if the root is proved or all have been reserved.
    pub fn reserve(&self) -> Option<Reservation> {
        let root = &self.tree.root;
        if root.winner().is_some() || self.is_solved() || root.visits() >= MAX_ROOT_VISITS {
            return None;
        }
        let (wanted, order) = (u64::from(root.batch_size()), Ordering::Relaxed);
        let granted = |earlier| wanted.min(self.max_simulations - earlier);
        let add = |earlier| (earlier < self.max_simulations).then(|| earlier + granted(earlier));
        let earlier = self.simulations.fetch_update(order, order, add).ok()?;
        Some(Reservation { count: granted(earlier) as u32 })
    }

    /// Counts the simulations that were `finished`, and gives back the others.
    #[expect(clippy::needless_pass_by_value, reason = "a reservation is settled only once")]
    pub fn settle(&self, reservation: Reservation, finished: u32) {
        if finished < reservation.count {
            self.simulations.fetch_sub((reservation.count - finished).into(), Ordering::Relaxed);
        }
    }

    /// Lets the solver analyse at most `budget` positions below the root.
    pub fn solve_root(&self, workspace: &mut Workspace, budget: u64, stop: &dyn Stop) {
        if !self.root.is_for_solver() {
            return;
        }
        let RootPosition { real, mover, .. } = &self.root.position;
        if let Some(proof) = self.prover.solve(workspace, real, *mover, budget, stop) {
            self.proof.get_or_init(|| Box::new(proof));
            if proof.winner() != *mover {
                self.tree.moves().iter().for_each(|child| child.prove(proof.winner()));
            }
        }
        self.recall_refuted_moves();
    }

    /// Whether the solver has proved the root.
    pub fn is_solved(&self) -> bool {
        self.proof.get().is_some()
    }

    /// Marks as lost the root's moves that the solver has refuted, even if it has not solved the
    /// root.
    pub fn recall_refuted_moves(&self) {
        let RootPosition { real, mover, .. } = &self.root.position;
        let refuted = self.prover.refuted_moves(real, *mover);
        let lost = self.tree.moves().iter().filter(|child| refuted.contains(child.cell()));
        lost.for_each(|child| child.prove(!*mover));
    }

    /// The simulations that are finished or reserved.
    pub fn simulations(&self) -> u64 {
        self.simulations.load(Ordering::Relaxed)
    }

    /// The best move that is not proved and the most visited of the others, if there are two.
    pub fn leaders(&self) -> Option<[&N; 2]> {
        let leader = self.merit_order().leader(self.tree)?;
        Some([leader, rivals(self.tree, leader).max_by_key(|rival| rival.visits())?])
    }

    /// Whether the best move leads by more than the simulations still to come can make up. The
    /// driver will run at most `more` of them.
    pub fn is_settled(&self, more: u64) -> bool {
        let (more, merit_order) =
            (more.min(self.max_simulations - self.simulations()), self.merit_order());
        more <= self.tree.root.visits().into()
            && (merit_order.leader(self.tree))
                .is_some_and(|leader| merit_order.is_out_of_reach(self.tree, leader, more as u32))
    }

    /// The state of the search. Only the driver can fill in the time.
    pub fn report(&self) -> Report {
        let mut candidates = self.merit_order().candidates(self.tree);
        if let Some(Candidate { visits: 0, value: Value::Estimate(win_rate), .. }) =
            candidates.first_mut()
        {
            // With no simulation, the position's own value is all that is known of its best move.
            *win_rate = 1.0 - self.tree.root.win_rate();
        }
        Report {
            mover: self.root.position.mover,
            value: candidates[0].value,
            candidates,
            simulations: self.simulations(),
            elapsed: Duration::ZERO,
        }
    }

    pub fn finish(self) -> Outcome {
        self.recall_refuted_moves();
        Outcome { report: self.report(), proof: self.proof.get().copied() }
    }

    fn merit_order(&self) -> MeritOrder {
        MeritOrder { mover: self.root.position.mover, goal: self.root.goal }
    }
}
