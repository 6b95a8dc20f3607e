//! What the engine remembers of a win from one turn to the next.

use crate::board::{Board, CellSet, Color};

/// Each player's last proved win.
///
/// Knowledge may not see the same win again one move later, for instance after an intrusion into
/// captured cells. The solver does, and inside the proof set it is quick. So a remembered win is
/// never a proof. It only tells the solver where to look.
#[derive(Clone, Copy, Default)]
pub struct Wins([Option<Win>; 2]);

/// A win inside `carrier` on `board`, where the loser is to move.
#[derive(Clone, Copy)]
pub struct Win {
    pub board: Board,
    pub carrier: CellSet,
    /// Whether it is from the book, and the solver may well fail to prove it again.
    pub is_hard: bool,
}

impl Win {
    pub fn new(board: Board, carrier: CellSet) -> Self {
        Self { board, carrier, is_hard: false }
    }
}

impl Wins {
    pub fn remember(&mut self, winner: Color, win: Win) {
        self.0[winner] = Some(win);
    }

    /// The last win of `mover`, if `board` is its position with at most one more stone of the loser.
    pub fn recall(&self, board: &Board, mover: Color) -> Option<Win> {
        self.0[mover].filter(|Win { board: won, .. }| {
            let (before, now) = (won.stones(!mover), board.stones(!mover));
            board.size() == won.size()
                && board.stones(mover) == won.stones(mover)
                && before.is_subset(now)
                && (now - before).len() <= 1
        })
    }
}
