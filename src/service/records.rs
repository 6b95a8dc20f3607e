//! The requests that need no engine: from a record to its tree, and back.

use serde_json::json;

use super::{Query, Reply};
use crate::record::{Outline, Reading, Record};

pub fn read(query: &Query) -> Reply {
    let Reading { record, left_out, .. } = query.reading()?;
    Ok(json!({
        "tree": Outline::of(&record)?,
        "black": record.black,
        "white": record.white,
        "result": record.result,
        "left_out": left_out,
    }))
}

pub fn write(query: &Query) -> Reply {
    let (sgf, game) = query.tree.as_ref().ok_or("missing field `tree`")?.write()?;
    Ok(json!({ "sgf": sgf, "link": Record::new(game).to_link() }))
}
