//! A solver that is set up from flags, shows its progress and stops at Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use tempfile::TempDir;

use super::outcome::Outcome;
use super::suite::Case;
use crate::cli::flags::{default_threads, seconds, set_all, thread_count};
use crate::cli::meter::Meter;
use crate::cli::outputs;
use crate::cli::signals::interrupt_flag;
use crate::control::StopFlag;
use crate::engine::Settings;
use crate::files::{FileKind, write_as};
use crate::net::Network;
use crate::solver::{Database, Dfpn, Progress, SolveRequest, Solver};

#[derive(clap::Args)]
pub struct SolverFlags {
    /// Find every winning move
    #[arg(long)]
    all: bool,
    /// Give up on a position after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Give up on a position after analysing this many
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The threads that search [default: one for each core; one with --nodes]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u64>,
    /// The most that the table may take
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Use the proofs in this database, and add to them; it is created if it is missing
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Export the proofs of each position and of its moves, and none deeper
    #[arg(long, value_name = "FILE")]
    top_proofs: Option<PathBuf>,
    /// Write a proof that `toluene check` can verify; for many positions, a folder for them
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,
    /// Empty the table before each opening or row
    #[arg(long)]
    fresh: bool,
    /// Change a `param_dfpn` setting; may be repeated
    #[arg(long, num_args = 2, value_names = ["KEY", "VALUE"], allow_negative_numbers = true)]
    set: Vec<String>,
    /// Order moves by this network in place of the embedded one
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

impl SolverFlags {
    fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings = Settings::default();
        settings.solve.threads = self.threads.unwrap_or(default_threads(self.nodes.is_some()));
        if let Some(megabytes) = self.memory {
            let entries = u64::from(megabytes) * 1_000_000 / Dfpn::ENTRY_BYTES as u64;
            let set = settings.set("param_dfpn", "tt_size", &entries.to_string());
            set.with_context(|| format!("--memory {megabytes}"))?;
        }
        set_all(&mut settings, "param_dfpn", &self.set)?;
        Ok(settings)
    }
}

pub struct Runner<'a> {
    flags: &'a SolverFlags,
    solver: Solver,
    time: Duration,
    database: Option<Arc<Database>>,
    /// Collects the `--top-proofs`, in a folder that outlives it.
    top_proofs: Option<(Database, TempDir)>,
    interrupt: StopFlag,
    ran_out_of_nodes: bool,
    /// Why certificates are missing.
    failures: Vec<String>,
}

impl<'a> Runner<'a> {
    pub fn new(flags: &'a SolverFlags) -> anyhow::Result<Self> {
        let settings = flags.settings()?;
        if let Some(path) = &flags.top_proofs {
            outputs::check(path, FileKind::Export, flags.db.as_deref().as_slice())?;
        }
        let top_proofs = flags.top_proofs.as_ref().map(|_| temporary_database()).transpose()?;
        let database = flags.db.as_ref().map(Database::open).transpose()?.map(Arc::new);
        let mut solver = Solver::new(&settings);
        if let Some(path) = &flags.net {
            solver.set_network(Network::load(path)?);
        }
        solver.set_database(database.clone());
        if flags.certificate.is_some() {
            solver.keep_to_certifiable_fills();
        }
        let interrupt = interrupt_flag()?;
        let time = flags.time.unwrap_or(settings.solve.time());
        Ok(Self {
            flags,
            solver,
            time,
            database,
            top_proofs,
            interrupt,
            ran_out_of_nodes: false,
            failures: Vec::new(),
        })
    }

    pub fn solve(&mut self, case: &Case) -> Outcome {
        if self.flags.fresh {
            self.solver.clear();
        }
        let mut meter = Meter::spinner(self.flags.quiet);
        let mut show = |progress: &Progress| meter.show(|time| describe(case, progress, 0, time));
        let nodes = self.flags.nodes.unwrap_or(u64::MAX);
        let request = SolveRequest::new().stop_on(&self.interrupt).time(self.time).nodes(nodes);
        let solution = self.solver.solve(&case.board, case.mover, request.on_progress(&mut show));
        let moves = self.flags.all.then(|| {
            let time_left = self.time.saturating_sub(solution.elapsed);
            let request = SolveRequest::new().stop_on(&self.interrupt).time(time_left);
            let request = request.nodes(nodes.saturating_sub(solution.nodes));
            let mut show = |progress: &Progress| {
                meter.show(|time| describe(case, progress, solution.nodes, time));
            };
            self.solver.winning_moves(&case.board, case.mover, request.on_progress(&mut show))
        });
        if let Some((database, _)) = &self.top_proofs {
            self.solver.dfpn().save_top_proofs(&case.board, case.mover, database);
        }
        let candidates = self.solver.dfpn().open_moves(&case.board, case.mover);
        let outcome = Outcome::new(case, solution, moves, candidates);
        self.ran_out_of_nodes |= !outcome.is_complete() && outcome.nodes() >= nodes;
        outcome
    }

    /// Refuses a file for a certificate that cannot be written, or that another flag names.
    pub fn check_output(&self, path: &Path, input: Option<&Path>) -> anyhow::Result<()> {
        let named = [&self.flags.db, &self.flags.top_proofs, &self.flags.net].map(Option::as_deref);
        let taken: Vec<_> = named.into_iter().chain([input]).flatten().collect();
        outputs::check(path, FileKind::Certificate, &taken)
    }

    /// Writes the certificate of a position that is solved, with what is left of the limits. A
    /// failure, even a panic, is reported by [`Runner::ensure_certified`], after the results.
    pub fn certify(&mut self, outcome: &Outcome, path: &Path) {
        if outcome.solution.winner.is_some()
            && let Err(error) = self.write_certificate(outcome, path)
        {
            self.failures.push(format!("{}: {error}", outputs::cannot_write(path)));
        }
    }

    fn write_certificate(&mut self, outcome: &Outcome, path: &Path) -> anyhow::Result<()> {
        let mut meter = Meter::spinner(self.flags.quiet);
        meter.show(|_| format!("writing {}", path.display()));
        let time = self.time.saturating_sub(Duration::from_secs_f64(outcome.seconds()));
        let nodes = self.flags.nodes.unwrap_or(u64::MAX).saturating_sub(outcome.nodes());
        let request = SolveRequest::new().stop_on(&self.interrupt).time(time).nodes(nodes);
        let (Case { board, mover, .. }, winner) = (&outcome.case, outcome.solution.winner);
        let derive = || self.solver.certify_with(board, *mover, winner, request);
        let Ok(text) = catch_unwind(AssertUnwindSafe(derive)) else {
            self.solver.recover();
            bail!("a bug stopped the derivation, so the result is not confirmed");
        };
        Ok(write_as(FileKind::Certificate, path, text?)?)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.is_raised()
    }

    /// Saves the database, if there is one.
    pub fn checkpoint(&self) -> anyhow::Result<()> {
        Ok(self.database.as_deref().map_or(Ok(()), Database::checkpoint)?)
    }

    /// Saves the proofs. It fails if that fails, or if the work was interrupted.
    pub fn finish(&self) -> anyhow::Result<()> {
        self.checkpoint()?;
        if let (Some((database, _)), Some(path)) = (&self.top_proofs, &self.flags.top_proofs) {
            database.export(path)?;
        }
        ensure!(!self.is_interrupted(), "interrupted{}", self.advice());
        Ok(())
    }

    pub fn ensure_certified(&self) -> anyhow::Result<()> {
        ensure!(self.failures.is_empty(), "{}", self.failures.join("\n"));
        Ok(())
    }

    /// What ran out, if a position was left unsolved.
    pub fn limit_met(&self) -> &'static str {
        if self.ran_out_of_nodes { "nodes" } else { "time" }
    }

    /// A clause for the message that work was cut short.
    pub fn advice(&self) -> &'static str {
        match self.database {
            Some(_) => "; the proofs so far are saved, and the same command resumes",
            None => "; with --db FILE, a solve can be resumed",
        }
    }
}

fn temporary_database() -> anyhow::Result<(Database, TempDir)> {
    let folder = tempfile::tempdir()?;
    Ok((Database::open(folder.path().join("top.db"))?, folder))
}

fn describe(case: &Case, progress: &Progress, earlier_nodes: u64, seconds: u64) -> String {
    let count = |wins| progress.moves.iter().filter(|one| one.wins == Some(wins)).count();
    let line: Vec<_> = progress.line.iter().take(10).map(ToString::to_string).collect();
    let text = format!(
        "{}  {seconds} s, {} nodes; of {} moves, {} win and {} lose; {}",
        case.name,
        earlier_nodes + progress.nodes,
        case.board.empty_cells().len(),
        count(true),
        count(false),
        line.join(" ")
    );
    text.trim_matches([' ', ';']).to_owned()
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;
    use crate::board::Color;

    #[test]
    fn a_panic_over_one_certificate_is_an_error_and_spares_the_next() {
        let words = ["solve", "--quiet", "--threads", "1", "--certificate", "proofs"];
        let matches = SolverFlags::augment_args(Command::new("solve")).get_matches_from(words);
        let flags = SolverFlags::from_arg_matches(&matches).unwrap();
        let (mut runner, folder) = (Runner::new(&flags).unwrap(), tempfile::tempdir().unwrap());
        let case = Case::opening("5".parse().unwrap(), "c3".parse().unwrap());
        let [bad, good] = ["bad", "good"].map(|name| folder.path().join(name));

        let mut false_outcome = runner.solve(&case);
        false_outcome.solution.winner = Some(Color::White);
        runner.certify(&false_outcome, &bad);
        let outcome = runner.solve(&case);
        runner.certify(&outcome, &good);

        assert!(!bad.exists() && good.exists());
        let error = runner.ensure_certified().unwrap_err().to_string();
        assert!(error.contains("not confirmed") && error.lines().count() == 1, "{error}");
    }
}
