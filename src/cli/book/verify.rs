//! `toluene book verify`: proves every proof of a book again, with a solver that has not seen it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;

use super::summary;
use crate::book::Book;
use crate::cli::flags::{all_cores, seconds, set_all, thread_count};
use crate::cli::meter::Meter;
use crate::engine::Settings;
use crate::solver::{Progress, SolveRequest, Solver};

#[derive(clap::Args)]
pub struct Args {
    /// The books, which are only read
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Give up on a proof after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The threads that solve [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u64>,
    /// Change a `param_dfpn` setting; may be repeated
    #[arg(long, num_args = 2, value_names = ["KEY", "VALUE"], allow_negative_numbers = true)]
    set: Vec<String>,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let threads = args.threads.unwrap_or_else(all_cores);
    let mut settings = Settings::default();
    settings.solve.threads = threads;
    set_all(&mut settings, "param_dfpn", &args.set)?;
    let books = args.files.iter().map(|path| Book::read(path)).collect::<Result<Vec<_>, _>>()?;
    let mut all_hold = true;
    for (path, book) in args.files.iter().zip(books) {
        let (claims, mut solver) = (book.claims(), Solver::new(&settings));
        let (mut meter, mut confirmed) = (Meter::bar(args.quiet), 0);
        for (done, claim) in claims.iter().enumerate() {
            meter.count((done, claims.len()), "proofs");
            let mut show = |_: &Progress| meter.count((done, claims.len()), "proofs");
            let request = SolveRequest::new().time(args.time.unwrap_or(settings.solve.time()));
            match claim.check(&mut solver, request.on_progress(&mut show)) {
                Some(true) => confirmed += 1,
                Some(false) => writeln!(io::stdout(), "false: {claim}")?,
                None => writeln!(io::stdout(), "out of time: {claim}")?,
            }
        }
        drop(meter);
        let (book, claimed) = (summary(path, &book), claims.len());
        writeln!(io::stdout(), "{book}; {confirmed} of {claimed} proofs confirmed")?;
        all_hold &= confirmed == claimed;
    }
    ensure!(all_hold, "not every proof was confirmed");
    Ok(())
}
