//! Which limit ends a search. The other limits are set so high that obeying them is a hang.

use std::thread;
use std::time::Duration;

use crate::process::{CELL, Process, matches};

fn unlimited() -> Process {
    let mut engine = Process::quick();
    engine.all("boardsize 11; param_mohex max_time 100000; param_mohex max_games 1000000000000");
    engine
}

#[test]
fn each_kind_of_time_limit_ends_a_search() {
    for limit in [
        "param_mohex max_time 0.01",
        "param_mohex max_time 0",
        "param_game game_time 1; param_mohex use_time_management 1",
        "time_settings 1 0 0",
        "time_settings 0 1 10",
        "time_settings 100000 1 1; time_left b 1 10",
        "kata-time_settings absolute 1",
        "kata-time_settings fischer 0.3 100000",
        "kata-time_settings fischer-capped 100000 1 -1 0.3",
        "kata-time_settings canadian 0 1 10",
        "kgs-time_settings byoyomi 0 0.3 5",
        "time_settings 100000 0 0; time_left b 1000 0; param_mohex lag 1000",
        "time_settings 1 0 0; param_mohex split_time_evenly 1",
        "time_settings 1 0 0; param_game player alphabeta",
        "param_mohex level 6",
        "time_left b 1",
        "time_left b 0 0",
        "time_settings 100000 0 0; time_left b -0.05 0",
        "time_settings 100000 100000 1; time_left b -3 1",
        "time_settings 100000 100000 1; time_left b -3 0",
        "kata-time_settings fischer 100000 100000; time_left b -1",
        "time_settings 0 1 0; param_mohex max_time 0.01",
    ] {
        assert!(matches(CELL, &unlimited().all(&format!("{limit}; genmove b"))), "{limit}");
    }
}

#[test]
fn only_genmove_is_charged_and_only_to_its_player() {
    let mut engine = unlimited();
    assert_eq!(
        engine.all("param_mohex max_time 0.02; reg_genmove w; genmove b; time_left w"),
        "1800"
    );
    assert!(engine.ok("time_left b").parse::<f64>().unwrap() < 1800.0);
    assert_eq!(engine.all("clear_board; time_left"), "Black: 1800, White: 1800");
}

#[test]
fn the_lag_is_charged_with_each_move() {
    let left = Process::quick().all("param_mohex lag 100; genmove b; genmove b; time_left b");
    assert!((1500.0..1600.0).contains(&left.parse::<f64>().unwrap()), "{left}");
}

#[test]
fn the_lag_that_the_client_reports_is_learned_and_kept_for_the_next_game() {
    let mut engine = Process::quick();
    for left in [1000, 900, 800, 700] {
        engine.all(&format!("time_left b {left} 0; genmove b; undo"));
    }
    let left = engine.all("time_settings 1000 0 0; clear_board; genmove b; time_left b");
    assert!((800.0..910.0).contains(&left.parse::<f64>().unwrap()), "{left}");
}

#[test]
fn clocks_follow_their_players_through_a_swap_and_its_undo() {
    let mut engine = Process::quick();
    engine.all("boardsize 5; play b c3; time_left b 10; time_left w 20; play w swap-sides");
    assert_eq!(engine.ok("time_left"), "Black: 20, White: 10");
    assert_eq!(engine.all("undo; time_left"), "Black: 10, White: 20");
    assert_eq!(engine.all("play w swap-pieces; play w a1; time_left"), "Black: 20, White: 10");
    engine.all("clear_board; play b c3; play w swap-pieces; time_left b 9; time_left w 99");
    assert_eq!(engine.all("play w a1; time_left"), "Black: 9, White: 99");
}

#[test]
fn an_increment_is_added_up_to_its_cap() {
    let mut engine = Process::quick();
    let left = engine.all("kata-time_settings Fischer 1000 500; genmove b; time_left b");
    assert!((1400.0..1500.0).contains(&left.parse::<f64>().unwrap()), "{left}");
    engine.all("kata-time_settings fischer-capped 1000 500 1200 -1; genmove w");
    assert_eq!(engine.ok("time_left"), "Black: 1000, White: 1200");
}

#[test]
fn a_bad_clock_is_refused_and_changes_nothing() {
    let mut engine = Process::quick();
    engine.ok("kata-time_settings absolute 7");
    for (args, cause) in [
        ("hourglass 5", "'hourglass' is not one of: none absolute"),
        ("fischer 5", "usage: kata-time_settings fischer MAIN INCREMENT"),
        ("none 5", "usage: kata-time_settings none"),
        ("fischer 5 -1", "'-1'"),
        ("byoyomi 5 1 1.5", "'1.5'"),
        ("fischer-capped 5 1 nan 1", "'nan'"),
    ] {
        let error = engine.fails(&format!("kata-time_settings {args}"));
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(engine.ok("time_left b"), "7");
    assert!(engine.all("kata-time_settings none; param_mohex").contains("use_time_management 0"));
}

#[test]
fn a_forced_or_proved_move_takes_no_time_from_a_long_clock() {
    let mut engine = unlimited();
    engine.all("time_settings 10000000 0 0; boardsize 3; genmove b; genmove w");
    engine.all("param_mohex knowledge_threshold 0; boardsize 11");
    (1..=10).for_each(|row| drop(engine.ok(&format!("play b a{row}"))));
    assert_eq!(engine.ok("genmove w"), "a11");
}

#[test]
fn pondering_fills_the_tree_and_gives_way_to_any_command() {
    for evaluator in ["network", "playouts"] {
        let mut engine = unlimited();
        engine.all(&format!("param_mohex evaluator {evaluator}; param_mohex num_threads 2"));
        engine.all("param_mohex ponder 1; param_mohex max_time 0; genmove b");
        // The commands run few simulations, so the others are from the pauses.
        let has_pondered = (1..100).any(|searches| {
            thread::sleep(Duration::from_millis(20 * searches));
            engine.all("showboard; param_mohex max_time 100000; param_mohex max_games 1");
            let values = engine.all("mohex-find-top-moves w; mohex-values");
            engine.all("param_mohex max_games 1000000000000");
            let visits = values.split(' ').filter_map(|word| word.split_once('@'));
            // Large counts are abbreviated.
            visits.map(|(_, count)| count.parse().unwrap_or(1000)).sum::<u64>() > 50 + 10 * searches
        });
        assert!(has_pondered, "{evaluator}");
        engine.close_input();
        engine.assert_exits();
    }
}
