//! `toluene explain`: why a decided position is won.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{anyhow, bail};
use indicatif::ProgressBar;

use super::flags::{all_cores, seconds, thread_count};
use super::is_colored;
use super::outputs::{check_outputs, save};
use super::position::PositionArgs;
use crate::engine::Settings;
use crate::solver::Solver;
use crate::study::{ExplainRequest, Explanation, Strategy};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene explain game.sgf --after 30
  toluene explain --size 5 c3 --svg why.svg --sgf strategy.sgf")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The time for the proof, and as much again for all that explains it
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    time: Duration,
    /// The levels of alternatives that are taken apart
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(0..=6))]
    depth: u8,
    /// Write a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the winning strategy as a tree of variations
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// The most moves in that tree, up to 100000
    #[arg(long, value_name = "N", default_value_t = 5000, requires = "sgf")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    max_moves: u32,
    /// The threads that prove the position [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u64>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let game = args.position.record()?.game;
    let (board, mover) = (game.board(), game.to_move());
    if let Some(winner) = board.winner() {
        bail!(
            "the game is over after {} moves, and {winner} has a chain; choose an earlier position \
             with --after, such as the one from which `toluene review` proves the result",
            game.moves().len()
        );
    }
    check_outputs(args.position.file(), &[args.svg.as_ref(), args.sgf.as_ref()])?;
    let mut settings = Settings::default();
    settings.solve.threads = args.threads.unwrap_or_else(all_cores);

    let spinner = ProgressBar::new_spinner().with_message("proving and explaining");
    spinner.enable_steady_tick(Duration::from_millis(250));
    let mut request = ExplainRequest::new().time(args.time).depth(args.depth.into());
    if args.sgf.is_some() {
        request = request.strategy(args.max_moves as usize);
    }
    let explanation = Explanation::new(&mut Solver::new(&settings), board, mover, &request)
        .map_err(|error| anyhow!("{error}; raise --time, or use `toluene analyze`"))?;
    let mut report = explanation.text(is_colored()).to_string();
    let svg = save(args.svg.as_deref(), || explanation.svg());
    let sgf = explanation.strategy().map_or(Ok(()), |strategy| {
        report += &describe(strategy);
        save(args.sgf.as_deref(), || strategy.sgf.clone())
    });
    spinner.finish_and_clear();
    write!(io::stdout(), "{report}")?;
    svg.and(sgf)
}

fn describe(&Strategy { moves, open_lines, .. }: &Strategy) -> String {
    match open_lines {
        0 => format!("\nThe strategy is complete, in {moves} moves.\n"),
        _ => format!(
            "\nThe strategy has {moves} moves. Lines cut short by --max-moves or --time: {open_lines}.\n"
        ),
    }
}
