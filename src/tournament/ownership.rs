//! Tells the files that a match has made from any others in its folder, which are never replaced.

use std::fs;
use std::path::Path;

use super::config::Pairing;
use super::folder::HEADER;
use super::{Config, MatchError, MatchLength};
use crate::files::read_text;
use crate::record::Record;

const MAX_DERIVED_BYTES: u64 = 1 << 30;

/// A file that is made from the results, and written anew when they change.
pub(crate) struct Derived {
    pub name: &'static str,
    /// Pieces of text that the file always holds, and that no input of a match does.
    pub marks: &'static [&'static str],
}

impl Derived {
    /// Whether the file may be written in `folder`.
    pub fn check(&self, folder: &Path) -> Result<(), MatchError> {
        check_place(&folder.join(self.name), |path| {
            let has_marks = |text: String| self.marks.iter().all(|mark| text.contains(mark));
            folder.join(HEADER).exists() && read_text(path, MAX_DERIVED_BYTES).is_ok_and(has_marks)
        })
    }
}

/// Whether the record of a game may be written to `path`. One that is there already is the match's
/// own if a run was killed before it could add the game to the results.
pub(super) fn check_record(path: &Path, config: &Config, game: usize) -> Result<(), MatchError> {
    let Pairing { seats, opening, clock, .. } = config.pairing(game);
    let caption = super::result::caption(game, opening, clock);
    check_place(path, |path| {
        Record::load(path).is_ok_and(|record| {
            // Spaces in a name may not survive a record exactly.
            let is_named = |name: &str, seat: usize| {
                name.split_whitespace().eq(config.engines[seat].name.split_whitespace())
            };
            record.comment.starts_with(&caption)
                && is_named(&record.black, seats[0])
                && is_named(&record.white, seats[1])
        })
    })
}

pub(super) fn record_name(game: usize) -> String {
    format!("{game:04}.sgf")
}

/// The game whose record would have this name.
pub(super) fn game_of(name: &str) -> Option<usize> {
    let game = name.split_once('.')?.0.parse().ok()?;
    // Some file systems ignore case.
    let is_record = name.eq_ignore_ascii_case(&record_name(game));
    (is_record && (1..=MatchLength::MAX_GAMES).contains(&game)).then_some(game)
}

/// An empty file holds nothing to lose. A shell makes one when output is sent there.
fn check_place(path: &Path, is_own: impl FnOnce(&Path) -> bool) -> Result<(), MatchError> {
    let Ok(existing) = fs::metadata(path) else { return Ok(()) };
    if !existing.is_file() || existing.len() > 0 && !is_own(path) {
        Err(MatchError::NotOurs(path.to_owned()))
    } else if existing.permissions().readonly() {
        Err(MatchError::content(path, "the file is read-only"))
    } else {
        Ok(())
    }
}
