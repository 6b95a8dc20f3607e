//! Files that a command writes when its work is done.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::files::write_atomically;

/// Refuses, before any time is spent, files that cannot be written or would replace one another or
/// the input.
pub fn check_outputs(input: Option<&Path>, outputs: &[Option<&PathBuf>]) -> anyhow::Result<()> {
    let mut taken = Vec::from_iter(input.and_then(|file| file.canonicalize().ok()));
    for path in outputs.iter().copied().flatten() {
        let cannot = || format!("cannot write '{}'", path.display());
        let whole = std::path::absolute(path).with_context(cannot)?;
        ensure!(!whole.is_dir(), "{}: it is a folder", cannot());
        ensure!(whole.parent().is_some_and(Path::is_dir), "{}: there is no such folder", cannot());
        let whole = whole.canonicalize().unwrap_or(whole);
        ensure!(!taken.contains(&whole), "{}: it is the input, or another output", cannot());
        taken.push(whole);
    }
    Ok(())
}

/// Writes a file if one was asked for.
pub fn save<T: AsRef<[u8]>>(
    path: Option<&Path>,
    contents: impl FnOnce() -> T,
) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    write_atomically(path, contents()).with_context(|| format!("cannot write '{}'", path.display()))
}
