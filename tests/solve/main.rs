//! `toluene solve`, `toluene check`, `toluene db` and `toluene bench solver`, run as a user runs them.

mod certificates;
mod database;
mod positions;
mod splitting;
mod suites;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const TOLUENE: &str = env!("CARGO_BIN_EXE_toluene");

/// A working folder for the binary.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(TOLUENE);
        command.current_dir(&self.0).args(shlex::split(arguments).unwrap());
        command
    }

    /// Standard output and standard error.
    fn run(&self, arguments: &str, succeeds: bool) -> [String; 2] {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let texts = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.success(), succeeds, "{arguments}\n{}", texts.concat());
        assert!(!texts[1].contains("panicked"), "{arguments}\n{}", texts[1]);
        texts
    }

    fn ok(&self, arguments: &str) -> String {
        let [stdout, _] = self.run(arguments, true);
        stdout
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("solve {arguments} --json"))).unwrap()
    }

    fn assert_fails(&self, arguments: &str, cause: &str) {
        let [_, stderr] = self.run(arguments, false);
        assert!(stderr.contains(cause), "{arguments}\n{stderr}");
    }
}

/// A JSON list of cells, with spaces between them.
fn cells(list: &Value) -> String {
    let names = list.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    names.collect::<Vec<_>>().join(" ")
}
