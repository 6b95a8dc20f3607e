//! When a node has earned the attention of the embedded solver.

use super::node::Node;
use crate::params::Settings;

/// The positions that the solver gets at a node whose visits are passing `solver_threshold` or one
/// of its doublings.
pub fn solver_budget(settings: &Settings, node: &Node, visits: u32, batch: u32) -> Option<u64> {
    let doublings =
        |visits: u32| u64::from(visits).checked_div(settings.solver_threshold)?.checked_ilog2();
    let after = doublings(visits + batch)?;
    // Proof-number search outruns playouts where moves are forced, and wastes its time elsewhere.
    let is_narrow =
        node.link().block().is_none_or(|block| u64::from(block.moves) <= settings.solver_max_moves);
    let due = doublings(visits) != Some(after) && settings.uses_knowledge() && is_narrow;
    due.then(|| settings.solver_budget.saturating_mul(1 << after))
}
