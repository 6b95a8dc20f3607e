//! The best moves of one position, as text, JSON or a heat map.

use std::fmt;

use serde_json::json;

use super::TextBoard;
use super::svg_board::{Mark, SvgBoard};
use super::wording::{chance, name, percent, rounded, spaced, strings};
use crate::board::Board;
use crate::engine::{Candidate, Report, Value};

/// The moves of a line that are shown.
pub const MAX_LINE: usize = 12;
const BEST: &str = "#1864ab";

/// A search's report, ready to be shown.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::{Engine, Request, Settings};
/// use toluene::study::BestMoves;
///
/// let (mut engine, board) = (Engine::new(Settings::default(), 1), Board::new(Size::square(9)?));
/// let report = engine.analyze(&board, Color::Black, Request::new().simulations(50));
/// let best = BestMoves::new(&board, report, 3);
/// assert_eq!(best.json()["moves"].as_array().map(Vec::len), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BestMoves {
    board: Board,
    report: Report,
    count: usize,
}

impl BestMoves {
    /// Lists at most `count` moves of a `report` on `board`.
    pub fn new(board: &Board, report: Report, count: usize) -> Self {
        Self { board: *board, report, count }
    }

    /// A move that was never searched has no win rate to show, unless it is all there is.
    fn listed(&self) -> impl Iterator<Item = &Candidate> {
        let (best, rest) = self.report.candidates.split_at(self.report.candidates.len().min(1));
        let is_weighed = |one: &&Candidate| one.visits > 0 || one.value.is_proved();
        best.iter().chain(rest.iter().filter(is_weighed)).take(self.count)
    }

    fn headline(&self) -> String {
        let mover = name(self.report.mover);
        match (self.board.winner(), self.report.value) {
            (Some(winner), _) => format!("The game is over: {} has won.", name(winner)),
            (None, Value::Win) => format!("{mover} to move: a proved win."),
            (None, Value::Loss) => format!("{mover} to move: a proved loss."),
            (None, value) => format!("{mover} to move: win rate {}.", chance(value)),
        }
    }

    /// What `toluene analyze` prints. With `colored`, the board has a terminal's colours.
    pub fn text(&self, colored: bool) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let drawn = TextBoard::new(&self.board).colored(colored);
            let ranked = self.listed().zip(1..);
            let drawn = ranked.fold(drawn, |drawn, (one, rank)| drawn.mark(one.cell, rank));
            writeln!(f, "{}\n\n{drawn}", self.headline())?;
            if !self.report.candidates.is_empty() {
                writeln!(f, "     Move  Win rate    Visits  Line")?;
            }
            for (one, rank) in self.listed().zip(1..) {
                let (rate, line) = (chance(one.value), spaced(one.line.iter().take(MAX_LINE)));
                writeln!(f, "{rank:>3}  {:<4}  {rate:>8}  {:>8}  {line}", one.cell, one.visits)?;
            }
            Ok(())
        })
    }

    /// What `toluene analyze --json` prints.
    pub fn json(&self) -> serde_json::Value {
        let Report { mover, value, simulations, elapsed, .. } = self.report;
        let candidate = |one: &Candidate| {
            json!({
                "move": one.cell.to_string(),
                "win_rate": rounded(one.value.win_rate()),
                "proved": one.value.is_proved(),
                "visits": one.visits,
                "line": strings(one.line.iter().take(MAX_LINE)),
            })
        };
        json!({
            "version": 1,
            "size": self.board.size().to_string(),
            "to_move": mover.to_string(),
            "win_rate": rounded(value.win_rate()),
            "proved": value.is_proved(),
            "simulations": simulations,
            "seconds": rounded(elapsed.as_secs_f32()),
            "moves": self.listed().map(candidate).collect::<Vec<_>>(),
        })
    }

    /// A heat map. Heat is the search's attention, which is known for every move. Win rates are
    /// written only on the moves listed, since a rate from a few visits means little.
    pub fn svg(&self) -> String {
        let (mut picture, candidates) = (SvgBoard::new(&self.board), &self.report.candidates);
        let most = candidates.iter().map(|one| one.visits).max().unwrap_or(0).max(1) as f32;
        for one in candidates.iter().filter(|one| one.visits > 0) {
            picture.mark(one.cell, heat(one.visits as f32 / most));
        }
        for one in self.listed() {
            let label = match one.value {
                Value::Estimate(win_rate) => percent(win_rate).to_string(),
                proved => chance(proved),
            };
            picture.mark(one.cell, Mark::Label(label));
        }
        picture.note(None, self.headline());
        if let Some(best) = candidates.first() {
            picture.mark(best.cell, Mark::Ring(BEST));
            picture.note(Some(Mark::Ring(BEST)), "Best move. Numbers are win rates.");
        }
        if self.report.simulations > 0 {
            picture.note(Some(heat(1.0)), "Redder moves were searched more.");
        }
        picture.to_string()
    }
}

/// From wood to red. The root spreads out the many moves with small shares.
fn heat(share: f32) -> Mark {
    let blend = |cold: f32, hot: f32| (cold + (hot - cold) * share.powf(0.4)) as u8;
    let [red, green, blue] = [blend(236.0, 250.0), blend(214.0, 90.0), blend(164.0, 60.0)];
    Mark::Tint(format!("#{red:02x}{green:02x}{blue:02x}"))
}
