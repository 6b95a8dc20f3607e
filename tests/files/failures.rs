//! Full disks, kills in the middle of a write, closed pipes, and input far past the limits.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::{complaint, run};

/// With this cap, a write past the first block fails as on a full disk.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1";
/// With this one, the process dies in that write, with no chance to tidy up.
const KILL: &str = "ulimit -c 0; ulimit -f 1";

#[test]
fn a_write_that_fails_or_is_killed_leaves_the_earlier_file() {
    let folder = tempfile::tempdir().unwrap();
    let game = format!("(;SZ[3]C[{}];B[b2];W[a1])", "long ".repeat(1000));
    fs::write(folder.path().join("game.sgf"), game).unwrap();
    fs::write(folder.path().join("save.gtp"), "loadsgf game.sgf\nsavesgf out").unwrap();
    assert!(run(&folder, "", "solve --size 6 --openings --db solved.db").status.success());
    for arguments in [
        "convert game.sgf --output out",
        "--config save.gtp",
        "review game.sgf --html out",
        "analyze game.sgf --svg out",
        "explain game.sgf --svg out",
        "selfplay --out out --games 4 --sizes 7 --simulations 2",
        "db export solved.db out",
    ] {
        let out = folder.path().join("out");
        let _ = fs::remove_file(&out);
        let first = run(&folder, "", arguments);
        assert!(first.status.success(), "{arguments}: {}", complaint(&first));
        let (earlier, files) = (fs::read(&out).unwrap(), fs::read_dir(&folder).unwrap().count());

        let full = run(&folder, FULL_DISK, arguments);
        assert_eq!(full.status.code(), Some(1), "{arguments}");
        assert!(complaint(&full).contains("too large"), "{}", complaint(&full));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), files, "{arguments} leaves litter");
        assert!(run(&folder, KILL, arguments).status.signal().is_some(), "{arguments}");
        assert!(fs::read(&out).unwrap() == earlier, "{arguments}");
    }
}

#[test]
fn selfplay_interrupted_before_its_first_game_leaves_the_earlier_shard() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    fs::write(&out, "earlier").unwrap();
    let slow = "selfplay --out out --games 1 --sizes 19 --simulations 500";
    // Repeated, since a signal that comes before the handler may be ignored.
    let ctrl_c = "(while sleep 0.5 && kill -INT $$; do :; done) >/dev/null 2>&1 &";
    assert!(!run(&folder, ctrl_c, slow).status.success());
    assert_eq!(fs::read(&out).unwrap(), b"earlier");
}

#[test]
fn a_book_that_outgrows_the_disk_keeps_its_lines() {
    for caps in [FULL_DISK, KILL] {
        let folder = tempfile::tempdir().unwrap();
        assert!(run(&folder, "", "book build out --size 3 --prove").status.success());
        assert!(!run(&folder, caps, "book extend out --size 9 --simulations 20").status.success());
        assert!(run(&folder, "", "book verify out").stdout.ends_with(b"5 of 5 proofs confirmed\n"));
    }
}

#[test]
fn a_match_on_a_full_disk_keeps_its_games_and_resumes() {
    for caps in [FULL_DISK, KILL] {
        let folder = tempfile::tempdir().unwrap();
        let results = || fs::read_to_string(folder.path().join("games/results.jsonl")).unwrap();
        let play = |caps, games| {
            let engines = r#"--engine "'$0'" --engine "'$0'""#;
            run(&folder, caps, &format!("match --dir games --size 3 --games {games} {engines}"))
        };
        assert!(play("", 2).status.success());
        let earlier = results();
        let stopped = play(caps, 20);
        assert!(stopped.status.signal().is_some() || complaint(&stopped).contains("too large"));
        let resumed = play("", 20);
        assert!(resumed.status.success(), "{}", complaint(&resumed));
        assert!(results().starts_with(&earlier) && results().lines().count() == 20);
    }
}

#[test]
fn a_closed_pipe_ends_each_command_quietly_and_costs_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, file) in [
        ("convert a1", None),
        ("completions bash", None),
        ("play --size 3", None),
        ("bench network", None),
        ("solve --size 4 --top-proofs top.proofs", Some("top.proofs")),
        ("solve --size 4 --openings --top-proofs some.proofs", Some("some.proofs")),
        ("review --size 3 b2 a1 --html review.html", Some("review.html")),
        ("analyze --size 3 --svg heat.svg", Some("heat.svg")),
        ("book build 3.book --size 3 --prove", Some("3.book")),
        ("selfplay --out shard --games 1 --sizes 7 --simulations 2", Some("shard")),
        ("batches shard", None),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
        command.current_dir(&folder).args(arguments.split(' ')).stdout(writer);
        let output = command.output().unwrap();
        assert_eq!((output.status.code(), &*complaint(&output)), (Some(1), ""), "{arguments}");
        assert!(file.is_none_or(|file| folder.path().join(file).exists()), "{arguments}");
    }
    assert!(fs::read_to_string(folder.path().join("3.book")).unwrap().contains("b2 lost"));
}

#[test]
fn input_past_a_limit_is_refused_briefly_within_caps_on_memory_and_time() {
    let folder = tempfile::tempdir().unwrap();
    File::create(folder.path().join("huge")).unwrap().set_len(1 << 36).unwrap();
    fs::write(folder.path().join("deep"), "(;".repeat(4_000_000)).unwrap();
    fs::write(folder.path().join("deep.toml"), format!("size = {}", "[".repeat(1 << 20))).unwrap();
    for (arguments, limit) in [
        ("convert huge", "8388608 bytes"),
        ("convert deep", "10000 deep"),
        ("convert - < /dev/zero", "8388608 bytes"),
        ("--config huge", "1048576 bytes"),
        ("--patterns huge", "1048576 bytes"),
        ("--book huge", "268435456 bytes"),
        ("--net huge", "67108864 bytes"),
        ("--db huge", "not a"),
        ("batches huge", "2147483648 bytes"),
        ("solve --suite huge", "16777216 bytes"),
        ("match --dir games --event huge", "4194304 bytes"),
        ("match --dir games --event deep.toml", "deep.toml"),
        ("solve --size 5 --threads 100000", "256"),
        ("selfplay --out shard --threads 100000", "256"),
    ] {
        let output = run(&folder, "ulimit -v 1000000; ulimit -t 20", arguments);
        let message = complaint(&output);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {output:?}");
        assert!(message.contains(limit) && message.len() < 400, "{arguments}: {message:.999}");
    }
}

#[test]
fn a_search_makes_do_with_the_memory_that_it_gets() {
    let folder = tempfile::tempdir().unwrap();
    let output = run(&folder, "ulimit -v 700000", "analyze --size 11 --simulations 50 --threads 2");
    assert!(output.status.success(), "{}", complaint(&output));
}
