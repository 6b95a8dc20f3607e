//! The parameters of the search under playouts.

use crate::params::params;

params! {
    /// How the search under playouts selects moves and grows its tree.
    PlayoutParams {
        use_rave: bool = true, (), "Playouts: blend all-moves-as-first (AMAF) statistics into selection.";
        use_bridge_reply: bool = true, (), "Playouts: answer intrusions into bridges.";
        expand_threshold: u64 = 12, 0..=u64::MAX, "Playouts: visits at which a leaf gets children; 0 counts as 1.";
        uct_bias_constant: f64 = 0.18, 0.0..=10.0, "Playouts: weight of exploration.";
        progressive_bias: f64 = 1.3, 0.0..=100.0, "Playouts: weight of the prior, which fades with the root of a move's visits.";
        rave_weight_initial: f64 = 0.7, 0.001..=1000.0, "Playouts: the visits that one AMAF playout is worth at first.";
        rave_weight_final: f64 = 1100.0, 1.0..=1e9, "Playouts: the most visits that all AMAF playouts together are worth.";
        knowledge_threshold: u64 = 250, 0..=u64::MAX, "Playouts: visits at which a node is analysed. Under either evaluator, 0 turns knowledge and the solver off.";
    }
}
