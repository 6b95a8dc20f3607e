use std::fs;

use crate::{Scratch, assert_fails, succeed};

#[test]
fn parts_of_a_match_merge_and_no_game_counts_twice() {
    let scratch = Scratch::new();
    assert_eq!(scratch.play(&[], "--games 8 --merge")["games"], 0);
    for (part, games) in [("a", "1-4"), ("b", "3-6")] {
        fs::create_dir(scratch.path(part)).unwrap();
        scratch.write(&format!("{part}/match.json"), &scratch.read("out/match.json"));
        succeed(&mut scratch.toluene_match(&format!("--dir {part} --resume --only {games}")));
        assert_eq!(scratch.read(&format!("{part}/results.jsonl")).lines().count(), 4);
    }
    succeed(&mut scratch.toluene_match("--dir out --resume --merge b a b"));
    let numbers: Vec<_> = scratch.results().iter().map(|game| game["game"].clone()).collect();
    assert_eq!(numbers, [1, 2, 3, 4, 5, 6]);
    assert_eq!(scratch.read("out/games/0006.sgf"), scratch.read("b/games/0006.sgf"));
    assert_eq!(scratch.play(&[], "--games 8")["games"], 8);
}

#[test]
fn another_match_and_bad_ranges_are_refused() {
    let scratch = Scratch::new();
    scratch.play(&[], "--games 2");
    let other = "--dir other --size 4 --engine a --engine b --merge out";
    assert_fails(&mut scratch.toluene_match(other), "its board is 3x3, not 4x4");
    assert_fails(&mut scratch.toluene_match("--dir missing --resume"), "match.json");
    assert_fails(&mut scratch.toluene_match("--dir out --resume --size 4"), "cannot be used");
    for range in ["0-2", "4-3", "7"] {
        assert_fails(&mut scratch.fakes(&[], &format!("--only {range}")), "such as 21-40");
    }
}

#[test]
fn a_game_with_an_illegal_move_is_not_merged() {
    let scratch = Scratch::new();
    scratch.play(&[], "--games 2");
    fs::create_dir(scratch.path("copy")).unwrap();
    scratch.write("copy/match.json", &scratch.read("out/match.json"));
    let damaged = scratch.read("out/results.jsonl").replace(r#""moves":""#, r#""moves":"s19 "#);
    scratch.write("out/results.jsonl", &damaged);
    assert_fails(
        &mut scratch.toluene_match("--dir copy --resume --merge out"),
        "line 1: game 1: s19",
    );
}
