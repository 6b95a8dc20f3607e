//! How much an evaluation counts, by the error that the network expects of it.
//!
//! This is the uncertainty weighting of Wu's "KataGo methods". Where a fight is unsettled, a node
//! takes more visits before it is believed, and gets more before its neighbours do.

use libm::powf;

use crate::net::Evaluation;

/// The usual error of an even position. That of a lopsided one is smaller, by its win rate's spread.
const USUAL_ERROR: f32 = 0.13;
/// These keep a decided position from seeming either sure or unsure without bound.
const LEAST_VARIANCE: f32 = 0.01;
const LEAST_ERROR: f32 = 0.015;
const LEAST: f32 = 0.15;
const MOST: f32 = 8.0;

/// The visits that `evaluation` is worth. That is 1 if its error is the usual one, or unknown.
pub fn of(&Evaluation { win_rate, error, .. }: &Evaluation, power: f32) -> f32 {
    let usual = USUAL_ERROR * (4.0 * win_rate * (1.0 - win_rate) + LEAST_VARIANCE).sqrt();
    let certainty = error.map(|error| powf(usual / (error + LEAST_ERROR), power));
    certainty.filter(|it| !it.is_nan()).map_or(1.0, |it| it.clamp(LEAST, MOST))
}
