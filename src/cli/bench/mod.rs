//! `toluene bench`: speeds, as ratios against a peer that is measured in the same run.

mod knowledge;
mod latency;
mod middle_games;
mod network;
mod search;
mod solver;

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

use clap::Subcommand;

use super::signals::on_interrupt;
use crate::board::{Board, Color};
use crate::control::{Control, StopFlag};
use crate::net::KernelChoice;
use crate::signature::signature_on;
use crate::study::spaced;
use crate::tournament::client::Client;
use crate::tournament::client::command_line;

/// How long any one command of a benchmark may take.
const PATIENCE: Duration = Duration::from_hours(1);
const TIME_TO_END_ENGINES: Duration = Duration::from_secs(1);

static INTERRUPT: LazyLock<StopFlag> = LazyLock::new(StopFlag::new);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene bench network
  toluene bench solver --peer 'mohex --use-logfile=0'")]
pub(super) struct Args {
    /// The benchmark to run [default: search]
    #[command(subcommand)]
    benchmark: Option<Benchmark>,
    /// The command line of a MoHex to measure too
    #[arg(long, global = true, value_name = "COMMAND_LINE")]
    peer: Option<String>,
}

#[derive(Subcommand)]
enum Benchmark {
    /// Simulations per second in the opening, on one thread and on several
    Search(search::Args),
    /// Start-up, memory, and how closely time limits and interrupts are kept
    Latency,
    /// Time to analyse a position, how many are decided, and how many moves are left
    Knowledge(knowledge::Args),
    /// Time for one evaluation by the network, on each kernel
    Network(network::Args),
    /// Processor time to solve positions, and whether the peer finds the same winners
    Solver(solver::Args),
    /// One number from fixed searches and solves, which changes only if their results do
    Signature {
        /// The instructions that run the network
        #[arg(long, value_enum, default_value = "fastest")]
        kernel: KernelChoice,
    },
}

pub(super) fn run(args: &Args, program: &[OsString]) -> anyhow::Result<()> {
    let peer = args.peer.as_deref();
    let own = spaced(program.iter().map(|word| command_line::quote(&word.to_string_lossy())));
    // A peer that is thinking does not notice that this process has ended, so it is ended first.
    on_interrupt(|| {
        INTERRUPT.raise();
        std::thread::sleep(TIME_TO_END_ENGINES);
        std::process::exit(1);
    })?;
    match &args.benchmark {
        None => search::run(&search::Args::default(), peer),
        Some(Benchmark::Search(args)) => search::run(args, peer),
        Some(Benchmark::Latency) => latency::run(&own, peer),
        Some(Benchmark::Knowledge(args)) => knowledge::run(args, peer),
        Some(Benchmark::Network(_)) if peer.is_some() => anyhow::bail!("bench network has no peer"),
        Some(Benchmark::Network(args)) => network::run(args),
        Some(Benchmark::Solver(args)) => solver::run(args, own, peer),
        Some(Benchmark::Signature { .. }) if peer.is_some() => {
            anyhow::bail!("bench signature has no peer")
        }
        Some(Benchmark::Signature { kernel }) => {
            Ok(writeln!(io::stdout(), "{}", signature_on(*kernel))?)
        }
    }
}

/// Starts an engine and sends it `setup`.
fn start(command_line: &str, setup: &[&str]) -> anyhow::Result<Client> {
    let mut client = Client::spawn(command_line, Control::default().or_flag(&INTERRUPT))?;
    for command in setup {
        client.send(command, PATIENCE)?;
    }
    Ok(client)
}

fn place_stones(client: &mut Client, board: &Board) -> anyhow::Result<()> {
    for color in Color::BOTH {
        for cell in board.stones(color) {
            client.send(&format!("play {color} {cell}"), PATIENCE)?;
        }
    }
    Ok(())
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
