//! Makes sure, before any game, that an engine can play at all.
//!
//! One that cannot would forfeit every game, and the score would say nothing about its strength.

use super::player::Player;
use super::referee::quoted;
use crate::board::{Board, Color, Move, Size};
use crate::tournament::client::ClientError;

/// For each move of a trial game, whether the engine chooses it. It moves once for each colour, so
/// one that has only one answer is found too, and it is never in a position to swap.
const IS_ASKED: [bool; 6] = [false, false, true, false, false, true];

/// Why an engine failed its trial.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TrialFault {
    #[error(transparent)]
    Client(#[from] ClientError),
    #[error("it answered 'genmove' with {reply}: {cause}")]
    Move { reply: String, cause: String },
}

/// Plays the start of a game on the empty board of `size` that `player` has set up.
pub(super) fn try_game(player: &mut Player<'_>, size: Size) -> Result<(), TrialFault> {
    let mut board = Board::new(size);
    for (mover, is_asked) in Color::BOTH.into_iter().cycle().zip(IS_ASKED) {
        if is_asked {
            let reply = player.genmove(mover, None)?;
            let placed = match reply.parse() {
                Ok(Move::Resign) if is_clearly_open(&board) => Err("the game is open".to_owned()),
                Ok(Move::Resign) => break,
                Ok(Move::Place(cell)) => board.place(mover, cell).map_err(|why| why.to_string()),
                _ => Err("that is no cell".to_owned()),
            };
            placed.map_err(|cause| TrialFault::Move { reply: quoted(&reply), cause })?;
        } else {
            // The far corner shows whether the engine has really taken the size.
            let mut empty = board.empty_cells().iter();
            let cell = if mover == Color::Black { empty.last() } else { empty.next() };
            let is_harmless = |&cell: &_| board.with(mover, cell).winner().is_none();
            let Some(cell) = cell.filter(is_harmless) else { break };
            player.play(mover, cell)?;
            board = board.with(mover, cell);
        }
        if board.winner().is_some() {
            break;
        }
    }
    Ok(())
}

/// Whether no engine that can play would resign here. Black is to move, and each side has only an
/// acute corner.
fn is_clearly_open(board: &Board) -> bool {
    board.size().is_square() && board.size().width() >= 5 && board.occupied().len() == 2
}

/// Sets up what both engines get after a swap: White's stone alone, on the transposed board.
pub(super) fn try_swap(player: &mut Player<'_>, size: Size) -> Result<(), TrialFault> {
    let size = size.transposed();
    player.clear(size)?;
    let is_harmless = |&cell: &_| Board::new(size).with(Color::White, cell).winner().is_none();
    if let Some(cell) = size.cells().first().filter(is_harmless) {
        player.play(Color::White, cell)?;
    }
    Ok(())
}
