//! The traffic of each client that is known to run MoHex.

use std::fs;
use std::path::Path;

use crate::process::{CELL, Process, matches};

fn hexgui(size: &str) -> (Process, String) {
    let mut engine = Process::quick();
    let entries = engine.all("name; version; hexgui-analyze_commands");
    engine.all(&format!("boardsize {size}; clear_board; clear_board; showboard"));
    (engine, entries)
}

#[test]
fn hexgui_plays_steps_back_and_swaps() {
    let (mut engine, _) = hexgui("3 3");
    assert!(matches(CELL, &engine.all("play black b1; showboard; genmove white")));
    engine.ok("undo");
    assert_eq!(engine.stones(), ".B./.../...");
    // A person's swap arrives as a lone white stone, which cannot be swapped back.
    let reply = engine.all("param_game allow_swap 1; clear_board; play white b2; genmove black");
    assert!(matches(CELL, &reply));
    // The engine's swap is followed by Black.
    engine.ok("param_mohex max_games 2000");
    assert_eq!(engine.all("clear_board; play black c1; genmove white"), "swap-pieces");
    engine.ok("play black a1");
    assert_eq!(engine.stones(), "B../.../W..");
}

#[test]
fn hexgui_gets_a_swap_of_sides_on_a_rectangle() {
    let (mut engine, _) = hexgui("4 2");
    assert_eq!(engine.all("param_game allow_swap 1; play black b1; genmove white"), "swap-sides");
    engine.ok("play white a2");
    assert_eq!(engine.stones(), ".B../W...");
    // Three steps back; the one over the swap sends nothing.
    engine.all("undo; undo");
    assert_eq!(engine.stones(), "..../....");
}

#[test]
fn hexgui_can_run_every_entry_of_its_analyze_list() {
    let (mut engine, entries) = hexgui("5 5");
    engine.all("play black a1; genmove white");
    let folder = tempfile::tempdir().unwrap();
    let mut labels = std::collections::HashSet::new();
    for entry in entries.lines() {
        let [kind, label, command] = entry.split('/').collect::<Vec<_>>()[..] else {
            panic!("{entry}")
        };
        assert!(labels.insert(label), "{entry}");
        let command = command
            .replace("book-open %f", "book-open tests/fixtures/book-v1.book")
            .replace("%m", "b")
            .replace("%c", "b")
            .replace("%f", &format!("\"{}\"", folder.path().join("file").display()))
            .replace("%p", "c3")
            .replace("%P", "c3 d4");
        engine.all("param_book use_book 1; clear_board; play b c3");
        let is_open_ended = command.starts_with("gogui-gfx-analyze");
        engine.write(format!("{command}\n{}", if is_open_ended { "# interrupt\n" } else { "" }));
        let pattern = match kind {
            "pspairs" => format!(r"= (\s+{CELL} \S+)*\n\n"),
            "var" => format!(r"= ( {CELL})*\n\n"),
            "plist" => format!(r"= ( north| south)*( {CELL})*\n\n"),
            "param" => r"= (\n\[(bool|string|list(/[\w-]+)+)\] \w+ [^\n]+)+\n\n".to_owned(),
            _ => "= .*".to_owned(),
        };
        let reply = engine.reply();
        assert!(matches(&pattern, &reply), "{entry}: {reply}");
    }
    assert!(labels.contains("Settings: mohex"));
}

#[test]
fn hexgui_gets_live_graphics_that_it_can_parse() {
    let (mut engine, _) = hexgui("11 11");
    engine.all(
        "param_mohex use_livegfx 1; param_mohex max_games 1000000000; param_mohex max_time 1000",
    );
    engine.write("genmove black\n");
    let (line, values) = (format!("( [BW] {CELL})+"), format!("( {CELL} [.0-9WLkm]+)+"));
    let block = engine.block();
    let uct =
        format!("gogui-gfx:\nuct\nVAR{line}\nINFLUENCE{values}\nLABEL{values}\nTEXT [^\n]+\n\n");
    assert!(matches(&uct, &block), "{block}");
    engine.write("# interrupt\n");
    assert!(matches(&format!("= {CELL}\n\n"), &engine.reply()));

    engine.write("gogui-gfx-analyze white\n");
    let labels = format!(r"( {CELL} (\d+\.\d%@\w+|W|L))+");
    let block = engine.block();
    let analysis = format!("gogui-gfx:\ndfpn\nVAR W {CELL}\nLABEL{labels}\nTEXT [^\n]+\n\n");
    assert!(matches(&analysis, &block), "{block}");
}

#[test]
fn twogtp_swaps_sides_and_plays_until_a_resignation() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.htp"), "param_game allow_swap 1\nparam_mohex max_games 500\n")
        .unwrap();
    let mut engines = ["1", "2"].map(|seed| {
        let args = ["--config", "a.htp", "--seed", seed, "--logfile-name", seed];
        let mut engine = Process::start(folder.path(), &args);
        engine.all("boardsize 5 5; name; version; play b d2");
        engine
    });
    let (mut moves, mut color) = (Vec::new(), "w");
    while moves.last().is_none_or(|last| last != "resign") {
        let reply = engines[0].ok(&format!("genmove {color}"));
        engines[1].ok(&format!("play {color} {reply}"));
        engines.reverse();
        color = if color == "w" && reply != "swap-pieces" { "b" } else { "w" };
        moves.push(reply);
    }
    assert_eq!(moves[0], "swap-pieces");
    let [first, second] =
        engines.each_mut().map(|engine| (engine.stones(), engine.ok("final_score")));
    assert_eq!(first, second);
    assert!(matches(r".{9}B.*", &first.0), "d2 is still black in {first:?}");
    assert_eq!(first.1, format!("{}+", color.to_uppercase()));
    for engine in &mut engines {
        engine.ok("quit");
        engine.assert_exits();
    }
}

#[test]
fn playhex_rebuilds_the_position_for_every_move() {
    let mut engine = Process::start(Path::new("."), &["--seed", "1"]);
    engine.all("name; version");
    for (games, swap, position, color, expected) in [
        (20, 1, "clear_board", "black", CELL),
        (2000, 1, "play-game g8", "white", &format!("swap-pieces|{CELL}")),
        (20, 0, "clear_board; play white h7", "black", CELL),
        (20, 0, "play-game f6 h7; play white c3", "black", CELL),
    ] {
        engine.all("param_mohex reuse_subtree 0; param_mohex max_time 30; param_mohex max_memory 1073741824");
        engine.all(&format!("param_mohex max_games {games}; param_game allow_swap {swap}"));
        let reply = engine.all(&format!("boardsize 14 14; {position}; showboard; genmove {color}"));
        assert!(matches(expected, &reply), "{position}: {reply}");
    }
}

#[test]
fn boardlaw_loads_a_file_for_every_move() {
    let folder = tempfile::tempdir().unwrap();
    let config = "param_mohex max_games 1\nparam_mohex expand_threshold 0\nparam_mohex perform_pre_search 0\n\
        param_mohex max_nodes 1000\nparam_mohex use_time_management 1\nparam_game game_time 2.5";
    fs::write(folder.path().join("config"), config).unwrap();
    let mut engine = Process::start(folder.path(), &["--use-logfile=0", "--config=config"]);
    for (nodes, stones) in
        [(";", "..../..../..../...."), (";B[a1];B[b1];W[c3]", "BB../..../..W./....")]
    {
        let text = format!("(;AP[HexGui:0.2]FF[4]GM[11]SZ[4]{nodes})");
        fs::write(folder.path().join("position"), text).unwrap();
        assert!(matches(CELL, &engine.all("loadsgf position; reg_genmove w")));
        assert_eq!(engine.stones(), stones);
    }
    let groups = "game mohex mohex_policy dfpn dfpn_db dfs dfs_db book book_builder player_board \
        player_ice player_vc solver_board solver_ice solver_vc";
    for group in groups.split(' ') {
        engine.ok(&format!("param_{group}"));
    }
    engine.write("boardsize 2 1\nshowboard\n");
    assert_eq!(engine.block(), "= \n\n");
    assert!(matches(
        r"= \n \n  [0-9a-f]{16}\n  a  b  \n 1\\\.  \.\\1\n    a  b  \n\n",
        &engine.block()
    ));
}

#[test]
fn openspiel_gets_a_cell_until_a_chain_is_complete() {
    let mut engine = Process::quick();
    engine.all("boardsize 4; clear_board; play b b1; play w swap");
    assert_eq!(engine.stones(), "..../W.../..../....");
    for color in ["b", "w"].iter().cycle() {
        assert!(matches(CELL, &engine.ok(&format!("genmove {color}"))));
        if engine.ok("final_score") != "cannot score" {
            break;
        }
    }
}

#[test]
fn gtpregress_numbers_its_commands() {
    let mut engine = Process::quick();
    engine.write("7 name\r\n\n# note\n\t8   foo\n9\n10 play B A1 # note\n11 quit\nname\n");
    let replies =
        ["=7 Toluene", "?8 unknown command: foo", "?9 no command follows the id", "=10 ", "=11 "];
    for reply in replies {
        assert_eq!(engine.block(), format!("{reply}\n\n"));
    }
    engine.assert_exits();
}

#[test]
fn a_client_of_plain_gtp_2_finds_what_the_standard_requires() {
    let mut engine = Process::quick();
    let required = "protocol_version name version known_command list_commands quit boardsize \
        clear_board komi play genmove";
    for command in required.split(' ') {
        assert_eq!(engine.ok(&format!("known_command {command}")), "true");
    }
    engine.all("boardsize 3; clear_board; komi 0; komi -6.5; play b b2#centre");
    assert_eq!(engine.ok("name#x"), "Toluene");
    assert!(engine.fails("play w b2").starts_with("illegal move"));
    assert!(engine.fails("boardsize 25").starts_with("unacceptable size"));
    assert!(engine.fails("fixed_handicap 2").starts_with("unknown command"));
    engine.ok("undo");
    assert!(engine.fails("undo").starts_with("cannot undo"));
}
