//! GoGui's questions about the rules, by which it can referee a game that it does not know.

use crate::gtp::Session;
use crate::gtp::call::{Call, Reply};

pub fn board_size(session: &mut Session, _: &Call<'_>) -> Reply {
    let size = session.game().board().size();
    Ok(if size.is_square() { size.width().to_string() } else { size.to_string().replace('x', " ") })
}

pub fn legal_moves(session: &mut Session, _: &Call<'_>) -> Reply {
    let board = session.game().board();
    let cells = board.empty_cells().iter().filter(|_| board.winner().is_none());
    Ok(cells.map(|cell| session.coordinates.cell(cell, board.size())).collect::<Vec<_>>().join(" "))
}

pub fn side_to_move(session: &mut Session, _: &Call<'_>) -> Reply {
    Ok(session.game().to_move().to_string())
}

pub fn final_result(session: &mut Session, _: &Call<'_>) -> Reply {
    let winner = session.game().board().winner();
    Ok(winner.map_or("unknown".to_owned(), |winner| winner.to_string()))
}
