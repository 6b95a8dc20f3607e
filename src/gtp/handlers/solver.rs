//! Commands that prove positions, show what the solver knows, and keep its proofs on disk.

use std::path::Path;
use std::sync::Arc;

use crate::board::{Board, Color};
use crate::gtp::call::{Call, DONE, Reply, list};
use crate::gtp::{Session, graphics};
use crate::solver::{Database, MoveStatus, Progress, SolveRequest, Solver};

pub fn solve_state(session: &mut Session, call: &Call<'_>) -> Reply {
    let (board, mover) = position(session, call)?;
    let solution = search(session, call, (board, mover), Solver::solve);
    let verdict = solution.winner.map_or("stopped".to_owned(), |winner| format!("{winner} wins"));
    let (nodes, seconds) = (solution.nodes, solution.elapsed.as_secs_f32());
    let summary = format!("{verdict}, {nodes} nodes in {seconds:.2} s");
    log::info!("{summary}:{}", list(&solution.main_line));
    if session.engine.settings().solve.use_guifx {
        // The last picture has no line of stones on it, and marks the move that wins.
        let known = session.engine.solver_mut().dfpn().moves(&board, mover);
        let block = graphics::dfpn_result(&known, solution.winning_move, &summary);
        graphics::send(&mut session.output, Some(block));
    }
    checkpoint(session).map_err(|error| format!("{verdict}, but it is not saved: {error}"))?;
    Ok(solution.winner.map_or("empty".to_owned(), |winner| winner.to_string()))
}

pub fn find_winning(session: &mut Session, call: &Call<'_>) -> Reply {
    let moves = search(session, call, position(session, call)?, Solver::winning_moves);
    checkpoint(session)?;
    if moves.open.is_empty() {
        return Ok(list(moves.winning));
    }
    let winning = if moves.winning.is_empty() { " none".to_owned() } else { list(moves.winning) };
    Err(format!("stopped; winning so far:{winning}; still open: {}", moves.open).into())
}

fn position(session: &Session, call: &Call<'_>) -> Reply<(Board, Color)> {
    let mover = call.optional(0)?.unwrap_or(session.game().to_move());
    Ok((*session.game().board(), mover))
}

/// Calls `method` with the time limit, the interrupt and the graphics.
fn search<T>(
    session: &mut Session,
    call: &Call<'_>,
    (board, mover): (Board, Color),
    method: fn(&mut Solver, &Board, Color, SolveRequest<'_>) -> T,
) -> T {
    let Session { engine, output, .. } = session;
    let mut draw =
        |progress: &Progress| graphics::send(output, Some(graphics::dfpn(progress, &board, mover)));
    let mut request =
        SolveRequest::new().stop_on(&call.signals.interrupted).time(engine.settings().solve.time());
    if engine.settings().solve.use_guifx {
        request = request.on_progress(&mut draw);
    }
    method(engine.solver_mut(), &board, mover, request)
}

pub fn clear_table(session: &mut Session, _: &Call<'_>) -> Reply {
    session.engine.solver_mut().clear();
    DONE
}

pub fn main_line(session: &mut Session, call: &Call<'_>) -> Reply {
    let (board, mover) = position(session, call)?;
    Ok(list(session.engine.solver_mut().dfpn().main_line(&board, mover)))
}

pub fn bounds(session: &mut Session, call: &Call<'_>) -> Reply {
    label_moves(session, call, |one| {
        one.wins
            .map_or(format!("{}:{}", one.proof, one.disproof), |wins| graphics::proof(wins).into())
    })
}

pub fn work(session: &mut Session, call: &Call<'_>) -> Reply {
    label_moves(session, call, |one| one.work.to_string())
}

fn label_moves(session: &mut Session, call: &Call<'_>, label: fn(&MoveStatus) -> String) -> Reply {
    let (board, mover) = position(session, call)?;
    let known = session.engine.solver_mut().dfpn().moves(&board, mover);
    Ok(list(known.iter().map(|one| format!("{} {}", one.cell, label(one)))))
}

pub fn open_database(session: &mut Session, call: &Call<'_>) -> Reply {
    use_database(session, Some(Path::new(&call.args[0])))
}

pub fn close_database(session: &mut Session, _: &Call<'_>) -> Reply {
    session.database.as_ref().ok_or("no database is open")?;
    use_database(session, None)
}

/// Changes to the database at `path`, or to none. One that fails to save is still let go.
pub fn use_database(session: &mut Session, path: Option<&Path>) -> Reply {
    if session.database.as_deref().map(Database::path) == path {
        return DONE;
    }
    let database = path.map(Database::open).transpose()?.map(Arc::new);
    let saved = checkpoint(session);
    database.iter().for_each(session.on_database);
    session.engine.solver_mut().set_database(database.clone());
    session.database = database;
    saved
}

fn checkpoint(session: &Session) -> Reply {
    session.database.as_deref().map(Database::checkpoint).transpose()?;
    DONE
}
