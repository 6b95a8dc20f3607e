//! The cross-table's files in the folder of a match.

use std::path::Path;

use super::table::crosstable_text;
use crate::tournament::{Derived, Folder, MatchError, Summary};

const TEXT: Derived =
    Derived { name: "crosstable.txt", marks: &["Elo    95% interval   Games    Wins"] };
const CSV: Derived =
    Derived { name: "crosstable.csv", marks: &["rank,engine,elo,elo_low,elo_high,"] };
const JSON: Derived = Derived { name: "crosstable.json", marks: &["\"forfeits\"", "\"meetings\""] };

/// Refuses, before any game, a folder in which they cannot be written.
pub fn check_table_files(folder: &Path) -> Result<(), MatchError> {
    [TEXT, CSV, JSON].iter().try_for_each(|file| file.check(folder))
}

pub fn write_table_files(folder: &Folder, summary: &Summary) -> Result<(), MatchError> {
    folder.publish(&TEXT, &crosstable_text(summary))?;
    folder.publish(&CSV, &summary.to_csv())?;
    folder.publish(&JSON, &summary.to_json())
}
