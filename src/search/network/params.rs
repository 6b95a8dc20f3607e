//! The parameters of the search under the network.

use crate::params::params;

params! {
    /// How the search under the network selects moves and grows its tree.
    NetworkParams {
        puct_constant: f64 = 0.42, 0.0..=10.0, "Network: weight of exploration.";
        puct_growth: f64 = 0.2, 0.0..=10.0, "Network: what that weight gains with the logarithm of a node's visits.";
        first_play_penalty: f64 = 0.06, 0.0..=1.0, "Network: how far below its parent's win rate an untried move starts.";
        policy_temperature: f64 = 1.0, 0.1..=10.0, "Network: above 1 flattens the priors.";
        root_temperature: f64 = 1.6, 0.1..=10.0, "Network: multiplies that temperature at the root, where a missed move costs most.";
        optimism: f64 = 1.2, 0.0..=10.0, "Network: how far the priors below the root lean to moves that may prove better than the position looks.";
        value_focus: f64 = 2.6, 0.0..=20.0, "Network: how much more a node's mean heeds its better moves; 0 goes by visits alone.";
        visit_focus: f64 = 1.4, 0.5..=2.0, "Network: the power of a move's visits in that mean.";
        certainty_power: f64 = 0.8, 0.0..=4.0, "Network: how much more an evaluation counts if its expected error is small; 0 counts all alike.";
        history_weight: f64 = 1.8, 0.0..=10.0, "Network: how far a move's results elsewhere in the tree shift its prior.";
        reply_history: f64 = 1.3, 0.0..=10.0, "Network: the same for its results in reply to the same move.";
        opponent_history: f64 = 0.5, 0.0..=1.0, "Network: the share of a move's shift that the opponent's move on that cell gets too.";
        analysis_threshold: u64 = 500, 1..=u64::MAX, "Network: visits at which a node is analysed, and gets every move worth considering.";
    }
}
