//! `toluene convert`: any record as standard SGF or as a HexWorld link.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;

use super::outputs::{check_outputs, save};
use super::position::PositionArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene convert game.hsgf --output game.sgf
  toluene convert games.txt --game 3 --after 20 --to link
  toluene convert 'https://hexworld.org/board/#11c1,c2:sf7h4'
  toluene convert --size 13 c2 swap g7

SGF keeps the variations, comments and every other property.")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// What to write
    #[arg(long, value_name = "FORMAT", value_enum, ignore_case = true, default_value = "sgf")]
    to: Format,
    /// Write this file, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Standard SGF, which HexGui opens
    Sgf,
    /// A link to HexWorld's board
    #[value(alias = "hexworld")]
    Link,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let record = args.position.record()?;
    let text = match args.to {
        Format::Sgf if args.position.after.is_some() => record.to_cut_sgf(),
        Format::Sgf => record.to_sgf(),
        Format::Link => record.to_link() + "\n",
    };
    check_outputs(args.position.file(), &[args.output.as_ref()])?;
    match &args.output {
        Some(path) => save(Some(path), || text),
        None => Ok(io::stdout().write_all(text.as_bytes())?),
    }
}
