//! The flags that choose the player, shared by the GTP engine and `toluene play`.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use super::network::NetworkArg;
use crate::book::{BookError, Source};
use crate::engine::{FULL_STRENGTH, Player, Settings};
use crate::search::alphabeta::Evaluation;

#[derive(clap::Args)]
pub struct PlayerArgs {
    /// The strength of play, from 1 (nearly random) to 10 (full)
    #[arg(long, value_name = "N", default_value_t = FULL_STRENGTH, conflicts_with = "player")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=FULL_STRENGTH))]
    level: u64,
    /// The search that chooses moves
    #[arg(long, value_enum, ignore_case = true, default_value = "mcts")]
    player: Player,
    /// The evaluation of the alphabeta player
    #[arg(long, value_enum, ignore_case = true, default_value = "resistance", requires = "player")]
    evaluation: Evaluation,
    #[command(flatten)]
    pub network: NetworkArg,
    /// Play from this opening book in place of the embedded ones
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Play without an opening book
    #[arg(long, overrides_with = "book")]
    no_book: bool,
    /// The seed of the search; -1 takes one from the time of day
    #[arg(long, value_name = "N", default_value_t = -1, allow_negative_numbers = true)]
    seed: i128,
}

impl PlayerArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.game.player = self.player;
        settings.alphabeta.evaluation = self.evaluation;
        settings.play.level = self.level;
        settings.book.use_book = !self.no_book;
        settings
    }

    pub fn book(&self) -> Result<Source, BookError> {
        Source::open(self.book.as_deref())
    }

    /// The flags that chose the network and the book, quoted for a shell, each after a space.
    pub fn file_flags(&self) -> String {
        let files = [("net", &self.network.net), ("book", &self.book)];
        let flags = files.into_iter().filter_map(|(flag, path)| {
            Some(format!(" --{flag}={}", shlex::try_quote(path.as_ref()?.to_str()?).ok()?))
        });
        flags.chain(self.no_book.then(|| " --no-book".to_owned())).collect()
    }

    pub fn seed(&self) -> u64 {
        u64::try_from(self.seed)
            .unwrap_or_else(|_| UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64)
    }
}
