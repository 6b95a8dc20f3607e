//! How much of a search's work goes to the solver at the root.
//!
//! A proof is near if the winner is in little doubt and knowledge leaves few moves. The doubt is the
//! tree's or that of the solver's network, whichever is less. That network has learned to doubt more
//! as the proof grows longer. docs/architecture.md has the figures.
//!
//! Work is counted in simulations and nodes, and not by a clock, so that a search on one thread is
//! repeatable.

use super::{Node, RootPosition, Run};
use crate::workspace::Workspace;

/// What a doubling of the root's moves adds to the distance from a proof, as a win rate.
const DISTANCE_PER_DOUBLING: f32 = 0.07;
/// Up to the first distance the solver has its whole share, and beyond the second nothing.
const NEAR: f32 = 0.47;
const FAR: f32 = 0.72;
/// The solver's network has this much doubt even about the shortest proofs.
const LEAST_DOUBT: f32 = 0.06;
/// A turn of the solver starts again from the root, so it is not worth fewer nodes than this.
const MIN_TURN: f32 = 6.0;
/// Progress is reported between turns.
const MAX_TURN: f32 = 40.0;

/// The nodes that the simulations so far have earned for the solver.
#[derive(Default)]
pub struct SolverShare {
    seeks_only_wins: bool,
    simulations: u64,
    earned: f32,
    spent: f32,
    solvers_doubt: Option<f32>,
}

impl SolverShare {
    /// A search for a move `seeks_only_wins`, since a proved loss would end it before it has the
    /// defence that is likeliest to work. To a swap or to pondering, a proved loss is of use.
    pub fn new(seeks_only_wins: bool) -> Self {
        Self { seeks_only_wins, ..Self::default() }
    }

    /// The nodes of the solver's next turn, if one is due.
    pub fn turn<N: Node>(&mut self, run: &Run<'_, N>, workspace: &mut Workspace) -> Option<u64> {
        let most = run.prover.root_share().filter(|_| run.root.is_for_solver())?;
        let (network, RootPosition { filled, mover, .. }) =
            (&run.prover.solver()?.network, &run.root.position);
        let solvers_doubt = *self.solvers_doubt.get_or_insert_with(|| {
            doubt(workspace.inference.evaluate(network, filled, *mover, false).win_rate)
                - LEAST_DOUBT
        });
        let win_rate = 1.0 - run.tree.root.win_rate();
        let most = if self.seeks_only_wins && win_rate < 0.5 { 0.0 } else { most };
        let share = most * nearness(doubt(win_rate).min(solvers_doubt), run.root.moves.len());
        let simulations = run.simulations().max(self.simulations);
        let work = (simulations - self.simulations) as f32 * N::SIMULATION_COST;
        self.simulations = simulations;
        self.earned += work * share / (1.0 - share) / node_cost(run);
        (self.earned >= (self.spent / 8.0).clamp(MIN_TURN, MAX_TURN)).then(|| {
            let nodes = std::mem::take(&mut self.earned).min(MAX_TURN);
            self.spent += nodes;
            nodes as u64
        })
    }
}

fn doubt(win_rate: f32) -> f32 {
    win_rate.min(1.0 - win_rate)
}

/// From 0, where no proof is in sight, to 1.
fn nearness(doubt: f32, moves: usize) -> f32 {
    let distance = doubt + DISTANCE_PER_DOUBLING * libm::log2f(moves as f32);
    ((FAR - distance) / (FAR - NEAR)).clamp(0.0, 1.0)
}

/// The time of one of the solver's nodes, in evaluations by the network. H-search slows down
/// faster than the network as the board grows.
fn node_cost<N: Node>(run: &Run<'_, N>) -> f32 {
    1.5 + run.root.position.filled.empty_cells().len() as f32 / 30.0
}
