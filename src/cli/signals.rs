//! The signals that ask a command to save its work and end.

use std::io;

use crate::control::StopFlag;

/// A flag that Ctrl-C, SIGTERM and SIGHUP raise, in place of ending the process.
pub fn interrupt_flag() -> anyhow::Result<StopFlag> {
    let flag = StopFlag::new();
    let raised = flag.clone();
    on_interrupt(move || raised.raise())?;
    Ok(flag)
}

/// Calls `handler` at each of those signals, on a thread of its own. A process has one handler.
pub fn on_interrupt(handler: impl Fn() + Clone + Send + 'static) -> anyhow::Result<()> {
    ctrlc::set_handler(handler.clone())?;
    Ok(on_termination(handler)?)
}

/// Calls `handler` at SIGTERM and at SIGHUP, on a thread of its own.
#[cfg(unix)]
pub fn on_termination(handler: impl Fn() + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    // `nohup` starts a program with SIGHUP ignored, and a handler would undo that. Only Linux
    // shows the ignored signals without unsafe code, so elsewhere SIGHUP is left as it is.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    let hangup = ignored.is_some_and(|mask| mask & 1 << (SIGHUP - 1) == 0).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGTERM].into_iter().chain(hangup))?;
    std::thread::spawn(move || signals.forever().for_each(|_| handler()));
    Ok(())
}

#[cfg(not(unix))]
pub fn on_termination(_: impl Fn() + Send + 'static) -> io::Result<()> {
    Ok(())
}
