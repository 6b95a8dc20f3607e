//! Clocks, and what engines are told about them.

use serde_json::json;
use toluene::record::Record;

use super::Scratch;

#[test]
fn each_engine_is_told_the_time_in_the_form_that_it_takes() {
    // The last command before the first stone, and the last before the first `genmove`.
    for (habits, flags, settings, left) in [
        (&["fractions"][..], "90.5", "time_settings 90.5 0 0", "time_left w 90.5 0"),
        (&["whole"], "90.5", "time_settings 91 0 0", "time_left w 90 0"),
        (&["whole"], "0+30/5", "time_settings 0 30 5", "time_left w 30 5"),
        (&["whole"], "90+2", "time_settings 90 0 0", "time_left w 90 0"),
        (&["whole", "kata"], "90+2", "kata-time_settings fischer 90 2", "time_left w 90 0"),
        (&["wolve"], "90+30/5", "param_wolve use_time_management 1", "time_left w 120"),
        (&["whole"], "90 --clock-commands time-left", "clear_board", "time_left w 90 0"),
        (&["whole"], "90 --clock-commands none", "clear_board", "play b b2"),
    ] {
        let scratch = Scratch::new();
        scratch.play(&[habits, &["transcript"]].concat(), &format!("--games 2 --clock {flags}"));
        let transcript = scratch.transcript();
        let before = |command| transcript.windows(2).find(|two| two[1] == command).unwrap();
        assert_eq!([&before("play b b2")[0], &before("genmove w")[0]], [settings, left]);
    }
}

#[test]
fn thinking_is_charged_to_the_clock_and_the_increment_is_added() {
    let scratch = Scratch::new();
    scratch.play(&["fractions", "transcript", "think"], "--games 2 --clock 50+7");
    let transcript = scratch.transcript();
    let mut told = transcript.iter().filter_map(|line| line.strip_prefix("time_left w "));
    let second: f64 = told.nth(1).unwrap().strip_suffix(" 0").unwrap().parse().unwrap();
    let spent = scratch.results()[0]["white"]["move_microseconds"][0].as_f64().unwrap() / 1e6;
    assert!(spent >= 0.02 && (57.0 - spent - second).abs() < 0.002, "{second} after {spent}");
}

#[test]
fn an_engine_that_runs_out_of_time_loses_without_being_waited_for() {
    let scratch = Scratch::new();
    let summary = scratch.play(&["hang"], "--games 2 -j 2 --clock 3");
    assert_eq!(summary["engines"][1]["forfeits_by_ending"], json!({"time": 2}));
    assert_eq!(summary["engines"][1]["least_spare_seconds"], 0.0);
    assert_eq!(summary["forfeits"][0]["cause"], "move 2 overran the 3 s that were left");
    assert_eq!(Record::load(scratch.path("out/games/0001.sgf")).unwrap().result, "B+Time");
}

#[test]
fn overruns_are_forgiven_until_the_margin_is_spent() {
    let play = |margin| {
        let flags = format!("--size 9 --games 2 --clock 0.01 --margin {margin}");
        Scratch::new().play(&["think"], &flags)
    };
    let forgiven = &play(60.0)["engines"][1];
    assert_eq!([&forgiven["forfeits"], &forgiven["least_spare_seconds"]], [&json!(0), &json!(0.0)]);
    // It needs more than eight moves of 0.02 s.
    assert_eq!(play(0.1)["forfeits"][1]["ending"], "time");
}
