//! `toluene batches`: feeds any trainer, so that the network's inputs are computed in one place.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use clap::value_parser;

use crate::selfplay::{Batches, Shard};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene batches games.safetensors --count 100 > batches.bin")]
pub struct Args {
    /// The shards to draw from
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// The number of batches
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// The positions in a batch
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u16).range(1..))]
    batch_size: u16,
    /// The same seed gives the same batches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let shards = args.shards.iter().map(|path| Shard::load(path).map(Arc::new));
    let mut batches = Batches::new(shards.collect::<Result<_, _>>()?, args.seed);
    let mut out = io::stdout().lock();
    for _ in 0..args.count {
        let batch = batches.draw(args.batch_size.into());
        let batch = batch.context("the shards hold no position")?.to_bytes();
        out.write_all(&(batch.len() as u64).to_le_bytes())?;
        out.write_all(&batch)?;
        out.flush()?;
    }
    Ok(())
}
