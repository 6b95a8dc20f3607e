//! Ratings from the games among several engines, by the model of Bradley and Terry (1952).
//!
//! Each meeting gets one more game, half won by each side, so that a clean sweep has a finite
//! rating. Newton's method finds the peak of the likelihood, and its curvature there gives the
//! intervals. Games count as independent, which errs on the wide side when openings are lopsided.

use std::f64::consts::LN_10;

use super::pairs::{Elo, Z_95};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
const ITERATIONS: usize = 100;

/// Each engine's lead over engine 0. A meeting is two engines and their wins; together the
/// meetings must link all `count` engines.
pub(super) fn ratings(count: usize, meetings: &[([usize; 2], [usize; 2])]) -> Vec<Elo> {
    let mut logits = vec![0.0; count];
    let mut covariance = Vec::new();
    for _ in 0..ITERATIONS {
        let mut slope = vec![0.0; count];
        let mut curvature = vec![vec![0.0; count]; count];
        for &([a, b], [wins, losses]) in meetings {
            let games = (wins + losses + 1) as f64;
            let chance = 1.0 / (1.0 + f64::exp(logits[b] - logits[a]));
            let surplus = wins as f64 + 0.5 - games * chance;
            let weight = games * chance * (1.0 - chance);
            for (one, other, surplus) in [(a, b, surplus), (b, a, -surplus)] {
                slope[one] += surplus;
                curvature[one][one] += weight;
                curvature[one][other] -= weight;
            }
        }
        covariance = anchored_inverse(curvature);
        let step_of = |row: &Vec<f64>| row.iter().zip(&slope).map(|(x, y)| x * y).sum::<f64>();
        let steps: Vec<f64> = covariance.iter().map(step_of).collect();
        // A long step could overshoot to where the likelihood is flat.
        let damping = steps.iter().fold(1.0, |longest, step| step.abs().max(longest));
        logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / damping);
    }
    let rate = |engine: usize| {
        let estimate = ELO_PER_LOGIT * logits[engine];
        let error = ELO_PER_LOGIT * Z_95 * covariance[engine][engine].sqrt();
        Elo { estimate, low: estimate - error, high: estimate + error }
    };
    (0..count).map(rate).collect()
}

/// Inverts all but row and column 0, which become zero, by Gauss-Jordan elimination in place. That
/// part is positive definite, so it needs no pivoting.
fn anchored_inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    matrix[0].fill(0.0);
    for row in &mut matrix {
        row[0] = 0.0;
    }
    for pivot in 1..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let scaled: Vec<f64> = matrix[pivot].iter().map(|entry| entry / divisor).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&scaled).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[pivot] = scaled;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::board::exhaustive::seeded;
    use crate::tournament::pairs::expected_score;

    #[test]
    fn along_a_chain_of_meetings_leads_and_variances_add_up() {
        let elos = ratings(3, &[([0, 1], [10, 30]), ([1, 2], [0, 500_000])]);
        assert_eq!(elos[0], Elo { estimate: 0.0, low: 0.0, high: 0.0 });
        let lead = 400.0 * (f64::log10(30.5 / 10.5) + f64::log10(500_000.5 / 0.5));
        let variance = [10.5, 30.5, 0.5, 500_000.5].map(f64::recip).iter().sum::<f64>();
        assert!((elos[2].estimate - lead).abs() < 1e-3, "{elos:?}");
        assert!((elos[2].high - lead - ELO_PER_LOGIT * Z_95 * variance.sqrt()).abs() < 1e-3);
    }

    #[test]
    fn in_round_robins_the_intervals_cover_the_truth_about_95_times_in_100() {
        let truth = [0.0, 40.0, 300.0, -200.0];
        let mut rng = seeded(1);
        let mut covered = 0;
        for _ in 0..400 {
            let meetings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(|[a, b]| {
                let chance = expected_score(truth[a] - truth[b]);
                let wins = (0..40).filter(|_| rng.random_bool(chance)).count();
                ([a, b], [wins, 40 - wins])
            });
            let rated = ratings(4, &meetings).into_iter().zip(truth).skip(1);
            covered += rated.filter(|(elo, truth)| (elo.low..elo.high).contains(truth)).count();
        }
        assert!((1110..1176).contains(&covered), "{covered} of 1200");
    }
}
