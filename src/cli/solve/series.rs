//! Many positions in a row: the openings of a board, or a suite.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Serialize;
use serde_json::json;

use super::Args;
use super::outcome::Outcome;
use super::runner::Runner;
use super::suite::Case;
use crate::board::{Board, CellSet, Color, Size};
use crate::cli::outputs::cannot_write;
use crate::study::strings;

#[derive(Serialize)]
struct Series {
    rows: Vec<Outcome>,
    /// The rows that were completed and agree with the suite.
    solved: usize,
    wrong: usize,
    /// The rest, including those that an interrupt kept from starting.
    unsolved: usize,
    nodes: u64,
    seconds: f64,
}

impl Series {
    /// Solves the cases in order, and prints a line of text as each ends.
    fn solve(cases: &[Case], runner: &mut Runner<'_>, args: &Args) -> anyhow::Result<Self> {
        let name_width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
        let mut rows = Vec::new();
        let certificates = certificate_files(cases, runner, args)?;
        for (index, case) in cases.iter().enumerate() {
            if runner.is_interrupted() {
                break;
            }
            let outcome = runner.solve(case);
            if !args.json
                && let Err(error) = writeln!(io::stdout(), "{}", outcome.row(name_width.min(40)))
            {
                runner.finish()?;
                return Err(error.into());
            }
            if let Some(path) = certificates.get(index) {
                runner.certify(&outcome, path);
            }
            rows.push(outcome);
        }
        let wrong = rows.iter().filter(|row| row.conflict().is_some()).count();
        let solved =
            rows.iter().filter(|row| row.is_complete() && row.conflict().is_none()).count();
        let nodes = rows.iter().map(Outcome::nodes).sum();
        let seconds = rows.iter().map(Outcome::seconds).sum();
        Ok(Self { rows, solved, wrong, unsolved: cases.len() - solved - wrong, nodes, seconds })
    }

    fn effort(&self) -> String {
        format!("{} nodes in {:.3} s", self.nodes, self.seconds)
    }
}

/// The file for each case in the folder of `--certificate`: an opening's cell, or a row's number.
fn certificate_files(
    cases: &[Case],
    runner: &Runner<'_>,
    args: &Args,
) -> anyhow::Result<Vec<PathBuf>> {
    let Some(folder) = &args.solver.certificate else { return Ok(Vec::new()) };
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    let file = |(case, number): (&Case, usize)| {
        let name =
            if args.openings { case.board.occupied().to_string() } else { number.to_string() };
        let path = folder.join(name + ".proof");
        runner.check_output(&path, args.suite.as_deref()).map(|()| path)
    };
    cases.iter().zip(1..).map(file).collect()
}

pub fn check_suite(cases: &[Case], args: &Args) -> anyhow::Result<()> {
    let mut runner = Runner::new(&args.solver)?;
    let series = Series::solve(cases, &mut runner, args)?;
    let Series { solved, wrong, unsolved, .. } = series;
    let text = format!("{solved} solved, {wrong} wrong, {unsolved} unsolved; {}", series.effort());
    runner.finish().and(args.print(&series, &text))?;
    ensure!(wrong == 0, "the solver disagrees with {wrong} of the suite's rows");
    runner.ensure_certified()
}

pub fn map_openings(size: Size, args: &Args) -> anyhow::Result<()> {
    let cases: Vec<_> = size.distinct_openings().map(|cell| Case::opening(size, cell)).collect();
    let mut runner = Runner::new(&args.solver)?;
    let series = Series::solve(&cases, &mut runner, args)?;

    let mut map = Board::new(size);
    for row in &series.rows {
        let opening: CellSet = row.case.board.occupied();
        if let Some(winner) = row.solution.winner {
            map = map.with(winner, opening | size.rotate_set(opening));
        }
    }
    let [winning, losing] = Color::BOTH.map(|winner| map.stones(winner));
    let open = map.empty_cells();
    let text = format!(
        "\nThe winner after Black's first stone on each cell, with no swap:\n{map}\n\n\
         {} win, {} lose, {} unsolved; {}",
        winning.len(),
        losing.len(),
        open.len(),
        series.effort()
    );
    let mut object = json!(series);
    for (key, cells) in [("winning_moves", winning), ("losing_moves", losing), ("open_moves", open)]
    {
        object[key] = strings(cells).into();
    }
    args.conclude(&runner, (object, &text), series.unsolved == 0)?;
    runner.ensure_certified()
}
