//! A move for when the clock cannot pay even for one look through the network.

use crate::board::{Board, Color, Move};
use crate::engine::{Decision, Report, Value};
use crate::knowledge::{Immediate, finishing_move, next_on_shortest_chain};
use crate::search::alphabeta::order_at_a_glance;

/// Completes a chain, stops one, or else takes the cell that looks best at a glance. There is none
/// on a finished board.
pub fn move_in_haste(board: &Board, mover: Color) -> Option<Decision> {
    if board.winner().is_some() {
        return None;
    }
    let (value, best) = match Immediate::of(board, mover) {
        Immediate::Proved(proof) if proof.winner() == mover => {
            (Value::Win, finishing_move(board, &proof))
        }
        Immediate::Proved(_) => {
            (Value::Loss, next_on_shortest_chain(board, !mover, board.empty_cells()))
        }
        Immediate::Choices(moves) => {
            (Value::Estimate(0.5), order_at_a_glance(board, moves).first().copied())
        }
    };
    let report = Report::without_search(mover, value, best);
    Some(Decision { action: Move::Place(best?), report })
}
