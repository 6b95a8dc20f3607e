//! Moves that the symmetry of a whole position makes needless.

use crate::board::{Board, Cell, CellSet, Color};

/// The moves among `choices` that lose by strategy stealing, or that repeat another choice after a
/// half turn.
///
/// If a half turn leaves the position as it is, each move has a twin of the same value. Of two
/// twins that are both choices, the first in row order is kept. Twins share a letter here:
///
/// ```text
/// a b c
///  d B d
///   c b a
/// ```
pub fn needless_moves(board: &Board, mover: Color, choices: CellSet) -> CellSet {
    let (size, losing) = (board.size(), stealing_losses(board, mover) & choices);
    let is_rotated = |color| size.rotate_set(board.stones(color)) == board.stones(color);
    if !Color::BOTH.into_iter().all(is_rotated) {
        return losing;
    }
    let has_twin = |&cell: &Cell| size.rotate(cell) < cell && choices.contains(size.rotate(cell));
    losing | choices.iter().filter(has_twin).collect()
}

/// The moves that lose by strategy stealing.
///
/// A position that equals its own reflection, with the colours exchanged, is won by whoever is to
/// move. So a move that makes such a position loses. Here White loses at either `*`, one for the
/// reflection in each diagonal:
///
/// ```text
/// . B . .
///  * . . .
///   . . . *
///    . . . .
/// ```
fn stealing_losses(board: &Board, mover: Color) -> CellSet {
    let (size, own, enemy) = (board.size(), board.stones(mover), board.stones(!mover));
    if !size.is_square() || own.len() + 1 != enemy.len() {
        return CellSet::EMPTY;
    }
    let reflected = enemy.map(Cell::transposed);
    let images = [reflected, size.rotate_set(reflected)].into_iter();
    images.filter(|&image| own.is_subset(image)).flat_map(|image| image - own).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::{board, cells};

    #[test]
    fn mirroring_the_opponent_loses() {
        let position = board("5", "b1", "");
        let needless = needless_moves(&position, Color::White, position.empty_cells());
        assert_eq!(needless, cells("a2 e4"));
    }

    #[test]
    fn one_of_each_rotated_pair_is_kept() {
        let position = board("3", "", "");
        assert_eq!(needless_moves(&position, Color::Black, cells("a1 b2 c3 b3")), cells("c3"));
    }
}
