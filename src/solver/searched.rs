//! What a finished search says about the moves of the positions that it solved.

use std::collections::HashSet;

use super::Dfpn;
use super::position::Position;
use crate::board::{Board, Cell, Color};

/// A position that took search to solve.
pub struct SearchedPosition {
    pub board: Board,
    pub mover: Color,
    pub winner: Color,
    /// The positions analysed for it.
    pub work: u64,
    /// The moves that were solved too, each with the winner after it and its work.
    pub moves: Vec<(Cell, Color, u64)>,
}

impl Dfpn {
    /// The solved positions in the table that can be reached from `roots`, and that took more than
    /// one node.
    pub fn searched_below(&self, roots: &[(Board, Color)]) -> Vec<SearchedPosition> {
        let result = |position: &Position| {
            let entry = self.table.get(position)?;
            Some((position.winner(&entry)?, entry.work))
        };
        let root = |&(board, mover): &_| Position::root(&self.inferior, &board, mover);
        let mut waiting: Vec<_> = roots.iter().map(root).collect();
        let (mut seen, mut searched) = (HashSet::new(), Vec::new());
        while let Some(position) = waiting.pop() {
            let Some(entry) = self.table.get(&position).filter(|entry| entry.work > 1) else {
                continue;
            };
            if !seen.insert(position.key) {
                continue;
            }
            let mut moves = Vec::new();
            for cell in position.board.empty_cells() {
                let child = position.after(&self.inferior, cell);
                moves.extend(result(&child).map(|(winner, work)| (cell, winner, work)));
                waiting.push(child);
            }
            if let Some(winner) = position.winner(&entry) {
                let Position { board, mover, .. } = position;
                searched.push(SearchedPosition { board, mover, winner, work: entry.work, moves });
            }
        }
        searched
    }
}
