//! Round robins and gauntlets from a file.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};

use super::{Scratch, assert_fails, fake, succeed};

const RUN: &str = "--dir out --event event.toml";

/// An event file with `rules`, and a fake engine for each name and habit.
fn event(rules: &str, engines: &[(&str, &str)]) -> String {
    let command = json!(fake::command_line());
    let engines = engines.iter().map(|(name, habit)| {
        format!("[[engine]]\nname = '{name}'\ncommand = {command}\nsetup = ['fake {habit}']\n")
    });
    format!("{rules}\n{}", engines.collect::<Vec<_>>().concat())
}

fn play(scratch: &Scratch, flags: &str) -> Value {
    succeed(&mut scratch.toluene_match(&format!("{RUN} --json {flags}"))).parse().unwrap()
}

#[test]
fn a_round_robin_is_ranked_and_written_in_three_forms() {
    let scratch = Scratch::new();
    let engines = [("mid", "columns"), ("=weak, \"very\"", "say=resign"), ("peer", "columns")];
    scratch.write("event.toml", &event("size = 3\ngames = 4", &engines));
    let summary = play(&scratch, "-j 2");
    assert_eq!(summary, scratch.read("out/crosstable.json").parse::<Value>().unwrap());
    assert_eq!(summary["crosstable"][2]["against"], json!([[0, 4], [0, 4], null]));
    assert_eq!(summary["meetings"][2]["pairs"], json!({"won": 0, "split": 0, "lost": 2}));
    // With the added half games the weak engine scores 0.5 to 4.5 twice: 400 log10(1 / 9).
    let csv = scratch.read("out/crosstable.csv");
    let lines: Vec<_> = csv.lines().collect();
    assert!(lines[0].starts_with("rank,engine,elo,elo_low,elo_high,games,wins,wins against mid,"));
    assert_eq!(lines[1], "1,mid,0.0,0.0,0.0,8,6,,2,4");
    assert!(lines[3].starts_with("3,\"'=weak, \"\"very\"\"\",-381.7,"), "{csv}");
    assert_eq!(succeed(&mut scratch.toluene_match("--report out --csv")), csv);
    let text = scratch.read("out/crosstable.txt");
    assert!(text.starts_with("Round robin on 3x3: 12 of 12 games") && text.contains("-382"));
    assert!(succeed(&mut scratch.toluene_match("--report out")).starts_with(&text));
}

#[test]
fn a_gauntlet_covers_each_board_and_clock_and_resumes() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("sub")).unwrap();
    scratch.write("sub/2x2.txt", "a1");
    scratch.write("sub/3x4.txt", "c4");
    let rules = "\u{feff}format = 'gauntlet'\nsize = [2, '3x4']\nclock = [60.5, '60+1']\n\
                 openings = '{size}.txt'";
    let text = event(rules, &[("a", "rows"), ("b", "rows"), ("c", "columns")]);
    scratch.write("sub/event.toml", text.replace('\n', "\r\n").trim_end());
    let run = |flags| {
        succeed(&mut scratch.toluene_match(&format!("--dir out --event sub/event.toml {flags}")))
    };
    run("--games 2");
    let before = scratch.read("out/results.jsonl");
    scratch.write("out/results.jsonl", &before[..before.len() - 30]);
    assert!(run("").starts_with("Gauntlet of a on 2x2, 3x4, clock 60.5, 60+1: 16 of 16 games"));
    let mut kinds = HashSet::new();
    for result in scratch.results() {
        let names = [&result["black"]["name"], &result["white"]["name"]];
        assert!(names.contains(&&json!("a")) && result["ending"] == "chain", "{result}");
        assert_eq!(result["opening"], if result["size"] == "2x2" { "a1" } else { "c4" });
        kinds.insert(format!("{names:?} {} {}", result["size"], result["clock"]));
    }
    assert_eq!(kinds.len(), 16);
}

#[test]
fn on_a_ladder_each_engine_meets_the_next_two() {
    let scratch = Scratch::new();
    let engines = ["a", "b", "c", "d"].map(|name| (name, "rows"));
    scratch.write("event.toml", &event("format = 'ladder'\nsize = 2\ngames = 2", &engines));
    play(&scratch, "");
    let names = |result: &Value| {
        ["black", "white"].map(|side| result[side]["name"].as_str().unwrap().to_owned()).concat()
    };
    let games: Vec<_> = scratch.results().iter().map(names).collect();
    assert_eq!(games.join(" "), "ab ba ac ca bc cb bd db cd dc");
}

#[cfg(target_os = "linux")]
#[test]
fn growth_in_memory_shows() {
    let summary = Scratch::new().play(&["leak"], "--games 8");
    let growth = |engine: usize| {
        let peaks = &summary["engines"][engine]["peak_resident_bytes_by_quarter"];
        peaks[3].as_f64().unwrap() - peaks[0].as_f64().unwrap()
    };
    assert!(growth(0) < 2e6 && growth(1) > 20e6, "{summary}");
}

#[test]
fn an_engine_that_cannot_take_a_later_board_stops_the_event_before_it_starts() {
    let scratch = Scratch::new();
    let engines = [("a", "rows"), ("b", "rows"), ("c", "small")];
    scratch.write("event.toml", &event("size = [3, 4]", &engines));
    assert_fails(&mut scratch.toluene_match(RUN), "engine 'c': 'boardsize 4' failed");
    assert!(scratch.results().is_empty());
}

#[test]
fn a_changed_event_is_kept_out_of_the_folder() {
    let scratch = Scratch::new();
    let engines = [("a", "rows"), ("b", "rows"), ("c", "rows")];
    scratch.write("event.toml", &event("size = 2\ngames = 2", &engines));
    play(&scratch, "");
    for (text, cause) in [
        (event("size = 2", &engines[..2]), "its number of engines differs"),
        (event("size = 2\nformat = 'gauntlet'", &engines), "its format differs"),
        (event("size = [2, 3]", &engines), "its board is 2x2, not 2x2, 3x3"),
    ] {
        scratch.write("event.toml", &text);
        assert_fails(&mut scratch.toluene_match(RUN), cause);
    }
}

#[test]
fn a_bad_file_is_explained_before_anything_is_written() {
    let scratch = Scratch::new();
    for (rules, cause) in [
        ("swap = true\nsise = 3", "event.toml, line 2: unknown field `sise`"),
        ("\n\nsize = [3, 20]", "line 3: '20' is not a board size"),
        ("size = []", "give 1 to 400 values"),
        (&format!("size = {}", "[".repeat(100_000)), "line 1"),
        ("clock = '1:00'", "line 1: '1:00' is not a clock"),
        ("format = 'swiss'", "expected one of `round-robin`, `gauntlet`"),
        (r#"openings = "C:\hex\a.txt""#, "TOML takes a backslash as an escape"),
        (r#"setup = ["exec C:\temp\new.gtp"]"#, "TOML takes a backslash as an escape"),
        ("games = 3", "even number"),
        ("margin = nan", "the margin must be"),
        ("version = 2", "the file has format 2"),
        ("openings = 'x'\nown_first_move = true", "not both"),
        ("[[engine]]\nname = 'z'", "missing field `command`"),
        ("[[engine]]\ncommand = 'z'\nname = 'a'", "two engines are named 'a'"),
        (&"[[engine]]\ncommand = 'z'\n".repeat(63), "2 to 64 engines, not 65"),
    ] {
        scratch.write("event.toml", &event(rules, &[("a", "rows"), ("b", "rows")]));
        assert_fails(&mut scratch.toluene_match(RUN), cause);
    }
    assert!(!scratch.path("out").exists());
}
