use std::fs;

use crate::Folder;

fn positions(folder: &Folder, file: &str) -> u64 {
    let info = folder.ok(&format!("db info {file}"));
    info.lines().find_map(|line| line.strip_prefix("Positions: ")).unwrap().parse().unwrap()
}

#[test]
fn proofs_travel_by_merge_export_and_import() {
    let folder = Folder::new();
    let first = folder.json("--size 6 a3 --db a.db");
    let second = folder.json("--size 7 d4 --db b.db");
    let total = positions(&folder, "a.db") + positions(&folder, "b.db");
    assert_eq!(folder.ok("db merge c.db a.db b.db"), format!("New positions in c.db: {total}\n"));
    folder.ok("db export c.db c.proofs");
    assert_eq!(positions(&folder, "c.proofs"), total);
    folder.ok("db import d.db c.proofs");

    for (position, before) in [("--size 6 a3", &first), ("--size 7 d4", &second)] {
        let after = folder.json(&format!("{position} --db d.db"));
        assert!(before["nodes"] != 0 && after["nodes"] == 0, "{before} {after}");
        for key in ["winner", "winning_move"] {
            assert_eq!(after[key], before[key]);
        }
        assert_eq!(after["main_line"][0], before["main_line"][0]);
    }
    let mirrored = folder.json("--size 6 --white d6 --to-move black --db d.db");
    assert!(mirrored["winner"] == "white" && mirrored["nodes"] == 0, "{mirrored}");
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_kept() {
    let folder = Folder::new();
    folder.write("notes.txt", "keep me");
    folder.ok("solve --size 3 --db a.db");
    for arguments in ["solve --size 3 --db", "db info", "db merge a.db"] {
        folder.assert_fails(&format!("{arguments} notes.txt"), "notes.txt: ");
    }
    folder.assert_fails("db export a.db notes.txt", "'notes.txt': it is not an export");
    assert_eq!(fs::read(folder.path("notes.txt")).unwrap(), b"keep me");
    folder.assert_fails("db merge new.db a.db missing.db", "missing.db: no such file");
    assert!(!folder.path("new.db").exists() && !folder.path("missing.db").exists());
}

#[cfg(unix)]
mod signals {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command, Stdio};
    use std::time::{Duration, Instant};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;

    /// A solve that has finished 6x6 a3, and is at work on a position that it cannot finish.
    fn endless_solve(folder: &Folder) -> Child {
        folder.write("suite.tsv", "size\tblack_first_move\twinner\n6\ta3\tblack\n11\ta1\t?\n");
        let mut command = folder.command("solve --suite suite.tsv --db a.db --time 120");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut row = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut row).unwrap();
        assert!(row.starts_with("6x6 a3"), "{row}");
        child
    }

    #[test]
    fn a_killed_solve_resumes_with_every_proof_of_its_last_checkpoint() {
        let folder = Folder::new();
        let mut child = endless_solve(&folder);
        // The database is locked, so watch copies of it. One that was torn by a write fails.
        let started = Instant::now();
        let has_checkpoint = || {
            fs::copy(folder.path("a.db"), folder.path("copy.db")).unwrap();
            let info = folder.command("db info copy.db").output().unwrap().stdout;
            String::from_utf8_lossy(&info).contains("6x6: ")
        };
        while !has_checkpoint() && started.elapsed() < Duration::from_mins(1) {
            std::thread::sleep(Duration::from_millis(200));
        }
        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::SIGKILL as i32));

        assert!(positions(&folder, "copy.db") > 0);
        assert_eq!(folder.ok("db merge a.db copy.db"), "New positions in a.db: 0\n");
        let resumed = folder.json("--size 6 a3 --db a.db");
        let anew = folder.json("--size 6 a3");
        assert!(resumed["nodes"].as_u64() < anew["nodes"].as_u64(), "{resumed} {anew}");
        assert_eq!(resumed["winner"], "black");
    }

    #[test]
    fn ctrl_c_saves_every_proof() {
        let folder = Folder::new();
        let child = endless_solve(&folder);
        kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("the proofs so far are saved"));
        assert_eq!(folder.json("--size 6 a3 --db a.db")["nodes"], 0);
    }

    #[test]
    fn a_failed_write_is_reported_and_the_earlier_proofs_survive() {
        let folder = Folder::new();
        folder.ok("solve --size 7 d4 --db a.db");
        let before = positions(&folder, "a.db");
        assert!(before > 0);
        // The limit lets through the header, which opening writes, and nothing else.
        let script = r#"trap '' XFSZ; ulimit -f 8; exec "$0" solve --size 6 a3 --db a.db"#;
        let mut shell = Command::new("sh");
        let output = shell.args(["-c", script, crate::TOLUENE]).current_dir(&folder.0).output();
        let output = output.unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("Winner        black"));
        assert!(String::from_utf8_lossy(&output.stderr).contains("toluene: a.db: "));
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(positions(&folder, "a.db"), before);
    }
}
