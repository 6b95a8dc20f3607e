//! Varied positions to start from. Most are near even, because those games teach the most.

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::player::SelfPlayer;
use crate::board::{Board, Color, Size};

/// The share of games that start from scattered stones, whoever they favour.
const LOPSIDED_SHARE: f64 = 0.08;
/// A side whose chances are below this gets another stone, as one must on a rectangle.
const HOPELESS: f32 = 0.12;
const MAX_EXTRA_STONES: usize = 8;

/// The stones, and the player to move.
pub async fn draw(size: Size, player: &SelfPlayer<'_>, rng: &mut impl Rng) -> (Board, Color) {
    let mut board = Board::new(size);
    if rng.random_bool(LOPSIDED_SHARE) {
        for _ in 0..rng.random_range(0..=size.area() / 5) {
            board = with_random_stone(&board, Color::BOTH[rng.random_range(0..2)], rng);
        }
        return (board, Color::BOTH[rng.random_range(0..2)]);
    }
    let mut mover = Color::Black;
    while rng.random_bool(0.55) {
        board = with_random_stone(&board, mover, rng);
        mover = !mover;
    }
    for _ in 0..MAX_EXTRA_STONES {
        let mut judged = Vec::new();
        for _ in 0..rng.random_range(2..=12) {
            let next = with_random_stone(&board, mover, rng);
            judged.push((next, player.win_rate(&next, !mover).await));
        }
        let evenest =
            judged.into_iter().min_by(|a, b| (a.1 - 0.5).abs().total_cmp(&(b.1 - 0.5).abs()));
        let (next, win_rate) = evenest.expect("there were tries");
        (board, mover) = (next, !mover);
        if win_rate > 1.0 - HOPELESS {
            mover = !mover;
        } else if win_rate > HOPELESS {
            break;
        }
    }
    (board, mover)
}

/// `board` with one more stone, unless that would end the game.
fn with_random_stone(board: &Board, color: Color, rng: &mut impl Rng) -> Board {
    let next = board.empty_cells().iter().choose(rng).map(|cell| board.with(color, cell));
    next.filter(|next| next.winner().is_none()).unwrap_or(*board)
}
