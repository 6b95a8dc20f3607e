//! A match together with the folder that it is kept in.

use std::path::Path;

use super::report::{check_table_files, write_table_files};
use super::runner::Runner;
use super::{
    Config, Event, Folder, MatchError, MatchLength, MatchRequest, Saved, Standings, Summary,
};

/// A match or a larger event. It holds its folder until it is dropped.
///
/// ```no_run
/// use toluene::tournament::{Entrant, Event, Match, MatchRequest};
///
/// let mut event = Event::new([Entrant::new("toluene --level 6"), Entrant::new("toluene --level 5")]);
/// event.games = Some(20);
/// let mut games = Match::open("games", &event)?;
/// games.play(MatchRequest::new().concurrency(2).on_game(&mut |game, _| println!("{game}")))?;
/// println!("{}", games.summary());
/// # Ok::<(), toluene::tournament::MatchError>(())
/// ```
pub struct Match {
    folder: Folder,
    saved: Saved,
}

impl Match {
    /// Starts `event` in `folder`, or takes it up where an earlier run left it.
    ///
    /// # Errors
    /// The event is not valid, or the folder cannot be written, is in use or holds something else.
    pub fn open(folder: impl AsRef<Path>, event: &Event) -> Result<Self, MatchError> {
        let config = event.config()?;
        let length = config.length(event.games, event.sprt)?;
        Self::open_as(folder.as_ref(), config, length)
    }

    /// Takes up the match in `folder`, by the engines and rules that it holds.
    ///
    /// # Errors
    /// The folder holds no match, cannot be written or is in use.
    pub fn resume(folder: impl AsRef<Path>) -> Result<Self, MatchError> {
        let Saved { config, length, .. } = Saved::read(folder.as_ref())?;
        Self::open_as(folder.as_ref(), config, length)
    }

    fn open_as(path: &Path, config: Config, length: MatchLength) -> Result<Self, MatchError> {
        check_table_files(path)?;
        let (folder, saved) = Folder::open(path, config, length)?;
        Ok(Self { folder, saved })
    }

    /// The standings so far.
    pub fn summary(&self) -> Summary {
        Standings::new(&self.saved).summary().clone()
    }

    /// Adds the games that other folders hold of the same match.
    ///
    /// # Errors
    /// One of them holds no match or a different one, or a game cannot be saved.
    pub fn merge(&mut self, folders: &[impl AsRef<Path>]) -> Result<(), MatchError> {
        folders.iter().try_for_each(|other| self.folder.merge(&mut self.saved, other.as_ref()))?;
        write_table_files(&self.folder, &self.summary())
    }

    /// Plays the games that are missing, and writes the cross-table.
    ///
    /// # Errors
    /// An engine cannot play, a game cannot be saved, or the run was stopped. The games that were
    /// finished before are kept.
    pub fn play(&mut self, request: MatchRequest<'_>) -> Result<(), MatchError> {
        let MatchRequest { only, concurrency, timeout, stop, mut observer } = request;
        let runner = Runner { config: &self.saved.config, only, concurrency, timeout, stop };
        let (mut standings, mut played) = (Standings::new(&self.saved), Vec::new());
        let outcome = runner.run(&mut self.folder, &mut standings, |result, summary| {
            played.push(result.clone());
            if let Some(observer) = &mut observer {
                observer(result, summary);
            }
        });
        let summary = standings.summary().clone();
        self.saved.results.extend(played);
        if summary.games > 0 {
            write_table_files(&self.folder, &summary)?;
        }
        outcome
    }
}
