//! Whole simulations per second: selection, expansion, playout and back-up.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Context;

use super::{PATIENCE, median, start};
use crate::board::{Board, Cell, Color, Size};
use crate::cli::flags::{all_cores, set_all, thread_count};
use crate::engine::{Engine, Request, Settings};

const SIDES: [usize; 2] = [11, 13];
/// Black's first stones; each is searched once, and the median counts.
const OPENINGS: [&str; 5] = ["a3", "c2", "a7", "b4", "f2"];
const SEARCH_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args, Default)]
pub struct Args {
    /// The threads to compare with one [default: all cores]
    #[arg(long, value_parser = thread_count())]
    threads: Option<u64>,
    /// A `param_mohex` setting for both engines; `evaluator` is for Toluene alone
    #[arg(long, num_args = 2, value_names = ["KEY", "VALUE"])]
    set: Vec<String>,
}

pub fn run(args: &Args, peer: Option<&str>) -> anyhow::Result<()> {
    let threads = args.threads.unwrap_or_else(all_cores);
    let mut settings = Settings::default();
    set_all(&mut settings, "param_mohex", &args.set)?;
    writeln!(
        io::stdout(),
        "Simulations per second after one stone, median of {} searches",
        OPENINGS.len()
    )?;
    for side in SIDES {
        let size = Size::square(side)?;
        let (mut single, mut parallel, mut peers) = (Vec::new(), Vec::new(), Vec::new());
        for opening in OPENINGS {
            let opening = opening.parse()?;
            single.push(own_rate(&settings, 1, size, opening));
            if threads > 1 {
                parallel.push(own_rate(&settings, threads, size, opening));
            }
            peers.extend(peer.map(|peer| peer_rate(peer, args, size, opening)).transpose()?);
        }
        let single = median(single);
        writeln!(io::stdout(), "{size}  1 thread   {single:>9.0}")?;
        if !parallel.is_empty() {
            let parallel = median(parallel);
            writeln!(
                io::stdout(),
                "{size}  {threads} threads  {parallel:>9.0}  {:.2}x one thread",
                parallel / single
            )?;
        }
        if !peers.is_empty() {
            let peer = median(peers);
            writeln!(
                io::stdout(),
                "{size}  peer       {peer:>9.0}  one thread is {:.1}x",
                single / peer
            )?;
        }
    }
    Ok(())
}

fn own_rate(settings: &Settings, num_threads: u64, size: Size, opening: Cell) -> f64 {
    let mut engine = Engine::new(settings.clone(), 1);
    engine.settings_mut().search.cpu.num_threads = num_threads;
    let board = Board::new(size).with(Color::Black, opening);
    let report = engine.analyze(&board, Color::White, Request::new().time(SEARCH_TIME));
    report.simulations as f64 / report.elapsed.as_secs_f64()
}

/// The rate that MoHex logs, which leaves out its set-up and pre-search.
fn peer_rate(peer: &str, args: &Args, size: Size, opening: Cell) -> anyhow::Result<f64> {
    let mut client = start(peer, &["param_mohex perform_pre_search 0"])?;
    let shared = args.set.as_chunks().0.iter().filter(|[key, _]| key != "evaluator");
    let settings = shared.map(|[key, value]| format!("param_mohex {key} {value}"));
    let search = [
        format!("param_mohex max_time {}", SEARCH_TIME.as_secs_f64()),
        format!("boardsize {}", size.width()),
        format!("play b {opening}"),
        "genmove w".to_owned(),
    ];
    for command in settings.chain(search) {
        client.send(&command, PATIENCE)?;
    }
    let rate = client.find_in_log(|line| line.strip_prefix("Games/s")?.trim().parse().ok());
    rate.context("the peer logged no 'Games/s' line; run it without --quiet")
}
