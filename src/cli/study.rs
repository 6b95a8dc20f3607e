//! What `review`, `analyze` and `explain` share: the engine's flags and the files that they write.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::network::NetworkArg;
use super::position::PositionArgs;
use crate::engine::{Engine, Settings};
use crate::record::write_atomically;

#[derive(clap::Args)]
pub struct EngineFlags {
    /// The most simulations for one position
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    simulations: Option<u64>,
    /// The threads that search
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: u64,
    /// The seed of the search
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    network: NetworkArg,
    /// Change a `param_mohex` setting; may be repeated
    #[arg(long, num_args = 2, value_names = ["KEY", "VALUE"], allow_negative_numbers = true)]
    set: Vec<String>,
}

impl EngineFlags {
    pub fn engine(&self) -> anyhow::Result<Engine> {
        let mut settings = Settings::default();
        settings.set("param_dfpn", "threads", &self.threads.to_string())?;
        settings.num_threads = self.threads;
        settings.max_games = self.simulations.unwrap_or(settings.max_games);
        for [key, value] in self.set.as_chunks().0 {
            settings.set("param_mohex", key, value)?;
        }
        let mut engine = Engine::new(settings, self.seed);
        engine.set_network(self.network.load()?);
        Ok(engine)
    }
}

/// Refuses, before any time is spent, files that cannot be written or would replace one another or
/// the record.
pub fn check_outputs(position: &PositionArgs, outputs: &[&Option<PathBuf>]) -> anyhow::Result<()> {
    let mut taken = Vec::from_iter(position.file().and_then(|file| file.canonicalize().ok()));
    for path in outputs.iter().copied().flatten() {
        let cannot = || format!("cannot write '{}'", path.display());
        let whole = std::path::absolute(path).with_context(cannot)?;
        ensure!(!whole.is_dir(), "{}: it is a folder", cannot());
        ensure!(whole.parent().is_some_and(Path::is_dir), "{}: there is no such folder", cannot());
        let whole = whole.canonicalize().unwrap_or(whole);
        ensure!(!taken.contains(&whole), "{}: it is the record, or another output", cannot());
        taken.push(whole);
    }
    Ok(())
}

/// Writes a file if one was asked for.
pub fn save(path: Option<&Path>, contents: impl FnOnce() -> String) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    write_atomically(path, contents()).with_context(|| format!("cannot write '{}'", path.display()))
}
