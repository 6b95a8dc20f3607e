//! The best moves of one position, as text, JSON or a heat map.

use std::cmp::Ordering;
use std::fmt;

use serde_json::json;

use super::TextBoard;
use super::svg_board::{Mark, SvgBoard};
use super::swap::SwapMap;
use super::wording::{chance, name, percent, rounded, spaced, strings};
use crate::board::Board;
use crate::engine::{Candidate, Report, Value};

/// The moves of a line that are shown.
pub const MAX_LINE: usize = 12;
const BEST: &str = "#1864ab";
const SWAP_MAP: &str = "Swap map: Black's win rate after each first move. White swaps above 50.";

/// A search's report, ready to be shown.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::{Engine, Request, Settings};
/// use toluene::study::BestMoves;
///
/// let (mut engine, board) = (Engine::new(Settings::default(), 1), Board::new(Size::square(9)?));
/// let report = engine.analyze(&board, Color::Black, Request::new().simulations(400));
/// let best = BestMoves::new(&board, report, 3);
/// assert_eq!(best.json()["moves"].as_array().map(Vec::len), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BestMoves {
    board: Board,
    report: Report,
    count: usize,
    /// On an empty board: the value of every first move.
    pub(crate) swap_map: Option<SwapMap>,
    /// After the first stone: what a swap is worth to White.
    swap: Option<Value>,
}

/// Orders moves from the best win rate to the worst.
pub(super) fn by_result(a: &Candidate, b: &Candidate) -> Ordering {
    b.value.win_rate().total_cmp(&a.value.win_rate())
}

impl BestMoves {
    /// Lists at most `count` moves of a `report` on `board`.
    pub fn new(board: &Board, report: Report, count: usize) -> Self {
        Self { board: *board, report, count, swap_map: None, swap: None }
    }

    /// The search behind it.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// If the book has proved what a swap is worth, it has proved the position too.
    pub(super) fn set_swap(&mut self, swap: Option<Value>) {
        self.swap = swap;
        if let Some(proved) = swap.filter(|value| value.is_proved()) {
            self.report.value = proved.for_opponent();
        }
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
            if let Some(advice) = self.swap_advice() {
                writeln!(f, "\n{advice}")?;
            }
            self.swap_map.as_ref().map_or(Ok(()), |map| {
                writeln!(f, "\n{SWAP_MAP} + wins, and - loses.")?;
                writeln!(f, "\n{}", map.draw(&self.board).colored(colored))
            })
        })
    }

    fn swap_advice(&self) -> Option<String> {
        let value = self.swap?;
        let advice = if value.win_rate() > 0.5 { "should swap" } else { "should not swap" };
        let worth = if value.is_proved() { "is a proved" } else { "gives" };
        Some(format!("Under the swap rule White {advice}: a swap {worth} {}.", chance(value)))
    }

    /// What `toluene analyze --json` prints.
    pub fn json(&self) -> serde_json::Value {
        let Report { mover, value, simulations, elapsed, .. } = self.report;
        let worth = |value: Value| json!({ "win_rate": rounded(value.win_rate()), "proved": value.is_proved() });
        let with_move = |one: &Candidate| {
            let mut object = worth(one.value);
            object["move"] = one.cell.to_string().into();
            object
        };
        let candidate = |one: &Candidate| {
            let mut object = with_move(one);
            object["visits"] = one.visits.into();
            object["line"] = strings(one.line.iter().take(MAX_LINE)).into();
            object
        };
        let mut object = json!({
            "version": 1,
            "size": self.board.size().to_string(),
            "to_move": mover.to_string(),
            "win_rate": rounded(value.win_rate()),
            "proved": value.is_proved(),
            "simulations": simulations,
            "seconds": rounded(elapsed.as_secs_f32()),
            "moves": self.listed().map(candidate).collect::<Vec<_>>(),
        });
        if let Some(value) = self.swap {
            object["swap"] = worth(value);
        }
        if let Some(map) = &self.swap_map {
            object["swap_map"] = map.moves().iter().map(with_move).collect();
        }
        object
    }

    /// The prior of each move that the search had before it, listed or not, by its cell.
    pub(crate) fn priors(&self) -> serde_json::Value {
        self.report
            .candidates
            .iter()
            .map(|one| (one.cell.to_string(), rounded(one.prior)))
            .collect()
    }

    /// A heat map. Heat is the search's attention, which is known for every move. Win rates are
    /// written only on the moves listed, since a rate from a few visits means little.
    pub fn svg(&self) -> String {
        if let Some(map) = &self.swap_map {
            return self.swap_map_svg(map);
        }
        let (mut picture, candidates) = (SvgBoard::new(&self.board), &self.report.candidates);
        let most = candidates.iter().map(|one| one.visits).max().unwrap_or(0).max(1) as f32;
        for one in candidates.iter().filter(|one| one.visits > 0) {
            picture.mark(one.cell, heat(one.visits as f32 / most));
        }
        for one in self.listed() {
            picture.mark(one.cell, label(one.value));
        }
        picture.note(None, self.headline());
        if let Some(best) = candidates.first() {
            picture.mark(best.cell, Mark::Ring(BEST));
            picture.note(Some(Mark::Ring(BEST)), "Best move. Numbers are win rates.");
        }
        if self.report.simulations > 0 {
            picture.note(Some(heat(1.0)), "Redder moves were searched more.");
        }
        self.swap_advice().into_iter().for_each(|advice| picture.note(None, advice));
        picture.to_string()
    }

    fn swap_map_svg(&self, map: &SwapMap) -> String {
        let mut picture = SvgBoard::new(&self.board);
        for one in map.moves() {
            if one.value.win_rate() > 0.5 {
                picture.mark(one.cell, heat(0.4));
            }
            picture.mark(one.cell, label(one.value));
        }
        picture.note(Some(heat(0.4)), SWAP_MAP);
        picture.to_string()
    }
}

fn label(value: Value) -> Mark {
    Mark::Label(match value {
        Value::Estimate(win_rate) => percent(win_rate).to_string(),
        proved => chance(proved),
    })
}

/// From wood to red. The root spreads out the many moves with small shares.
fn heat(share: f32) -> Mark {
    let blend = |cold: f32, hot: f32| (cold + (hot - cold) * libm::powf(share, 0.4)) as u8;
    let [red, green, blue] = [blend(236.0, 250.0), blend(214.0, 90.0), blend(164.0, 60.0)];
    Mark::Tint(format!("#{red:02x}{green:02x}{blue:02x}"))
}
