//! The flags by which `review`, `analyze` and `gui` set up their engines.

use std::time::Duration;

use super::flags::{default_threads, set_all, thread_count};
use super::network::NetworkArg;
use crate::engine::{Engine, Settings};
use crate::service::Defaults;

const MIN_MEMORY: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct StudyArgs {
    /// The most simulations for one position
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    simulations: Option<u64>,
    /// The threads that search [default: one for each core; one with --simulations]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u64>,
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
        Ok(self.engines(1)?())
    }

    /// A source of engines, of which `count` together keep to `max_memory`.
    pub fn engines(&self, count: u64) -> anyhow::Result<impl Fn() -> Engine + use<>> {
        let mut settings = Settings::default();
        let threads = self.threads(self.simulations.is_some());
        (settings.solve.threads, settings.search.cpu.num_threads) = (threads, threads);
        settings.limits.max_games = self.simulations.unwrap_or(settings.limits.max_games);
        set_all(&mut settings, "param_mohex", &self.set)?;
        settings.search.tree.max_memory = (settings.search.tree.max_memory / count).max(MIN_MEMORY);
        let (network, seed) = (self.network.load()?, self.seed);
        Ok(move || {
            let mut engine = Engine::new(settings.clone(), seed);
            engine.set_network(network.clone());
            engine
        })
    }

    /// What the requests of a service get, if `jobs` of them share the threads.
    pub fn defaults(&self, time: Duration, jobs: u64) -> Defaults {
        let share = |is_counted| (self.threads(is_counted) / jobs).max(1);
        let threads = share(self.simulations.is_some());
        Defaults { time, moves: 5, swap: false, threads, threads_when_counted: share(true) }
    }

    fn threads(&self, is_counted: bool) -> u64 {
        let set = self.set.as_chunks().0.iter().rfind(|[key, _]| key == "num_threads");
        let set = set.and_then(|[_, value]| value.parse().ok());
        set.or(self.threads).unwrap_or(default_threads(is_counted))
    }
}
