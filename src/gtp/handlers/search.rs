//! Commands that search, and that show what the last search found.

use std::io::Write;
use std::time::{Duration, Instant};

use super::game::make_move;
use crate::board::{CellSet, Color, Move, Size};
use crate::control::PROGRESS_INTERVAL;
use crate::engine::{Budget, Candidate, Report, Request, move_in_haste};
use crate::gtp::call::{Call, Reply, list};
use crate::gtp::{Session, graphics};

const TOP_MOVES: usize = 10;

/// The moves that the choice of a move keeps to, or none for all; and how its progress is shown.
pub struct Watch<'a> {
    pub moves: CellSet,
    pub interval: Duration,
    pub show: &'a dyn Fn(&mut dyn Write, &Report),
}

impl Watch<'_> {
    /// Any move, with graphics if the settings ask for them.
    fn usual(session: &Session) -> Self {
        let is_drawn = session.engine.settings().play.use_livegfx;
        let interval = if is_drawn { PROGRESS_INTERVAL } else { Duration::MAX };
        let show = &|output: &mut dyn Write, report: &Report| {
            graphics::send(output, graphics::uct(report));
        };
        Self { moves: CellSet::EMPTY, interval, show }
    }
}

pub fn genmove(session: &mut Session, call: &Call<'_>) -> Reply {
    genmove_with(session, call, call.arg(0)?, &Watch::usual(session))
}

pub fn genmove_with(
    session: &mut Session,
    call: &Call<'_>,
    color: Color,
    watch: &Watch<'_>,
) -> Reply {
    let start = Instant::now();
    let budget = budget(session, color);
    let action = choose(session, call, color, budget, watch);
    make_move(session, color, action)?;
    // A swap of sides has moved the player, and the clock, to the other colour.
    let now_playing = if action == Move::SwapSides { !color } else { color };
    let spent = start.elapsed();
    if let Some(budget) = budget {
        session.clocks.note_search(budget, spent);
    }
    session.clocks.charge(now_playing, spent, session.engine.settings());
    // A proved game needs no more thought, and the tree may hold the proof. In haste there is no
    // time to wait for pondering to stop.
    let is_open = action != Move::Resign
        && budget.is_some()
        && session.last_search.as_ref().is_some_and(|it| !it.value.is_proved());
    session.awaits_reply = is_open.then(|| (*session.game().board(), session.game().to_move()));
    Ok(spell(session, action))
}

pub fn reg_genmove(session: &mut Session, call: &Call<'_>) -> Reply {
    let color = call.arg(0)?;
    session.engine.reseed(session.seed);
    let action = choose(session, call, color, budget(session, color), &Watch::usual(session));
    Ok(spell(session, action))
}

/// The time for a move by `color`, or none if it must be made in haste.
fn budget(session: &Session, color: Color) -> Option<Budget> {
    let (game, mut clocks) = (session.game(), session.clocks);
    if game.board_for(color) != *game.board() {
        clocks.exchange_late();
    }
    let budget = clocks.budget(color, game.board(), session.engine.settings());
    // Haste knows nothing of the swap rule, and the book answers these moves at once.
    budget.or((game.moves().len() < 2).then_some(Budget::fixed(Duration::ZERO)))
}

fn choose(
    session: &mut Session,
    call: &Call<'_>,
    color: Color,
    budget: Option<Budget>,
    watch: &Watch<'_>,
) -> Move {
    let Session { engine, record, output, .. } = session;
    let board = record.game.board();
    let mut show = |report: &Report| (watch.show)(output, report);
    let request = Request::new()
        .moves(watch.moves)
        .on_progress(&mut show)
        .progress_interval(watch.interval)
        .stop_on(&call.signals.interrupted)
        .budget(budget.unwrap_or(Budget::fixed(Duration::ZERO)));
    let hasty = (budget.is_none() && watch.moves.is_empty())
        .then(|| move_in_haste(&record.game.board_for(color), color));
    let decision =
        hasty.flatten().unwrap_or_else(|| engine.choose_move(&record.game, color, request));
    log::info!("{}: {}", decision.action, graphics::summary(&decision.report));
    session.last_search = Some(decision.report);
    // HexGui cannot transpose a rectangle, but a swap of sides leads to the same game.
    match decision.action {
        Move::SwapPieces if session.client_is_hexgui && !board.size().is_square() => {
            Move::SwapSides
        }
        action => action,
    }
}

fn spell(session: &Session, action: Move) -> String {
    match action {
        Move::SwapPieces if session.engine.settings().game.on_little_golem => "swap".to_owned(),
        Move::Place(cell) => session.coordinates.cell(cell, session.game().board().size()),
        _ => action.to_string(),
    }
}

pub fn analyze(session: &mut Session, call: &Call<'_>) -> Reply {
    let color = call.optional(0)?.unwrap_or(session.game().to_move());
    let board = *session.game().board();
    let mut draw =
        |report: &Report| graphics::send(&mut session.output, graphics::analysis(report));
    let request =
        Request::new().open_ended().stop_on(&call.signals.superseded).on_progress(&mut draw);
    let report = session.engine.analyze(&board, color, request);
    draw(&report);
    Ok(graphics::summary(session.last_search.insert(report)))
}

pub fn top_moves(session: &mut Session, call: &Call<'_>) -> Reply {
    let color = call.arg(0)?;
    let count = call.number(1, "a number of moves", 1..=Size::MAX_AREA)?.unwrap_or(TOP_MOVES);
    let board = *session.game().board();
    let request = Request::new().stop_on(&call.signals.interrupted);
    session.last_search = Some(session.engine.analyze(&board, color, request));
    let ranked = (1..=count).zip(candidates(session));
    Ok(list(ranked.map(|(rank, one)| format!("{} {rank}@{:.3}", one.cell, one.value.win_rate()))))
}

fn candidates(session: &Session) -> impl Iterator<Item = &Candidate> {
    session.last_search.iter().flat_map(|report| &report.candidates)
}

pub fn values(session: &mut Session, _: &Call<'_>) -> Reply {
    Ok(list(candidates(session).map(|one| {
        if one.visits > 0 || one.value.is_proved() {
            format!("{} {}@{}", one.cell, graphics::value(one.value), graphics::count(one.visits))
        } else {
            format!("{} 0", one.cell)
        }
    })))
}

pub fn priors(session: &mut Session, _: &Call<'_>) -> Reply {
    Ok(list(candidates(session).map(|one| format!("{} {:.3}", one.cell, one.prior))))
}

pub fn best_line(session: &mut Session, call: &Call<'_>) -> Reply {
    let color: Option<Color> = call.optional(0)?;
    let is_reply = session.last_search.as_ref().is_some_and(|report| color == Some(!report.mover));
    Ok(list(candidates(session).take(1).flat_map(|best| &best.line).skip(is_reply.into())))
}
