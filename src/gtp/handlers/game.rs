//! Commands that change or show the position.

use crate::board::{Color, Game, IllegalMove, Move, Size};
use crate::gtp::Session;
use crate::gtp::call::{Call, DONE, Reply, list};
use crate::record::Record;

pub fn boardsize(session: &mut Session, call: &Call<'_>) -> Reply {
    let length = |index| {
        let length = call.number(index, "a whole number of cells", 1..=Size::MAX_SIDE);
        length.map_err(|why| format!("unacceptable size: {why}"))
    };
    let width = length(0)?.unwrap_or_default();
    let size = Size::new(width, length(1)?.unwrap_or(width))?;
    session.begin(Record::new(Game::new(size)));
    DONE
}

pub fn clear_board(session: &mut Session, _: &Call<'_>) -> Reply {
    session.begin(blank_record(session));
    DONE
}

/// An empty board of the size that the game began with, since a swap may have transposed it.
fn blank_record(session: &Session) -> Record {
    Record::new(Game::new(session.game().setup().size()))
}

pub fn play(session: &mut Session, call: &Call<'_>) -> Reply {
    let color = call.arg(0)?;
    let size = session.game().board_for(color).size();
    make_move(session, color, session.coordinates.read(&call.args[1], size)?)
}

pub fn make_move(session: &mut Session, color: Color, action: Move) -> Reply {
    let sides_are_swapped = |game: &Game| matches!(game.moves(), [_, (_, Move::SwapSides), ..]);
    let were_swapped = sides_are_swapped(session.game());
    write_move(&mut session.record, color, action)
        .map_err(|why| format!("illegal move: {color} {action} ({why})"))?;
    if action == Move::SwapSides {
        session.clocks.exchange();
    } else if sides_are_swapped(session.game()) && !were_swapped {
        session.clocks.exchange_late();
    }
    session.clocks.note_move();
    DONE
}

/// A resignation is a result and not a move, because no client sends `undo` for it.
fn write_move(record: &mut Record, color: Color, action: Move) -> Result<(), IllegalMove> {
    if action == Move::Resign {
        record.result = format!("{}+Resign", (!color).letter());
    } else {
        record.game.play(color, action)?;
        record.result.clear();
    }
    Ok(())
}

pub fn play_game(session: &mut Session, call: &Call<'_>) -> Reply {
    let mut record = blank_record(session);
    for index in 0..call.args.len() {
        let (color, action) = (record.game.to_move(), call.arg(index)?);
        write_move(&mut record, color, action)
            .map_err(|why| format!("illegal move {}: {color} {action} ({why})", index + 1))?;
    }
    session.begin(record);
    DONE
}

pub fn undo(session: &mut Session, _: &Call<'_>) -> Reply {
    let (_, action) = session.record.game.undo().ok_or("cannot undo: no move has been played")?;
    if action == Move::SwapSides {
        session.clocks.exchange();
        // HexGui steps back over a swap of sides in silence, so it means the stone before.
        if session.client_is_hexgui {
            session.record.game.undo();
        }
    }
    session.record.result.clear();
    DONE
}

pub fn showboard(session: &mut Session, _: &Call<'_>) -> Reply {
    let board = session.game().board();
    Ok(format!("\n\n  {:016x}\n{board}", board.fingerprint()))
}

pub fn final_score(session: &mut Session, _: &Call<'_>) -> Reply {
    let winner = session.game().board().winner();
    Ok(winner.map_or("cannot score".to_owned(), |winner| format!("{}+", winner.letter())))
}

pub fn all_legal_moves(session: &mut Session, call: &Call<'_>) -> Reply {
    call.optional::<Color>(0)?;
    let game = session.game();
    let swap = (session.engine.settings().game.allow_swap && game.can_swap(Color::White))
        .then_some(Move::SwapPieces);
    let cells = game.board().empty_cells().iter().map(Move::Place);
    Ok(list([Move::Resign].into_iter().chain(swap).chain(cells)))
}
