//! What the search under the network keeps from one position to the next.

use super::cache::Cache;
use super::history::History;
use super::{Leaf, NetworkNode, NetworkParams};
use crate::net::Evaluation;
use crate::search::{Node, Priors, ReusableTree, Root};
use crate::stop::Stop;

/// The cache gets an eighth of the memory, up to this.
const MAX_CACHE_BYTES: u64 = 128 << 20;
/// The share of the history that carries over from one search to the next.
const HISTORY_KEPT: f32 = 0.35;

/// The tree, and the evaluations of one network.
pub struct NetworkSearch {
    pub trees: ReusableTree<NetworkNode>,
    pub cache: Cache,
    pub history: History,
}

impl NetworkSearch {
    /// A search whose memory may grow to `bytes`.
    pub fn new(bytes: u64) -> Self {
        let cache = (bytes / 8).min(MAX_CACHE_BYTES);
        Self {
            trees: ReusableTree::new(bytes - cache),
            cache: Cache::new(cache as usize),
            history: History::new(),
        }
    }

    /// What must be evaluated before `root` can be planted.
    pub fn root_leaf(root: &Root) -> Leaf {
        Leaf { board: root.position.filled, mover: root.position.mover, turned: false }
    }

    /// Starts a tree at `root`, given the evaluation of its leaf. With `reuse`, it starts from what
    /// the last tree knows, as far as that can be copied before `stop`.
    pub fn plant(
        &mut self,
        root: &Root,
        evaluation: &Evaluation,
        params: &NetworkParams,
        reuse: bool,
        stop: &dyn Stop,
    ) {
        let (mut priors, temperature) =
            (Priors::new(), params.policy_temperature * params.root_temperature);
        evaluation.priors(root.moves, temperature as f32, &mut priors);
        self.trees.plant(&root.position, &priors, reuse, stop);
        self.history.fade(if reuse { HISTORY_KEPT } else { 0.0 }, params);
        let node = &self.trees.tree().root;
        if node.visits() == 0 {
            node.record_evaluation(1.0 - evaluation.win_rate, 1.0);
        }
    }
}
