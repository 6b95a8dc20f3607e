//! GoGui's questions about the rules, by which it can referee a game that it does not know.

use crate::board::{Color, Move};
use crate::gtp::Session;
use crate::gtp::call::{Call, Reply};

fn winner(session: &Session) -> Option<Color> {
    match session.game().moves().last() {
        Some(&(loser, Move::Resign)) => Some(!loser),
        _ => session.game().board().winner(),
    }
}

pub fn board_size(session: &mut Session, _: &Call<'_>) -> Reply {
    let size = session.game().board().size();
    Ok(if size.is_square() { size.width().to_string() } else { size.to_string().replace('x', " ") })
}

pub fn legal_moves(session: &mut Session, _: &Call<'_>) -> Reply {
    let board = session.game().board();
    let cells = board.empty_cells().iter().filter(|_| winner(session).is_none());
    Ok(cells.map(|cell| session.coordinates.cell(cell, board.size())).collect::<Vec<_>>().join(" "))
}

pub fn side_to_move(session: &mut Session, _: &Call<'_>) -> Reply {
    Ok(session.game().to_move().to_string())
}

pub fn final_result(session: &mut Session, _: &Call<'_>) -> Reply {
    Ok(winner(session).map_or("unknown".to_owned(), |winner| winner.to_string()))
}
