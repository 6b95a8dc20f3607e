//! Reading and writing whole files.

use std::fs::{File, Metadata};
use std::io::{self, Read, Write};
use std::path::Path;

pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    check_length(file.metadata()?.len(), max_bytes)?;
    read_stream(file, max_bytes)
}

pub fn read_text(path: &Path, max_bytes: u64) -> io::Result<String> {
    Ok(decode(&read_bytes(path, max_bytes)?))
}

pub fn read_stream(source: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_length(source.take(max_bytes + 1).read_to_end(&mut bytes)? as u64, max_bytes)?;
    Ok(bytes)
}

/// Leaves out any byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
}

fn check_length(length: u64, max_bytes: u64) -> io::Result<()> {
    if length > max_bytes {
        return Err(io::Error::other(format!("the file is larger than {max_bytes} bytes")));
    }
    Ok(())
}

/// Replaces a file in one step, so that a crash leaves the old contents or the new. An existing
/// file keeps its permissions, and a link to it stays a link.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    // `/dev/stdout` is a link, perhaps to a file that the shell is adding to.
    let is_device =
        ["/dev", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.parent() == Some(it.as_ref()));
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = path.metadata().ok();
    let is_unfit = |old: &Metadata| !old.is_file() || old.permissions().readonly();
    if is_device || existing.as_ref().is_some_and(is_unfit) {
        return Err(io::Error::other("it is not a writable, ordinary file"));
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    // `File::create_new` gives the usual permissions; a plain temporary file is private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = existing {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(contents.as_ref())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
