//! The `toluene` binary: one module for each subcommand. With none, it speaks GTP.

mod analyze;
mod batches;
mod bench;
mod book;
mod check;
mod completions;
mod convert;
mod db;
mod explain;
mod flags;
mod gtp;
mod gui;
mod matches;
mod meter;
mod network;
mod outputs;
mod patterns;
mod piped;
mod play;
mod player_args;
mod position;
mod review;
mod selfplay;
mod signals;
mod solve;
mod study_args;

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use clap::{Parser, Subcommand};

use crate::net::Embedded;

/// The checksum tells apart builds that differ only in their networks.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    format!("{} (networks {:08x})", env!("CARGO_PKG_VERSION"), Embedded::checksum())
});

/// A Hex engine and solver. With no command, it speaks GTP on standard input and output.
#[derive(Parser)]
#[command(version = VERSION.as_str(), args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    gtp: gtp::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Speak GTP on standard input and output (the default)
    Gtp(gtp::Args),
    /// Study and play on a board in the browser
    Gui(gui::Args),
    /// Play a game against the engine in the terminal
    Play(play::Args),
    /// Find the mistakes in a game, and the win rate after each move
    Review(review::Args),
    /// Show the best moves of a position, or of many
    Analyze(analyze::Args),
    /// Show why a decided position is won
    Explain(explain::Args),
    /// Prove who wins a position, each opening of a board, or the rows of a suite
    Solve(solve::Args),
    /// Check a certificate from `solve`, without trusting the solver
    Check(check::Args),
    /// Write any game record as standard SGF or as a HexWorld link
    Convert(convert::Args),
    /// Merge, export and describe databases of solved positions
    #[command(subcommand)]
    Db(db::Command),
    /// Build, extend, merge, verify and show opening books
    #[command(subcommand)]
    Book(book::Command),
    /// Prove or generate inferior-cell patterns
    #[command(hide = true)]
    Patterns(patterns::Args),
    /// Play a match between two GTP engines, or an event among several
    Match(matches::Args),
    /// Play the network against itself, and write a training shard
    Selfplay(selfplay::Args),
    /// Stream training batches from shards to standard output
    #[command(hide = true)]
    Batches(batches::Args),
    /// Measure speed, beside MoHex if one is given
    #[command(hide = true)]
    Bench(bench::Args),
    /// Print a script that lets a shell complete these commands
    Completions(completions::Args),
}

/// Runs a command line, once in a process, and returns its exit status. `program` is the words that
/// start this program again, since a binding may be the one that runs it.
pub fn main(program: &[OsString], arguments: Vec<OsString>) -> u8 {
    let cli = Cli::parse_from(std::iter::once("toluene".into()).chain(arguments));
    let outcome = run(cli.command.unwrap_or(Command::Gtp(cli.gtp)), program);
    let outcome = outcome.and_then(|()| Ok(io::stdout().flush()?));
    if let Err(error) = &outcome {
        // Whoever closed the pipe has read all they wanted.
        if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
            let _ = writeln!(io::stderr(), "toluene: {error:#}");
        }
    }
    outcome.is_err().into()
}

fn run(command: Command, program: &[OsString]) -> anyhow::Result<()> {
    // GTP's flags choose where its log goes.
    if !matches!(command, Command::Gtp(_)) {
        logger(log::LevelFilter::Warn).init();
    }
    match command {
        Command::Gtp(args) => gtp::run(&args),
        Command::Gui(args) => gui::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Review(args) => review::run(&args),
        Command::Analyze(args) => analyze::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Db(command) => db::run(&command),
        Command::Book(command) => book::run(&command),
        Command::Patterns(args) => patterns::run(&args),
        Command::Match(args) => matches::run(&args),
        Command::Selfplay(args) => selfplay::run(&args),
        Command::Batches(args) => batches::run(&args),
        Command::Bench(args) => bench::run(&args, program),
        Command::Completions(args) => completions::run(&args),
    }
}

/// Whether a board on standard output is drawn in colour.
fn is_colored() -> bool {
    io::stdout().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// A log to standard error at `level`, unless `RUST_LOG` says otherwise.
fn logger(level: log::LevelFilter) -> env_logger::Builder {
    let mut builder = env_logger::Builder::new();
    builder.filter_level(level).format_target(false).parse_default_env();
    builder
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let cli = Cli::command();
        for command in cli.get_subcommands().chain([&cli]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let help = help.replace("\\\n", "");
            let examples = help.lines().filter_map(|line| line.strip_prefix("  toluene "));
            assert!(examples.clone().count() > 0, "{}", command.get_name());
            for example in examples {
                let words = shlex::split(&format!("toluene {example}")).unwrap();
                let parsed = Cli::try_parse_from(words.iter().take_while(|word| *word != ">"));
                assert!(parsed.is_ok(), "{example}");
            }
        }
    }
}
