//! Files that a command writes when its work is done.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::piped;
use crate::files::{FileKind, check_output, write_atomically};

/// Refuses, before any time is spent, files that cannot be written or would replace one another or
/// the input.
pub fn check_outputs(input: Option<&Path>, outputs: &[Option<&PathBuf>]) -> anyhow::Result<()> {
    let mut taken = Vec::from_iter(input);
    for path in outputs.iter().copied().flatten() {
        check(path, FileKind::Other, &taken)?;
        taken.push(path);
    }
    Ok(())
}

/// The same for one file, of any kind.
pub fn check(path: &Path, kind: FileKind, inputs: &[&Path]) -> anyhow::Result<()> {
    let checked = if piped::came_from(path) {
        Err(io::Error::other("it is the input, which came through a pipe"))
    } else {
        check_output(path, kind, inputs)
    };
    checked.with_context(|| cannot_write(path))
}

/// Writes a file if one was asked for.
pub fn save<T: AsRef<[u8]>>(
    path: Option<&Path>,
    contents: impl FnOnce() -> T,
) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    write_atomically(path, contents()).with_context(|| cannot_write(path))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write '{}'", path.display())
}
