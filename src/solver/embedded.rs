//! The solver as the player calls it: from any of its threads, on a budget.

use super::Solver;
use super::dfpn::{Dfpn, Scratch};
use super::position::Position;
use crate::board::{Board, Color};
use crate::control::Control;
use crate::knowledge::Proof;

impl Solver {
    pub(crate) fn scratch(&self) -> Scratch {
        Scratch::new(&self.shared)
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.shared.nodes()
    }

    /// Searches on the calling thread for at most `budget` positions. A key in the proof wins on
    /// `board` itself. What stays unfinished is kept in the table for the next call.
    pub(crate) fn prove(
        &self,
        scratch: &mut Scratch,
        board: &Board,
        mover: Color,
        budget: u64,
        control: &Control,
    ) -> Option<Proof> {
        let root = Position::root(&self.shared.inferior, board, mover);
        root.proof(&Dfpn::new(&self.shared, scratch, control).search_alone(&root, budget)?)
    }

    /// The winner, if the table or the database has the position.
    pub(crate) fn known_winner(&self, board: &Board, mover: Color) -> Option<Color> {
        if self.shared.nodes() == 0 && self.shared.database.is_none() {
            return None;
        }
        [Position::root, Position::inner].into_iter().find_map(|filled| {
            let position = filled(&self.shared.inferior, board, mover);
            Some(position.proof(&self.shared.recall(&position)?)?.winner())
        })
    }
}
