//! What a search may call on to prove a node, and when the embedded solver gets its turn.

use super::status::Status;
use crate::board::{Board, CellSet, Color};
use crate::knowledge::Proof;
use crate::params::params;
use crate::solver::Dfpn;
use crate::stop::Stop;
use crate::workspace::Workspace;

params! {
    /// When the embedded solver gets a turn.
    EmbeddedSolverParams {
        solver_threshold: u64 = 2000, 0..=u64::MAX, "Visits at which the solver first tries a node below the root, as it does again at each doubling; 0 turns the embedded solver off, at the root too.";
        solver_share: f64 = 0.5, 0.0..=0.9, "The share of an analysis that goes to solving the root, where a proof looks near.";
        solver_share_in_play: f64 = 0.5, 0.0..=0.9, "The same share of pondering, and of the search for a move when the engine leads.";
        solver_budget: u64 = 3, 1..=u64::MAX, "Positions that the solver may analyse on its first try at a node; doubled at each later one.";
        solver_max_moves: u64 = 12, 1..=361, "The solver tries a node only if knowledge leaves it at most this many moves.";
    }
}

/// What the search may use to prove a node. Each variant includes the ones before it.
#[derive(Clone, Copy)]
pub enum TreeProver<'a> {
    /// Only wins in one move, and minimax over the tree.
    Minimax,
    /// Virtual connections and pruning, at well-visited nodes.
    Knowledge,
    /// The solver, and all that it has proved before.
    Solver(&'a Dfpn, &'a EmbeddedSolverParams),
}

impl<'a> TreeProver<'a> {
    pub fn uses_knowledge(self) -> bool {
        !matches!(self, Self::Minimax)
    }

    pub fn solver(self) -> Option<&'a Dfpn> {
        if let Self::Solver(solver, _) = self { Some(solver) } else { None }
    }

    /// The winner, if the solver has already proved the position.
    pub(super) fn known_winner(self, board: &Board, mover: Color) -> Option<Color> {
        self.solver()?.known_winner(board, mover)
    }

    pub(super) fn refuted_moves(self, board: &Board, mover: Color) -> CellSet {
        self.solver().map_or(CellSet::EMPTY, |solver| solver.refuted_moves(board, mover))
    }

    /// The most of the work that may go to solving the root. None if the solver is off.
    pub(super) fn root_share(self) -> Option<f32> {
        let Self::Solver(_, params) = self else { return None };
        (params.solver_threshold > 0 && params.solver_share > 0.0)
            .then_some(params.solver_share as f32)
    }

    /// How many positions the solver may analyse at a node whose visits go from `visits` to
    /// `visits + batch`. Returns None unless that step passes `solver_threshold` or one of its
    /// doublings, and the node has few enough moves.
    #[inline]
    pub(super) fn solver_budget(self, status: Status, visits: u32, batch: u32) -> Option<u64> {
        let Self::Solver(_, params) = self else { return None };
        let doublings =
            |visits: u32| u64::from(visits).checked_div(params.solver_threshold)?.checked_ilog2();
        let after = doublings(visits + batch)?;
        // Proof-number search is fast where moves are forced, and wastes its time elsewhere.
        let is_narrow =
            status.block().is_none_or(|block| u64::from(block.moves) <= params.solver_max_moves);
        let is_due = doublings(visits) != Some(after) && is_narrow;
        is_due.then(|| params.solver_budget.saturating_mul(1 << after))
    }

    /// Lets the solver analyse at most `budget` positions.
    pub(super) fn solve(
        self,
        workspace: &mut Workspace,
        board: &Board,
        mover: Color,
        budget: u64,
        stop: &dyn Stop,
    ) -> Option<Proof> {
        self.solver()?.prove(workspace, board, mover, budget, stop)
    }
}
