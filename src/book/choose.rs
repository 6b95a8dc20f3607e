//! The moves of a book that are equally good to play.

use super::{Score, Worth};
use crate::board::{CellSet, Size};

/// A move's win rate gets a bonus of this much times the logarithm of the simulations behind it.
/// That favours sure values over lucky ones, and lines in which the book goes on.
const WORK_WEIGHT: f64 = 0.01;

/// The proved wins, or else the estimates within `margin` of the best.
pub fn best_moves(scores: &[Score], margin: f64) -> Vec<Score> {
    let wins: Vec<_> = scores.iter().copied().filter(|score| score.worth == Worth::Win).collect();
    if wins.is_empty() { best_estimates(scores, margin, Worth::win_rate) } else { wins }
}

/// Those of `scores` that lie nearest to the centre.
pub fn most_central(scores: &[Score], size: Size) -> Vec<Score> {
    let steps_to_twin = |Score { cell, .. }: &Score| {
        let twin = size.rotate(*cell);
        let across = cell.column() as isize - twin.column() as isize;
        let down = cell.row() as isize - twin.row() as isize;
        across.abs().max(down.abs()).max((across + down).abs())
    };
    let least = scores.iter().map(steps_to_twin).min();
    scores.iter().copied().filter(|score| Some(steps_to_twin(score)) == least).collect()
}

/// The first moves to play when the opponent may swap, given a score for each cell of `size`.
pub fn even_openings(scores: &[Score], size: Size, margin: f64) -> Vec<Score> {
    let estimates = best_estimates(scores, margin, |worth| -worth.imbalance());
    if !estimates.is_empty() {
        return estimates;
    }
    // Under the swap rule, every proved opening loses to the right decision. That decision is
    // hardest to make where winning cells border on losing ones.
    let wins = scores.iter().filter(|score| score.worth == Worth::Win);
    let wins: CellSet = wins.map(|score| score.cell).collect();
    let losses = size.cells() - wins;
    let border = wins.grown(losses) & losses | losses.grown(wins) & wins;
    scores.iter().copied().filter(|one| border.is_empty() || border.contains(one.cell)).collect()
}

fn best_estimates(scores: &[Score], margin: f64, value: impl Fn(Worth) -> f64) -> Vec<Score> {
    let estimates = scores.iter().copied().filter(|score| !score.worth.is_proved());
    let merit = |score: Score| value(score.worth) + credit_for_work(score.work);
    let best = estimates.clone().map(merit).fold(f64::NEG_INFINITY, f64::max);
    estimates.filter(|&score| merit(score) >= best - margin).collect()
}

pub(super) fn credit_for_work(work: u64) -> f64 {
    WORK_WEIGHT * (work as f64).ln_1p()
}
