//! The rule for every file that Toluene writes.
//!
//! - It replaces no input of the command, under any name.
//! - It replaces no database, export, network, shard, book or pattern file of another kind.
//! - It appears in one step, so that a crash leaves the old contents or the new.
//! - Links to it, its mode and its owner stay as they were.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, Write};
use std::path::{self, Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::FileKind;

/// Linux gives up on a chain of symbolic links at this length too.
const MAX_LINKS: usize = 40;

/// Finds out, before any work is spent on it, whether a file of this kind can be written there.
pub fn check_output(path: &Path, kind: FileKind, inputs: &[&Path]) -> io::Result<()> {
    check_replaceable(path, kind, inputs)?;
    if is_stream(path, Handle::stdout()) {
        return Err(io::Error::other("it is standard output"));
    }
    Draft::new(path, kind).map(drop)
}

/// Fails if the file is an input, or is of a kind that `kind` may not replace.
pub fn check_replaceable(path: &Path, kind: FileKind, inputs: &[&Path]) -> io::Result<()> {
    if inputs.iter().any(|input| is_same_file(path, input)) || is_stream(path, Handle::stdin()) {
        return Err(io::Error::other("it is the input, or another output"));
    }
    check_kind(path, kind)
}

fn check_kind(path: &Path, kind: FileKind) -> io::Result<()> {
    let found = FileKind::of(path)?;
    match found.protected_name().filter(|_| found != kind) {
        Some(name) => Err(io::Error::other(format!("it is {name}, so it is not replaced"))),
        None if kind == FileKind::Export && found == FileKind::Other => {
            Err(io::Error::other("it is not an export, so it is not replaced"))
        }
        None => Ok(()),
    }
}

/// Whether two names lead to one file, which need not exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    // Comparing opens the files, and opening a named pipe would wait for its writer.
    if first.is_file() && second.is_file() {
        return same_file::is_same_file(first, second).unwrap_or(false);
    }
    matches!((without_links(first), without_links(second)), (Ok(a), Ok(b)) if a == b)
}

fn is_stream(path: &Path, stream: io::Result<Handle>) -> bool {
    path.is_file() && matches!((Handle::from_path(path), stream), (Ok(a), Ok(b)) if a == b)
}

/// The place that a name leads to, even through a link whose target is still missing.
pub fn without_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let names_folder = path.to_string_lossy().ends_with(path::is_separator);
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_folder)
        else {
            return Err(io::Error::other("it is a folder"));
        };
        let folder = folder.canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::new(error.kind(), "there is no such folder"),
            _ => error,
        })?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    Err(io::Error::other("its links form a loop"))
}

/// Writes a record, a picture, a page or a report.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    write_as(FileKind::Other, path, contents)
}

/// Writes a file that may replace another of its own kind.
pub fn write_as(kind: FileKind, path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let mut draft = Draft::new(path, kind)?;
    draft.write_all(contents.as_ref())?;
    draft.commit()
}

/// A temporary file that can be renamed to `path`, which must be [`without_links`].
pub fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // `File::create_new` gives the usual permissions; a plain temporary file is private.
    tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |name| File::create_new(name))
}

/// The new contents of a file, which take its place only at [`Draft::commit`].
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, kind: FileKind) -> io::Result<Self> {
        // `/dev/stdout` is a link, perhaps to a file that the shell is adding to.
        let is_device = ["/dev", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|it| path.parent() == Some(it.as_ref()));
        let existing = path.metadata().ok();
        let is_unfit = |old: &Metadata| !old.is_file() || old.permissions().readonly();
        if path.is_dir() {
            return Err(io::Error::other("it is a folder"));
        } else if is_device || existing.as_ref().is_some_and(is_unfit) {
            return Err(io::Error::other("it is not a writable, ordinary file"));
        }
        check_kind(path, kind)?;
        let target = without_links(path)?;
        let file = temporary_beside(&target)?;
        if let Some(old) = existing {
            // A rename asks only the folder's permission, so the file's own is tried here.
            File::options().append(true).open(&target)?;
            #[cfg(unix)]
            keep_owner(file.as_file(), &old);
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, target })
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        // A rename would part the file from its other names.
        if !has_hard_links(&self.target) {
            match self.file.persist(&self.target) {
                Ok(_) => return Ok(()),
                // Windows renames nothing onto a file that is open, but may let it be rewritten.
                Err(failure) if cfg!(windows) => self.file = failure.file,
                Err(failure) => return Err(failure.error),
            }
        }
        self.rewrite_target().map_err(|error| {
            self.file.disable_cleanup(true);
            let draft = self.file.path().display();
            io::Error::other(format!("{error}; the new contents are in '{draft}'"))
        })
    }

    fn rewrite_target(&mut self) -> io::Result<()> {
        let mut target = File::options().write(true).open(&self.target)?;
        self.file.rewind()?;
        let length = io::copy(self.file.as_file_mut(), &mut target)?;
        target.set_len(length)?;
        target.sync_all()
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Only root can give a file to another user, so each half is done where it is allowed.
#[cfg(unix)]
fn keep_owner(new: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(new, None, Some(old.gid()));
    let _ = fchown(new, Some(old.uid()), None);
}

#[cfg(unix)]
pub(super) fn has_hard_links(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1)
}

#[cfg(not(unix))]
pub(super) fn has_hard_links(_: &Path) -> bool {
    false
}
