//! A match on disk: `match.json`, `results.jsonl`, and one SGF file a game in `games/`.
//!
//! A game counts once its line is in `results.jsonl`, which is only ever appended to, and after
//! the game's SGF file is in place. So a kill can leave no worse than a torn last line, whose game
//! is played again.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::ownership::{check_record, game_of, record_name};
use super::{Config, Derived, GameResult, MatchError, MatchLength};
use crate::board::Color;
use crate::files::{read_text, write_atomically};
use crate::format_version;

/// The version of both files. It only adds fields to version 1, whose defaults are the migration.
pub(super) const VERSION: u32 = 2;
pub(super) const HEADER: &str = "match.json";
const RESULTS: &str = "results.jsonl";
const GAMES: &str = "games";
const LOCK: &str = "match.lock";
const MAX_HEADER_BYTES: u64 = 64 << 20;
const MAX_RESULTS_BYTES: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    #[serde(rename = "plan")]
    length: MatchLength,
    config: Config,
}

/// What a folder holds.
pub(crate) struct Saved {
    pub config: Config,
    pub length: MatchLength,
    pub results: Vec<GameResult>,
    /// The whole lines of the results file, if it does not end with one.
    repaired: Option<String>,
}

impl Saved {
    /// Reads a match without changing it. It may still be running.
    pub fn read(folder: &Path) -> Result<Self, MatchError> {
        let path = folder.join(HEADER);
        let text = read_text(&path, MAX_HEADER_BYTES).map_err(MatchError::file(&path))?;
        let Header { config, length, .. } =
            parse(&text).map_err(|cause| MatchError::content(&path, cause))?;
        config.check().map_err(|cause| MatchError::content(&path, cause))?;
        let mut saved = Self { config, length, results: Vec::new(), repaired: None };
        let path = folder.join(RESULTS);
        if path.exists() {
            saved.read_results(&path)?;
        }
        Ok(saved)
    }

    fn read_results(&mut self, path: &Path) -> Result<(), MatchError> {
        let mut text = read_text(path, MAX_RESULTS_BYTES).map_err(MatchError::file(path))?;
        let last_line = text.rfind('\n').map_or(0, |end| end + 1);
        // A power cut may leave zeros. Anything else is not the start of a result, and is damage.
        if text[last_line..].trim_start().starts_with(['{', '\0']) {
            if serde_json::from_str::<serde_json::Value>(&text[last_line..]).is_ok() {
                text.push('\n');
            } else {
                text.truncate(last_line);
            }
            self.repaired = Some(text.clone());
        }
        let mut games = HashSet::new();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let damaged = |cause| MatchError::line(path, number, cause);
            let result: GameResult = parse(line).map_err(damaged)?;
            if !self.is_scheduled(&result) {
                return Err(damaged(format!("game {} is not part of this match", result.game)));
            } else if !games.insert(result.game) {
                return Err(damaged(format!("game {} is recorded twice", result.game)));
            }
            let replayed = result.to_record(self.config.pairing(result.game).size);
            replayed.map_err(|fault| damaged(format!("game {}: {fault}", result.game)))?;
            self.results.push(result);
        }
        Ok(())
    }

    fn is_scheduled(&self, result: &GameResult) -> bool {
        (1..=MatchLength::MAX_GAMES).contains(&result.game) && {
            let pairing = self.config.pairing(result.game);
            let names = pairing.seats.map(|seat| &self.config.engines[seat].name);
            names == Color::BOTH.map(|color| &result.side(color).name)
                && *pairing.opening == result.opening
        }
    }
}

/// Checks the version first, since another version may have other fields.
fn parse<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let damaged = |error| format!("damaged ({error})");
    let Versioned { version } = serde_json::from_str(json).map_err(damaged)?;
    if !(1..=VERSION).contains(&version) {
        return Err(format_version::refusal(version, VERSION));
    }
    serde_json::from_str(json).map_err(damaged)
}

/// A folder that this process alone may add games to.
pub(crate) struct Folder {
    path: PathBuf,
    results: File,
    /// The system releases the lock however the process ends.
    _lock: File,
}

impl Folder {
    /// Starts a match in `path`, or takes up the same match there under a new length.
    pub fn open(
        path: &Path,
        config: Config,
        length: MatchLength,
    ) -> Result<(Self, Saved), MatchError> {
        let [header_path, results_path, games_path] =
            [HEADER, RESULTS, GAMES].map(|name| path.join(name));
        fs::create_dir_all(path).map_err(MatchError::file(path))?;
        // Checked first, so that no lock is left in a folder that is someone else's.
        if (results_path.exists() || games_path.exists()) && !header_path.exists() {
            let cause = format!("the folder has {RESULTS} or {GAMES}, but no {HEADER}");
            return Err(MatchError::content(path, cause));
        }
        let lock = lock(path)?;
        let mut results = Vec::new();
        if header_path.exists() {
            let saved = Saved::read(path)?;
            // Until a game is played, a mistyped command can be put right in place.
            if let Some(difference) = saved.config.difference(&config)
                && !saved.results.is_empty()
            {
                return Err(MatchError::DifferentMatch { folder: path.to_owned(), difference });
            }
            if let Some(text) = saved.repaired {
                write_atomically(&results_path, text).map_err(MatchError::file(&results_path))?;
            }
            results = saved.results;
        }
        check_records(&games_path, &config, &results)?;

        let header = Header { version: VERSION, length, config };
        let json = serde_json::to_string_pretty(&header).expect("a header is plain data");
        write_atomically(&header_path, json + "\n").map_err(MatchError::file(&header_path))?;
        fs::create_dir_all(&games_path).map_err(MatchError::file(&games_path))?;
        tempfile::tempfile_in(&games_path).map_err(MatchError::file(&games_path))?;
        let file = File::options().create(true).append(true).open(&results_path);
        let folder = Self {
            path: path.to_owned(),
            results: file.map_err(MatchError::file(&results_path))?,
            _lock: lock,
        };
        Ok((folder, Saved { config: header.config, length, results, repaired: None }))
    }

    pub(super) fn append(
        &mut self,
        result: &GameResult,
        config: &Config,
    ) -> Result<(), MatchError> {
        let sgf = self.path.join(GAMES).join(record_name(result.game));
        let size = config.pairing(result.game).size;
        let record = result.to_record(size).expect("the moves were checked when played or read");
        // A file that appeared during the run must not cost the game, whose moves are in its line.
        match check_record(&sgf, config, result.game) {
            Ok(()) => record.save(&sgf).map_err(MatchError::file(&sgf))?,
            Err(error) => log::warn!("game {} is saved only in {RESULTS}: {error}", result.game),
        }
        let line = serde_json::to_string(result).expect("a result is plain data") + "\n";
        let written = self.results.write_all(line.as_bytes());
        written
            .and_then(|()| self.results.sync_data())
            .map_err(MatchError::file(&self.path.join(RESULTS)))
    }

    /// Adds the games of the same match in `source`. Of two with one number, the first is kept.
    pub fn merge(&mut self, saved: &mut Saved, source: &Path) -> Result<(), MatchError> {
        let other = Saved::read(source)?;
        if let Some(difference) = other.config.difference(&saved.config) {
            return Err(MatchError::DifferentMatch { folder: source.to_owned(), difference });
        }
        let known: HashSet<_> = saved.results.iter().map(|result| result.game).collect();
        for result in other.results.into_iter().filter(|result| !known.contains(&result.game)) {
            self.append(&result, &saved.config)?;
            saved.results.push(result);
        }
        Ok(())
    }

    /// Replaces a file that is derived from the results.
    pub fn publish(&self, file: &Derived, text: &str) -> Result<(), MatchError> {
        file.check(&self.path)?;
        let path = self.path.join(file.name);
        write_atomically(&path, text).map_err(MatchError::file(&path))
    }
}

/// Refuses any file in `folder` that the record of a game still to be played would replace.
fn check_records(folder: &Path, config: &Config, results: &[GameResult]) -> Result<(), MatchError> {
    let played: HashSet<_> = results.iter().map(|result| result.game).collect();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let game = entry.file_name().to_str().and_then(game_of);
        if let Some(game) = game.filter(|game| !played.contains(game)) {
            check_record(&folder.join(record_name(game)), config, game)?;
        }
    }
    Ok(())
}

fn lock(folder: &Path) -> Result<File, MatchError> {
    let path = folder.join(LOCK);
    let file = File::options().create(true).truncate(false).write(true).open(&path);
    let file = file.map_err(MatchError::file(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(MatchError::FolderInUse(folder.to_owned())),
        Err(TryLockError::Error(cause)) => Err(MatchError::File { path, cause }),
    }
}
