//! The classical player: iterative deepening alpha-beta over the moves that knowledge leaves.
//!
//! It follows Hexy (Anshelevich, "A hierarchical approach to computer Hex", 2002) and Wolve
//! (Henderson, "Playing and solving the game of Hex", 2010), or with two-distance, Queenbee (van
//! Rijswijck, 2000). Invariant: a score is infinite only if it is proved, so a narrow search never
//! makes a false proof. Nothing is random, and nothing is kept from one move to the next.

mod evaluate;
mod glance;
mod negamax;
mod params;
mod root;
#[cfg(test)]
mod tests;

pub use glance::order_at_a_glance;
pub use params::{AlphaBetaParams, Evaluation};
pub use root::{Task, search};

/// A score for the player to move, as the logarithm of the odds of winning. So 0 is an even game.
type Score = f32;

const WIN: Score = Score::INFINITY;
const LOSS: Score = Score::NEG_INFINITY;
