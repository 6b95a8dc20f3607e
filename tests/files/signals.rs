//! Commands that are still at work: signals to them, and rivals for their files.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGTERM};
use nix::sys::signal::kill;
use nix::unistd::Pid;
use tempfile::TempDir;

use crate::{complaint, run};

fn wait_until(mut is_so: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if is_so() {
            return;
        }
        sleep(Duration::from_millis(10));
    }
    panic!("it did not happen in a minute");
}

fn status_mask(child: &Child, name: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    u64::from_str_radix(mask.trim(), 16).unwrap()
}

/// Starts `toluene` with SIGHUP as `env` is told to set it, and waits until it handles signals.
fn start(folder: &TempDir, hangup: &str, arguments: &[&str]) -> Child {
    let mut command = Command::new("env");
    command
        .args([&format!("--{hangup}-signal=HUP"), env!("CARGO_BIN_EXE_toluene")])
        .args(arguments);
    command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn().unwrap();
    let last = if hangup == "ignore" { SIGTERM } else { SIGHUP };
    wait_until(|| status_mask(&child, "SigCgt:") & 1 << (last as u32 - 1) != 0);
    child
}

fn words(arguments: &str) -> Vec<&str> {
    arguments.split(' ').collect()
}

/// Waits until the process has worked for a third of a second, however loaded the machine is.
fn let_work(child: &Child) {
    let_work_for(child, 33);
}

fn let_work_for(child: &Child, centiseconds: u64) {
    wait_until(|| {
        let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u64>().unwrap() > centiseconds
    });
}

fn end(child: Child, signal: Signal) -> Output {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{signal}: {output:?}");
    output
}

#[test]
fn each_signal_saves_the_games_and_proofs_so_far() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        for (arguments, check) in [
            ("selfplay --out out --games 1000000 --sizes 5 --simulations 2", "batches out"),
            ("solve --size 9 --db out", "db info out"),
            (
                "book build out --size 9 --simulations 20 --positions 1000000",
                "book show --book out",
            ),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let child = start(&folder, "default", &words(arguments));
            let_work(&child);
            assert!(complaint(&end(child, signal)).contains("saved"), "{arguments}");
            assert!(run(&folder, "", check).status.success(), "{arguments}");
        }
    }
}

#[test]
fn a_hangup_stays_ignored_under_nohup() {
    let folder = tempfile::tempdir().unwrap();
    let child = start(&folder, "ignore", &words("solve --size 11"));
    let_work(&child);
    assert_eq!(status_mask(&child, "SigIgn:") & 1, 1);
    end(child, SIGTERM);
}

#[test]
fn each_signal_ends_the_engines_of_a_match() {
    for signal in [SIGTERM, SIGHUP] {
        let folder = tempfile::tempdir().unwrap();
        let script = "while read command rest; do
            case $command in *genmove) echo $$ > thinking.tmp; mv thinking.tmp thinking; exec sleep 600;; esac
            printf '= \\n\\n'
        done";
        fs::write(folder.path().join("engine"), script).unwrap();
        let engines = ["--engine", "sh engine", "--engine", "sh engine"];
        let child =
            start(&folder, "default", &[&words("match --dir games")[..], &engines].concat());
        wait_until(|| folder.path().join("thinking").exists());
        end(child, signal);
        let engine = fs::read_to_string(folder.path().join("thinking")).unwrap();
        assert!(!Path::new("/proc").join(engine.trim()).exists());
    }
}

#[test]
fn an_interrupted_rerun_keeps_the_earlier_games() {
    let folder = tempfile::tempdir().unwrap();
    let selfplay = "selfplay --out out --sizes 9 --simulations 16 --games";
    assert!(run(&folder, "", &format!("{selfplay} 20")).status.success());
    let earlier = fs::read(folder.path().join("out")).unwrap();
    let output = end(start(&folder, "default", &words(&format!("{selfplay} 1000"))), SIGINT);
    let now = fs::read(folder.path().join("out")).unwrap();
    assert!(now == earlier || now.len() > earlier.len(), "{}", complaint(&output));
}

#[test]
fn a_book_has_one_writer_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("out", folder.path().join("link")).unwrap();
    assert!(run(&folder, "", "book build other --size 3 --prove").status.success());
    let build = "book build out --size 9 --simulations 20 --positions 1000000 --threads 1";
    let child = start(&folder, "default", &words(build));
    for rival in ["book merge out other", "book build link --size 3"] {
        assert!(complaint(&run(&folder, "", rival)).contains("locked"), "{rival}");
    }
    end(child, SIGTERM);
    assert!(run(&folder, "", "book merge out other").status.success());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_signal_to_the_gtp_engine_saves_its_database() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("solve.gtp"), "boardsize 8\nplay b a4\ndfpn-solve-state").unwrap();
    let child = start(&folder, "default", &words("--db a.db --config solve.gtp"));
    let_work_for(&child, 200);
    assert_eq!(end(child, SIGTERM).status.code(), Some(1));
    let mut info = Command::new(env!("CARGO_BIN_EXE_toluene"));
    let info = info.args(words("db info a.db")).current_dir(&folder).output().unwrap().stdout;
    assert!(String::from_utf8(info).unwrap().contains("8x8: "));
}

#[test]
fn a_signal_to_a_benchmark_ends_its_peer() {
    let folder = TempDir::new().unwrap();
    let peer = "sh -c 'echo $$ > pid; exec sleep 600'";
    let child = start(&folder, "default", &["bench", "latency", "--peer", peer]);
    let pid = || fs::read_to_string(folder.path().join("pid")).unwrap_or_default();
    wait_until(|| pid().ends_with('\n'));
    assert!(!end(child, SIGTERM).status.success());
    wait_until(|| !Path::new("/proc").join(pid().trim()).exists());
}
