//! The two classical evaluations. Each gives a score and an order of moves.

use super::{Evaluation, Score};
use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::{Analyzer, two_distances};

/// The scales turn each measure into rough odds. They change reports, and never the choice of move.
const RESISTANCE_SCALE: Score = 4.0;
const DISTANCE_SCALE: Score = 0.5;
/// Resistances are clamped to this range. A broken or shorted circuit is no proof, so its score
/// must stay finite.
const RESISTANCES: (f32, f32) = (1e-4, 1e4);
/// The potential of a cell that has no two-distance to an edge.
pub const FAR: usize = 50;
/// What each cell with the lowest potential is worth. It only breaks ties.
const MOBILITY: Score = 0.005;

/// The score of `board` for `mover`, and `moves` from best to worst. `analyzer` must hold the
/// board's connections.
pub fn evaluate(
    evaluation: Evaluation,
    analyzer: &mut Analyzer,
    board: &Board,
    mover: Color,
    moves: CellSet,
) -> (Score, Vec<Cell>) {
    match evaluation {
        Evaluation::Resistance => by_resistance(analyzer, mover, moves),
        Evaluation::TwoDistance => by_two_distance(board, mover, moves),
    }
}

/// Shannon's machine. The player with the lower resistance is ahead, and the best moves are the
/// cells that carry the most current.
fn by_resistance(analyzer: &mut Analyzer, mover: Color, moves: CellSet) -> (Score, Vec<Cell>) {
    let mut ranked = Vec::new();
    let ohms =
        analyzer.rank(moves, &mut ranked).map(|ohms| ohms.clamp(RESISTANCES.0, RESISTANCES.1));
    let score = RESISTANCE_SCALE * libm::logf(ohms[!mover] / ohms[mover]);
    (score, ranked.into_iter().map(|(cell, _)| cell).collect())
}

/// A cell's *potential* for a player is the sum of its two-distances to that player's edges. The
/// player whose lowest potential is lower is ahead, and the best moves have a low potential for
/// both players.
fn by_two_distance(board: &Board, mover: Color, moves: CellSet) -> (Score, Vec<Cell>) {
    let potentials = Color::BOTH.map(|color| two_distance_potentials(board, color));
    let costs = potentials.each_ref().map(|potentials| {
        let lowest = potentials.iter().copied().fold(FAR, usize::min);
        let ties = potentials.iter().filter(|&&potential| potential == lowest && lowest < FAR);
        lowest as Score - MOBILITY * ties.count() as Score
    });
    let mut order: Vec<_> = moves.iter().collect();
    order.sort_by_key(|cell| {
        let total: usize = potentials.iter().map(|potentials| potentials[cell.index()]).sum();
        (total, off_centre(board, *cell))
    });
    (DISTANCE_SCALE * (costs[!mover] - costs[mover]), order)
}

pub fn two_distance_potentials(board: &Board, color: Color) -> [usize; Cell::INDICES] {
    let mut potentials = [FAR; Cell::INDICES];
    for (cell, sum) in two_distances(board, color) {
        potentials[cell.index()] = sum.min(FAR);
    }
    potentials
}

/// A measure that grows with the distance from the middle of the board.
pub fn off_centre(board: &Board, cell: Cell) -> isize {
    let twin = board.size().rotate(cell);
    let across = cell.column() as isize - twin.column() as isize;
    let down = cell.row() as isize - twin.row() as isize;
    across * across + across * down + down * down
}
