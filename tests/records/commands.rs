//! Records as commands take them: from arguments, files and standard input.

#![cfg(unix)]

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use toluene::board::Color;

use crate::{assert_has, fixture, position, read, samples};

const GAME: &str = "(;SZ[3]PB[Ada]PW[Bo]DT[2020];B[a1]C[Weak](;W[b2];B[c1])(;W[c3]C[Also]))";
const KEPT: [&str; 5] = ["PB[Ada]PW[Bo]", "DT[2020]", "C[Weak", "B[c1]", "W[c3]C[Also]"];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.sgf"), GAME).unwrap();
    folder
}

/// Standard output, or standard error if the script failed.
fn shell(folder: &TempDir, script: &str) -> Result<String, String> {
    let script = script.replace("toluene", "\"$0\"");
    let arguments = ["-c", &script, env!("CARGO_BIN_EXE_toluene")];
    let output = Command::new("sh").current_dir(folder).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn every_sample_gives_its_position_by_every_route() {
    let folder = folder();
    for (name, expected) in samples() {
        fs::copy(fixture(&name), folder.path().join("sample")).unwrap();
        for script in [
            "toluene convert sample",
            "toluene convert --to link < sample",
            "printf 'loadsgf sample\\nsavesgf out' | toluene >/dev/null; cat out",
        ] {
            let record = read(&shell(&folder, script).unwrap());
            assert_eq!(position(&record), expected, "{name}: {script}");
        }
        let solved = shell(&folder, "toluene solve sample --nodes 1 --json; true").unwrap();
        let solved: Value = solved.parse().unwrap();
        assert_eq!(solved["to_move"], expected.1.to_string(), "{name}");
        assert_eq!(
            solved["black"].as_array().unwrap().len(),
            expected.0.stones(Color::Black).len()
        );
    }
}

#[test]
fn every_word_is_read() {
    let folder = folder();
    for (script, link) in [
        ("toluene convert 'https://hexworld.org/board/#13c1,a3g7' f6 j4", "13c1,a3g7f6j4"),
        ("toluene convert '5,a1,b1c1' e5", "5c1,a1e5"),
        ("toluene convert game.sgf a3 b3 --after 1", "3c1,a1a3b3"),
        ("toluene convert '(;SZ[5];B[a1];W[resign])' b2", "5c1,a1b2"),
        ("toluene convert 'a1 # first' b2 1.c3", "11c1,a1b2c3"),
        ("toluene convert 'a1 b2' c3 --after 1", "11c1,a1c3"),
        ("toluene convert a1 b2 c3 --after 1", "11c1,a1"),
        ("cat game.sgf | toluene convert /dev/stdin a3", "3c1,a1b2c1a3"),
        ("toluene convert - a3 < game.sgf", "3c1,a1b2c1a3"),
        ("printf 'b2 d4' | toluene convert --size 7", "7c1,b2d4"),
        ("(sleep 1; echo b2) | toluene convert --size 7", "7c1,b2"),
        ("echo | toluene convert --size 7", "7c1,"),
    ] {
        let expected = format!("https://hexworld.org/board/#{link}\n");
        assert_eq!(shell(&folder, &format!("{script} --to link")), Ok(expected), "{script}");
    }
    for (script, cause) in [
        ("toluene convert '5,a1' b2 oops", "'oops' is not a move"),
        ("toluene convert oops '5,a1'", "'oops' is not a move"),
        ("toluene convert '5,a1' '5,b1'", "another record"),
        ("toluene convert game.sgf game.sgf", "'game.sgf' is not a move"),
        ("toluene convert game.sgf a1", "a1 is occupied"),
        ("toluene convert --size 7 < game.sgf", "3x3, not 7x7"),
        ("toluene review https://playhex.org/games/1", "download its SGF"),
    ] {
        assert_has(&shell(&folder, script).unwrap_err(), &[cause]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn text_beside_a_named_position_is_refused_unless_it_is_a_loops_list() {
    let folder = folder();
    for command in ["convert --size 7 b2", "solve --size 3 --black a1", "solve --size 3 --openings"]
    {
        let error = shell(&folder, &format!("echo c3 | toluene {command}")).unwrap_err();
        assert_has(&error, &["standard input has text too"]);
    }
    for script in
        ["echo c3 | timeout 60 toluene convert b2", "(sleep 1; echo c3) | toluene convert b2"]
    {
        assert_has(&shell(&folder, script).unwrap_err(), &["standard input has text too"]);
    }
    let each = "printf 'a1\\nb2\\n' | while read move; do toluene convert $move --to link; done";
    assert_has(&shell(&folder, each).unwrap(), &[",a1\n", ",b2\n"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_command_before_the_pipe_is_waited_for() {
    let link = shell(&folder(), "(sleep 5; echo b2) | toluene convert --size 7 --to link");
    assert_has(&link.unwrap(), &["#7c1,b2"]);
}

#[test]
fn a_pipe_that_is_left_open_does_not_hang_an_empty_board() {
    let (reader, _writer) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
    let output =
        command.args(["convert", "--size", "7"]).stdin(Stdio::from(reader)).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["SZ[7])"]);
    assert_has(&String::from_utf8_lossy(&output.stderr), &["open but silent"]);
}

#[test]
fn every_command_that_saves_a_record_keeps_all_of_it() {
    for script in [
        "toluene convert game.sgf",
        "toluene review game.sgf --sgf out >/dev/null; cat out",
        "printf 'loadsgf game.sgf\\nsavesgf game.sgf' | toluene; cat game.sgf",
        "printf 'loadsgf game.sgf 1\\nplay w a3\\nsavesgf game.sgf' | toluene; cat game.sgf",
        "printf 'undo\\nsave!' | toluene play game.sgf; cat game.sgf",
    ] {
        let text = shell(&folder(), script).unwrap();
        assert_has(&text, &["AP[Toluene"]);
        assert_has(&text, &KEPT);
    }
    let cut = shell(&folder(), "toluene convert game.sgf --after 1").unwrap();
    assert!(cut.ends_with(";B[a1]C[Weak])\n"), "{cut}");
    let lost = shell(&folder(), "toluene convert '(;SZ[3]RE[W+Time];B[forfeit])'").unwrap();
    assert_has(&lost, &["RE[W+Time]", ";B[forfeit])"]);
}
