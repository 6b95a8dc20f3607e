//! What the flags of several subcommands share.

use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::engine::{MAX_THREADS, Settings};

pub fn seconds(word: &str) -> Result<Duration, &'static str> {
    let time = word.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0")
}

pub fn thread_count() -> RangedU64ValueParser {
    (1..=MAX_THREADS).into()
}

/// The default for `--threads` where work is shared out.
pub fn all_cores() -> u64 {
    std::thread::available_parallelism().map_or(1, |cores| MAX_THREADS.min(cores.get() as u64))
}

/// The same for a search. A limit in simulations or nodes is repeatable only on one thread.
pub fn default_threads(is_counted: bool) -> u64 {
    if is_counted { 1 } else { all_cores() }
}

/// Applies the keys and values of `--set` flags.
pub fn set_all(settings: &mut Settings, group: &str, words: &[String]) -> anyhow::Result<()> {
    for [key, value] in words.as_chunks().0 {
        settings.set(group, key, value)?;
    }
    Ok(())
}
