//! `toluene play`: a game against the engine in the terminal.

mod command;
mod console;
mod lines;
mod table;

use std::time::Duration;

use super::flags::{seconds, thread_count};
use super::player_args::PlayerArgs;
use super::position::PositionArgs;
use crate::board::Color;
use crate::engine::{Engine, Settings};
use console::Console;
use table::Table;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene play
  toluene play --level 3
  toluene play --size 9 --as white --player alphabeta
  toluene play game.sgf --after 20

Type a cell to play there, or help to list the other commands.")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Your colour [default: the player to move]
    #[arg(long = "as", aliases = ["color", "colour"], value_name = "COLOR")]
    human: Option<Color>,
    /// Play without the swap rule
    #[arg(long)]
    no_swap: bool,
    /// The most time for the engine's move, and for a hint [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The threads that search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: u64,
    #[command(flatten)]
    engine: PlayerArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let record = args.position.record_of_arguments()?;
    let game = record.game.clone();
    let seconds = args.time.map(|time| time.as_secs_f64().to_string());
    let time_flag = seconds.as_ref().map(|seconds| format!(" --time {seconds}"));
    let adviser = Settings { book: args.engine.settings().book, ..Settings::default() };
    let engine = |mut settings: Settings| -> anyhow::Result<Engine> {
        settings.game.allow_swap = !args.no_swap;
        settings.set("param_mohex", "max_time", seconds.as_deref().unwrap_or("2"))?;
        settings.search.cpu.num_threads = args.threads;
        let mut engine = Engine::new(settings, args.engine.seed());
        engine.set_network(args.engine.network.load()?);
        *engine.book_mut() = args.engine.book()?;
        Ok(engine)
    };
    let table = Table {
        human: args.human.unwrap_or(game.to_move()),
        opponent: engine(args.engine.settings())?,
        adviser: engine(adviser)?,
        other_flags: time_flag.unwrap_or_default() + &args.engine.file_flags(),
        console: Console::open()?,
        saved: game.clone(),
        file: None,
        undone: Vec::new(),
        game,
        loaded: record,
    };
    Ok(table.play()?)
}
