//! What the engine remembers of a win from one turn to the next.

use crate::board::{Board, CellSet, Color};

/// Each player's last proved win.
///
/// Knowledge may not see the same win again one move later, for instance after an intrusion into
/// captured cells. The solver does, and inside the proof set it is quick. So a remembered win is
/// never a proof. It only tells the solver where to look.
#[derive(Clone, Copy, Default)]
pub struct Wins([Option<(Board, CellSet)>; 2]);

impl Wins {
    /// Notes that `winner` wins inside `carrier` on `board`, where the loser is to move.
    pub fn remember(&mut self, winner: Color, board: &Board, carrier: CellSet) {
        self.0[winner] = Some((*board, carrier));
    }

    /// The proof set, if `board` is the last win of `mover` with at most one more stone of the loser.
    pub fn carrier(&self, board: &Board, mover: Color) -> Option<CellSet> {
        let (won, carrier) = self.0[mover]?;
        let (before, now) = (won.stones(!mover), board.stones(!mover));
        let continues = board.size() == won.size()
            && board.stones(mover) == won.stones(mover)
            && before.is_subset(now)
            && (now - before).len() <= 1;
        continues.then_some(carrier)
    }
}
