//! `toluene book`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::tempdir;

const QUICK: &str = "--simulations 30 --set evaluator playouts --set knowledge_threshold 0";

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
    command.current_dir(folder).arg("book").args(shlex::split(arguments).unwrap());
    command
}

/// Asserts the exit status, and that `expected` is in the output.
fn expect(folder: &Path, arguments: &str, succeeds: bool, expected: &str) {
    let output = command(folder, arguments).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() == succeeds && text.contains(expected), "{arguments}\n{text}");
}

#[test]
fn parts_are_built_extended_merged_and_shown() {
    let folder = tempdir().unwrap();
    let ok = |arguments: &str, expected| expect(folder.path(), arguments, true, expected);
    ok(&format!("build a --size 9 {QUICK}"), "a: 41 positions, 0 proved; done");
    ok(&format!("build a --positions 50 {QUICK}"), "a: 50 positions");
    ok(&format!("extend a --positions 5 --depth 2 {QUICK}"), "a: 55 positions");
    ok(&format!("build b --size 9 --line 'A2 e5 c3' --positions 7 {QUICK}"), "b: 7 positions");
    ok("merge ab a b", "ab: 62 positions");
    ok("merge b a", "b: 62 positions");
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert_eq!(read("ab"), read("b"));
    ok("show --book ab --size 9 a2 e5 c3", "is an estimate");
    ok("show --book a --size 9 a2 e5 c3", "not in the book");
    ok("show --size 4 a4", "proved lost");
}

#[test]
fn a_rectangle_is_not_resumed_the_other_way_round() {
    let folder = tempdir().unwrap();
    expect(folder.path(), "build a --size 4x3 --prove", true, "6 positions");
    expect(folder.path(), "build a --prove", false, "--size");
}

#[test]
fn a_killed_build_resumes() {
    let folder = tempdir().unwrap();
    let mut build =
        command(folder.path(), &format!("build a --size 9 --time 60 --threads 1 {QUICK}"));
    let mut build = build.stdout(Stdio::null()).spawn().unwrap();
    let saved = || fs::read_to_string(folder.path().join("a")).unwrap_or_default();
    while saved().lines().count() < 2 && build.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(20));
    }
    assert_eq!(build.try_wait().unwrap(), None);
    build.kill().unwrap();
    build.wait().unwrap();
    let before = saved();
    let goal = before.lines().count().max(41) + 5;
    let resume = format!("build a --positions {goal} {QUICK}");
    expect(folder.path(), &resume, true, &format!("a: {goal} positions"));
    let after = saved();
    assert!(before.lines().skip(1).all(|row| after.contains(row.split(' ').next().unwrap())));
}

#[test]
fn proofs_that_replace_estimates_are_saved_as_they_come() {
    let folder = tempdir().unwrap();
    expect(folder.path(), &format!("build a --size 7 {QUICK}"), true, "25 positions");
    let saved = || fs::read_to_string(folder.path().join("a")).unwrap();
    let estimates = saved();
    let mut build = command(folder.path(), "build a --prove --depth 1 --threads 1");
    let mut build = build.stdout(Stdio::null()).spawn().unwrap();
    while saved() == estimates && build.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(20));
    }
    build.kill().unwrap();
    build.wait().unwrap();
    let open =
        |book: &str| book.lines().filter(|row| row.contains('@') && !row.contains("=W")).count();
    assert!((1..open(&estimates)).contains(&open(&saved())), "{}", saved());
}

#[test]
fn verify_confirms_true_proofs_and_names_a_false_one() {
    let folder = tempdir().unwrap();
    expect(folder.path(), "build true --size 4 --prove", true, "8 positions, 8 proved");
    expect(folder.path(), "verify true", true, "8 of 8 proofs confirmed");
    let lie = "4x4//a1 lost";
    let text =
        format!("toluene-book 1 positions 1\n{lie} {:08x}\n", crc32fast::hash(lie.as_bytes()));
    fs::write(folder.path().join("false"), text).unwrap();
    expect(folder.path(), "verify false true", false, &format!("false: {lie}"));
    expect(folder.path(), "merge both false true", false, "contradict each other at 4x4//a1");
    assert!(!folder.path().join("both").exists());
}

#[test]
fn bad_arguments_name_their_cause_and_touch_no_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("notes"), "keep").unwrap();
    for (arguments, cause) in [
        ("build a", "--size"),
        ("extend a --size 5", "cannot read 'a'"),
        ("build a --size 5 --line 'a1 a1'", "a1 is occupied"),
        ("build a --size 5 --line ''", "from 1 to"),
        ("build a --size 1 --line a1", "the game is over"),
        ("build a --size 5 --net notes", "notes"),
        ("build no/a --size 5", "cannot write 'no/a'"),
        ("build notes --size 5", "notes, line 1: "),
        ("merge a notes", "notes, line 1: "),
    ] {
        expect(folder.path(), arguments, false, cause);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read(folder.path().join("notes")).unwrap(), b"keep");
}
