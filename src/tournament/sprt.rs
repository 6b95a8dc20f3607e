//! The sequential probability ratio test (Wald, 1945), on pairs of games.
//!
//! How often a pair splits is unknown, so each hypothesis gets the rate that suits it best: the
//! generalised test that Van den Bergh brought to chess testing. Pairs count in the order of the
//! schedule and a decision is final, so it does not depend on which games happened to end first.

use serde::{Deserialize, Serialize};

use super::pairs::{Pairs, expected_score};

/// A test of whether the first engine leads by `elo0` or by `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The lead under the hypothesis H0.
    pub elo0: f64,
    /// The lead under H1, which must be larger.
    pub elo1: f64,
    /// The chance to accept H1 when H0 is true.
    pub alpha: f64,
    /// The chance to accept H0 when H1 is true.
    pub beta: f64,
}

impl Sprt {
    pub(super) fn check(&self) -> Result<(), String> {
        let are_rising = -1000.0 <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= 1000.0;
        if !are_rising {
            Err("the SPRT needs two rising leads from -1000 to 1000 Elo".into())
        } else if ![self.alpha, self.beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
            Err("the SPRT needs chances of error above 0 and below 0.5".into())
        } else {
            Ok(())
        }
    }
}

/// What an [`Sprt`] may accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The lead is `elo0`.
    H0,
    /// The lead is `elo1`.
    H1,
}

/// A test under way.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct SprtState {
    /// What is tested.
    #[serde(flatten)]
    pub test: Sprt,
    /// The pairs that have counted.
    pub pairs: Pairs,
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    /// H0 is accepted when the ratio falls to this.
    pub lower_bound: f64,
    /// H1 is accepted when it rises to this.
    pub upper_bound: f64,
    /// The decision, once there is one.
    pub accepted: Option<Hypothesis>,
}

impl SprtState {
    pub(super) fn new(test: Sprt) -> Self {
        Self {
            test,
            pairs: Pairs::default(),
            llr: 0.0,
            lower_bound: (test.beta / (1.0 - test.alpha)).ln(),
            upper_bound: ((1.0 - test.beta) / test.alpha).ln(),
            accepted: None,
        }
    }

    /// Counts the next pair of the schedule. The test must be undecided.
    pub(super) fn add(&mut self, wins: [bool; 2]) {
        self.pairs.add(wins);
        let likelihood = |elo| self.pairs.log_likelihood(expected_score(elo));
        self.llr = likelihood(self.test.elo1) - likelihood(self.test.elo0);
        if self.llr >= self.upper_bound {
            self.accepted = Some(Hypothesis::H1);
        } else if self.llr <= self.lower_bound {
            self.accepted = Some(Hypothesis::H0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::seeded;
    use rand::RngExt;

    #[test]
    fn wrong_decisions_are_as_rare_as_asked() {
        let test = Sprt { elo0: 0.0, elo1: 40.0, alpha: 0.05, beta: 0.1 };
        let mut rng = seeded(1);
        for (elo, wrong, expected) in [(0.0, Hypothesis::H1, 50), (40.0, Hypothesis::H0, 100)] {
            let mut decide = || {
                let mut state = SprtState::new(test);
                while state.accepted.is_none() {
                    // The opening favours Black by a wide margin.
                    let score = expected_score(elo);
                    state.add([score + 0.25, score - 0.25].map(|chance| rng.random_bool(chance)));
                }
                state.accepted
            };
            let errors = (0..1000).filter(|_| decide() == Some(wrong)).count();
            assert!((expected / 2..expected * 13 / 10).contains(&errors), "{elo}: {errors}");
        }
    }
}
