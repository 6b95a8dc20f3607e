//! What `puct` and `rave` share in choosing a child, and the choice among openings that replaces both.

use super::node::Node;
use super::tree::Tree;

/// What a prior of 1 is stored as.
pub const PRIOR_SCALE: f32 = u16::MAX as f32;
/// How hard the search for an even opening explores.
const EVEN_EXPLORATION: f32 = 0.15;

pub enum Selection<'a> {
    Try(&'a Node),
    /// Minimax: one child is a proved win, or all are proved losses.
    Decided {
        mover_wins: bool,
    },
}

/// The unproved opening most likely to be even, which is the best one under the swap rule.
pub fn select_even(tree: &Tree) -> Option<&Node> {
    let exploration = EVEN_EXPLORATION * (tree.root.visits() as f32 + 1.0).ln().sqrt();
    let urgency = |child: &Node| {
        exploration / (child.visits() as f32 + 1.0).sqrt() - (tree.win_rate(child) - 0.5).abs()
    };
    let open = tree.children(&tree.root).iter().filter(|child| child.link().proved().is_none());
    open.map(|child| (urgency(child), child)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
