//! The root of a self-play search, which improves on the policy even with few simulations.
//!
//! Danihelka, Guez, Schrittwieser and Silver, "Policy improvement by planning with Gumbel" (2022):
//! a few moves are sampled from the policy, and share the budget by sequential halving.

use libm::{expf, logf};
use rand::{Rng, RngExt};

use super::cache::Cache;
use super::history::History;
use super::{Context, Leaf, NetworkNode, NetworkParams, Simulation, Step};
use crate::board::{Board, Cell, CellSet, Color, Size};
use crate::net::Evaluation;
use crate::search::tree::Tree;
use crate::search::{Node, Priors, TreeProver};
use crate::stop::Never;
use crate::workspace::Workspace;

/// The logits that a whole win is worth, in the choice of a move and in the improved policy.
const CHOICE_GAIN: f32 = 30.0;
const POLICY_GAIN: f32 = 20.0;
/// Values differ less in lopsided positions, so those gains are raised there, by at most this.
const MAX_LOPSIDED_GAIN: f32 = 2.5;
/// The share of its noise that a candidate keeps once it is drawn. With all of it, a search on a
/// large board plays worse than the bare policy, and the games' results say little.
const KEPT_NOISE: f32 = 0.3;
const SIMULATIONS_PER_CANDIDATE: u32 = 4;
const BYTES: u64 = 16 << 20;

/// One search at a time, in steps: [`Gumbel::plant`], then [`Gumbel::next_leaf`] until there is
/// none, then [`Gumbel::targets`]. Many of these can have their leaves evaluated as one batch.
pub struct Gumbel {
    params: NetworkParams,
    tree: Tree<NetworkNode>,
    cache: Cache,
    history: History,
    simulation: Simulation,
    board: Board,
    mover: Color,
    salt: u64,
    /// What the network made of the root: its win rate, and the logit of each move.
    win_rate: f32,
    logits: Vec<f32>,
    halving: Halving,
}

/// The state of sequential halving. Each round shares its simulations evenly among the candidates.
#[derive(Default)]
struct Halving {
    /// Each candidate's logit with its noise, and its index among the root's moves.
    candidates: Vec<(f32, usize)>,
    per_round: u32,
    /// The simulations of this round that have had their turn.
    turn: u32,
}

/// What a search teaches about its root, from the mover's view.
pub struct Targets {
    pub best: Cell,
    /// Exactly 0 or 1 if there is a `winner`.
    pub win_rate: f32,
    /// None unless it is proved.
    pub winner: Option<Color>,
    /// Sums to 1, or is empty if every move loses.
    pub policy: Priors,
    /// The win rates of the moves that were searched.
    pub tried: Vec<(Cell, f32)>,
}

impl Gumbel {
    pub fn new(params: NetworkParams) -> Self {
        Self {
            params,
            tree: Tree::new(BYTES),
            cache: Cache::new(BYTES as usize),
            history: History::new(),
            simulation: Simulation::new(),
            board: Board::new(Size::default()),
            mover: Color::Black,
            salt: 0,
            win_rate: 0.5,
            logits: Vec::new(),
            halving: Halving::default(),
        }
    }

    /// Begins a search of `moves` on the filled board of `root`, given its evaluation. One `salt`
    /// for a whole game lets its searches share evaluations.
    pub fn plant(
        &mut self,
        (root, evaluation): (&Leaf, &Evaluation),
        moves: CellSet,
        simulations: u32,
        salt: u64,
        rng: &mut impl Rng,
    ) {
        let temperature = self.params.policy_temperature * self.params.root_temperature;
        let mut priors = Priors::new();
        evaluation.priors(moves, temperature as f32, &mut priors);
        self.tree.plant(&priors);
        (self.board, self.mover, self.salt) = (root.board, root.mover, salt);
        self.win_rate = evaluation.win_rate;
        self.logits = priors.iter().map(|(_, prior)| logf(prior.max(1e-12))).collect();

        let noisy = |logit: &f32| logit - logf(-logf(rng.random::<f32>().max(1e-9)));
        let mut candidates: Vec<_> = self.logits.iter().map(noisy).zip(0..).collect();
        let count = (simulations / SIMULATIONS_PER_CANDIDATE).clamp(2, 16) as usize;
        // Half are simply the likeliest moves, which a flat policy would seldom draw.
        candidates.sort_by(|a, b| self.logits[b.1].total_cmp(&self.logits[a.1]));
        let likeliest = count.div_ceil(2).min(candidates.len());
        candidates[likeliest..].sort_by(|a, b| b.0.total_cmp(&a.0));
        candidates.truncate(count);
        for (noisy, index) in &mut candidates {
            *noisy = self.logits[*index] + KEPT_NOISE * (*noisy - self.logits[*index]);
        }
        let per_round = simulations / candidates.len().next_power_of_two().ilog2().max(1);
        self.halving = Halving { candidates, per_round, turn: 0 };
    }

    /// Takes the evaluation of the leaf that the last call returned, and searches on until it needs
    /// another. The first call has no evaluation to give. None once the search is over.
    pub fn next_leaf(
        &mut self,
        evaluation: Option<&Evaluation>,
        workspace: &mut Workspace,
    ) -> Option<Leaf> {
        let gain = self.lopsided_gain() * CHOICE_GAIN;
        let Self { params, tree, cache, history, simulation, board, mover, salt, halving, .. } =
            self;
        let (prover, stop) = (TreeProver::Knowledge, &Never);
        let context = Context {
            tree,
            cache,
            history,
            params,
            prover,
            virtual_loss: false,
            fills_by_graphs: false,
            salt: *salt,
            stop,
        };
        let mut step = evaluation.map(|it| simulation.resume(&context, it, workspace));
        loop {
            if let Some(Step::Evaluate(leaf)) = step {
                return Some(leaf);
            }
            let index = halving.next_move(|index| gain * merit(&tree.moves()[index], *mover))?;
            let is_open = tree.moves()[index].winner().is_none();
            step = is_open
                .then(|| simulation.start_with_move(&context, (board, *mover), index, workspace));
        }
    }

    /// What the finished search teaches.
    pub fn targets(&self) -> Targets {
        let (children, mover) = (self.tree.moves(), self.mover);
        let win_rate = |child| merit(child, mover).clamp(0.0, 1.0);
        let moves = || children.iter().zip(&self.logits);
        let visited = || moves().filter(|(child, _)| child.visits() > 0);
        // An unvisited move is taken to be as good as the policy's mean over the visited ones.
        let visits: f32 = visited().map(|(child, _)| child.visits() as f32).sum();
        let mean = weighted_mean(visited().map(|(child, logit)| (expf(*logit), win_rate(child))));
        let unvisited = (self.win_rate + visits * mean) / (1.0 + visits);
        let value =
            |child: &NetworkNode| if child.visits() > 0 { merit(child, mover) } else { unvisited };

        let gain = self.lopsided_gain() * POLICY_GAIN;
        let scores: Vec<_> = moves().map(|(child, logit)| logit + gain * value(child)).collect();
        let highest = scores.iter().copied().fold(f32::MIN, f32::max);
        let weights = || scores.iter().map(|score| expf(score - highest));
        let total: f32 = weights().sum();
        let policy = children.iter().zip(weights()).map(|(it, weight)| (it.cell(), weight / total));

        let loses = |child: &NetworkNode| child.winner() == Some(!mover);
        let is_lost = children.iter().all(loses);
        // Every candidate may have been refuted while other moves are open.
        let chosen = &children[self.halving.candidates[0].1];
        let likeliest = children.iter().zip(&scores).max_by(|a, b| a.1.total_cmp(b.1));
        let best = likeliest.filter(|_| loses(chosen)).map_or(chosen, |(child, _)| child);
        let winner = best.winner().filter(|&winner| winner == mover || is_lost);
        let expected = weights().zip(children.iter().map(|child| value(child).clamp(0.0, 1.0)));
        Targets {
            best: best.cell(),
            win_rate: if winner == Some(mover) { 1.0 } else { weighted_mean(expected) },
            winner,
            policy: policy.filter(|_| !is_lost).collect(),
            tried: visited().map(|(child, _)| (child.cell(), win_rate(child))).collect(),
        }
    }

    fn lopsided_gain(&self) -> f32 {
        let spread = (4.0 * self.win_rate * (1.0 - self.win_rate)).sqrt();
        spread.recip().min(MAX_LOPSIDED_GAIN)
    }
}

impl Halving {
    /// The index of the move to simulate next. After each round the candidates are sorted by their
    /// noisy logit plus their `bonus`, and the worse half is dropped. None after the last round.
    fn next_move(&mut self, bonus: impl Fn(usize) -> f32) -> Option<usize> {
        loop {
            let count = self.candidates.len();
            let each = if count == 1 { 1 } else { (self.per_round / count as u32).max(1) };
            if let Some(&(_, index)) = self.candidates.get((self.turn / each) as usize) {
                self.turn += 1;
                return Some(index);
            }
            let score = |&(noisy, index): &(f32, usize)| noisy + bonus(index);
            self.candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
            if count <= 2 {
                return None;
            }
            self.candidates.truncate(count.div_ceil(2));
            self.turn = 0;
        }
    }
}

/// The win rate of a visited move of `mover`, with proofs far outside the range of estimates.
fn merit(child: &NetworkNode, mover: Color) -> f32 {
    child.winner().map_or(child.estimate().mean, |winner| if winner == mover { 3.0 } else { -2.0 })
}

fn weighted_mean(terms: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (weight, sum) = terms
        .fold((0.0, 0.0), |(total, sum), (weight, value)| (total + weight, sum + weight * value));
    sum / weight
}
