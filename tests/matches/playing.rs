//! Matches in which nothing goes wrong, and flags that are refused.

use serde_json::json;
use toluene::board::Move;
use toluene::record::Record;

use super::{Scratch, assert_fails, fake, succeed};

#[test]
fn each_opening_is_played_with_both_colours_and_saved() {
    let scratch = Scratch::new();
    scratch.write("openings", "b2\na1 c2\n");
    let summary = scratch.play(&["columns", "chatty"], "--openings openings --size 4x3 --games 6");
    let results = scratch.results();
    assert_eq!(results.len(), 6);
    for (index, result) in results.iter().enumerate() {
        assert_eq!(result["opening"], ["b2", "a1 c2"][index / 2 % 2]);
        assert_eq!(result["black"]["name"], ["one", "two"][index % 2]);
        assert_eq!(result["ending"], "chain");
        let mut record =
            Record::load(scratch.path(&format!("out/games/000{}.sgf", index + 1))).unwrap();
        let winner = record.game.board().winner().unwrap();
        assert_eq!(result["winner"], winner.to_string());
        assert_eq!(record.result, format!("{}+", winner.letter()));
        assert_eq!(result["white"]["name"], record.white);
        record.game.undo();
        assert_eq!(record.game.board().winner(), None);
    }
    let first_won =
        |result: &&serde_json::Value| result[result["winner"].as_str().unwrap()]["name"] == "one";
    assert_eq!(summary["engines"][0]["wins"], results.iter().filter(first_won).count());
    assert_eq!(summary["repeated_games"], 2);
    assert_eq!(scratch.starts().len(), 2, "the engines stay alive between games");
}

#[test]
fn games_played_at_once_give_the_same_results() {
    let moves = |flags| {
        let scratch = Scratch::new();
        scratch.play(&["columns", "think"], flags);
        let moves: Vec<_> =
            scratch.results().iter().map(|result| result["moves"].clone()).collect();
        (moves, scratch.starts().len())
    };
    let ((alone, _), (together, starts)) = (moves("-j 1"), moves("-j 3"));
    assert_eq!(alone.len(), 10);
    assert_eq!(alone, together);
    assert!((4..=6).contains(&starts), "{starts}");
}

#[test]
fn the_smallest_board_is_won_by_its_opening() {
    let summary = Scratch::new().play(&[], "--size 1");
    assert_eq!(summary["pairs"], json!({"won": 0, "split": 1, "lost": 0}));
}

#[test]
fn a_resignation_loses_and_is_no_forfeit() {
    let scratch = Scratch::new();
    let summary = scratch.play(&["say=resign"], "--games 2");
    assert_eq!((&summary["score"], &summary["forfeits"]), (&json!(1.0), &json!([])));
    assert!(summary["elo"]["estimate"].is_null() && summary["elo"]["low"].is_f64());
    let record = Record::load(scratch.path("out/games/0002.sgf")).unwrap();
    assert_eq!(record.result, "W+Resign");
    assert_eq!(record.game.moves().last().unwrap().1, Move::Resign);
}

#[test]
fn thinking_is_timed_and_starting_is_not() {
    let summary = Scratch::new().play(&["slow-start", "think"], "--games 2");
    let thinker = &summary["engines"][1];
    assert!(thinker["seconds_per_move"].as_f64().unwrap() >= 0.02, "{thinker}");
    assert!(thinker["longest_move_seconds"].as_f64().unwrap() < 1.0, "{thinker}");
}

#[test]
fn a_decided_sprt_ends_the_match_for_good() {
    let scratch = Scratch::new();
    let flags = "--sprt -50,100 -j 2";
    let summary = scratch.play(&["say=resign"], flags);
    assert_eq!(summary["sprt"]["accepted"], "H1");
    // Each won pair adds ln(0.640 / 0.429) = 0.40 on the way to ln(19) = 2.94.
    assert_eq!(summary["sprt"]["pairs"]["won"], 8);
    let starts = scratch.starts();
    assert_eq!(scratch.play(&["say=resign"], flags)["games"], summary["games"]);
    assert_eq!(scratch.starts(), starts);
}

#[test]
fn progress_off_a_terminal_is_a_plain_line_a_game() {
    let output = Scratch::new().fakes(&["say=resign"], "--games 2").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    let lines: Vec<_> = stderr.lines().collect();
    assert_eq!(
        lines[0],
        "Game 1 (b2): one as black beats two in 1 moves by resignation | one 1-0 two"
    );
    assert_eq!(lines.len(), 2);
}

#[test]
fn common_set_up_comes_first_and_names_default_to_programs() {
    let scratch = Scratch::new();
    scratch.write("own", "\u{feff}# Comment\r\n\r\nfake b # why\r\nfake c");
    scratch.write("common", "fake a\n");
    let mut command = scratch.toluene_match("--dir out --size 2");
    command.args(["--engine", &fake::command_line(), "--setup-file", "own", "--setup", "fake d"]);
    succeed(command.args(["--engine", &fake::command_line(), "--each-file", "common"]));
    let header: serde_json::Value = scratch.read("out/match.json").parse().unwrap();
    let engines = &header["config"]["engines"];
    assert_eq!(engines[0]["setup"], json!(["fake a", "fake b", "fake c", "fake d"]));
    assert_eq!(engines[1]["setup"], json!(["fake a"]));
    let name = engines[1]["name"].as_str().unwrap();
    assert!(name.starts_with("matches-") && name.ends_with("-2"), "{name}");
}

#[cfg(unix)]
#[test]
fn a_windows_path_keeps_its_backslashes() {
    let scratch = Scratch::new();
    scratch.write(r"C:\hex\new.sh", &format!("exec {}", fake::command_line()));
    succeed(&mut scratch.toluene_match(
        r#"--dir out --size 2 --engine 'sh C:\hex\new.sh' --engine 'sh "C:\hex\new.sh"'"#,
    ));
    let mut absent = scratch.toluene_match(r"--dir other --engine 'C:\hex\mohex.exe' --engine b");
    assert_fails(&mut absent, r"engine 'mohex': cannot run 'C:\hex\mohex.exe'");
}

#[test]
fn bad_flags_are_explained_before_anything_is_written() {
    let scratch = Scratch::new();
    for (flags, cause) in [
        ("--games 3", "even number"),
        ("--sprt 5,0", "two rising numbers"),
        ("--sprt 0,5 --alpha 1", "below 0.5"),
        ("--timeout nan", "seconds above 0"),
        ("--clock 5m", "'5m' is not a clock"),
        ("--clock 5 --margin=-1", "the margin must be 0 to"),
        ("--clock-commands some", "all, time-left or none, not 'some'"),
        ("--event e.toml", "cannot be used with"),
        ("--size 20", "board size"),
        ("--name one", "two engines are named 'one'"),
        ("--engine third", "two --engine flags, not 3"),
        ("--openings absent.txt", "absent.txt"),
        ("--setup-file absent.gtp", "absent.gtp"),
    ] {
        assert_fails(&mut scratch.fakes(&[], flags), cause);
    }
    assert_fails(&mut scratch.toluene_match("--dir out --setup x --engine a"), "must come after");
    assert!(!scratch.path("out").exists());
}
