//! An order of moves for when there is no time to build any connection.

use super::evaluate::{FAR, off_centre, two_distance_potentials};
use crate::board::{Board, Cell, CellSet, Color};

/// `moves` from best to worst, by both players' two-distances. On a crowded board few cells have
/// one, so the lengths of the shortest chains through a cell decide among the rest.
pub fn order_at_a_glance(board: &Board, moves: CellSet) -> Vec<Cell> {
    let potentials = Color::BOTH.map(|color| two_distance_potentials(board, color));
    let distances = Color::BOTH
        .map(|color| board.size().edges(color).map(|edge| plain_distances(board, color, edge)));
    let mut order: Vec<_> = moves.iter().collect();
    order.sort_by_cached_key(|&cell| {
        let total = |maps: &[[usize; Cell::INDICES]]| -> usize {
            maps.iter().map(|map| map[cell.index()]).sum()
        };
        (total(&potentials), total(distances.as_flattened()), off_centre(board, cell))
    });
    order
}

/// For each empty cell, the new stones that `color` needs to join it to `edge`.
fn plain_distances(board: &Board, color: Color, edge: CellSet) -> [usize; Cell::INDICES] {
    let (stones, empty) = (board.stones(color), board.empty_cells());
    let mut distances = [FAR; Cell::INDICES];
    let mut reached = edge.flooded(stones);
    for distance in 1..FAR {
        let front = (reached.grown(empty) | edge & empty) - reached;
        if front.is_empty() {
            break;
        }
        front.iter().for_each(|cell| distances[cell.index()] = distance);
        reached |= front.flooded(front | stones);
    }
    distances
}
