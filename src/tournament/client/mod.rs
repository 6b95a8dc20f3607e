//! Talks GTP to another engine, run as a child process.
//!
//! The engine is not trusted to behave: every wait has a limit, both its output pipes are always
//! drained into bounded buffers, and dropping the client ends it and whatever it started.

pub(crate) mod command_line;
mod process_tree;
mod stopwatch;

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, bounded};
use parking_lot::Mutex;

use self::command_line::split;
use self::process_tree::ProcessTree;
use self::stopwatch::{POLL, Stopwatch};
use crate::control::Control;

const MAX_REPLY_BYTES: usize = 1 << 20;
const TAIL_LINES: usize = 5;
const TAIL_LINE_CHARS: usize = 200;
/// How long an engine may take to exit by itself.
const GRACE: Duration = Duration::from_secs(2);
/// The same after a signal, which a thinking engine may well ignore.
const SIGNAL_GRACE: Duration = Duration::from_millis(500);

/// Why a command got no successful reply. Only after `Refused` can the client be used further.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ClientError {
    #[error("cannot run '{command_line}': {cause}")]
    Spawn { command_line: String, cause: io::Error },
    #[error("'{command}' failed: {message}")]
    Refused { command: String, message: String },
    #[error("ended during '{command}' ({status}){tail}")]
    Exited { command: String, status: String, tail: String },
    #[error("no reply to '{command}' within {limit:?}{tail}")]
    TimedOut { command: String, limit: Duration, tail: String },
    #[error("the reply to '{command}' is longer than 1 MiB")]
    Flooded { command: String },
    #[error("interrupted")]
    Interrupted,
}

#[derive(Debug, PartialEq, Eq)]
enum Reply {
    Success(String),
    Failure(String),
    TooLong,
}

/// The last lines that were part of no reply: stderr, and stray text on stdout.
#[derive(Clone, Default)]
struct Tail(Arc<Mutex<VecDeque<String>>>);

impl Tail {
    fn push(&self, line: &str) {
        if !line.trim().is_empty() {
            let mut lines = self.0.lock();
            if lines.len() == TAIL_LINES {
                lines.pop_front();
            }
            lines.push_back(line.trim().chars().take(TAIL_LINE_CHARS).collect());
        }
    }

    /// A clause to end an error message with.
    fn clause(&self) -> String {
        let lines = self.0.lock().make_contiguous().join(" | ");
        if lines.is_empty() { lines } else { format!("; its last output: {lines}") }
    }
}

/// A running engine.
pub(crate) struct Client {
    child: Child,
    processes: ProcessTree,
    replies: Receiver<Reply>,
    tail: Tail,
    stderr_reader: JoinHandle<()>,
    control: Control,
    /// A command is unanswered, so the engine would not read `quit`.
    busy: bool,
    stopwatch: Stopwatch,
}

impl Client {
    /// Starts an engine. No shell runs. `control` interrupts the wait for any later reply.
    pub fn spawn(command_line: &str, control: Control) -> Result<Self, ClientError> {
        let failed = |cause| ClientError::Spawn { command_line: command_line.to_owned(), cause };
        let words =
            split(command_line).ok_or_else(|| failed(io::Error::other("a quote is not closed")))?;
        let (program, arguments) =
            words.split_first().ok_or_else(|| failed(io::Error::other("no program is named")))?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, processes) = ProcessTree::spawn(&mut command).map_err(failed)?;

        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = child.stderr.take().expect("stderr is piped");
        let (sender, replies) = bounded(1);
        let tail = Tail::default();
        let (stdout_tail, stderr_tail) = (tail.clone(), tail.clone());
        thread::spawn(move || read_replies(stdout, &sender, &stdout_tail));
        let stderr_reader =
            thread::spawn(move || lines(stderr).for_each(|line| stderr_tail.push(&line)));
        Ok(Self {
            child,
            processes,
            replies,
            tail,
            stderr_reader,
            control,
            busy: false,
            stopwatch: Stopwatch::start(),
        })
    }

    /// The engine's process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// A `field` of the process's status, where the system has one: `VmRSS:` is the resident memory,
    /// and `VmHWM:` its peak.
    pub fn memory_bytes(&self, field: &str) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id())).ok()?;
        let size = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
        Some(1024 * size?.trim().parse::<u64>().ok()?)
    }

    /// Sends one command and returns the trimmed body of its reply.
    pub fn send(&mut self, command: &str, limit: Duration) -> Result<String, ClientError> {
        self.stopwatch = Stopwatch::start();
        self.write_line(command);
        self.receive(command, limit)
    }

    /// How long the last command took, and any pause of this process meanwhile.
    pub const fn last_wait(&self) -> Stopwatch {
        self.stopwatch
    }

    /// Sends a command, interrupts it after `delay`, and returns how long the reply then took.
    pub fn interrupt(
        &mut self,
        command: &str,
        delay: Duration,
        limit: Duration,
    ) -> Result<Duration, ClientError> {
        self.write_line(command);
        thread::sleep(delay);
        let interrupted = Instant::now();
        self.stopwatch = Stopwatch::start();
        self.write_line("# interrupt");
        self.receive(command, limit).map(|_| interrupted.elapsed())
    }

    /// The first value that `read` finds in the engine's last lines of stderr, which may lag.
    pub fn find_in_log<T>(&self, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        thread::sleep(10 * POLL);
        self.tail.0.lock().iter().rev().find_map(|line| read(line))
    }

    fn receive(&mut self, command: &str, limit: Duration) -> Result<String, ClientError> {
        let command = command.to_owned();
        self.busy = true;
        let reply = loop {
            if self.control.should_stop() {
                return Err(ClientError::Interrupted);
            }
            let received = self.replies.recv_timeout(POLL);
            let waited = self.stopwatch.read();
            match received {
                Ok(reply) => break reply,
                Err(RecvTimeoutError::Timeout) if waited < limit => {}
                Err(RecvTimeoutError::Timeout) => {
                    return Err(ClientError::TimedOut { command, limit, tail: self.tail.clause() });
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.exit_error(command)),
            }
        };
        self.busy = reply == Reply::TooLong;
        match reply {
            Reply::Success(body) => Ok(body),
            Reply::Failure(message) => Err(ClientError::Refused { command, message }),
            Reply::TooLong => Err(ClientError::Flooded { command }),
        }
    }

    fn write_line(&mut self, line: &str) {
        if let Some(stdin) = &mut self.child.stdin {
            // A broken pipe shows up as a missing reply, which has the better explanation.
            let _ = stdin.write_all(format!("{line}\n").as_bytes());
        }
    }

    fn exit_error(&mut self, command: String) -> ClientError {
        let status =
            self.await_exit(GRACE).map_or("it closed its output".into(), |code| code.to_string());
        within(GRACE, || self.stderr_reader.is_finished().then_some(()));
        ClientError::Exited { command, status, tail: self.tail.clause() }
    }

    fn await_exit(&mut self, grace: Duration) -> Option<ExitStatus> {
        within(grace, || self.child.try_wait().ok().flatten())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.processes.trace();
        if self.busy {
            self.processes.ask_to_end();
        } else {
            self.write_line("quit");
        }
        self.child.stdin = None;
        self.await_exit(if self.busy { SIGNAL_GRACE } else { GRACE });
        self.processes.kill();
        // These fail only if nothing is left to end.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn within<T>(grace: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            None if started.elapsed() < grace => thread::sleep(POLL),
            outcome => return outcome,
        }
    }
}

/// The lines of a pipe without their endings. An endless line comes in pieces.
fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = reader.by_ref().take(MAX_REPLY_BYTES as u64).read_until(b'\n', &mut line);
        (length.ok()? > 0)
            .then(|| String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned())
    })
}

/// Whether the reply that `line` opens is a success, and its text. A rule like `====` opens none.
fn reply_opening(line: &str) -> Option<(bool, &str)> {
    let text = line.strip_prefix(['=', '?'])?;
    (!text.starts_with(['=', '?'])).then_some((line.starts_with('='), text))
}

/// Passes on each reply. Banners and live graphics lie between replies, and are skipped.
fn read_replies(stdout: impl Read, replies: &Sender<Reply>, tail: &Tail) {
    let mut lines = lines(stdout);
    while let Some(line) = lines.next() {
        if line.starts_with("gogui-gfx:") {
            // A block on one line has no empty line after it.
            if line.trim_end() == "gogui-gfx:" {
                lines.find(String::is_empty);
            }
            continue;
        }
        let Some((success, text)) = reply_opening(&line) else {
            tail.push(&line);
            continue;
        };
        let mut body = text.to_owned();
        let reply = loop {
            match lines.next() {
                None => return,
                Some(_) if body.len() >= MAX_REPLY_BYTES - 1 => break Reply::TooLong,
                Some(line) if !line.is_empty() => body.extend(["\n", &line]),
                Some(_) if success => break Reply::Success(body.trim().to_owned()),
                Some(_) => break Reply::Failure(body.trim().to_owned()),
            }
        };
        if replies.send(reply).is_err() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replies(stdout: &str) -> (Vec<Reply>, String) {
        let (sender, receiver) = crossbeam::channel::unbounded();
        let tail = Tail::default();
        read_replies(stdout.as_bytes(), &sender, &tail);
        (receiver.try_iter().collect(), tail.clause())
    }

    #[test]
    fn banners_and_live_graphics_are_not_replies() {
        let (replies, tail) = replies(
            "=====\nHello\n= a1\r\n\r\ngogui-gfx:\nuct\n= no\n\ngogui-gfx: TEXT hi\n\
             ? bad\n\n= \n \nboard\n\n=\n\n= torn",
        );
        let success = |body: &str| Reply::Success(body.into());
        let failure = Reply::Failure("bad".into());
        assert_eq!(replies, [success("a1"), failure, success("board"), success("")]);
        assert_eq!(tail, "; its last output: ===== | Hello");
    }

    #[test]
    fn output_is_kept_within_bounds() {
        let (replies, tail) = replies(&format!("= {}", "word\n".repeat(300_000)));
        assert_eq!(replies, [Reply::TooLong]);
        assert_eq!(tail.matches("word").count(), TAIL_LINES);
    }

    #[test]
    fn a_command_line_that_cannot_run_is_explained() {
        for (line, cause) in [("", "no program"), ("a 'b", "quote"), ("./no-such", "./no-such")] {
            let error = Client::spawn(line, Control::default()).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
