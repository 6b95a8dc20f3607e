//! `toluene`: the GTP engine. It takes the flags that clients pass to MoHex.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use anyhow::Context;
use clap::builder::BoolishValueParser;
use clap::{ArgAction, ValueEnum};
use log::LevelFilter;
use parking_lot::Mutex;

use super::player_args::PlayerArgs;
use super::signals::on_interrupt;
use crate::board::Size;
use crate::engine::Network;
use crate::files::{FileKind, check_replaceable};
use crate::gtp::{Coordinates, Session};
use crate::solver::Database;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene --boardsize 11 --swap
  toluene --level 4
  toluene --config tournament.gtp --verbose

Type help to list the GTP commands.
For work on Toluene itself there are also the commands bench, patterns and batches.")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// The board to start with, such as 11 or 7x5
    #[arg(long, value_name = "SIZE", default_value = "13")]
    boardsize: Size,
    /// Play by the swap rule
    #[arg(long)]
    swap: bool,
    /// Run the GTP commands in this file first; may be repeated
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Use the proofs in this database, and add to them; it is created if it is missing
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Order the solver's moves by this network in place of the embedded one
    #[arg(long, value_name = "FILE")]
    solver_net: Option<PathBuf>,
    /// Add the inferior-cell patterns in this file, each of which must prove
    #[arg(long, value_name = "FILE")]
    patterns: Option<PathBuf>,
    #[command(flatten)]
    engine: PlayerArgs,
    /// How the commands of play and of KataHex spell cells
    #[arg(long, value_enum, default_value = "plain")]
    coordinates: Coordinates,
    /// The answer to `name`; HexGui's Options button needs MoHex
    #[arg(long, default_value = "Toluene")]
    name: String,
    /// Log nothing to standard error
    #[arg(long, overrides_with = "verbose")]
    quiet: bool,
    /// Log a line for each move to standard error
    #[arg(long)]
    verbose: bool,
    /// Add the log to this file, in place of standard error
    #[arg(long, value_name = "FILE")]
    logfile_name: Option<PathBuf>,
    /// How much goes to the log file
    #[arg(long, value_name = "LEVEL", value_enum, ignore_case = true, default_value = "info")]
    logfile_level: Level,
    /// With 0, write no log file even if one is named
    #[arg(long, value_name = "0|1", default_value = "1", action = ArgAction::Set)]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    use_logfile: bool,
    #[arg(long, hide = true, action = ArgAction::Help)]
    usage: Option<bool>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Off,
    #[value(alias = "severe")]
    Error,
    #[value(alias = "warning")]
    Warn,
    #[value(alias = "config")]
    Info,
    #[value(aliases = ["fine", "finer", "all"])]
    Debug,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    start_log(args)?;
    let seed = args.engine.seed();
    log::info!("seed {seed}");
    let mut settings = args.engine.settings();
    settings.game.allow_swap = args.swap;
    let mut session = Session::new(&args.name, args.boardsize, settings, seed);
    session.engine_mut().set_network(args.engine.network.load()?);
    if let Some(path) = &args.solver_net {
        session.engine_mut().solver_mut().set_network(Network::load(path)?);
    }
    (session.on_database, session.coordinates) = (save_at_signal, args.coordinates);
    session.set_book(args.engine.book()?);
    session.use_database(args.db.as_deref()).map_err(anyhow::Error::msg)?;
    if let Some(path) = &args.patterns {
        session.load_patterns(path).with_context(|| format!("cannot load '{}'", path.display()))?;
    }
    args.config.iter().chain(&args.logfile_name).for_each(|path| session.protect(path));
    for path in &args.config {
        session.configure(path).map_err(anyhow::Error::msg)?;
    }
    match session.serve(io::stdin(), io::stdout()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
        result => result.context("cannot reply")?,
    }
    session.use_database(None).map_err(anyhow::Error::msg)
}

/// Makes a signal save `database`, in place of any earlier one, before it ends the process.
fn save_at_signal(database: &Arc<Database>) {
    static OPEN: Mutex<Option<Weak<Database>>> = Mutex::new(None);
    let save_and_exit = || {
        let database = OPEN.lock().as_ref().and_then(Weak::upgrade);
        if let Some(Err(error)) = database.map(|database| database.checkpoint()) {
            log::error!("{error}");
        }
        std::process::exit(1);
    };
    let is_first = OPEN.lock().replace(Arc::downgrade(database)).is_none();
    if is_first && let Err(error) = on_interrupt(save_and_exit) {
        log::warn!("a signal will not save the database: {error}");
    }
}

fn start_log(args: &Args) -> anyhow::Result<()> {
    match args.logfile_name.as_ref().filter(|_| args.use_logfile) {
        Some(path) => {
            let inputs: Vec<_> = args.config.iter().chain(&args.db).map(PathBuf::as_path).collect();
            let file = check_replaceable(path, FileKind::Other, &inputs)
                .and_then(|()| File::options().create(true).append(true).open(path));
            let file = file.with_context(|| format!("cannot open the log '{}'", path.display()))?;
            let level = match args.logfile_level {
                Level::Off => LevelFilter::Off,
                Level::Error => LevelFilter::Error,
                Level::Warn => LevelFilter::Warn,
                Level::Info => LevelFilter::Info,
                Level::Debug => LevelFilter::Debug,
            };
            super::logger(level).target(env_logger::Target::Pipe(Box::new(file))).init();
        }
        None if args.quiet => super::logger(LevelFilter::Off).init(),
        None if args.verbose => super::logger(LevelFilter::Info).init(),
        None => super::logger(LevelFilter::Warn).init(),
    }
    Ok(())
}
