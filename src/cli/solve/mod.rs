//! `toluene solve`: proves one position, every opening of a board, or a suite of known results.

mod outcome;
mod runner;
mod series;
mod sheet;
pub(super) mod suite;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use serde_json::{Value, json};

use super::piped;
use super::position::PositionArgs;
use runner::{Runner, SolverFlags};
use suite::{Case, Filter};

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
#[command(after_help = "Examples:
  toluene solve game.sgf --after 20
  toluene solve --size 7 d4 c5 --all
  toluene solve --size 7 --black 'd2 d3 d4' --white 'c2 f2' --to-move white
  toluene solve --size 8 d5 --certificate d5.proof
  toluene solve --size 8 --openings --threads 2 --db 8x8.db
  toluene solve --suite puzzles.tsv --filter grade=quick --time 60

With --db, the same command resumes a solve that was stopped or killed.")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Solve every first move on the board given by --size, and draw a map of the winners
    #[arg(long, requires = "size", conflicts_with_all = ["input", "game", "after", "black", "white", "to_move"])]
    openings: bool,
    /// Solve the rows of a TSV file, and fail if a result differs from the file's
    #[arg(long, value_name = "FILE", conflicts_with_all = ["PositionArgs", "openings"])]
    suite: Option<PathBuf>,
    /// Keep the suite's rows that have one of these values, as in size=6,7; may be repeated
    #[arg(long, value_name = "COLUMN=VALUES", requires = "suite")]
    #[arg(conflicts_with = "PositionArgs")]
    filter: Vec<Filter>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(path) = &args.suite {
        piped::refuse_any()?;
        series::check_suite(&suite::read(path, &args.filter)?, args)
    } else if let (true, Some(size)) = (args.openings, args.position.size) {
        piped::refuse_any()?;
        series::map_openings(size, args)
    } else {
        // The usual default, 11x11, would start a solve that never ends.
        ensure!(!args.position.is_moves_without_size(), "give --size and then the moves");
        let game = args.position.record()?.game;
        solve_one(&Case::new(String::new(), *game.board(), game.to_move()), args)
    }
}

fn solve_one(case: &Case, args: &Args) -> anyhow::Result<()> {
    let mut runner = Runner::new(&args.solver)?;
    let certificate = args.solver.certificate.as_deref();
    certificate.map(|path| runner.check_output(path, args.position.file())).transpose()?;
    let outcome = runner.solve(case);
    // The result comes first, because a certificate can take longer and may run out of memory.
    let concluded =
        args.conclude(&runner, (json!(outcome), &outcome.text()), outcome.is_complete());
    let Some(path) = certificate else { return concluded };
    runner.certify(&outcome, path);
    concluded.and(runner.checkpoint()).and(runner.ensure_certified())
}

impl Args {
    /// Saves the proofs and prints the result. Work that a limit has left undone is an error.
    fn conclude(
        &self,
        runner: &Runner<'_>,
        (mut object, text): (Value, &str),
        is_complete: bool,
    ) -> anyhow::Result<()> {
        let saved = runner.finish();
        if saved.is_ok() && !is_complete {
            object["limit"] = runner.limit_met().into();
        }
        saved.and(self.print(&object, text))?;
        ensure!(is_complete, "out of {}{}", runner.limit_met(), runner.advice());
        Ok(())
    }

    fn print(&self, result: &impl Serialize, text: &str) -> anyhow::Result<()> {
        let text = if self.json { &serde_json::to_string_pretty(result)? } else { text };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}
