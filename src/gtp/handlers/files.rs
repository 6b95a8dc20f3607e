//! Commands that read and write files.

use std::fs::File;
use std::path::Path;

use crate::gtp::Session;
use crate::gtp::call::{Call, DONE, Reply};
use crate::record::{Record, RecordError, Selection};

pub fn loadsgf(session: &mut Session, call: &Call<'_>) -> Reply {
    let file = &call.args[0];
    let selection = Selection {
        after: call.number(1, "a number of moves", 0..=1_000_000)?,
        game: call.number(2, "the number of a game", 1..=1_000_000)?,
        size: None,
    };
    let reading = File::open(file)
        .map_err(RecordError::from)
        .and_then(|source| Record::select_from(source, selection))
        .map_err(|error| format!("cannot load '{file}': {error}"))?;
    session.begin(reading.record);
    DONE
}

pub fn savesgf(session: &mut Session, call: &Call<'_>) -> Reply {
    let file = &call.args[0];
    let real_path = |path: &Path| path.canonicalize().ok();
    let database = session.database.as_ref().and_then(|database| real_path(database.path()));
    if database.is_some() && database == real_path(Path::new(file)) {
        return Err(format!("cannot save '{file}': it is the open database").into());
    }
    let mut record = session.record.clone();
    if let Some(winner) = record.game.board().winner() {
        record.result = format!("{}+", winner.letter());
    }
    record.save(file).map_err(|error| format!("cannot save '{file}': {error}"))?;
    DONE
}

pub fn exec(session: &mut Session, call: &Call<'_>) -> Reply {
    session.run_script(Path::new(&call.args[0]), call.signals)
}
