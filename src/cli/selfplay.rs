//! `toluene selfplay`: games of the network against itself, as a training shard.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use clap::value_parser;
use serde_json::json;

use super::flags::thread_count;
use super::meter::Meter;
use super::network::NetworkArg;
use super::outputs::{self, check_outputs, save};
use super::signals::interrupt_flag;
use crate::files::{FileKind, WriteLock};
use crate::net::Embedded;
use crate::selfplay::{Origin, SelfPlay, Shard, SizeMix};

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
    #[arg(long, value_name = "SIZES", default_value = "11")]
    sizes: Vec<SizeMix>,
    /// Simulations of a full search; three moves in four get a quarter of them
    #[arg(long, value_name = "N", default_value_t = 48, value_parser = value_parser!(u32).range(1..=i64::from(SelfPlay::MAX_SIMULATIONS)))]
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

impl Args {
    fn recipe(&self) -> io::Result<u32> {
        let network = match &self.network.net {
            Some(path) => crc32fast::hash(&fs::read(path)?),
            None => Embedded::checksum(),
        };
        let Self { sizes, simulations, proofs, seed, .. } = self;
        let version = env!("CARGO_PKG_VERSION");
        let recipe = format!("{version} {network} {sizes:?} {simulations} {proofs} {seed}");
        Ok(crc32fast::hash(recipe.as_bytes()))
    }

    /// The games of the shard that is already there. It is an error unless this run repeats them.
    fn earlier_games(&self, recipe: u32) -> anyhow::Result<u64> {
        if FileKind::of(&self.out)? != FileKind::Shard {
            return Ok(0);
        }
        let origin = Shard::load(&self.out)?.origin;
        let repeated = origin.filter(|it| it.recipe == recipe && it.games <= self.games);
        repeated.map(|it| it.games).context(
            "it is a shard with games that this command would not make again; delete it, or \
             choose another name",
        )
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (games, mut self_play) = (args.games, SelfPlay::new(SizeMix::joined(&args.sizes)));
    (self_play.network, self_play.threads) = (args.network.load()?, args.threads as usize);
    (self_play.games, self_play.simulations) = (games, args.simulations);
    (self_play.proof_budget, self_play.seed) = (args.proofs, args.seed);
    outputs::check(&args.out, FileKind::Shard, &[])?;
    check_outputs(Some(&args.out), &[args.sgf.as_ref()])?;
    let cannot_write = || outputs::cannot_write(&args.out);
    let _lock = WriteLock::take(&args.out).with_context(cannot_write)?;
    let recipe = args.recipe()?;
    let earlier_games = args.earlier_games(recipe).with_context(cannot_write)?;
    let stop = interrupt_flag()?;
    let (mut meter, mut finished, started) = (Meter::bar(args.quiet), 0, Instant::now());
    let (mut shard, mut sgf) = (Shard::default(), String::new());
    self_play.play(&stop, |played| {
        if shard.is_full() {
            return stop.raise();
        }
        shard.add(&played);
        if args.sgf.is_some() {
            sgf += &played.to_record().to_sgf();
        }
        finished += 1;
        meter.count((finished, games as usize), "games");
    });
    drop(meter);
    ensure!(finished > 0, "interrupted before the first game ended; no file is changed");
    ensure!(
        finished as u64 >= earlier_games,
        "interrupted after {finished} games; the shard keeps its {earlier_games}, and no file is changed"
    );
    shard.origin = Some(Origin { recipe, games: finished as u64 });
    shard.save(&args.out).with_context(cannot_write)?;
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
