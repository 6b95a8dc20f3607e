//! KataGo's other commands, as KataHex's clients send them.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::{files, search};
use crate::board::{Board, Cell, Color, Game, Move};
use crate::engine::{Request, Settings};
use crate::gtp::call::{Call, DONE, Reply};
use crate::gtp::{Session, graphics};
use crate::knowledge::inferior::FillKind;
use crate::record::Record;

/// KataGo's names for our settings.
const NAMES: [(&str, &str); 5] = [
    ("maxVisits", "max_games"),
    ("maxPlayouts", "max_games"),
    ("maxTime", "max_time"),
    ("numSearchThreads", "num_threads"),
    ("ponderingEnabled", "ponder"),
];
const LINE_LENGTH: &str = "analysisPVLen";
const WIDE_ROOT_NOISE: &str = "analysisWideRootNoise";

/// KataGo's parameters that are none of our settings.
#[derive(Clone, Copy)]
pub struct KataParams {
    pub line_length: usize,
    pub wide_root_noise: f64,
}

impl Default for KataParams {
    fn default() -> Self {
        Self { line_length: 15, wide_root_noise: 0.0 }
    }
}

/// The group and the key of one of our settings, by KataGo's name for it or by our own.
fn setting(name: &str) -> Reply<(&'static str, &str)> {
    let key = NAMES.iter().find(|names| names.0 == name).map_or(name, |names| names.1);
    Ok((Settings::group_of(key).ok_or(format!("unknown parameter '{name}'"))?, key))
}

pub fn set_param(session: &mut Session, call: &Call<'_>) -> Reply {
    let (kata, value) = (&mut session.kata, call.args[1].as_str());
    match call.args[0].as_str() {
        LINE_LENGTH => kata.line_length = call.number(1, "a length", 1..=1000)?.unwrap_or(1),
        WIDE_ROOT_NOISE => {
            kata.wide_root_noise = call.number(1, "a noise", 0.0..=5.0)?.unwrap_or(0.0);
        }
        name => {
            let (group, key) = setting(name)?;
            let value = value.parse::<bool>().map_or(value, |flag| if flag { "1" } else { "0" });
            let args = &[key.to_owned(), value.to_owned()];
            return super::settings::param(session, &Call { name: group, args, ..*call });
        }
    }
    DONE
}

pub fn get_param(session: &mut Session, call: &Call<'_>) -> Reply {
    let settings = session.engine.settings();
    Ok(match call.args[0].as_str() {
        LINE_LENGTH => session.kata.line_length.to_string(),
        WIDE_ROOT_NOISE => session.kata.wide_root_noise.to_string(),
        "ponderingEnabled" => settings.play.ponder.to_string(),
        name => setting(name).and_then(|(group, key)| Ok(settings.get(group, key)?))?,
    })
}

pub fn list_params(_: &mut Session, _: &Call<'_>) -> Reply {
    let names: Vec<_> =
        NAMES.iter().map(|names| names.0).chain([LINE_LENGTH, WIDE_ROOT_NOISE]).collect();
    Ok(names.join(" "))
}

pub fn set_position(session: &mut Session, call: &Call<'_>) -> Reply {
    let mut board = Board::new(session.game().setup().size());
    for index in (0..call.args.len()).step_by(2) {
        let color = call.arg(index)?;
        let word =
            call.args.get(index + 1).ok_or(format!("no cell follows '{}'", call.args[index]))?;
        match session.coordinates.read(word, board.size())? {
            Move::Place(cell) => board.place(color, cell)?,
            _ => return Err(format!("'{word}' is not a cell").into()),
        }
    }
    session.begin(Record::new(Game::from_setup(board, Color::Black)));
    DONE
}

pub fn genmove_debug(session: &mut Session, call: &Call<'_>) -> Reply {
    let action = search::genmove(session, call)?;
    if let Some(report) = &session.last_search {
        let _ = writeln!(io::stderr(), "{action} : {}", graphics::summary(report));
    }
    Ok(action)
}

pub fn clear_cache(session: &mut Session, _: &Call<'_>) -> Reply {
    session.engine.clear();
    DONE
}

pub fn printsgf(session: &mut Session, call: &Call<'_>) -> Reply {
    match call.args.first() {
        Some(file) if file != "-" => files::savesgf(session, call),
        _ => Ok(files::record_to_save(session).to_sgf().trim_end().to_owned()),
    }
}

pub fn raw_network(session: &mut Session, call: &Call<'_>) -> Reply {
    let symmetries = match call.args[0].as_str() {
        "all" => 0..=7,
        _ => call.number(0, "a symmetry", 0..=7)?.map_or(0..=0, |one| one..=one),
    };
    let (board, mover) = (*session.game().board(), session.game().to_move());
    let mut text = String::new();
    for symmetry in symmetries {
        // Hex has only one symmetry that keeps the colours: the half turn.
        let (win_rate, policy) = impression(session, &board, mover, symmetry % 2 == 1);
        let white = if mover == Color::White { win_rate } else { 1.0 - win_rate };
        let black = 1.0 - white;
        write!(
            text,
            "symmetry {symmetry}\nwhiteWin {white:.6}\nwhiteLoss {black:.6}\nnoResult 0.000000\npolicy"
        )?;
        for cell in board.size().cells() {
            let share = policy.iter().find(|one| one.0 == cell).map_or(0.0, |one| one.1);
            let share =
                if board.color_at(cell).is_some() { "NAN".into() } else { format!("{share:.6}") };
            write!(text, "{}{share:>8}", if cell.column() == 0 { '\n' } else { ' ' })?;
        }
        text += "\npolicyPass 0.000000\n";
    }
    Ok(text.trim_end().to_owned())
}

/// The mover's win rate and the policy. The network has learned on filled boards, so it gets one.
/// Where the fill decides the game, the engine's own move takes the policy's place.
fn impression(
    session: &mut Session,
    board: &Board,
    mover: Color,
    turned: bool,
) -> (f32, Vec<(Cell, f32)>) {
    let filled = session.engine.analyzer().inferior().filled(board, FillKind::Lasting).board;
    if filled.winner().is_some() {
        let report = session.engine.analyze(board, mover, Request::new().simulations(1));
        let best = report.candidates.first().map(|best| (best.cell, 1.0));
        return (report.value.win_rate(), best.into_iter().collect());
    }
    let (evaluation, mut policy) = (session.engine.evaluate(&filled, mover, turned), Vec::new());
    evaluation.priors(filled.empty_cells(), 1.0, &mut policy);
    (evaluation.win_rate, policy)
}
