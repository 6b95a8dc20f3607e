//! The parameters of the solver's search.

use crate::params::{choice, params};

choice! {
    /// What orders the solver's moves.
    MoveOrder {
        Network = "network",
        Resistance = "resistance",
    }
}

params! {
    /// These change the effort of a solve, and never its result.
    DfpnParams {
        tt_size: u64 = 1 << 21, 16..=1 << 32, "The most entries in the solver's table. Memory is taken as it fills.";
        move_order: MoveOrder = MoveOrder::Network, (), "What orders the moves. It changes the effort, never the result.";
        epsilon: f64 = 0.15, 0.0..=100.0, "How far past the second-best move's number the search stays with the best.";
        widening_base: u64 = 1, 1..=361, "Moves that the search is always focused on.";
        widening_factor: f64 = 0.25, 0.0..=1.0, "Resistance: the share of the live moves that is added to them.";
        network_widening: f64 = 0.3, 0.0..=1.0, "Network: the same share, or twice the win rate if that is less.";
        lemmas: u64 = 8192, 0..=1 << 16, "Recent proofs of each player that are tried as patterns on new positions.";
        thread_work: u64 = 200, 1..=1 << 32, "Positions that a thread analyses before it looks for a new job.";
    }
}
