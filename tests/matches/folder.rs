//! Files in the folder that the match did not make.

use std::fs;

use super::{Scratch, assert_fails};

const NOT_OURS: &str = "was not made by this match";

#[test]
fn a_new_match_replaces_nothing() {
    for (name, cause) in [
        ("crosstable.txt", NOT_OURS),
        ("crosstable.csv", NOT_OURS),
        ("crosstable.json", NOT_OURS),
        ("match.json", "damaged"),
        ("results.jsonl", "but no match.json"),
        ("games/0001.sgf", "but no match.json"),
    ] {
        let (scratch, file) = (Scratch::new(), format!("out/{name}"));
        fs::create_dir_all(scratch.path(&file).parent().unwrap()).unwrap();
        scratch.write(&file, "b2");
        assert_fails(&mut scratch.fakes(&[], &format!("--openings {file}")), cause);
        assert_eq!(scratch.read(&file), "b2");
        assert!(!scratch.path("starts").exists());
    }
}

#[test]
fn other_files_may_share_the_folder() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("out")).unwrap();
    let files = ["out/openings.txt", "out/0001.sgf", "out/match.lock"];
    for file in files {
        scratch.write(file, "b2");
    }
    assert_eq!(scratch.play(&[], "--openings out/openings.txt")["games"], 2);
    assert_eq!(files.map(|file| scratch.read(file)), ["b2"; 3]);
}

#[test]
fn a_match_that_goes_on_replaces_only_its_own_files() {
    let scratch = Scratch::new();
    scratch.play(&[], "--games 2");
    let other_game = scratch.read("out/games/0001.sgf");
    for file in ["out/games/0003.sgf", "out/crosstable.txt"] {
        scratch.write(file, &other_game);
        assert_fails(&mut scratch.fakes(&[], "--games 4"), NOT_OURS);
        assert_eq!(scratch.read(file), other_game);
        fs::remove_file(scratch.path(file)).unwrap();
    }
    assert_eq!(scratch.results().len(), 2);
    assert_eq!(scratch.play(&[], "--games 4")["games"], 4);
}

#[test]
fn a_table_that_cannot_be_written_is_found_before_play() {
    let scratch = Scratch::new();
    scratch.play(&[], "--games 2");
    let table = scratch.path("out/crosstable.csv");
    let mut permissions = table.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&table, permissions).unwrap();
    assert_fails(&mut scratch.fakes(&[], "--games 4"), "crosstable.csv: the file is read-only");
    assert_eq!(scratch.results().len(), 2);
}
