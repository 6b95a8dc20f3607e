//! Stopping, resuming and reading back.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Scratch, assert_fails, fake, succeed};

#[test]
fn a_match_is_extended_and_a_torn_line_is_played_again() {
    // Bytes cut from the end, and the lines that survive.
    for (cut, kept) in [(0, 4), (1, 4), (30, 3)] {
        let scratch = Scratch::new();
        scratch.play(&[], "--games 4");
        let before = scratch.read("out/results.jsonl");
        scratch.write("out/results.jsonl", &before[..before.len() - cut]);
        assert_eq!(scratch.play(&[], "--games 8 -j 2")["games"], 8);
        let games: Vec<_> = scratch.results().iter().map(|result| result["game"].clone()).collect();
        assert_eq!(games, [1, 2, 3, 4, 5, 6, 7, 8]);
        assert!(scratch.read("out/results.jsonl").lines().take(kept).eq(before.lines().take(kept)));
    }
}

#[test]
fn a_different_match_is_kept_out_of_the_folder() {
    let scratch = Scratch::new();
    scratch.play(&[], "--games 2");
    scratch.write("openings", "a1");
    let contents = || ["out/match.json", "out/results.jsonl"].map(|name| scratch.read(name));
    let before = contents();
    for (flags, cause) in [
        ("--size 4", "its board is 3x3, not 4x4"),
        ("--name other", "named 'two', not 'other'"),
        ("--setup 'fake columns'", "two is set up by"),
        ("--openings openings", "its openings differ"),
        ("--swap", "its swap rule differs"),
        ("--clock 9", "its clock differs"),
    ] {
        assert_fails(&mut scratch.fakes(&[], flags), cause);
    }
    assert_eq!(contents(), before);
    fs::remove_file(scratch.path("out/match.json")).unwrap();
    assert_fails(&mut scratch.fakes(&[], ""), "crosstable.txt was not made by this match");
    for ending in ["txt", "csv", "json"] {
        fs::remove_file(scratch.path(&format!("out/crosstable.{ending}"))).unwrap();
    }
    assert_fails(&mut scratch.fakes(&[], ""), "but no match.json");
}

#[test]
fn damaged_results_are_refused_and_left_alone() {
    let scratch = Scratch::new();
    scratch.play(&[], "--games 2");
    let good = scratch.read("out/results.jsonl");
    for (text, cause) in [
        (format!("{{\"ver\n{good}"), "line 1: damaged"),
        (good.repeat(2), "line 3: game 1 is recorded twice"),
        (good.replace("\"game\":2", "\"game\":0"), "line 2: game 0 is not part"),
        (good.replace("\"two\"", "\"three\""), "line 1: game 1 is not part"),
        (good.replace("\"version\":2", "\"version\":3"), "line 1: the file has format 3"),
    ] {
        scratch.write("out/results.jsonl", &text);
        assert_fails(&mut scratch.fakes(&[], "--games 4"), cause);
        assert_eq!(scratch.read("out/results.jsonl"), text);
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

#[test]
fn a_folder_of_each_version_is_reported() {
    for folder in ["match-v1", "match-v2"].map(fixture) {
        let report = succeed(Scratch::new().toluene_match("--report").arg(&folder));
        assert_eq!(report, fs::read_to_string(folder.join("report.txt")).unwrap());
    }
}

#[test]
fn a_version_1_folder_is_extended() {
    let scratch = Scratch::new();
    let old = |name| fs::read_to_string(fixture("match-v1").join(name)).unwrap();
    let mut header: Value = old("match.json").parse().unwrap();
    let mut command = scratch.toluene_match("--dir out --size 4 --openings a --games 10 --json");
    for engine in header["config"]["engines"].as_array_mut().unwrap() {
        (engine["command"], engine["setup"]) = (json!(fake::command_line()), json!([]));
        command.args(["--engine", &fake::command_line()]);
        command.args(["--name", engine["name"].as_str().unwrap()]);
    }
    fs::create_dir(scratch.path("out")).unwrap();
    scratch.write("out/match.json", &header.to_string());
    scratch.write("out/results.jsonl", &old("results.jsonl"));
    scratch.write("a", "a2\nb2 c1");
    assert_eq!(succeed(&mut command).parse::<Value>().unwrap()["games"], 10);
    assert!(scratch.read("out/results.jsonl").starts_with(&old("results.jsonl")));
    assert!(succeed(&mut scratch.toluene_match("--report out")).contains("10 of 10 games"));
}

#[cfg(target_os = "linux")]
mod signals {
    use std::process::Child;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;
    use crate::{is_running, wait_until};

    /// A match that has saved two games and is stuck in the third.
    fn stalled(scratch: &Scratch) -> Child {
        scratch.write("stall", "");
        let child = scratch.fakes(&["stall"], "").spawn().unwrap();
        wait_until(|| scratch.path("hanging").exists());
        wait_until(|| scratch.read("out/results.jsonl").matches('\n').count() == 2);
        fs::remove_file(scratch.path("stall")).unwrap();
        child
    }

    fn assert_resumes(scratch: &Scratch) {
        let before = scratch.results();
        let summary = scratch.play(&["stall"], "");
        assert_eq!(summary["games"], 10);
        assert_eq!(summary["forfeits"], json!([]));
        assert_eq!(scratch.results()[..2], before);
    }

    #[test]
    fn ctrl_c_ends_the_engines_and_records_no_forfeit() {
        let scratch = Scratch::new();
        let child = stalled(&scratch);
        kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stdout).contains("2 of 10 games"));
        assert!(!scratch.starts().into_iter().any(is_running));
        assert_resumes(&scratch);
    }

    #[test]
    fn a_folder_is_locked_until_its_match_is_killed() {
        let scratch = Scratch::new();
        let mut child = stalled(&scratch);
        assert_fails(&mut scratch.fakes(&["stall"], ""), "another match is running in out");
        assert!(succeed(&mut scratch.toluene_match("--report out")).contains("2 of 10 games"));
        child.kill().unwrap();
        child.wait().unwrap();
        let [healthy, hung] = scratch.starts()[..] else { panic!("two engines were started") };
        wait_until(|| !is_running(healthy));
        assert_resumes(&scratch);
        kill(Pid::from_raw(hung), Signal::SIGKILL).unwrap();
    }
}
