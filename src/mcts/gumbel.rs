//! The root of a self-play search, which improves on the policy even with few simulations.
//!
//! Danihelka, Guez, Schrittwieser and Silver, "Policy improvement by planning with Gumbel" (2022):
//! a few moves are sampled from the policy, and share the budget by sequential halving.

use rand::{Rng, RngExt};

use super::network_walk::{Guide, NetworkWalk};
use super::node::Node;
use super::prior::Priors;
use super::tree::Tree;
use crate::board::{Board, Cell, CellSet, Color};
use crate::control::Control;
use crate::net::{Cache, Network};
use crate::params::{Evaluator, Settings};
use crate::solver::{Scratch, Solver};

/// The logits that a whole win is worth, in the choice of a move and in the improved policy.
const CHOICE_GAIN: f32 = 30.0;
const POLICY_GAIN: f32 = 20.0;
/// Values differ less in lopsided positions, so those gains are raised there, by at most this.
const MAX_LOPSIDED_GAIN: f32 = 2.5;
/// Each target sharpens the policy that it starts from, so without this a move that was once
/// dismissed would never be tried again.
const ROOT_TEMPERATURE: f32 = 1.15;
const SIMULATIONS_PER_CANDIDATE: u32 = 5;
const BYTES: u64 = 16 << 20;

pub struct Gumbel<'a> {
    tree: Tree,
    cache: Cache,
    network: &'a Network,
    settings: &'a Settings,
    solver: &'a Solver,
    pub scratch: Scratch,
}

/// What a search teaches about its root, from the mover's view.
pub struct Lesson {
    pub best: Cell,
    /// Exactly 0 or 1 if `proved`.
    pub win_rate: f32,
    pub proved: bool,
    /// Sums to 1, or is empty if every move loses.
    pub policy: Priors,
    /// The win rates of the moves that were searched.
    pub tried: Vec<(Cell, f32)>,
}

impl<'a> Gumbel<'a> {
    pub fn new(network: &'a Network, settings: &'a Settings, solver: &'a Solver) -> Self {
        let (tree, cache) = (Tree::new(BYTES, Evaluator::Network), Cache::new(BYTES as usize));
        Self { tree, cache, network, settings, solver, scratch: solver.scratch() }
    }

    /// The network's first impression.
    pub fn win_rate(&mut self, board: &Board, mover: Color) -> f32 {
        self.scratch.inference.evaluate(self.network, board, mover, false).win_rate
    }

    /// Searches `moves` on a filled board. One `salt` for a whole game lets its searches share
    /// evaluations.
    pub fn search(
        &mut self,
        (board, mover, moves): (&Board, Color, CellSet),
        simulations: u32,
        salt: u64,
        rng: &mut impl Rng,
    ) -> Lesson {
        let mut priors = Priors::new();
        let evaluation = self.scratch.inference.evaluate(self.network, board, mover, rng.random());
        evaluation.priors(moves, ROOT_TEMPERATURE, &mut priors);
        let own_win_rate = evaluation.win_rate;
        self.tree.clear();
        self.tree.plant(&priors, board);
        let Self { tree, cache, network, settings, solver, scratch } = self;
        let guide =
            Guide { tree, cache, network, settings, solver, control: &Control::default(), salt };
        let mut walker = NetworkWalk::new(guide, scratch);
        let children = tree.children(&tree.root);
        let logits: Vec<_> = priors.iter().map(|(_, prior)| prior.max(1e-12).ln()).collect();
        let spread = (4.0 * own_win_rate * (1.0 - own_win_rate)).sqrt();
        let gain = spread.recip().min(MAX_LOPSIDED_GAIN);

        let noisy = |logit: &f32| logit - (-rng.random::<f32>().max(1e-9).ln()).ln();
        let mut candidates: Vec<_> = logits.iter().map(noisy).zip(children).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        candidates.truncate((simulations / SIMULATIONS_PER_CANDIDATE).clamp(2, 16) as usize);
        let per_round = simulations / candidates.len().next_power_of_two().ilog2().max(1);
        loop {
            let each = if candidates.len() == 1 { 1 } else { per_round / candidates.len() as u32 };
            for &(_, child) in &candidates {
                for _ in (0..each.max(1)).take_while(|_| child.link().proved().is_none()) {
                    walker.try_move(child, board, mover);
                }
            }
            let score = |&(noisy, child): &(f32, &Node)| noisy + gain * CHOICE_GAIN * merit(child);
            candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
            if candidates.len() <= 2 {
                break;
            }
            candidates.truncate(candidates.len().div_ceil(2));
        }
        lesson(candidates[0].1, children, &logits, own_win_rate, gain * POLICY_GAIN)
    }
}

/// A visited move's win rate, with proofs far outside the range of estimates.
fn merit(child: &Node) -> f32 {
    child.link().proved().map_or(child.estimate().mean, |wins| if wins { 3.0 } else { -2.0 })
}

fn lesson(best: &Node, children: &[Node], logits: &[f32], own_win_rate: f32, gain: f32) -> Lesson {
    let win_rate = |child: &Node| merit(child).clamp(0.0, 1.0);
    let moves = || children.iter().zip(logits);
    let visited = || moves().filter(|(child, _)| child.estimate().visits > 0);
    // An unvisited move is taken to be as good as the policy's mean over the visited ones.
    let visits: f32 = visited().map(|(child, _)| child.estimate().visits as f32).sum();
    let mean = weighted_mean(visited().map(|(child, logit)| (logit.exp(), win_rate(child))));
    let unvisited = (own_win_rate + visits * mean) / (1.0 + visits);
    let completed =
        |child: &Node| if child.estimate().visits > 0 { merit(child) } else { unvisited };

    let scores: Vec<_> = moves().map(|(child, logit)| logit + gain * completed(child)).collect();
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let weights = || scores.iter().map(|score| (score - highest).exp());
    let total: f32 = weights().sum();
    let lost = children.iter().all(|child| child.link().proved() == Some(false));
    let policy =
        children.iter().zip(weights()).map(|(child, weight)| (child.cell(), weight / total));
    // Every candidate may have been refuted while other moves are open.
    let likeliest = children.iter().zip(&scores).max_by(|a, b| a.1.total_cmp(b.1));
    let best = likeliest.filter(|_| best.link().proved() == Some(false)).map_or(best, |it| it.0);
    let won = best.link().proved() == Some(true);
    let expected = weights().zip(children.iter().map(|child| completed(child).clamp(0.0, 1.0)));
    Lesson {
        best: best.cell(),
        win_rate: if won { 1.0 } else { weighted_mean(expected) },
        proved: won || lost,
        policy: policy.filter(|_| !lost).collect(),
        tried: visited().map(|(child, _)| (child.cell(), win_rate(child))).collect(),
    }
}

fn weighted_mean(terms: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (weight, sum) = terms
        .fold((0.0, 0.0), |(total, sum), (weight, value)| (total + weight, sum + weight * value));
    sum / weight
}
