//! `toluene play`, `toluene convert` and the classical player, run as a user runs them.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use toluene::board::{Color, Game, Move, Size};
use toluene::engine::{Engine, Request, Settings, StopFlag};
use toluene::record::Record;

/// Standard output if the command succeeds, and standard error if it fails.
fn run(folder: &Path, arguments: &str, input: &str) -> Result<String, String> {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
    command.current_dir(folder).args(shlex::split(arguments).unwrap()).stdin(stdin);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no '{part}' in\n{text}");
    }
}

#[test]
fn a_game_is_won_with_hints_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let input = "\u{feff}hint\r\nB2\r\nb3\r\nsave my game.sgf";
    let text = run(folder.path(), "play --size 3 b1 a1 b3 c1", input).unwrap();
    assert_has(&text, &["You are black", "1: b2 wins", "You win.", "the game is over"]);
    assert!(!text.contains('\x1b') && !text.contains("To return"), "{text}");
    let saved = Record::load(folder.path().join("my game.sgf")).unwrap();
    assert_eq!([saved.black, saved.white, saved.result], ["Human", "Toluene", "B+"]);
    assert_eq!(saved.game.moves().len(), 5);
}

#[test]
fn either_side_can_swap_and_undo_takes_it_back() {
    let play = |arguments, input| run(Path::new("."), arguments, input).unwrap();
    assert_has(&play("play --size 3", "b2\n"), &["Toluene swaps", "#3c1,b2:s'"]);
    assert_has(&play("play --size 3", "b2\nundo\nundo\nlink"), &["no move to take", "#3c1,\n"]);
    assert_has(&play("play --size 3 c1", "hint\nswap\n"), &["You may swap", "Swap:", "c1:s"]);
    assert_has(&play("play --size 3 c1 --no-swap", "swap\n"), &["no swap rule"]);
    assert_has(&play("play --size 3 --no-swap --as white", "resign"), &["Toluene wins", ":rw'"]);
}

#[test]
fn no_first_stone_is_said_to_win_under_the_swap_rule() {
    let play = |arguments| run(Path::new("."), arguments, "hint\nb2\n").unwrap();
    let swapping = play("play --size 3 --level 2");
    assert!(!swapping.contains(" wins") && !swapping.contains("lost"), "{swapping}");
    assert_has(&swapping, &["would be swapped", "toluene play --as black --level 2 '"]);
    let plain = play("play --size 3 --no-swap --no-book --time 1.5");
    assert_has(&plain, &[" wins", "--as black --no-swap --time 1.5 --no-book '"]);
}

#[test]
fn slips_are_explained_and_replace_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.sgf");
    fs::write(&file, "precious").unwrap();
    let text = run(folder.path(), "play --size 3 a1 b2", "a1\nd1\nzebra\nswap\nsave\nsave no/x");
    let causes = ["occupied", "off the 3x3", "'zebra'", "only White", "exists", "cannot save"];
    assert_has(&text.unwrap(), &causes);
    assert_eq!(fs::read_to_string(&file).unwrap(), "precious");
    run(folder.path(), "play --size 3 a1 b2", "save!").unwrap();
    assert_eq!(Record::load(&file).unwrap().game.moves().len(), 2);
}

#[test]
fn a_game_and_a_move_are_chosen_from_any_source() {
    let folder = tempfile::tempdir().unwrap();
    let link =
        |arguments, input| run(folder.path(), &format!("convert --to link {arguments}"), input);
    let games = "(;SZ[5];B[a1])\n(;SZ[7];B[c2];W[d4];B[resign])";
    fs::write(folder.path().join("a1.sgf"), games).unwrap();
    for (arguments, input, expected) in [
        ("a1.sgf", "", "5c1,a1"),
        ("a1.sgf --game 2", "", "7c1,c2d4:rb"),
        ("--game 2 --after 1", games, "7c1,c2"),
        ("- --size 7 --game 2", "a1 b1\nc2 d4\n", "7c1,c2d4"),
        ("c2 swap f7", "", "11c1,c2:sf7"),
        ("--after 0", "(;SZ[5];W[a1];B[b2])", "5c1,:p"),
        ("'(;SZ[4]AB[a1][b1]PL[B])'", "", "4c1,a1:pb1:p"),
        ("https://hexworld.org/board/#9,a1,b1c1:fw --after 3", "", "9c1,a1b1c1:fw"),
    ] {
        assert_eq!(link(arguments, input), Ok(format!("https://hexworld.org/board/#{expected}\n")));
    }
    for (arguments, cause) in [
        ("a1.sgf --game 3", "the last is game 2"),
        ("a1.sgf --size 9", "5x5, not 9x9"),
        ("a1.sgf --output ./a1.sgf", "it is the input"),
        ("b1.sgf", "cannot load 'b1.sgf'"),
        ("'game (1).sgf'", "cannot load 'game (1).sgf'"),
    ] {
        assert_has(&link(arguments, "").unwrap_err(), &[cause]);
    }
    let turned = run(folder.path(), "convert --size 7x5 g2 swap a1", "").unwrap();
    assert_has(&turned, &["SZ[5:7]", ";B[pass];W[b7];B[a1])"]);
    let script = "loadsgf a1.sgf 1 2\nsavesgf b.sgf\n";
    run(folder.path(), "", script).unwrap();
    assert_has(&link("b.sgf", "").unwrap(), &["#7c1,c2\n"]);
}

fn classical(evaluation: &str, positions: &str) -> Engine {
    let mut settings = Settings::default();
    for (group, key, value) in [
        ("param_game", "player", "alphabeta"),
        ("param_game", "allow_swap", "1"),
        ("param_alphabeta", "evaluation", evaluation),
        ("param_mohex", "max_games", positions),
        ("param_mohex", "max_time", "1000"),
    ] {
        settings.set(group, key, value).unwrap();
    }
    Engine::new(settings, 1)
}

#[test]
fn the_classical_player_keeps_to_its_work_and_swaps_only_a_strong_opening() {
    for evaluation in ["resistance", "two-distance"] {
        for (opening, swaps) in [("e5", true), ("a1", false)] {
            let mut game = Game::new(Size::square(9).unwrap());
            game.play(Color::Black, opening.parse().unwrap()).unwrap();
            let decision =
                classical(evaluation, "200").choose_move(&game, Color::White, Request::new());
            assert_eq!(decision.action.is_swap(), swaps, "{evaluation} after {opening}");
            assert_eq!(decision.report.simulations, 200);
        }
    }
}

#[test]
fn an_interrupted_classical_player_still_moves() {
    let flag = StopFlag::new();
    let mut stop = |_: &_| flag.raise();
    let request = Request::new().open_ended().stop_on(&flag).on_progress(&mut stop);
    let game = Game::new(Size::default());
    let decision = classical("resistance", "1").choose_move(&game, Color::Black, request);
    assert!(matches!(decision.action, Move::Place(_)) && decision.report.simulations > 1);
}

#[test]
fn redo_plays_again_what_undo_took_back_until_another_move_is_made() {
    let play = |input| run(Path::new("."), "play --size 3", input).unwrap();
    assert_has(&play("b2\nundo\nredo\nlink\nredo"), &["#3c1,b2:s\n", "nothing was taken back"]);
    assert_has(&play("b2\nundo\na3\nredo"), &["nothing was taken back"]);
}
