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
    focus: f32,
}

impl Puct {
    pub fn new(settings: &Settings) -> Self {
        Self {
            exploration: settings.puct_constant as f32,
            growth: settings.puct_growth as f32,
            first_play_penalty: settings.first_play_penalty as f32,
            focus: settings.value_focus as f32,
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

    /// Counts a visit of `node` and renews its mean. Proves it if a child wins.
    pub fn back_up(&self, node: &Node, children: &[Node]) {
        let (mut visits, mut weight, mut wins) = (0.0, f32::MIN_POSITIVE, 0.0);
        for child in children {
            let estimate = child.estimate();
            let (count, mean) = match child.link().proved() {
                Some(true) => return node.prove(false),
                _ if estimate.visits == 0 => continue,
                Some(false) => (1.0, 0.0),
                None => (estimate.visits as f32, estimate.mean),
            };
            // A poor move got its visits for the sake of exploring, and would not be played.
            let share = count * (self.focus * mean).exp();
            visits += count;
            weight += share;
            wins += share * (1.0 - mean);
        }
        node.record((node.evaluation() + visits * wins / weight) / (1.0 + visits));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_over(children: &[(u32, f32)], value_focus: f64) -> f32 {
        let visited = |&(visits, mean): &(u32, f32)| {
            let child = Node::default();
            (0..visits).for_each(|_| child.record(mean));
            child
        };
        let node = Node::default();
        node.set_evaluation(1.0);
        let puct = Puct::new(&Settings { value_focus, ..Settings::default() });
        puct.back_up(&node, &children.iter().map(visited).collect::<Vec<_>>());
        node.estimate().mean
    }

    #[test]
    fn focus_moves_a_mean_from_the_average_of_the_replies_towards_the_best() {
        let replies = [(6, 0.2), (0, 0.0), (3, 0.8)];
        let [average, best] = [1.0 + 6.0 * 0.8 + 3.0 * 0.2, 1.0 + 9.0 * 0.2].map(|sum| sum / 10.0);
        assert!((mean_over(&replies, 0.0) - average).abs() < 1e-4);
        assert!((mean_over(&replies, 20.0) - best).abs() < 1e-4);
        assert!((best + 0.05..average - 0.05).contains(&mean_over(&replies, 3.0)));
    }
}
