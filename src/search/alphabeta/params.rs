//! The parameters of the classical player.

use crate::params::{choice, params};

choice! {
    /// What the classical player makes of a position.
    Evaluation {
        /// Electrical resistance over virtual connections, as in Hexy, Six and Wolve
        Resistance = "resistance",
        /// Distance to the edges by second-best neighbours, as in Queenbee
        TwoDistance = "two-distance",
    }
}

params! {
    /// How the classical player searches.
    AlphaBetaParams {
        evaluation: Evaluation = Evaluation::Resistance, (), "What the classical player makes of a position.";
        max_depth: u64 = 361, 1..=361, "The most moves that it looks ahead.";
        ply_width: u64 = 12, 1..=361, "The moves that it tries in a position, not counting those proved to lose.";
    }
}
