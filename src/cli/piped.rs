//! The record on standard input, when a pipe or a file is attached to it.

use std::io::{self, IsTerminal};
use std::path::Path;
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

/// Standard input, unless it is a terminal, is blank or stays silent.
pub fn read_if_any() -> anyhow::Result<Option<&'static [u8]>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    } else if !is_ready(PATIENCE) {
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
    if !io::stdin().is_terminal() && is_ours_alone() && is_ready(START_UP) {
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

/// In a shell's `while read` loop, standard input is the parent's list, and must be left to it.
/// Only Linux shows whether it is shared.
#[cfg(unix)]
fn is_ours_alone() -> bool {
    let stdin_of = |process: u32| std::fs::read_link(format!("/proc/{process}/fd/0"));
    let [ours, parents] = [std::process::id(), std::os::unix::process::parent_id()].map(stdin_of);
    matches!((ours, parents), (Ok(ours), Ok(parents)) if ours != parents)
}

#[cfg(not(unix))]
fn is_ours_alone() -> bool {
    false
}
