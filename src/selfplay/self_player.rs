//! Drives the search of one self-play game at a time, and evaluates each leaf as it comes.

use rand::{Rng, RngExt};

use crate::board::{Board, CellSet, Color};
use crate::knowledge::inferior::Inferior;
use crate::net::{Kernel, Network};
use crate::search::network::{Gumbel, Leaf, NetworkParams, Targets};
use crate::workspace::Workspace;

/// Self-play's own figures, so that tuning the engine's play does not change the training data.
const PARAMS: NetworkParams = NetworkParams {
    puct_constant: 0.45,
    puct_growth: 0.2,
    first_play_penalty: 0.06,
    policy_temperature: 1.0,
    // Each target sharpens the policy that it starts from, so without this a move that was once
    // dismissed would never be tried again.
    root_temperature: 1.15,
    value_focus: 3.0,
    analysis_threshold: 500,
};

pub struct SelfPlayer<'a> {
    network: &'a Network,
    search: Gumbel,
    pub workspace: Workspace,
}

impl<'a> SelfPlayer<'a> {
    pub fn new(network: &'a Network, kernel: Kernel) -> Self {
        let workspace = Workspace::new(Inferior::builtin(), kernel);
        Self { network, search: Gumbel::new(PARAMS), workspace }
    }

    /// The network's first impression.
    pub fn win_rate(&mut self, board: &Board, mover: Color) -> f32 {
        self.workspace.inference.evaluate(self.network, board, mover, false).win_rate
    }

    /// Searches `moves` on a filled board. One `salt` for a whole game lets its searches share
    /// evaluations.
    pub fn search(
        &mut self,
        (board, mover, moves): (&Board, Color, CellSet),
        simulations: u32,
        salt: u64,
        rng: &mut impl Rng,
    ) -> Targets {
        let Self { network, search, workspace } = self;
        let root = Leaf { board: *board, mover, turned: rng.random() };
        let evaluation = root.evaluate(network, &mut workspace.inference);
        search.plant((&root, evaluation), moves, simulations, salt, rng);
        let mut evaluation = None;
        while let Some(leaf) = search.next_leaf(evaluation.as_ref(), workspace) {
            evaluation = Some(leaf.evaluate(network, &mut workspace.inference).clone());
        }
        search.targets()
    }
}
