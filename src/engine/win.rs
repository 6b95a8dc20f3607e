//! What the engine remembers of a win from one turn to the next.

use crate::board::{Board, Cell, CellSet, Color};

/// A proved win, kept until the opponent has replied.
///
/// Knowledge is not monotone: it may not see the same win again one move later, for instance after
/// an intrusion into captured cells. The solver does, and inside the proof set it is quick.
#[derive(Clone, Copy)]
pub struct Win {
    /// The board after the winning move.
    board: Board,
    winner: Color,
    carrier: CellSet,
}

impl Win {
    pub fn after(board: &Board, winner: Color, cell: Cell, carrier: CellSet) -> Self {
        Self { board: board.with(winner, cell), winner, carrier }
    }

    /// A win on `board`, with the loser to move, whose proof set is not known.
    pub fn anywhere_on(board: &Board, winner: Color) -> Self {
        Self { board: *board, winner, carrier: board.empty_cells() }
    }

    /// The proof set, if `board` is this win with at most one stone of the loser added.
    pub fn carrier_on(&self, board: &Board, mover: Color) -> Option<CellSet> {
        let (before, now) = (self.board.stones(!mover), board.stones(!mover));
        let continues = mover == self.winner
            && board.size() == self.board.size()
            && board.stones(mover) == self.board.stones(mover)
            && before.is_subset(now)
            && (now - before).len() <= 1;
        continues.then_some(self.carrier)
    }
}
