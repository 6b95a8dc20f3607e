//! Bad input gets a failure that names the cause, and changes nothing.

use std::fs;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::process::Process;

fn state(engine: &mut Process) -> [String; 4] {
    ["showboard", "time_left", "param_game", "param_mohex"].map(|command| engine.ok(command))
}

#[test]
fn each_failure_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("cut.sgf", "(;GM[11]SZ[7];B[a1];W[b"),
        ("go.sgf", "(;GM[1]SZ[19];B[pd])"),
        ("twice.sgf", "(;GM[11]SZ[7]\n;B[a1]\n;W[a1])"),
        ("half.gtp", "boardsize 9\nparam_mohex max_time 3\ntime_left b 5\nplay b z9"),
        ("loop.gtp", "exec loop.gtp"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut engine = Process::start(folder.path(), &[]);
    engine.all("boardsize 5; play-game c3 b2");
    let before = state(&mut engine);
    for (line, cause) in [
        ("boardsize 7.5", "'7.5'"),
        ("boardsize 5 20", "'20'"),
        ("boardsize 0", "'0'"),
        ("boardsize 25", "unacceptable size: '25'"),
        ("komi lots", "'lots'"),
        ("genmove purple", "'purple'"),
        ("genmove", "usage: genmove COLOR"),
        ("clear_board now", "'now'"),
        ("play b c3", "c3 is occupied"),
        ("play b f1", "f1 is off the 5x5 board"),
        ("play b é1", "'é1'"),
        ("play w swap-pieces", "only right after Black's first stone"),
        ("play-game a1 a2 a1", "move 3: black a1"),
        ("param_mohex max_time -1", "'-1'"),
        ("param_mohex max_memory 1024", "from 1048576"),
        ("param_mohex max_nodes many", "'many'"),
        ("param_mohex max_tim 1", "'max_tim'"),
        ("param_mohex max_time", "no value"),
        ("param_game game_time 5", "once a move is played"),
        ("time_left b nan", "'nan'"),
        ("time_left b 5 x", "'x'"),
        ("time_settings 1e300 0 0", "'1e300'"),
        ("mohex-find-top-moves b 0", "'0'"),
        ("help me", "unknown command: me"),
        ("loadsgf cut.sgf", "line 1, column 24"),
        ("loadsgf go.sgf", "line 1, column 6: GM[1]"),
        ("loadsgf twice.sgf 1", "line 3, column 4: move 2: a1 is occupied"),
        ("loadsgf absent.sgf", "'absent.sgf'"),
        ("loadsgf \"cut.sgf", "not closed"),
        ("savesgf absent/game.sgf", "'absent/game.sgf'"),
        ("exec half.gtp", "half.gtp, line 4: 'z9'"),
        ("exec loop.gtp", "more than 8 deep"),
        (&format!("play-game{}", " pass".repeat(20_000)), "longer than 65536 bytes"),
    ] {
        let message = engine.fails(line);
        assert!(message.contains(cause), "{message} lacks {cause}");
        assert_eq!(state(&mut engine), before, "{message}");
    }
    engine.write(b"# caf\xe9\n4 play b \xff\n");
    assert_eq!(engine.block(), "?4 '\u{fffd}' is not UTF-8\n\n");
    engine.all("undo; undo");
    assert!(engine.fails("undo").contains("no move"));
}

#[test]
fn no_command_leaves_a_word_unread() {
    let mut engine = Process::quick();
    engine.all("boardsize 3; play b b2");
    for entry in engine.ok("help").lines() {
        let usage = entry.split_once(": ").unwrap().0.replace(['[', ']', '.'], "");
        let mut words: Vec<_> = usage.split(' ').collect();
        if words.iter().any(|word| ["FILE", "NAME", "KEY"].contains(word)) {
            continue;
        }
        for word in &mut words[1..] {
            *word = match *word {
                "COLOR" => "b",
                "MOVE" | "FROM" => "a1",
                "TO" => "c3",
                "COMMAND" => "name",
                "KIND" => "absolute",
                _ => "3",
            };
        }
        for place in 1..=words.len() {
            let line = [&words[..place], &["junk"], words.get(place + 1..).unwrap_or_default()];
            engine.fails(&line.concat().join(" "));
        }
    }
}

#[test]
fn every_jumble_of_commands_is_answered() {
    let commands = "boardsize play play play play-game genmove genmove reg_genmove undo time_left \
        time_settings mohex-values mohex-get-pv mohex-find-top-moves gogui-gfx-analyze all_legal_moves";
    let commands: Vec<_> = commands.split(' ').collect();
    let words = [
        "b",
        "w",
        "b",
        "w",
        "0",
        "1",
        "2",
        "3",
        "a1",
        "b1",
        "a2",
        "swap",
        "swap-sides",
        "pass",
        "resign",
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut engine = Process::quick();
    engine.all("boardsize 3; param_game allow_swap 1");
    for id in 0..10_000 {
        let args: Vec<_> =
            (0..random.random_range(0..4)).map(|_| *words.choose(&mut random).unwrap()).collect();
        let line = format!("{id} {} {}", commands.choose(&mut random).unwrap(), args.join(" "));
        engine.write(format!("{line}\n# interrupt\n"));
        assert!(engine.reply()[1..].starts_with(&format!("{id} ")), "{line}");
    }
}
