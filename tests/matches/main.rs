//! `toluene match`, run as users run it, against fake engines.

mod clocks;
mod events;
mod fake;
mod faults;
mod folder;
#[cfg(target_os = "linux")]
mod pauses;
mod playing;
mod resuming;
mod sharing;
mod swapping;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A scratch working directory, whose match is saved in `out`.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn toluene_match(&self, flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
        command.current_dir(&self.0).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.arg("match").args(shlex::split(flags).unwrap());
        command
    }

    /// A 3x3 match of the fake engines `one` and `two`. `habits` are those of `two`.
    fn fakes(&self, habits: &[&str], flags: &str) -> Command {
        let mut command = self.toluene_match("--dir out --size 3 --each log-start");
        for name in ["one", "two"] {
            command.args(["--engine", &fake::command_line(), "--name", name]);
        }
        command.args(habits.iter().map(|habit| format!("--setup=fake {habit}")));
        command.args(shlex::split(flags).unwrap());
        command
    }

    /// Plays [`Scratch::fakes`] and returns the summary.
    fn play(&self, habits: &[&str], flags: &str) -> Value {
        serde_json::from_str(&succeed(self.fakes(habits, flags).arg("--json"))).unwrap()
    }

    /// The saved results, by game number.
    fn results(&self) -> Vec<Value> {
        let text = self.read("out/results.jsonl");
        let mut results: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
        results.sort_by_key(|result| result["game"].as_u64());
        results
    }

    /// What the engine with the habit `transcript` was sent after its warm-up.
    fn transcript(&self) -> Vec<String> {
        let text = self.read("transcript");
        text.split_once("genmove w\n").unwrap().1.lines().map(String::from).collect()
    }

    /// The process id of every engine started.
    fn starts(&self) -> Vec<i32> {
        self.read("starts").lines().map(|id| id.parse().unwrap()).collect()
    }
}

/// The stdout of a command that must succeed.
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_fails(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && stderr.contains(cause), "no '{cause}' in: {stderr}");
}

#[cfg(unix)]
#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed().as_secs() < 30, "waited in vain");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// Whether a process runs. One that has ended but was not yet reaped does not.
#[cfg(target_os = "linux")]
fn is_running(id: i32) -> bool {
    fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}
