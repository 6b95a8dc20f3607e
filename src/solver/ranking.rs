//! In which order a position's moves are tried, and how hard each is expected to be.
//!
//! The network's policy orders the moves, and its value sets how many of them the search focuses
//! on, as in Gao, Müller and Hayward, "Focused depth-first proof number search using convolutional
//! neural networks for the game of Hex" (2017).
//!
//! Both also set the starting numbers of moves that have not been tried. So the search does not
//! look at an unlikely move, or try to prove an unlikely result, until it must.
//!
//! The solver's network has learned to doubt a win by the logarithm of the work that its proof
//! takes. So the starting numbers also grow exponentially with the doubt, much as in Wu et al.,
//! "AlphaZero-based proof cost network to aid game solving" (2022).

use super::entry::Numbers;
use super::{DfpnParams, MoveOrder};
use crate::board::{Cell, CellSet};
use crate::knowledge::Analyzer;
use crate::net::Evaluation;

/// The moves whose order is kept. Any others follow in row order.
const RANKED_MOVES: usize = 32;
/// With fewer live moves than this, the numbers follow the length of a proof but not its chance.
const MIN_NETWORK_MOVES: usize = 3;
/// The starting number of a result that the network is sure of. Less likely results get larger
/// numbers. It is above 1 so that whole numbers can express small differences.
const UNIT: f32 = 8.0;
/// This is added to each side's chance of winning, so that dividing by the chance gives a bounded
/// number.
const LEAST_CHANCE: f32 = 0.01;
/// The logarithm of a starting number rises by this many times the network's doubt of the result.
const LENGTH_PER_DOUBT: f32 = 14.0;
/// More doubt than this is about the winner, and says no more about the length of the proof.
const MAX_DOUBT_OF_LENGTH: f32 = 0.25;
/// A move counts as harder to win with than the best move by a factor: the ratio of their priors,
/// raised to this power.
const PRIOR_POWER: f32 = 0.7;
/// This share of that factor's logarithm still counts once the move has been tried. Otherwise a long
/// solve, whose numbers dwarf the starting ones, would share its work evenly among all moves.
const LASTING_SHARE: f32 = 5.0 / 7.0;
/// The logarithm of that factor is multiplied by this and stored in a byte.
const STEPS_PER_LOGARITHM: f32 = 45.0;

/// What a child's disproof number is multiplied by in its parent, in fixed point. It is at least 1.
#[derive(Clone, Copy)]
pub struct Weight(u64);

impl Weight {
    pub const ONE: Self = Self(256);

    /// Zero and infinity stand for results, so they stay, and no other number becomes one of them.
    pub fn times(self, number: u32) -> u32 {
        let most = (Numbers::INFINITY - 1).max(number);
        (u64::from(number) * self.0 / Self::ONE.0).min(most.into()) as u32
    }

    /// The least number that [`Weight::times`] takes to `threshold` or beyond.
    pub fn threshold_for(self, threshold: u32) -> u32 {
        if threshold == Numbers::INFINITY {
            return threshold;
        }
        (u64::from(threshold) * Self::ONE.0).div_ceil(self.0) as u32
    }
}

#[derive(Clone, Copy)]
pub struct Ranking {
    /// The moves, best first. If there are too few, the rest of the array repeats the best.
    order: [Cell; RANKED_MOVES],
    /// For each of those moves, how much harder it is to win with than the best, as a scaled
    /// logarithm.
    handicaps: [u8; RANKED_MOVES],
    /// The proof and disproof numbers of the position after the best move, until it is analysed.
    untried: [u16; 2],
    /// The mover's, which sets the size of the window.
    win_rate: f32,
}

impl Ranking {
    pub const NONE: Self =
        Self { order: [Cell::at(0, 0); _], handicaps: [0; _], untried: [1; 2], win_rate: 1.0 };

    /// Ranks `moves` by the network. `live` is the number of them that the lemmas have not refuted,
    /// and `scored` is a buffer.
    pub fn by_network(
        moves: CellSet,
        live: usize,
        evaluation: &Evaluation,
        scored: &mut Vec<(Cell, f32)>,
    ) -> Self {
        scored.clear();
        scored.extend(moves.iter().map(|cell| (cell, evaluation.logit(cell))));
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let ordered = Self::ordered(scored);
        let win_rate = evaluation.win_rate;
        let chances = [1.0 - win_rate, win_rate];
        if live < MIN_NETWORK_MOVES {
            return Self { untried: chances.map(|chance| proof_length(chance) as u16), ..ordered };
        }
        let handicap = |logit: f32| (scored[0].1 - logit) * PRIOR_POWER * STEPS_PER_LOGARITHM;
        let handicaps = std::array::from_fn(|rank| {
            scored.get(rank).map_or(u8::MAX, |&(_, logit)| handicap(logit) as u8)
        });
        let untried = chances.map(|chance| (proof_length(chance) / (chance + LEAST_CHANCE)) as u16);
        Self { handicaps, untried, win_rate, ..ordered }
    }

    /// Ranks the `moves` of the position that `analyzer` has just found open, with both colours'
    /// connections.
    pub fn by_resistance(
        moves: CellSet,
        analyzer: &mut Analyzer,
        scored: &mut Vec<(Cell, f32)>,
    ) -> Self {
        if moves.len() > 1 {
            analyzer.rank(moves, scored);
        } else {
            scored.clear();
            scored.extend(moves.iter().map(|cell| (cell, 0.0)));
        }
        Self::ordered(scored)
    }

    fn ordered(scored: &[(Cell, f32)]) -> Self {
        let order = std::array::from_fn(|rank| scored.get(rank).unwrap_or(&scored[0]).0);
        Self { order, ..Self::NONE }
    }

    /// The numbers of the position itself, while all its `live` moves are untried.
    pub fn numbers(&self, live: usize) -> Numbers {
        Numbers { proof: self.untried[1].into(), disproof: self.cost_to_refute(live) }
    }

    /// What this number of untried moves adds to the disproof number.
    pub fn cost_to_refute(&self, moves: usize) -> u32 {
        moves as u32 * u32::from(self.untried[0])
    }

    /// The best of `moves`, the starting numbers of the position after it, and its weight.
    pub fn best_of(&self, moves: CellSet) -> Option<(Cell, Numbers, Weight)> {
        let mut ranked = self.order.into_iter().zip(self.handicaps);
        let (cell, handicap) = ranked
            .find(|&(cell, _)| moves.contains(cell))
            .or_else(|| Some((moves.first()?, self.handicaps[RANKED_MOVES - 1])))?;
        let factor = |power: f32| libm::expf(power * f32::from(handicap) / STEPS_PER_LOGARITHM);
        let disproof = (f32::from(self.untried[1]) * factor(1.0 - LASTING_SHARE)) as u32;
        let weight = Weight((factor(LASTING_SHARE) * Weight::ONE.0 as f32) as u64);
        Some((cell, Numbers { proof: self.untried[0].into(), disproof }, weight))
    }

    /// How many of the `live` moves the search is focused on. A position that looks lost needs
    /// few, because all its moves must be refuted anyway.
    pub fn window_size(&self, live: usize, params: &DfpnParams) -> usize {
        let share = match params.move_order {
            MoveOrder::Resistance => params.widening_factor,
            MoveOrder::Network => params.network_widening.min(2.0 * f64::from(self.win_rate)),
        };
        params.widening_base as usize + (share * live as f64).ceil() as usize
    }

    pub fn mapped(self, image: impl Fn(Cell) -> Cell) -> Self {
        Self { order: self.order.map(image), ..self }
    }
}

/// The starting number of a result to which the network gives this `chance`, if the result is true.
fn proof_length(chance: f32) -> f32 {
    UNIT * libm::expf(LENGTH_PER_DOUBT * (1.0 - chance).min(MAX_DOUBT_OF_LENGTH))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If the two disagreed, a search would enter a child and leave it again without end.
    #[test]
    fn a_child_is_below_its_threshold_just_when_its_parent_sees_it_below() {
        let numbers = || (0..200).chain(Numbers::INFINITY - 3..=Numbers::INFINITY);
        for weight in [256, 257, 700, 14_000].map(Weight) {
            for (number, threshold) in numbers().flat_map(|it| numbers().map(move |at| (it, at))) {
                assert_eq!(
                    weight.times(number) < threshold,
                    number < weight.threshold_for(threshold)
                );
            }
        }
    }
}
