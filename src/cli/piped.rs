//! The record on standard input, when a pipe or a file is attached to it.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::files::{decode, read_bytes, read_stream};
use crate::record::MAX_BYTES;

/// Programs that start Toluene often leave a pipe open on which they never write.
const PATIENCE: Duration = Duration::from_secs(4);
/// Time for the left side of a shell's pipeline to start.
const START_UP: Duration = Duration::from_millis(100);

static BYTES: OnceLock<Vec<u8>> = OnceLock::new();

/// All of standard input, however long it takes to come.
pub fn read() -> anyhow::Result<&'static [u8]> {
    let bytes = read_stream(io::stdin(), MAX_BYTES).context("cannot read standard input")?;
    Ok(BYTES.get_or_init(|| bytes))
}

/// All of a pipe that has a name, as the shell's `<(…)` has.
pub fn read_named(path: &Path) -> io::Result<&'static [u8]> {
    let bytes = read_bytes(path, MAX_BYTES)?;
    Ok(BYTES.get_or_init(|| bytes))
}

/// Standard input, unless it is a terminal, is blank or stays silent.
pub fn read_if_any() -> anyhow::Result<Option<&'static [u8]>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    }
    let is_silent = !is_ready(PATIENCE);
    if is_silent && is_ours_alone() && ends_a_pipeline() {
        log::warn!("waiting for the record on standard input");
    } else if is_silent {
        log::warn!(
            "standard input is open but silent, so the board is empty; give - to wait for a \
             record, or </dev/null not to wait"
        );
        return Ok(None);
    }
    Ok(Some(read()?).filter(|bytes| !is_blank(bytes)))
}

/// Fails if text was sent to a command that has its position from elsewhere.
pub fn refuse_any() -> anyhow::Result<()> {
    let has_come = || is_ready(START_UP) || ends_a_pipeline() && is_ready(PATIENCE);
    if !io::stdin().is_terminal() && is_ours_alone() && has_come() {
        ensure!(
            is_blank(read()?),
            "the arguments name the position, but standard input has text too; give one or the \
             other, or - and then moves to play on standard input's record"
        );
    }
    Ok(())
}

/// Whether this file has just what was read, as after `cat FILE |`. A pipe hides its source.
pub fn came_from(path: &Path) -> bool {
    let piped = BYTES.get().filter(|bytes| !bytes.is_empty() && path.is_file());
    piped.is_some_and(|piped| read_bytes(path, MAX_BYTES).is_ok_and(|bytes| bytes == *piped))
}

fn is_blank(bytes: &[u8]) -> bool {
    decode(bytes).trim().is_empty()
}

/// Whether text, or the end of it, comes within `time`.
#[cfg(unix)]
fn is_ready(time: Duration) -> bool {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, poll};

    let stdin = io::stdin();
    poll(&mut [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)], time.as_millis() as u16) != Ok(0)
}

#[cfg(not(unix))]
fn is_ready(_: Duration) -> bool {
    true
}

/// Whether standard input is the output of a running command, which may just be slow.
fn ends_a_pipeline() -> bool {
    let pipe = stream("self", 0).filter(|name| name.to_string_lossy().starts_with("pipe:"));
    let mut processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    pipe.is_some() && processes.any(|it| stream(&it.file_name().to_string_lossy(), 1) == pipe)
}

/// What a process has open under this number, where the system shows it.
fn stream(process: &str, number: u8) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{process}/fd/{number}")).ok()
}

/// In a shell's `while read` loop, standard input is the parent's list, and must be left to it.
/// Only Linux shows whether it is shared.
#[cfg(unix)]
fn is_ours_alone() -> bool {
    let mut parent = std::os::unix::process::parent_id().to_string();
    while let Some(above) = parent_of_wrapper(&parent) {
        parent = above;
    }
    matches!((stream("self", 0), stream(&parent, 0)), (Some(ours), Some(parents)) if ours != parents)
}

/// These programs wait for the command that they start, and read nothing themselves.
#[cfg(unix)]
fn parent_of_wrapper(process: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let field = |name| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    field("PPid:").filter(|_| matches!(field("Name:"), Some("timeout" | "time"))).map(str::to_owned)
}

#[cfg(not(unix))]
fn is_ours_alone() -> bool {
    false
}
