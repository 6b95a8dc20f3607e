//! Selection and values under the network: PUCT (Rosin, 2011; Silver et al., 2017).
//!
//! A node's mean is recomputed from its children after each visit, not summed along the way. So a
//! move that is refuted stops counting at once, and racing threads lose nothing for long.

use super::node::Node;
use super::select::{PRIOR_SCALE, Selection};
use crate::params::Settings;

/// The visits from which exploration grows with their logarithm.
const GROWTH_VISITS: f32 = 500.0;

#[derive(Clone, Copy)]
pub struct Puct {
    exploration: f32,
    growth: f32,
    first_play_penalty: f32,
}

impl Puct {
    pub fn new(settings: &Settings) -> Self {
        Self {
            exploration: settings.puct_constant as f32,
            growth: settings.puct_growth as f32,
            first_play_penalty: settings.first_play_penalty as f32,
        }
    }

    pub fn select<'a>(&self, parent: &Node, children: &'a [Node]) -> Selection<'a> {
        let total = parent.estimate();
        let visits = total.visits as f32;
        let weight = self.exploration + self.growth * (visits / GROWTH_VISITS).ln_1p();
        let exploration = weight * visits.max(1.0).sqrt() / PRIOR_SCALE;
        let mut best = (f32::NEG_INFINITY, Selection::Decided { mover_wins: false });
        let mut best_untried: Option<&Node> = None;
        let mut tried = 0.0;
        for child in children {
            let (estimate, pending) = (child.estimate(), child.pending());
            let prior = f32::from(child.label());
            match child.link().proved() {
                Some(true) => return Selection::Decided { mover_wins: true },
                Some(false) => {}
                None if estimate.visits + pending == 0 => {
                    if best_untried.is_none_or(|best| child.label() > best.label()) {
                        best_untried = Some(child);
                    }
                    continue;
                }
                None => {
                    // Simulations in flight count as losses.
                    let visits = (estimate.visits + pending) as f32;
                    let mean = estimate.mean * estimate.visits as f32 / visits;
                    let urgency = mean + exploration * prior / (1.0 + visits);
                    // No number, however wrong, may leave an open move looking refuted.
                    if urgency > best.0 || matches!(best.1, Selection::Decided { .. }) {
                        best = (urgency, Selection::Try(child));
                    }
                }
            }
            tried += prior;
        }
        let untried = 1.0 - total.mean - self.first_play_penalty * (tried / PRIOR_SCALE).sqrt();
        let is_only_choice = matches!(best.1, Selection::Decided { .. });
        best_untried
            .filter(|child| {
                is_only_choice || untried + exploration * f32::from(child.label()) > best.0
            })
            .map_or(best.1, Selection::Try)
    }
}

/// Counts a visit of `node` and renews its mean. Proves it if a child wins.
pub fn back_up(node: &Node, children: &[Node]) {
    let (mut weight, mut wins) = (1.0, node.evaluation());
    for child in children {
        let estimate = child.estimate();
        let (visits, mean) = match child.link().proved() {
            Some(true) => return node.prove(false),
            Some(false) => (estimate.visits.min(1), 0.0),
            None => (estimate.visits, estimate.mean),
        };
        weight += visits as f32;
        wins += visits as f32 * (1.0 - mean);
    }
    node.record(wins / weight);
}
