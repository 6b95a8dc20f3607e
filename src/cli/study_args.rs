//! The flags by which `review` and `analyze` set up their engine.

use super::flags::{set_all, thread_count};
use super::network::NetworkArg;
use crate::engine::{Engine, Settings};

#[derive(clap::Args)]
pub struct StudyArgs {
    /// The most simulations for one position
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    simulations: Option<u64>,
    /// The threads that search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: u64,
    /// The seed of the search
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    network: NetworkArg,
    /// Change a `param_mohex` setting other than `max_time`, which --time replaces; may be repeated
    #[arg(long, num_args = 2, value_names = ["KEY", "VALUE"], allow_negative_numbers = true)]
    set: Vec<String>,
}

impl StudyArgs {
    pub fn engine(&self) -> anyhow::Result<Engine> {
        let mut settings = Settings::default();
        (settings.solve.threads, settings.search.cpu.num_threads) = (self.threads, self.threads);
        settings.limits.max_games = self.simulations.unwrap_or(settings.limits.max_games);
        set_all(&mut settings, "param_mohex", &self.set)?;
        let mut engine = Engine::new(settings, self.seed);
        engine.set_network(self.network.load()?);
        Ok(engine)
    }
}
