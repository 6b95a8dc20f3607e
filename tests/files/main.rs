//! No command loses a file or finished work, whatever it is told and however it ends.

#![cfg(unix)]

mod failures;
mod replacing;
mod signals;

use std::process::{Command, Output};

use tempfile::TempDir;

/// Runs `toluene` in a shell, after `caps`.
fn run(folder: &TempDir, caps: &str, arguments: &str) -> Output {
    let script = format!("{caps}\nexec \"$0\" {arguments}");
    let program = env!("CARGO_BIN_EXE_toluene");
    Command::new("sh").current_dir(folder).args(["-c", &script, program]).output().unwrap()
}

fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
