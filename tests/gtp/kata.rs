//! What KataHex's clients and GoGui send.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use crate::process::{CELL, Process, matches};

/// The lines of a stream that `stop` ends once the engine has had a moment.
fn stream(engine: &mut Process, command: &str) -> Vec<String> {
    for milliseconds in [100, 1000, 10_000] {
        engine.write(format!("7 {command}\n"));
        sleep(Duration::from_millis(milliseconds));
        engine.write("stop\n");
        let block = engine.block();
        assert_eq!(engine.reply(), "= \n\n");
        let lines =
            block.strip_prefix("=7\n").expect("the reply begins at once").trim_end().lines();
        let lines: Vec<_> = lines.map(str::to_owned).collect();
        if !lines.is_empty() {
            return lines;
        }
    }
    panic!("{command} gave no line");
}

fn moves_in(line: &str) -> Vec<&str> {
    line.split("info move ").skip(1).map(|record| record.split(' ').next().unwrap()).collect()
}

#[test]
fn an_analysis_streams_until_the_next_command() {
    let mut engine = Process::quick();
    engine.all("boardsize 11; play b a3; kata-set-param analysisWideRootNoise 0.04");
    for (command, share) in [("kata-analyze W 1", r"[01]\.\d+"), ("lz-analyze interval 1", r"\d+")]
    {
        let record = format!(
            r"info move {CELL} visits [1-9]\d* winrate {share} [a-zA-Z0 ]*prior {share} lcb {share} order \d+ pv( {CELL})+"
        );
        for line in stream(&mut engine, command) {
            assert!(matches(&format!("({record} ?)+"), &line), "{line}");
        }
    }
}

#[test]
fn allow_and_avoid_restrict_the_first_move() {
    let mut engine = Process::quick();
    engine.ok("boardsize 9");
    let lines =
        stream(&mut engine, "kata-analyze b 1 minmoves 9 allow b a1,e5,b2,pass 1 avoid b b2 1");
    assert_eq!(moves_in(lines.last().unwrap()), ["e5", "a1"]);
    assert!(engine.fails("kata-analyze b 1 allow b a1 1 avoid b a1 1").contains("no empty cell"));
    assert!(engine.fails("kata-analyze b 1 allow b").contains("too few words"));
    assert!(engine.fails("kata-analyze b 1 speed 9").contains("'speed'"));
}

#[test]
fn a_decided_position_streams_every_winning_move() {
    let mut engine = Process::quick();
    engine.ok("boardsize 3");
    let lines = stream(&mut engine, "kata-analyze 1");
    let wins = |line: &String| line.matches("winrate 1.000000").count();
    assert!(wins(&lines[0]) >= 1 && lines.iter().map(wins).max() <= Some(5), "{lines:?}");
}

#[test]
fn a_move_with_analysis_ends_in_play() {
    let mut engine = Process::quick();
    engine.all("boardsize 9; play b a2; kata-set-param maxPlayouts 20");
    assert_eq!(engine.ok("kata-get-param maxVisits"), "20");
    engine.write("kata-genmove_analyze white maxmoves 1\n");
    let block = engine.block();
    let [head, info, play] = block.trim_end().lines().collect::<Vec<_>>()[..] else {
        panic!("{block}")
    };
    assert_eq!((head, moves_in(info)), ("=", vec![play.strip_prefix("play ").unwrap()]));
    assert!(engine.stones().contains('W'));
    assert!(engine.fails("kata-set-param komi 7").contains("unknown parameter 'komi'"));
}

#[test]
fn playhex_sets_a_position_and_reads_the_raw_network() {
    let mut engine = Process::quick();
    engine.all("boardsize 9 8; set_position black e4 black d6 white a1");
    let reply = engine.ok("kata-raw-nn 0");
    let (values, rest) = reply.split_once("\npolicy\n").unwrap();
    assert!(matches(r"symmetry 0\nwhiteWin 0\.[0-4]\d+\n.*", values), "{reply}");
    let (rows, _) = rest.split_once("\npolicyPass").unwrap();
    let rows: Vec<Vec<_>> = rows.lines().map(|row| row.split_whitespace().collect()).collect();
    assert_eq!((rows.len(), rows[0].len(), rows[3][4], rows[0][0]), (8, 9, "NAN", "NAN"));
    let total: f32 = rows
        .concat()
        .iter()
        .filter_map(|it| it.parse::<f32>().ok())
        .filter(|it| !it.is_nan())
        .sum();
    assert!((total - 1.0).abs() < 0.001, "{total}");
    assert!(matches(CELL, &engine.ok("genmove_debug black")));
    assert!(engine.fails("set_position black a1 white a1").contains("occupied"));
    assert!(engine.ok("printsgf").contains("AB[e4][d6]"));
    engine.ok("clear_cache");
}

#[test]
fn the_raw_network_still_finishes_a_game_that_fill_in_decides() {
    let mut engine = Process::quick();
    engine.all("boardsize 3; set_position black b2 black b3 white b1");
    let reply = engine.ok("kata-raw-nn 1");
    assert!(reply.contains("NAN 1.000000") || reply.contains("NAN 0.9"), "{reply}");
}

#[test]
fn hexata_speaks_doubled_coordinates() {
    let mut engine = Process::start(Path::new("."), &["--coordinates", "doubled"]);
    engine.all("boardsize 3; play B (3,1); play W D2");
    assert!(engine.ok("printsgf").contains(";B[b1];W[a3]"));
    engine.ok("boardsize 9");
    let lines = stream(&mut engine, "kata-analyze B 1 minmoves 2 allow B O10,(1,1) 1");
    assert_eq!(moves_in(lines.last().unwrap()), ["O10", "B18"]);
    assert!(Process::quick().fails("play B (3,1)").contains("--coordinates doubled"));
}

#[test]
fn gogui_can_referee() {
    let mut engine = Process::quick();
    engine.all("boardsize 2; play b a1");
    let ask = |engine: &mut Process, what| engine.ok(&format!("gogui-rules_{what}"));
    let questions = ["game_id", "board_size", "side_to_move", "legal_moves", "final_result"];
    assert_eq!(
        questions.map(|it| ask(&mut engine, it)),
        ["Hex", "2", "white", "b1 a2 b2", "unknown"]
    );
    engine.ok("play b a2");
    assert_eq!(["legal_moves", "final_result"].map(|it| ask(&mut engine, it)), ["", "black"]);
}
