//! What an output may replace, and what survives when it does.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use tempfile::TempDir;

use crate::{complaint, run};

const SELFPLAY: &str = "selfplay --sizes 5 --simulations 2";
/// Every way to write a file. `OUT` stands for its name.
const WRITERS: [&str; 12] = [
    "convert game.sgf --output OUT",
    "review game.sgf --sgf OUT",
    "review game.sgf --html OUT",
    "analyze game.sgf --svg OUT",
    "explain game.sgf --svg OUT",
    "explain game.sgf --sgf OUT",
    "selfplay --sizes 5 --simulations 2 --games 1 --seed 7 --out OUT",
    "selfplay --sizes 5 --simulations 2 --games 1 --out other-shard --sgf OUT",
    "db export solved.db OUT",
    "solve --size 3 --top-proofs OUT",
    "book merge OUT 3.book",
    "<<END\nsavesgf OUT\nEND",
];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.sgf"), "(;SZ[3];B[b2]C[Good];W[a1])").unwrap();
    for (from, to) in [("nets/levels.safetensors", "net"), ("book/3x3.book", "3.book")] {
        fs::copy(format!("{}/{from}", env!("CARGO_MANIFEST_DIR")), folder.path().join(to)).unwrap();
    }
    for arguments in ["solve --size 5 --db solved.db", &format!("{SELFPLAY} --games 3 --out shard")]
    {
        assert!(run(&folder, "", arguments).status.success());
    }
    folder
}

/// Runs a command that must fail and leave `file` as it was, and gives all that it printed.
fn refusal(folder: &TempDir, file: &str, before: &str, arguments: &str) -> String {
    let contents = || fs::read(folder.path().join(file)).ok();
    let (earlier, output) = (contents(), run(folder, before, arguments));
    assert!(!output.status.success() || output.stdout.starts_with(b"?"), "{arguments}");
    assert!(contents() == earlier, "{arguments}");
    complaint(&output) + &String::from_utf8_lossy(&output.stdout)
}

#[test]
fn no_output_replaces_a_database_network_book_or_shard() {
    let folder = folder();
    for (file, kind) in
        [("solved.db", "database"), ("net", "network"), ("3.book", "book"), ("shard", "shard")]
    {
        for writer in WRITERS.iter().chain(&["--logfile-name OUT"]) {
            let adds_to_it = writer.starts_with(kind);
            if !adds_to_it {
                let message = refusal(&folder, file, "", &writer.replace("OUT", file));
                let names_cause = [format!("it is a {kind}"), "it is the input".to_owned()];
                assert!(names_cause.iter().any(|it| message.contains(it)), "{writer}: {message}");
            }
        }
    }
}

#[test]
fn no_output_replaces_an_input_however_it_is_reached() {
    let folder = folder();
    symlink("game.sgf", folder.path().join("soft")).unwrap();
    fs::hard_link(folder.path().join("game.sgf"), folder.path().join("hard")).unwrap();
    fs::write(folder.path().join("script"), "savesgf script").unwrap();
    for (file, before, arguments) in [
        ("game.sgf", "", "convert - -o game.sgf < game.sgf"),
        ("game.sgf", "", "review --sgf soft < hard"),
        ("game.sgf", "", "analyze soft a3 --svg game.sgf"),
        ("game.sgf", "", "explain hard --sgf game.sgf"),
        ("game.sgf", "mkfifo pipe; cat game.sgf > pipe &", "convert --to link -o game.sgf < pipe"),
        ("game.sgf", "mkfifo named; cat game.sgf > named &", "convert named -o game.sgf"),
        ("script", "", "--config script"),
        ("script", "", "< script"),
        ("script", "", "--config script --logfile-name script"),
        ("new", "", "solve --size 3 --db new --top-proofs ./new"),
        ("new", "", "book build new --size 3 --db new"),
    ] {
        let message = refusal(&folder, file, before, arguments);
        assert!(message.contains("it is the input"), "{arguments}: {message}");
    }
}

#[test]
fn a_place_that_takes_no_file_is_found_before_the_work() {
    let folder = folder();
    let endless = "selfplay --games 1000000 --sizes 19 --out";
    for place in ["/proc/shard", "missing/shard", "missing/", "."] {
        assert!(
            refusal(&folder, place, "ulimit -t 10", &format!("{endless} {place}"))
                .contains("cannot write")
        );
    }
}

#[test]
fn links_and_modes_survive() {
    let folder = folder();
    let path = |name: &str| folder.path().join(name);
    symlink("target", path("soft")).unwrap();
    for writer in WRITERS {
        let write = |name| {
            let output = run(&folder, "", &writer.replace("OUT", name));
            assert!(output.status.success(), "{writer}: {}", complaint(&output));
        };
        write("soft");
        fs::set_permissions(path("target"), Permissions::from_mode(0o600)).unwrap();
        write("soft");
        assert!(path("soft").is_symlink(), "{writer}");
        assert_eq!(path("target").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        fs::hard_link(path("target"), path("hard")).unwrap();
        write("hard");
        assert!(same_file::is_same_file(path("hard"), path("target")).unwrap(), "{writer}");
        ["target", "hard"].into_iter().try_for_each(|name| fs::remove_file(path(name))).unwrap();
    }
}

#[test]
fn a_shard_is_replaced_only_by_its_own_games_or_more() {
    let folder = folder();
    for flags in ["--games 2", "--games 3 --seed 1", "--games 3 --net net"] {
        let message = refusal(&folder, "shard", "", &format!("{SELFPLAY} {flags} --out shard"));
        assert!(message.contains("would not make again"), "{message}");
    }
    assert!(run(&folder, "", &format!("{SELFPLAY} --games 4 --out shard")).status.success());
}
