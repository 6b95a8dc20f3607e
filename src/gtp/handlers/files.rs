//! Commands that read and write files.

use std::path::{Path, PathBuf};

use crate::files::{FileKind, check_output, is_same_file};
use crate::gtp::Session;
use crate::gtp::call::{Call, DONE, Reply};
use crate::record::{Reading, Record, Selection};

pub fn loadsgf(session: &mut Session, call: &Call<'_>) -> Reply {
    let file = &call.args[0];
    let selection = Selection {
        after: call.number(1, "a number of moves", 0..=1_000_000)?,
        game: call.number(2, "the number of a game", 1..=1_000_000)?,
        size: None,
    };
    let reading = Reading::of_file(Path::new(file), selection)
        .map_err(|error| format!("cannot load file '{file}': {error}"))?;
    session.begin(reading.without_resignation().record);
    if !session.saved_to.iter().any(|saved| is_same_file(saved, Path::new(file))) {
        session.protect(Path::new(file));
    }
    session.loaded_from = Some(file.into());
    DONE
}

pub fn savesgf(session: &mut Session, call: &Call<'_>) -> Reply {
    let file = &call.args[0];
    let path = Path::new(file);
    if session.database.as_ref().is_some_and(|database| is_same_file(database.path(), path)) {
        return Err(format!("cannot save '{file}': it is the open database").into());
    }
    let is_other = |used: &&Path| session.loaded_from.iter().all(|own| !is_same_file(own, used));
    let inputs: Vec<_> =
        session.files_in_use.iter().map(PathBuf::as_path).filter(is_other).collect();
    check_output(path, FileKind::Other, &inputs)
        .and_then(|()| record_to_save(session).save(path))
        .map_err(|error| format!("cannot save '{file}': {error}"))?;
    session.saved_to.insert(path.to_owned());
    DONE
}

/// The game, with its winner as its result if it has no other.
pub fn record_to_save(session: &Session) -> Record {
    let mut record = session.record.clone();
    if let Some(winner) = record.game.board().winner().filter(|_| record.result.is_empty()) {
        record.result = format!("{}+", winner.letter());
    }
    record
}

pub fn exec(session: &mut Session, call: &Call<'_>) -> Reply {
    session.run_script(Path::new(&call.args[0]), call.signals)
}
