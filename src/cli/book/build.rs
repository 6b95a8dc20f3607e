//! `toluene book build` and `extend`: the flags, and saving as the book grows.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::value_parser;

use super::{claim, summary};
use crate::board::{Board, Color, Game, Size};
use crate::book::{Book, BuildParams, Builder, MAX_STONES};
use crate::cli::flags::{all_cores, seconds, thread_count};
use crate::cli::meter::Meter;
use crate::cli::network::NetworkArg;
use crate::cli::position::words;
use crate::cli::signals::interrupt_flag;
use crate::control::Control;
use crate::engine::Settings;
use crate::solver::{Database, Solver};

/// The pause between saves, in times that the last one took, and at the least.
const SAVE_PAUSE: (u32, Duration) = (50, Duration::from_secs(1));

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene book build 7x7.book --size 7 --prove
  toluene book build 11x11.book --size 11 --positions 2000
  toluene book extend 11x11.book --line 'a3 f6' --positions 100

The book is saved as it grows. After Ctrl-C or a kill, the same build resumes.")]
pub struct Args {
    /// The book
    file: PathBuf,
    /// The board, such as 11 or 7x5 [default: that of the book, if it is square]
    #[arg(long)]
    size: Option<Size>,
    /// Grow only from the position after these moves, such as 'a3 f6'; may be repeated [default: every first move]
    #[arg(long, value_name = "MOVES")]
    line: Vec<String>,
    /// The positions to reach, or with extend to add [default: no limit with --prove or --time, else only the first moves or lines]
    #[arg(long, value_name = "N")]
    positions: Option<usize>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The most stones in a new position
    #[arg(long, value_name = "N", default_value_t = MAX_STONES as u8, value_parser = value_parser!(u8).range(1..=MAX_STONES as i64))]
    depth: u8,
    /// Solve every position, and answer every defence against a hard proof
    #[arg(long, conflicts_with_all = ["simulations", "width", "no_swap"])]
    prove: bool,
    /// A proof is hard if a solver with an empty table needs more nodes than this
    #[arg(long, value_name = "N", default_value_t = 300, requires = "prove")]
    easy_nodes: u64,
    /// Simulations for a position
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u64).range(1..))]
    simulations: u64,
    /// The most moves that one search adds to a position
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    width: u16,
    /// Deepen the strongest first moves, not the most even
    #[arg(long)]
    no_swap: bool,
    /// Positions worked on at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u64>,
    /// The seed of the searches
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    network: NetworkArg,
    /// Use the proofs in this database, and add to them; it is created if it is missing
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Change a `param_mohex` or `param_dfpn` setting; may be repeated
    #[arg(long, num_args = 2, value_names = ["KEY", "VALUE"], allow_negative_numbers = true)]
    set: Vec<String>,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

impl Args {
    /// `counted` is the number of positions that `--positions` comes on top of.
    fn params(&self, book: &Book, counted: usize) -> anyhow::Result<BuildParams> {
        let sizes = book.sizes();
        // A key may be transposed, so it does not tell which way round a rectangle is played.
        let own = sizes.first().copied().filter(|size| sizes.len() == 1 && size.is_square());
        let size = self.size.or(own).context("name the board with --size")?;
        let mut settings = Settings::default();
        (settings.limits.max_games, settings.search.tree.reuse_subtree) = (self.simulations, false);
        for [key, value] in self.set.as_chunks().0 {
            let solves = settings.get("param_dfpn", key).is_ok();
            settings.set(if solves { "param_dfpn" } else { "param_mohex" }, key, value)?;
        }
        let start =
            |moves: &String| start(size, moves).with_context(|| format!("--line '{moves}'"));
        let unlimited = self.prove || self.time.is_some();
        let positions = self.positions.unwrap_or(if unlimited { usize::MAX } else { 0 });
        Ok(BuildParams {
            size,
            starts: self.line.iter().map(start).collect::<Result<_, _>>()?,
            swap: !self.no_swap,
            prove: self.prove,
            easy_nodes: self.easy_nodes,
            positions: positions.saturating_add(counted),
            depth: self.depth.into(),
            width: self.width.into(),
            threads: self.threads.unwrap_or_else(all_cores) as usize,
            seed: self.seed,
            settings,
            network: self.network.load()?,
        })
    }
}

fn start(size: Size, moves: &str) -> anyhow::Result<(Board, Color)> {
    let mut game = Game::new(size);
    for word in words(moves) {
        game.play(game.to_move(), word.parse()?)?;
    }
    let stones = game.board().occupied().len();
    ensure!((1..=MAX_STONES).contains(&stones), "a line has from 1 to {MAX_STONES} stones");
    ensure!(game.board().winner().is_none(), "the game is over");
    Ok((*game.board(), game.to_move()))
}

pub fn run(args: &Args, extends: bool) -> anyhow::Result<()> {
    let (path, started) = (&args.file, Instant::now());
    let _lock = claim(path, args.db.as_deref().as_slice())?;
    let book = if extends || path.exists() { Book::read(path)? } else { Book::default() };
    let params = args.params(&book, if extends { book.positions() } else { 0 })?;
    let database = args.db.as_ref().map(Database::open).transpose()?.map(Arc::new);
    let mut solver = Solver::new(&params.settings);
    solver.set_database(database.clone());
    let interrupt = interrupt_flag()?;
    let control =
        Control::default().or_flag(&interrupt).or_after(args.time.unwrap_or(Duration::MAX));

    book.write(path)?;
    let (mut saved, mut next_save) = (0, Instant::now() + SAVE_PAUSE.1);
    let (mut builder, mut meter) = (Builder::new(&params, book), Meter::bar(args.quiet));
    builder.run(&solver, &control, |builder| {
        meter.count(builder.progress(), "positions");
        let (judged, now) = (builder.judged(), Instant::now());
        if judged != saved && now >= next_save {
            builder.book()?.write(path)?;
            (saved, next_save) = (judged, now + (now.elapsed() * SAVE_PAUSE.0).max(SAVE_PAUSE.1));
        }
        anyhow::Ok(())
    })?;
    drop(meter);
    let book = builder.book()?;
    book.write(path)?;
    database.as_deref().map(Database::checkpoint).transpose()?;
    let ending = if control.should_stop() { "stopped" } else { "done" };
    let seconds = started.elapsed().as_secs_f64();
    writeln!(io::stdout(), "{}; {ending} after {seconds:.1} s", summary(path, book))?;
    ensure!(!interrupt.is_raised(), "interrupted; the book so far is saved");
    Ok(())
}
