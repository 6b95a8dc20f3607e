//! Drives the searches of the games at one seat, and waits for the evaluation of each leaf.

use std::cell::{RefCell, RefMut};

use rand::{Rng, RngExt};

use super::table::Seat;
use crate::board::{Board, CellSet, Color};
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
    root_temperature: 1.08,
    optimism: 0.0,
    value_focus: 3.0,
    visit_focus: 1.0,
    certainty_power: 0.0,
    history_weight: 0.0,
    reply_history: 0.0,
    opponent_history: 0.0,
    analysis_threshold: 500,
};

pub struct SelfPlayer<'a> {
    seat: &'a Seat,
    search: Gumbel,
    /// The thread's games take turns with it, so it is never held while waiting.
    workspace: &'a RefCell<Workspace>,
}

impl<'a> SelfPlayer<'a> {
    pub fn new(seat: &'a Seat, workspace: &'a RefCell<Workspace>) -> Self {
        Self { seat, search: Gumbel::new(PARAMS), workspace }
    }

    pub fn workspace(&self) -> RefMut<'a, Workspace> {
        self.workspace.borrow_mut()
    }

    /// The network's first impression.
    pub async fn win_rate(&self, board: &Board, mover: Color) -> f32 {
        self.seat.evaluate(Leaf { board: *board, mover, turned: false }).await.win_rate
    }

    /// Searches `moves` on a filled board. One `salt` for a whole game lets its searches share
    /// evaluations.
    pub async fn search(
        &mut self,
        (board, mover, moves): (&Board, Color, CellSet),
        simulations: u32,
        salt: u64,
        rng: &mut impl Rng,
    ) -> Targets {
        let root = Leaf { board: *board, mover, turned: rng.random() };
        self.search.plant((&root, &self.seat.evaluate(root).await), moves, simulations, salt, rng);
        let mut evaluation = None;
        loop {
            let leaf = self.search.next_leaf(evaluation.as_ref(), &mut self.workspace());
            let Some(leaf) = leaf else { return self.search.targets() };
            evaluation = Some(self.seat.evaluate(leaf).await);
        }
    }
}
