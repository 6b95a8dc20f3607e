//! What a finished search says about the moves of the positions that it solved.

use std::collections::HashSet;

use super::Solver;
use super::position::Position;
use crate::board::{Board, Cell, Color};

/// A position that took search to solve.
pub struct Solved {
    pub board: Board,
    pub mover: Color,
    pub mover_wins: bool,
    /// The positions analysed for it.
    pub work: u64,
    /// The moves that were solved too: whether each wins, and its work.
    pub moves: Vec<(Cell, bool, u64)>,
}

impl Solver {
    /// Every such position in the table that the search reached from `roots`.
    pub(crate) fn solved_below(&self, roots: &[(Board, Color)]) -> Vec<Solved> {
        let shared = &self.shared;
        let result = |position: &Position| {
            let entry = shared.table.get(position)?;
            Some((entry.mover_wins()?, entry.work))
        };
        let root = |&(board, mover): &_| Position::root(&shared.inferior, &board, mover);
        let mut waiting: Vec<_> = roots.iter().map(root).collect();
        let (mut seen, mut solved) = (HashSet::new(), Vec::new());
        while let Some(position) = waiting.pop() {
            let Some(entry) = shared.table.get(&position).filter(|entry| entry.work > 1) else {
                continue;
            };
            if !seen.insert(position.key) {
                continue;
            }
            let mut moves = Vec::new();
            for cell in position.board.empty_cells() {
                let child = position.after(&shared.inferior, cell);
                moves.extend(result(&child).map(|(lost, work)| (cell, !lost, work)));
                waiting.push(child);
            }
            let Position { board, mover, .. } = position;
            let work = entry.work;
            solved.extend(entry.mover_wins().map(|mover_wins| Solved {
                board,
                mover,
                mover_wins,
                work,
                moves,
            }));
        }
        solved
    }
}
