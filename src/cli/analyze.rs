//! `toluene analyze`: the best moves of one position, or of each one in a stream of JSON lines.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::flags::{seconds, thread_count};
use super::is_colored;
use super::outputs::{check_outputs, save};
use super::position::PositionArgs;
use super::study_args::StudyArgs;
use crate::lines::read_line;
use crate::service::{Defaults, MAX_LINE_BYTES, Service};
use crate::study::PositionStudy;

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  toluene analyze game.sgf --after 12
  toluene analyze --size 11 a3 f6 --moves 8 --svg heat.svg
  echo '{"id": 1, "position": "a3 f6", "size": 11, "time": 0.5}' | toluene analyze --jsonl"#)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The most time for one position
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "5")]
    time: Duration,
    /// The most moves to list
    #[arg(long, value_name = "N", default_value = "5")]
    moves: NonZero<usize>,
    /// The swap rule applies, so the best first move is the most even
    #[arg(long)]
    swap: bool,
    /// Write a heat map, or for an empty board the swap map
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Answer each line of JSON on standard input with one line
    #[arg(long, conflicts_with_all = ["PositionArgs", "svg"])]
    jsonl: bool,
    /// Work on this many lines at once, and let replies come in any order
    #[arg(long, value_name = "N", requires = "jsonl", value_parser = thread_count())]
    jobs: Option<u64>,
    #[command(flatten)]
    engine: StudyArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    if args.jsonl {
        return serve(args);
    }
    let mut engine = args.engine.engine()?;
    let game = args.position.record()?.game;
    check_outputs(args.position.file(), &[args.svg.as_ref()])?;
    let mut study = PositionStudy::new(&game, args.time, args.moves.get());
    study.swap_rule = args.swap;
    let mut best = study.run(&mut engine, &mut |_| ());
    let json = args.json.then(|| best.json());
    study.add_swap_notes(&mut engine, &mut best);
    let svg = save(args.svg.as_deref(), || best.svg());
    match json {
        Some(json) => writeln!(io::stdout(), "{json:#}")?,
        None => write!(io::stdout(), "{}", best.text(is_colored()))?,
    }
    svg
}

fn serve(args: &Args) -> anyhow::Result<()> {
    let jobs = args.jobs.unwrap_or(1);
    let engines = std::iter::repeat_with(args.engine.engines(jobs)?).take(jobs as usize).collect();
    let (moves, swap) = (args.moves.get(), args.swap);
    let defaults = Defaults { moves, swap, ..args.engine.defaults(args.time, jobs) };
    let mut service = Service::start(engines, defaults, args.jobs.is_none(), |reply| {
        // With nobody to read the replies, there is nothing left to do or to save.
        if writeln!(io::stdout().lock(), "{reply}").is_err() {
            std::process::exit(1);
        }
    });
    let mut input = io::stdin().lock();
    while let Some(line) = read_line(&mut input, MAX_LINE_BYTES)?
        && service.submit(&line, MAX_LINE_BYTES)
    {}
    service.finish();
    Ok(())
}
