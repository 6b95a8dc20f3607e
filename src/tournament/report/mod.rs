//! A match's summary as text, as a cross-table, and as the files in its folder.

mod crosstable;
mod files;
mod table;
mod text;

pub use crosstable::Row;
pub(super) use files::{check_table_files, write_table_files};
