//! What differs from one operating system to the next. These tests run on all of them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;
use std::{env, process};

use tempfile::TempDir;

const TOLUENE: &str = env!("CARGO_BIN_EXE_toluene");

fn start(folder: &Path, arguments: &[&str]) -> Child {
    let mut command = Command::new(TOLUENE);
    command.args(arguments).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(folder: &Path, arguments: &[&str], input: &str) -> Output {
    let mut child = start(folder, arguments);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let waits = (0..6000).map(|_| sleep(Duration::from_millis(10)));
    assert!(waits.into_iter().any(|()| is_so()), "it did not happen in a minute");
}

#[test]
fn gtp_takes_crlf_and_the_systems_own_paths() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("new games").join("t\u{e9}st 1.sgf");
    fs::create_dir(file.parent().unwrap()).unwrap();
    let name = file.display();
    let script = format!(
        "boardsize 5\r\nplay b c3\r\nsavesgf \"{name}\"\r\nclear_board\r\nloadsgf \"{name}\"\r\nprintsgf\r\n"
    );
    fs::write(folder.path().join("my script.gtp"), &script).unwrap();
    for (arguments, input) in
        [(&[][..], &*script), (&["--config", "my script.gtp"], "printsgf\r\n")]
    {
        let replies = String::from_utf8(run(folder.path(), arguments, input).stdout).unwrap();
        assert!(replies.contains("B[c3]") && !replies.contains(['?', '\r']), "{replies}");
        fs::remove_file(&file).unwrap();
    }
}

#[test]
fn a_file_that_another_program_has_open_is_replaced_but_an_input_is_not() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("out.sgf");
    fs::write(&path, "(;SZ[3];B[a1])".repeat(100)).unwrap();
    let _reader = File::open(&path).unwrap();
    let output = run(folder.path(), &["convert", "(;SZ[3];B[b2])", "-o", "out.sgf"], "");
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains("B[b2]") && !text.contains("a1"), "{output:?}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let output = run(folder.path(), &["review", "out.sgf", "--html", path.to_str().unwrap()], "");
    assert!(!output.status.success() && fs::read_to_string(&path).unwrap() == text);
}

#[test]
fn a_database_and_a_book_have_one_writer_until_it_is_killed() {
    let build = ["book", "build", "a.book", "--size", "9", "--threads", "1", "--positions"];
    for (holder, rival) in [
        (vec!["--db", "a.db"], vec!["solve", "--size", "3", "--db", "a.db"]),
        ([&build[..], &["999999"]].concat(), [&build[..], &["1", "--simulations", "2"]].concat()),
    ] {
        let folder = TempDir::new().unwrap();
        let mut child = start(folder.path(), &holder);
        if holder[0] == "book" {
            wait_until(|| folder.path().join("a.book.toluene-lock").exists());
            sleep(Duration::from_millis(200));
        } else {
            child.stdin.as_mut().unwrap().write_all(b"name\n").unwrap();
            BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        }
        let refused = run(folder.path(), &rival, "");
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(String::from_utf8_lossy(&refused.stderr).contains("locked"), "{refused:?}");
        let output = run(folder.path(), &rival, "");
        assert!(output.status.success(), "{output:?}");
    }
}

fn own_command(role: &str) -> Vec<String> {
    let program = env::current_exe().unwrap().display().to_string();
    [&program, role, "run-as-engine", "--exact", "--ignored", "--nocapture"].map(Into::into).into()
}

#[test]
#[ignore = "not a test: a match starts it as its engine"]
fn wrapper() {
    if env::args().any(|word| word == "run-as-engine") {
        let words = own_command("deaf_engine");
        process::exit(Command::new(&words[0]).args(&words[1..]).status().unwrap().code().unwrap());
    }
}

/// It holds a lock for as long as it lives, and does not end with its input.
#[test]
#[ignore = "not a test: the wrapper starts it"]
fn deaf_engine() {
    if env::args().any(|word| word == "run-as-engine") {
        let alive = File::create("alive").unwrap();
        alive.lock_shared().unwrap();
        for _ in std::io::stdin().lines() {
            print!("\n? no\n\n");
        }
        sleep(Duration::from_mins(2));
    }
}

#[test]
fn a_match_ends_what_its_engines_have_started() {
    let folder = TempDir::new().unwrap();
    let engine =
        own_command("wrapper").iter().map(|it| format!("'{it}'")).collect::<Vec<_>>().join(" ");
    let output = run(
        folder.path(),
        &["match", "--dir", "games", "--engine", &engine, "--engine", &engine],
        "",
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot set up"), "{output:?}");
    let alive = File::open(folder.path().join("alive")).unwrap();
    wait_until(|| alive.try_lock().is_ok());
}
