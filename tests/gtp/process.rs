//! A running engine, and the strictest client of it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::thread;
use std::time::Duration;

use crossbeam::channel::{self, Receiver};
use regex::Regex;

/// Only an engine that hangs takes this long.
const PATIENCE: Duration = Duration::from_mins(1);

pub const CELL: &str = "[a-s][0-9]+";

fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
    // These tests are about the search, whichever books are shipped. A later `--book` overrides it.
    command.current_dir(folder).arg("--no-book").args(args).env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

/// Runs the engine in `folder` to the end of `input`.
pub fn run(folder: &Path, args: &[&str], input: &str) -> Output {
    let mut child = command(folder, args).stderr(Stdio::piped()).spawn().unwrap();
    // An engine that refuses its flags may have closed the pipe already.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

pub fn matches(pattern: &str, text: &str) -> bool {
    Regex::new(&format!("^(?s:{pattern})$")).unwrap().is_match(text)
}

pub struct Process {
    child: Child,
    blocks: Receiver<String>,
}

impl Process {
    /// A seeded engine that searches very little.
    pub fn quick() -> Self {
        let mut engine = Self::start(Path::new("."), &["--seed", "1"]);
        engine.ok("param_mohex max_games 50");
        engine
    }

    pub fn start(folder: &Path, args: &[&str]) -> Self {
        let mut child = command(folder, args).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, blocks) = channel::unbounded();
        thread::spawn(move || {
            let mut block = String::new();
            while output.read_line(&mut block).is_ok_and(|bytes| bytes > 0) {
                if block.ends_with("\n\n") {
                    let _ = sender.send(std::mem::take(&mut block));
                }
            }
        });
        Self { child, blocks }
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    /// The next reply or block of graphics, with the empty line that ends it.
    pub fn block(&mut self) -> String {
        self.blocks.recv_timeout(PATIENCE).expect("output from the engine")
    }

    /// The next reply, past any graphics.
    pub fn reply(&mut self) -> String {
        std::iter::repeat_with(|| self.block())
            .find(|block| !block.starts_with("gogui-gfx:"))
            .unwrap()
    }

    /// The trimmed body of the reply to `line`, which must be all the output and open with `mark`.
    fn ask(&mut self, line: &str, mark: &str) -> String {
        self.write(format!("{line}\n"));
        let reply = self.block();
        reply.strip_prefix(mark).unwrap_or_else(|| panic!("{line} gave {reply}")).trim().to_owned()
    }

    pub fn ok(&mut self, line: &str) -> String {
        self.ask(line, "= ")
    }

    pub fn fails(&mut self, line: &str) -> String {
        self.ask(line, "? ")
    }

    /// Sends commands with `; ` between them, and returns the last reply.
    pub fn all(&mut self, lines: &str) -> String {
        lines.split("; ").fold(String::new(), |_, line| self.ok(line))
    }

    /// The board that `showboard` draws, without letters, numbers or spaces: `B./.W`.
    pub fn stones(&mut self) -> String {
        let picture = self.ok("showboard");
        let rows = picture.lines().filter_map(|line| line.split('\\').nth(1));
        rows.map(|row| row.replace(' ', "")).collect::<Vec<_>>().join("/")
    }

    pub fn assert_exits(&mut self) {
        let end = self.blocks.recv_timeout(PATIENCE);
        assert_eq!(end, Err(channel::RecvTimeoutError::Disconnected));
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
