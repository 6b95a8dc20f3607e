//! Pick under playouts. A child's score is its mean blended with its AMAF value, plus a term
//! for exploration and a prior that fades with its visits.
//!
//! The blend is Gelly and Silver's RAVE (2011), and the prior is Chaslot's progressive bias (2008).

use super::{PlayoutNode, PlayoutParams};
use crate::board::Color;
use crate::search::node::{Node, PRIOR_SCALE, Pick};

/// AMAF starts from this many imagined playouts at the parent's win rate.
const AMAF_PRIOR_VISITS: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Rave {
    exploration: f32,
    prior_weight: f32,
    /// The AMAF playouts that count as one visit.
    amaf_per_visit: f32,
    /// One over the most visits that AMAF can count as.
    amaf_saturation: f32,
}

impl Rave {
    pub fn new(params: &PlayoutParams) -> Self {
        Self {
            exploration: params.uct_bias_constant as f32,
            prior_weight: params.progressive_bias as f32 / PRIOR_SCALE,
            amaf_per_visit: 1.0 / params.rave_weight_initial as f32,
            amaf_saturation: 1.0 / params.rave_weight_final as f32,
        }
    }

    /// The most urgent of the `children` of `parent`, which are moves of `mover`.
    pub fn select(&self, parent: &PlayoutNode, children: &[PlayoutNode], mover: Color) -> Pick {
        let total = parent.score();
        let exploration = self.exploration * libm::logf(total.visits as f32 + 1.0).sqrt();
        let mover_win_rate =
            ((total.visits - total.wins) as f32 + 1.0) / (total.visits as f32 + 2.0);
        let imagined_wins = AMAF_PRIOR_VISITS * mover_win_rate;
        let mut best = (f32::NEG_INFINITY, Pick::Decided(!mover));
        for (index, child) in children.iter().enumerate() {
            match child.winner() {
                Some(winner) if winner == mover => return Pick::Decided(mover),
                Some(_) => continue,
                None => {}
            }
            let (score, amaf) = (child.score(), child.amaf());
            let bias = self.prior_weight * f32::from(child.prior());
            let amaf_visits = amaf.visits as f32 + AMAF_PRIOR_VISITS;
            let amaf_wins = amaf.wins as f32 + imagined_wins;
            let urgency = if score.visits == 0 {
                amaf_wins / amaf_visits + bias
            } else {
                let visits = score.visits as f32;
                let root = visits.sqrt();
                // What one real visit weighs, counted in AMAF playouts.
                let weight = self.amaf_per_visit + amaf_visits * self.amaf_saturation;
                let wins = score.wins as f32 + exploration * root;
                (amaf_wins + weight * wins) / (amaf_visits + weight * visits) + bias / (root + 0.5)
            };
            if urgency > best.0 {
                std::hint::cold_path();
                best = (urgency, Pick::Try(index));
            }
        }
        best.1
    }
}
