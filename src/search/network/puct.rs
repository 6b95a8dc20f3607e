//! Pick and values under the network: PUCT (Rosin, 2011; Silver et al., 2017).
//!
//! A node's mean is recomputed from its children after each visit, not summed along the way. So a
//! move that is refuted stops counting at once, and racing threads lose nothing for long.

use super::history::{History, Turn};
use super::node::Certainty;
use super::{NetworkNode, NetworkParams};
use crate::board::Color;
use crate::search::node::{Node, PRIOR_SCALE, Pick};

/// The visits from which exploration grows with their logarithm.
const GROWTH_VISITS: f32 = 500.0;

/// The most urgent of the `children` of `parent`.
pub fn select(
    params: &NetworkParams,
    history: &History,
    parent: &NetworkNode,
    children: &[NetworkNode],
    turn @ Turn { mover, .. }: Turn,
) -> Pick {
    // The history moves weight among the priors, but leaves their sum as it is.
    let shifted =
        |child: &NetworkNode| f32::from(child.prior()) * history.factor(turn, child.cell(), params);
    let (plain_sum, shifted_sum) = children.iter().fold((1.0, 1.0), |sums, child| {
        (sums.0 + f32::from(child.prior()), sums.1 + shifted(child))
    });
    let total = parent.estimate();
    let visits = total.visits as f32;
    let weight = params.puct_constant as f32
        + params.puct_growth as f32 * libm::log1pf(visits / GROWTH_VISITS);
    let evidence = visits.max(1.0) * parent.certainty().mean;
    let exploration = weight * evidence.sqrt() / PRIOR_SCALE * (plain_sum / shifted_sum);
    let mut best_tried: Option<(f32, usize)> = None;
    let mut best_untried: Option<(f32, usize)> = None;
    let mut tried_priors = 0.0;
    for (index, child) in children.iter().enumerate() {
        let (estimate, pending, prior) = (child.estimate(), child.pending(), shifted(child));
        match child.winner() {
            Some(winner) if winner == mover => return Pick::Decided(mover),
            Some(_) => {}
            None if estimate.visits + pending == 0 => {
                if best_untried.is_none_or(|(highest, _)| prior > highest) {
                    best_untried = Some((prior, index));
                }
                continue;
            }
            None => {
                // Pending simulations count as losses.
                let visits = (estimate.visits + pending) as f32;
                let mean = estimate.mean * estimate.visits as f32 / visits;
                let urgency = mean + exploration * prior / (1.0 + visits * child.certainty().mean);
                if best_tried.is_none_or(|(highest, _)| urgency > highest) {
                    best_tried = Some((urgency, index));
                }
            }
        }
        tried_priors += f32::from(child.prior());
    }
    let penalty = params.first_play_penalty as f32 * (tried_priors / PRIOR_SCALE).sqrt();
    let untried = |prior: f32| 1.0 - total.mean - penalty + exploration * prior;
    // No number, however wrong, can make an open move look refuted.
    match (best_tried, best_untried) {
        (Some((urgency, _)), Some((prior, index))) if untried(prior) > urgency => Pick::Try(index),
        (Some((_, index)), _) | (None, Some((_, index))) => Pick::Try(index),
        (None, None) => Pick::Decided(!mover),
    }
}

/// Counts a visit of `node` and renews its mean, or proves it if a move of `mover` wins there.
pub fn back_up(params: &NetworkParams, node: &NetworkNode, children: &[NetworkNode], mover: Color) {
    let (mut visits, mut evidence, mut weight, mut wins) = (0.0, 0.0, f32::MIN_POSITIVE, 0.0);
    for child in children {
        let estimate = child.estimate();
        let (count, mean) = match child.winner() {
            Some(winner) if winner == mover => return node.prove(mover),
            _ if estimate.visits == 0 => continue,
            Some(_) => (1.0, 0.0),
            None => (estimate.visits as f32, estimate.mean),
        };
        let worth = count * child.certainty().mean;
        // A poor move got its visits for the sake of exploring, and would not be played.
        let by_visits = (params.visit_focus as f32 - 1.0) * libm::logf(count);
        let share = worth * libm::expf(params.value_focus as f32 * mean + by_visits);
        visits += count;
        evidence += worth;
        weight += share;
        wins += share * (1.0 - mean);
    }
    let own = node.certainty().own;
    node.set_certainty(Certainty { own, mean: (own + evidence) / (1.0 + visits) });
    node.record((own * node.evaluation() + evidence * wins / weight) / (own + evidence));
}

/// Tells the `history` how the move `child` compares with its `parent`'s other moves.
pub fn note_result(
    params: &NetworkParams,
    history: &History,
    parent: &NetworkNode,
    child: &NetworkNode,
    turn: Turn,
) {
    let (position, tried) = (parent.estimate(), child.estimate());
    // The first move that is tried has nothing to be compared with.
    if params.history_weight + params.reply_history > 0.0 && position.visits > 2 {
        let win_rate = child.winner().map_or(tried.mean, |winner| f32::from(winner == turn.mover));
        let win_rates = [win_rate, 1.0 - position.mean];
        history.note((turn, child.cell()), tried.visits, win_rates, params);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_over(children: &[(u32, f32)], value_focus: f64) -> f32 {
        let visited = |&(visits, mean): &(u32, f32)| {
            let child = NetworkNode::default();
            (0..visits).for_each(|_| child.record(mean));
            child
        };
        let node = NetworkNode::default();
        node.record_evaluation(1.0, 1.0);
        let params = NetworkParams { value_focus, visit_focus: 1.0, ..NetworkParams::default() };
        back_up(&params, &node, &children.iter().map(visited).collect::<Vec<_>>(), Color::Black);
        node.estimate().mean
    }

    #[test]
    fn a_sure_evaluation_counts_for_more_visits() {
        let [node, sure, unsure] = [(0.5, 1.0), (0.2, 4.0), (0.8, 0.5)].map(|(mean, certainty)| {
            let node = NetworkNode::default();
            node.record_evaluation(mean, certainty);
            node
        });
        let params = NetworkParams { value_focus: 0.0, ..NetworkParams::default() };
        back_up(&params, &node, &[sure, unsure], Color::Black);
        assert!((node.estimate().mean - (0.5 + 4.0 * 0.8 + 0.5 * 0.2) / 5.5).abs() < 1e-4);
        assert!((node.certainty().mean - 5.5 / 3.0).abs() < 1e-4);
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
