//! The library's results as dictionaries, with the fields of `python/toluene/results.py`.

use std::fmt::Display;

use pyo3::IntoPyObject;
use toluene::board::Board;
use toluene::engine::{Candidate, Report};
use toluene::study::{self, BestMoves};

pub fn names(items: impl IntoIterator<Item: Display>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

pub fn name(item: Option<impl Display>) -> Option<String> {
    item.map(|item| item.to_string())
}

#[derive(IntoPyObject)]
pub struct Analysis {
    to_move: String,
    win_rate: f32,
    proved: bool,
    simulations: u64,
    seconds: f64,
    moves: Vec<WeighedMove>,
    svg: String,
}

#[derive(IntoPyObject)]
struct WeighedMove {
    #[pyo3(item("move"))]
    cell: String,
    win_rate: f32,
    proved: bool,
    visits: u64,
    prior: f32,
    line: Vec<String>,
}

impl Analysis {
    pub fn new(board: &Board, report: &Report) -> Self {
        let weighed = |one: &Candidate| WeighedMove {
            cell: one.cell.to_string(),
            win_rate: one.value.win_rate(),
            proved: one.value.is_proved(),
            visits: one.visits,
            prior: one.prior,
            line: names(&one.line),
        };
        Self {
            to_move: report.mover.to_string(),
            win_rate: report.value.win_rate(),
            proved: report.value.is_proved(),
            simulations: report.simulations,
            seconds: report.elapsed.as_secs_f64(),
            moves: report.candidates.iter().map(weighed).collect(),
            svg: BestMoves::new(board, report.clone(), 5).svg(),
        }
    }
}

#[derive(IntoPyObject)]
pub struct Solution {
    pub winner: Option<String>,
    pub winning_move: Option<String>,
    pub main_line: Vec<String>,
    pub nodes: u64,
    pub seconds: f64,
}

#[derive(IntoPyObject)]
pub struct MoveMap {
    pub winning: Vec<String>,
    pub losing: Vec<String>,
    pub open: Vec<String>,
}

#[derive(IntoPyObject)]
pub struct Review {
    winner: Option<String>,
    proved_from: Option<usize>,
    moves: Vec<ReviewedMove>,
    text: String,
    sgf: String,
    html: String,
}

#[derive(IntoPyObject)]
struct ReviewedMove {
    color: String,
    #[pyo3(item("move"))]
    action: String,
    black_win_rate: f32,
    proved: bool,
    loss: f32,
    mistake: bool,
    best: Vec<String>,
    reply: Vec<String>,
}

impl Review {
    pub fn new(review: &study::Review) -> Self {
        let line = |line: &Option<study::Line>| names(line.iter().flat_map(|line| &line.moves));
        let reviewed = |one: &study::ReviewedMove| ReviewedMove {
            color: one.color.to_string(),
            action: one.action.to_string(),
            black_win_rate: one.for_black.win_rate(),
            proved: one.for_black.is_proved(),
            loss: one.loss,
            mistake: one.is_mistake,
            best: line(&one.best),
            reply: line(&one.reply),
        };
        let (winner, proved_from) = review.proved_from().unzip();
        Self {
            winner: name(winner),
            proved_from,
            moves: review.moves().iter().map(reviewed).collect(),
            text: review.text(false).to_string(),
            sgf: review.sgf(),
            html: review.html(),
        }
    }
}

#[derive(IntoPyObject)]
pub struct Explanation {
    pub winner: String,
    pub key: Option<String>,
    pub text: String,
    pub svg: String,
}
