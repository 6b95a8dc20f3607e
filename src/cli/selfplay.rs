//! `toluene selfplay`: games of the network against itself, as a training shard.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{bail, ensure};
use clap::value_parser;
use serde_json::json;

use super::flags::{interrupt_flag, thread_count};
use super::meter::Meter;
use super::network::NetworkArg;
use super::outputs::{check_outputs, save};
use crate::record::Record;
use crate::selfplay::{Plan, Shard, WeightedSize};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene selfplay --out games.safetensors --games 1000 --threads 8
  toluene selfplay --out games.safetensors --sizes 9,11:4,9x10:0.5 --seed 2 --sgf games.sgf")]
pub struct Args {
    /// The shard to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write the games, as one SGF collection
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// The number of games
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// Board sizes, each with its share of the games if it is not 1, such as 9,11:4,9x10:0.5
    #[arg(long, value_name = "SIZES", default_value = "11", value_delimiter = ',')]
    sizes: Vec<WeightedSize>,
    /// Simulations for a move
    #[arg(long, value_name = "N", default_value_t = 48, value_parser = value_parser!(u32).range(1..=10_000))]
    simulations: u32,
    /// Solve each game backwards for this many positions, and add the cheapest proofs as examples
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u64).range(..=10_000))]
    proofs: u64,
    /// The same seed gives the same shard, on any number of threads
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Games played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: u64,
    #[command(flatten)]
    network: NetworkArg,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let Args { games, simulations, seed, .. } = *args;
    let (network, sizes) = (args.network.load()?, args.sizes.clone());
    check_outputs(None, &[Some(&args.out), args.sgf.as_ref()])?;
    let stop = interrupt_flag()?;
    let (mut meter, mut finished, started) = (Meter::bar(args.quiet), 0, Instant::now());
    let (mut shard, mut sgf) = (Shard::default(), String::new());
    Plan { network, sizes, games, simulations, seed, proof_budget: args.proofs }.play(
        args.threads as usize,
        &stop,
        |played| {
            if shard.is_full() {
                return stop.raise();
            }
            played.examples.iter().for_each(|example| shard.push(example));
            if args.sgf.is_some() {
                let result = format!("{}+", played.winner.letter());
                sgf += &Record { result, ..Record::new(played.game) }.to_sgf();
            }
            finished += 1;
            meter.count((finished, games as usize), "games");
        },
    );
    drop(meter);
    ensure!(finished > 0, "interrupted before the first game ended; no file is changed");
    save(Some(&args.out), || shard.to_bytes())?;
    save(args.sgf.as_deref(), || sgf)?;
    let seconds = started.elapsed().as_secs_f64();
    let summary = json!({"games": finished, "positions": shard.len(), "seconds": seconds});
    writeln!(io::stdout(), "{summary}")?;
    if finished < games as usize {
        let cause = if shard.is_full() { "the shard is full" } else { "interrupted" };
        bail!("{cause} after {finished} of {games} games, which are saved");
    }
    Ok(())
}
