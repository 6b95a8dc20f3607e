//! In which order a position's moves are tried, and how hard each is expected to be.
//!
//! The network's policy gives the order and its value the focus, as in Gao, Müller and Hayward,
//! "Focused depth-first proof number search using convolutional neural networks for the game of
//! Hex" (2017). Both also give the numbers of the moves not yet tried, so that the search neither
//! looks at an unlikely move nor tries to prove an unlikely result until it must.

use super::entry::Numbers;
use super::{DfpnParams, MoveOrder};
use crate::board::{Cell, CellSet};
use crate::knowledge::Analyzer;
use crate::net::Evaluation;

/// The moves whose order is kept. Any others follow in row order.
const RANKED_MOVES: usize = 32;
/// With fewer live moves, the network gives only their order.
const MIN_NETWORK_MOVES: usize = 3;
/// Under the network, the number of a result that is certain. It leaves room for fractions.
const UNIT: f32 = 8.0;
/// Added to each side's chances, which bounds the numbers.
const DOUBT: f32 = 0.01;
/// A move is harder than the best by the ratio of their priors to this power.
const PRIOR_POWER: f32 = 0.7;
/// The logarithm of that factor is stored in these steps.
const STEPS_PER_LOGARITHM: f32 = 45.0;

#[derive(Clone, Copy)]
pub struct Ranking {
    /// Best first; the rest of the array repeats the best.
    order: [Cell; RANKED_MOVES],
    /// How much harder than the best each is to win with.
    handicaps: [u8; RANKED_MOVES],
    /// The proof and disproof numbers of the position after the best move, until it is analysed.
    untried: [u16; 2],
}

impl Ranking {
    pub const NONE: Self = Self { order: [Cell::at(0, 0); _], handicaps: [0; _], untried: [1; 2] };

    /// Ranks `moves`, of which lemmas have left only `live`. `scored` is scratch memory.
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
        if live < MIN_NETWORK_MOVES {
            return Self { untried: [UNIT as u16; 2], ..ordered };
        }
        let handicap = |logit: f32| (scored[0].1 - logit) * PRIOR_POWER * STEPS_PER_LOGARITHM;
        let handicaps = std::array::from_fn(|rank| {
            scored.get(rank).map_or(u8::MAX, |&(_, logit)| handicap(logit) as u8)
        });
        let chances = [1.0 - evaluation.win_rate, evaluation.win_rate];
        let untried = chances.map(|chance| ((UNIT / (chance + DOUBT)) as u16).max(1));
        Self { handicaps, untried, ..ordered }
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

    /// What so many untried moves add to the disproof number.
    pub fn cost_to_refute(&self, moves: usize) -> u32 {
        moves as u32 * u32::from(self.untried[0])
    }

    /// The best of `moves`, with the numbers of the position after it until that is analysed.
    pub fn best_of(&self, moves: CellSet) -> Option<(Cell, Numbers)> {
        let mut ranked = self.order.into_iter().zip(self.handicaps);
        let (cell, handicap) = ranked
            .find(|&(cell, _)| moves.contains(cell))
            .or_else(|| Some((moves.first()?, self.handicaps[RANKED_MOVES - 1])))?;
        let factor = (f32::from(handicap) / STEPS_PER_LOGARITHM).exp();
        let disproof = (f32::from(self.untried[1]) * factor) as u32;
        Some((cell, Numbers { proof: self.untried[0].into(), disproof }))
    }

    /// How many of the `live` moves the search is focused on. A position that looks lost needs
    /// few, because all its moves must be refuted anyway.
    pub fn window_size(&self, live: usize, params: &DfpnParams) -> usize {
        let share = match params.move_order {
            MoveOrder::Resistance => params.widening_factor,
            MoveOrder::Network => {
                let win_rate = f64::from(UNIT / f32::from(self.untried[1]) - DOUBT);
                params.network_widening.min(2.0 * win_rate)
            }
        };
        params.widening_base as usize + (share * live as f64).ceil() as usize
    }

    pub fn mapped(self, image: impl Fn(Cell) -> Cell) -> Self {
        Self { order: self.order.map(image), ..self }
    }
}
