//! Engines that misbehave.

use toluene::record::Record;

use super::{Scratch, assert_fails, succeed};

#[test]
fn a_fault_forfeits_the_game_and_the_engine_is_replaced() {
    for (habit, ending, cause) in [
        ("crash", "crash", "3); its last output: running 1 test | out of stones]"),
        ("say=b2", "illegal_move", "b2 is occupied"),
        ("say=d1", "illegal_move", "d1 is off the 3x3 board"),
        ("say=pass", "illegal_move", "pass is not allowed"),
        ("say=swap-pieces", "illegal_move", "swap-pieces is not allowed"),
        ("say=hello", "nonsense", "'hello' is no move"),
        ("refuse", "refusal", "'play b b2' failed: not today"),
    ] {
        let scratch = Scratch::new();
        scratch.write("openings", "b2");
        let summary = scratch.play(&[habit], "--openings openings");
        assert_eq!(summary["engines"][1]["forfeits"], 2, "{summary}");
        assert_eq!(summary["forfeits"][1]["ending"], ending);
        assert_eq!(scratch.starts().len(), 3);
        let record = Record::load(scratch.path("out/games/0001.sgf")).unwrap();
        assert_eq!(record.result, "B+Forfeit");
        assert!(record.comment.contains(cause), "{}", record.comment);
        let report = succeed(&mut scratch.toluene_match("--report out"));
        assert!(report.contains("two forfeited game 2") && report.contains(cause), "{report}");
    }
}

#[test]
fn an_engine_that_cannot_play_at_all_stops_the_match_before_it_starts() {
    for (habit, flags, cause) in [
        ("refuse", "-j 2", "'play b c3' failed: not today"),
        ("crash", "", "ended during 'genmove b'"),
        ("hang", "--timeout 2", "no reply to 'genmove b' within 2s"),
        ("say=b2", "", "it answered 'genmove' with 'b2': b2 is occupied"),
        ("say=d1", "", "it answered 'genmove' with 'd1': d1 is off the 3x3 board"),
        ("say=pass", "", "it answered 'genmove' with 'pass': that is no cell"),
        ("say=(3,1)", "", "it answered 'genmove' with '(3,1)': that is no cell"),
        ("black-first", "--swap", "'play w a1' failed: Black begins"),
    ] {
        let scratch = Scratch::new();
        let cause = format!("engine 'two' cannot play on 3x3, so no game was started: {cause}");
        assert_fails(&mut scratch.fakes(&[habit, "always"], flags), &cause);
        assert!(scratch.results().is_empty() && !scratch.path("out/crosstable.txt").exists());
    }
}

#[test]
fn one_accident_in_the_warm_up_is_forgiven() {
    let summary = Scratch::new().play(&["crash-once"], "--games 2");
    assert_eq!(summary["engines"][1]["forfeits"], 0);
    assert_eq!(summary["engines"][1]["restarts"], 1);
}

#[test]
fn an_engine_that_hangs_forfeits() {
    let summary = Scratch::new().play(&["hang"], "--games 2 -j 2 --timeout 3");
    assert_eq!(summary["engines"][1]["forfeits"], 2);
    let cause = summary["forfeits"][0]["cause"].as_str().unwrap();
    assert!(cause.starts_with("no reply to 'genmove w' within 3s"), "{cause}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hung_engine_is_ended_even_behind_a_wrapper_script() {
    let scratch = Scratch::new();
    // `timeout` moves the engine to a process group of its own.
    scratch.write("wrapper", &format!("timeout 600 {}\necho done", super::fake::command_line()));
    succeed(&mut scratch.toluene_match(
        "--dir out --games 2 -j 2 --timeout 2 --engine 'sh wrapper' --engine 'sh wrapper' \
         --each log-start --each 'fake hang'",
    ));
    assert!(scratch.starts().len() >= 3);
    super::wait_until(|| !scratch.starts().into_iter().any(super::is_running));
}

#[test]
fn an_engine_that_ends_between_games_is_restarted_without_penalty() {
    let scratch = Scratch::new();
    let summary = scratch.play(&["one-game"], "--games 4");
    assert_eq!(summary["engines"][1]["forfeits"], 0);
    assert_eq!(summary["engines"][1]["restarts"], 3);
    assert_eq!(scratch.starts().len(), 5);
}

#[test]
fn a_failed_set_up_stops_the_match_and_can_be_corrected_in_place() {
    let scratch = Scratch::new();
    let cause = "cannot set up engine 'two': 'mistake 1' failed: unknown command";
    assert_fails(&mut scratch.fakes(&[], "--setup 'mistake 1' -j 2"), cause);
    let mut absent = scratch.toluene_match("--dir out --engine ./absent --engine ./other");
    assert_fails(&mut absent, "cannot run './absent'");
    assert!(scratch.results().is_empty());
    assert_eq!(scratch.play(&[], "--games 2")["games"], 2);
}

#[test]
fn an_engine_that_only_resigns_is_not_rated() {
    let scratch = Scratch::new();
    let mut command = scratch.fakes(&["always", "say=resign"], "--games 2 --size 7");
    assert_fails(&mut command, "engine 'two' cannot play on 7x7");
    assert!(scratch.results().is_empty());
}
