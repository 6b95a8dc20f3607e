//! A search or a solve as HexGui draws it.
//!
//! HexGui stops sending commands after a block that it cannot parse, so a report with no moves
//! gives no block.

use std::io::Write;
use std::iter::successors;

use super::call::list;
use crate::board::{Board, Cell, Color};
use crate::engine::{Candidate, Report, Value};
use crate::solver::{MoveStatus, Progress};

/// A move is not drawn if another has this many times its visits.
const NOISE_RATIO: u64 = 100;
/// How much of the solver's line is drawn; more would hide the labels.
const SOLVER_PLIES: usize = 4;

/// Sends one block ahead of the reply. A broken pipe is left for the reply to find.
pub fn send(output: &mut dyn Write, block: Option<String>) {
    if let Some(block) = block {
        let text = format!("gogui-gfx:\n{block}\n\n");
        let _ = output.write_all(text.as_bytes()).and_then(|()| output.flush());
    }
}

/// The best line, and each move's win rate and visits.
pub fn uct(report: &Report) -> Option<String> {
    let best = report.candidates.first().filter(|best| !best.line.is_empty())?;
    let line = variation(report.mover, &best.line);
    let values = list(drawn(report).map(|one| format!("{} {}", one.cell, value(one.value))));
    let visits = list(drawn(report).map(|one| format!("{} {}", one.cell, count(one.visits))));
    Some(format!("uct\nVAR{line}\nINFLUENCE{values}\nLABEL{visits}\nTEXT {}", summary(report)))
}

fn variation(mover: Color, line: &[Cell]) -> String {
    let colors = successors(Some(mover), |&color| Some(!color));
    list(colors.zip(line).map(|(color, cell)| format!("{} {cell}", color.letter())))
}

/// The line under search, and each other move's result or its proof and disproof numbers.
pub fn dfpn(progress: &Progress, board: &Board, mover: Color) -> String {
    let line = &progress.line[..progress.line.len().min(SOLVER_PLIES)];
    let labels = progress.moves.iter().filter_map(|one| {
        let ply = match line.iter().position(|&cell| cell == one.cell) {
            None => "",
            Some(0) => "1",
            // HexGui numbers the stone itself.
            Some(_) => return None,
        };
        let numbers =
            || format!("{}@{ply}@{}", count(one.proof.into()), count(one.disproof.into()));
        Some(format!("{} {}", one.cell, one.wins.map_or_else(numbers, |wins| proof(wins).into())))
    });
    let losses = progress.moves.iter().filter(|one| one.wins == Some(false)).count();
    format!(
        "dfpn\nVAR{}\nLABEL{}\nTEXT {losses}/{} proven losses, {} nodes in {} s",
        variation(mover, line),
        list(labels),
        board.empty_cells().len(),
        count(progress.nodes),
        progress.elapsed.as_secs()
    )
}

/// The proved moves, once a solve has ended.
pub fn dfpn_result(moves: &[MoveStatus], winning_move: Option<Cell>, summary: &str) -> String {
    let others = moves.iter().filter(|one| Some(one.cell) != winning_move);
    let proved = others.filter_map(|one| Some((one.cell, one.wins?)));
    let proved = winning_move.map(|cell| (cell, true)).into_iter().chain(proved);
    let labels = list(proved.map(|(cell, wins)| format!("{cell} {}", proof(wins))));
    format!("dfpn\nVAR\nLABEL{labels}\nTEXT {summary}")
}

/// The label of a move that is proved to win or to lose.
pub fn proof(wins: bool) -> &'static str {
    if wins { "W" } else { "L" }
}

/// Each move's win rate above its visits, and a stone on the best. HexGui's `kata` block would add
/// a score to every label, which Hex does not have, so this is its block for free labels.
pub fn analysis(report: &Report) -> Option<String> {
    let best = variation(report.mover, &[report.candidates.first()?.cell]);
    let labels = list(drawn(report).map(|one| match one.value {
        Value::Estimate(win_rate) => {
            format!("{} {:.1}%@{}", one.cell, 100.0 * win_rate, count(one.visits))
        }
        proved => format!("{} {}", one.cell, value(proved)),
    }));
    Some(format!("dfpn\nVAR{best}\nLABEL{labels}\nTEXT {}", summary(report)))
}

/// The best move, proved moves, and those with enough visits for a win rate to be more than noise.
fn drawn(report: &Report) -> impl Iterator<Item = &Candidate> {
    let (best, others) = report.candidates.split_at(report.candidates.len().min(1));
    let noise = others.iter().chain(best).map(|one| one.visits).max().unwrap_or(0) / NOISE_RATIO;
    best.iter().chain(others.iter().filter(move |one| one.visits > noise || one.value.is_proved()))
}

/// One line for a status bar or a log.
pub fn summary(report: &Report) -> String {
    let verdict = match report.value {
        Value::Win => "wins".to_owned(),
        Value::Loss => "loses".to_owned(),
        Value::Estimate(win_rate) => format!("{:.1}%", 100.0 * win_rate),
    };
    let line = list(report.candidates.iter().take(1).flat_map(|best| best.line.iter().take(8)));
    let (mover, simulations, seconds) =
        (report.mover, count(report.simulations), report.elapsed.as_secs_f32());
    format!("{mover} {verdict}, {simulations} simulations in {seconds:.2} s:{line}")
}

/// `W`, `L` or a win rate such as `.688`, short enough for a cell.
pub fn value(value: Value) -> String {
    match value {
        Value::Win => "W".to_owned(),
        Value::Loss => "L".to_owned(),
        Value::Estimate(win_rate) => format!("{win_rate:.3}").trim_start_matches('0').to_owned(),
    }
}

/// `33`, `12k` or `1.20m`.
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        1000..1_000_000 => format!("{}k", number / 1000),
        _ => format!("{:.2}m", number as f64 / 1e6),
    }
}
