//! Elo from pairs of games.
//!
//! The two games of a pair share an opening, so they are not independent: a lopsided opening
//! splits its pair whoever plays. Pairs are independent, and in Hex, which has no draws, they have
//! three outcomes. The interval is the score interval for paired proportions (Tango, Statistics in
//! Medicine 17, 1998). It takes the variance at each candidate score and not at the observed one,
//! so it keeps a width when every pair ends alike.

use serde::Serialize;

/// The 97.5th percentile of the normal distribution.
pub(super) const Z_95: f64 = 1.959_964;

/// How many pairs the first engine won 2-0, split and lost 0-2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pairs {
    /// The pairs in which it won both games.
    pub won: usize,
    /// The pairs in which it won one.
    pub split: usize,
    /// The pairs in which it won none.
    pub lost: usize,
}

/// A difference in rating with its 95% interval. A clean sweep makes it and one end infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Elo {
    /// The likeliest difference.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

/// The share of games that a player wins who is `elo` stronger.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

impl Pairs {
    /// Counts a pair, given whether the first engine won each game.
    pub(super) fn add(&mut self, wins: [bool; 2]) {
        match wins {
            [true, true] => self.won += 1,
            [false, false] => self.lost += 1,
            _ => self.split += 1,
        }
    }

    /// The number of pairs.
    pub const fn count(self) -> usize {
        self.won + self.split + self.lost
    }

    fn score(self) -> f64 {
        (self.won as f64 + self.split as f64 / 2.0) / self.count() as f64
    }

    /// The likeliest chances to win, split and lose a pair among those with the mean `score`.
    fn likeliest_chances(self, score: f64) -> [f64; 3] {
        let (won, lost, count) = (self.won as f64, self.lost as f64, self.count() as f64);
        let lead = 2.0 * score - 1.0;
        // The likelihood peaks where 2 count loss_chance^2 + linear loss_chance + constant = 0.
        let linear = (2.0 * count - won + lost) * lead - won - lost;
        let constant = -lost * lead * (1.0 - lead);
        let root = (linear * linear - 8.0 * count * constant).max(0.0).sqrt();
        let loss_chance = (root - linear) / (4.0 * count);
        [loss_chance + lead, 1.0 - lead - 2.0 * loss_chance, loss_chance]
    }

    /// The greatest log-likelihood of these pairs if the true score is `score`.
    pub(super) fn log_likelihood(self, score: f64) -> f64 {
        let outcomes = [self.won, self.split, self.lost].into_iter();
        let seen = outcomes.zip(self.likeliest_chances(score)).filter(|&(count, _)| count > 0);
        seen.map(|(count, chance)| count as f64 * chance.ln()).sum()
    }

    fn is_plausible(self, score: f64) -> bool {
        let [win, split, _] = self.likeliest_chances(score);
        let variance = win + split / 4.0 - score * score;
        (self.score() - score).powi(2) * self.count() as f64 <= Z_95 * Z_95 * variance
    }

    /// The last plausible score on the way from the observed one to `outside`.
    fn interval_end(self, mut outside: f64) -> f64 {
        let mut inside = self.score();
        for _ in 0..50 {
            let middle = f64::midpoint(inside, outside);
            if self.is_plausible(middle) { inside = middle } else { outside = middle }
        }
        inside
    }

    /// The first engine's lead, once a pair is complete.
    pub(super) fn elo(self) -> Option<Elo> {
        (self.count() > 0).then(|| Elo {
            estimate: elo_of(self.score()),
            low: elo_of(self.interval_end(0.0)),
            high: elo_of(self.interval_end(1.0)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_outcomes(count: usize) -> impl Iterator<Item = Pairs> {
        (0..=count).flat_map(move |won| {
            (0..=count - won).map(move |split| Pairs { won, split, lost: count - won - split })
        })
    }

    fn chance_of_sequence(pairs: Pairs, [win, split, lose]: [f64; 3]) -> f64 {
        win.powi(pairs.won as i32) * split.powi(pairs.split as i32) * lose.powi(pairs.lost as i32)
    }

    #[test]
    fn the_closed_form_finds_the_peak_of_the_likelihood() {
        for pairs in all_outcomes(6) {
            for score in [0.1_f64, 0.5, 0.52, 0.8] {
                let least = (2.0 * score - 1.0).max(0.0);
                let peak = (0..=2000)
                    .map(|step| least + (score - least) * f64::from(step) / 2000.0)
                    .map(|win| [win, 2.0 * (score - win), 1.0 - 2.0 * score + win])
                    .map(|chances| chance_of_sequence(pairs, chances))
                    .fold(0.0, f64::max);
                assert!((pairs.log_likelihood(score) - peak.ln()).abs() < 1e-4, "{pairs:?}");
            }
        }
    }

    #[test]
    fn the_interval_covers_the_truth_about_95_times_in_100() {
        let factorial = |n: usize| (1..=n).map(|factor| factor as f64).product::<f64>();
        for chances in [[0.25, 0.5, 0.25], [0.1, 0.85, 0.05], [0.64, 0.32, 0.04], [0.9, 0.1, 0.0]] {
            let truth = elo_of(chances[0] + chances[1] / 2.0);
            let coverage: f64 = all_outcomes(40)
                .filter(|pairs| pairs.elo().is_some_and(|elo| (elo.low..elo.high).contains(&truth)))
                .map(|pairs| {
                    let ties = [pairs.won, pairs.split, pairs.lost].map(factorial);
                    chance_of_sequence(pairs, chances) * factorial(40)
                        / ties.iter().product::<f64>()
                })
                .sum();
            assert!((0.94..0.99).contains(&coverage), "{chances:?}: {coverage}");
        }
    }

    #[test]
    fn one_sided_results_keep_an_interval() {
        let wilson = elo_of(20.0 / (20.0 + Z_95 * Z_95));
        let swept = Pairs { won: 20, split: 0, lost: 0 }.elo().unwrap();
        assert_eq!([swept.estimate, swept.high].map(|elo| elo == f64::INFINITY), [true; 2]);
        assert!((swept.low - wilson).abs() < 1e-6, "{swept:?}");
        let routed = Pairs { won: 0, split: 0, lost: 20 }.elo().unwrap();
        assert!(routed.low == f64::NEG_INFINITY && (routed.high + wilson).abs() < 1e-6);
        let level = Pairs { won: 0, split: 20, lost: 0 }.elo().unwrap();
        assert!(level.estimate == 0.0 && level.low < -50.0 && level.high > 50.0, "{level:?}");
        assert_eq!(Pairs::default().elo(), None);
    }

    #[test]
    fn three_wins_in_four_are_191_elo() {
        let elo = Pairs { won: 5, split: 5, lost: 0 }.elo().unwrap();
        assert!((elo.estimate - 190.85).abs() < 0.01);
        assert!((expected_score(elo.estimate) - 0.75).abs() < 1e-9);
    }
}
