//! `toluene check`: hands a certificate to the checker, which is a crate of its own.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::piped;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene solve --size 7 d4 --certificate d4.proof
  toluene check d4.proof")]
pub(super) struct Args {
    /// The certificate, or - for standard input
    file: PathBuf,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let name = args.file.display();
    let checked = if args.file == Path::new("-") {
        toluene_checker::check(io::stdin().lock())
    } else {
        piped::refuse_any()?;
        let file = File::open(&args.file).with_context(|| format!("cannot read '{name}'"))?;
        toluene_checker::check(BufReader::new(file))
    };
    let theorem = checked.map_err(|cause| anyhow!("'{name}' proves nothing: {cause}"))?;
    Ok(write!(io::stdout(), "{theorem}")?)
}
