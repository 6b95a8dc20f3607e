//! `toluene review`: the win rate after each move of a game, and its mistakes.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;

use super::flags::seconds;
use super::is_colored;
use super::meter::Meter;
use super::outputs::{check_outputs, save};
use super::position::PositionArgs;
use super::study_args::StudyArgs;
use crate::study::{Review, ReviewRequest};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene review game.sgf
  toluene review game.sgf --time 120 --html review.html --sgf annotated.sgf
  toluene review --size 7 c3 d4 e3 d3 e2 e4 --json")]
// These leave a position without moves.
#[command(mut_args(|flag| match flag.get_id().as_str() {
    "black" | "white" | "to_move" => flag.hide(true),
    _ => flag,
}))]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The time for the whole game
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    time: Duration,
    /// The points of win rate that a move must lose to be a mistake
    #[arg(long, value_name = "POINTS", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    threshold: u8,
    /// The swap rule applied, so a missed swap is a mistake
    #[arg(long)]
    swap: bool,
    /// Write a page with a board to step through and a graph
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the game with comments, and the better lines as variations
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Print JSON in place of the summary
    #[arg(long)]
    json: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    engine: StudyArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let record = args.position.record()?;
    let moves = record.game.moves().len();
    ensure!(moves > 0, "there is no move to review; for one position, use `toluene analyze`");
    check_outputs(args.position.file(), &[args.html.as_ref(), args.sgf.as_ref()])?;
    let mut engine = args.engine.engine()?;

    let mut meter = Meter::bar(args.quiet);
    let mut count = |done, positions| meter.count((done, positions), "positions");
    let request = ReviewRequest::new().time(args.time).swap_rule(args.swap);
    let request = request.threshold(f32::from(args.threshold) / 100.0).on_progress(&mut count);
    let review = Review::new(record, &mut engine, request)?;
    drop(meter);

    // One output that fails does not cost the others.
    let html = save(args.html.as_deref(), || review.html());
    let sgf = save(args.sgf.as_deref(), || review.sgf());
    if args.json {
        writeln!(io::stdout(), "{:#}", review.json())?;
    } else {
        write!(io::stdout(), "{}", review.text(is_colored()))?;
    }
    html.and(sgf)
}
