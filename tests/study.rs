//! `toluene review`, `analyze` and `explain`, run as a user runs them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use toluene::record::Record;

/// Black wins with the centre, gives the win away with move 3, and loses.
const GAME: &str = "(;GM[11]SZ[3]PB[Ada]PW[Bo];B[b2];W[b1];B[c3];W[c1];B[a1];W[a2])";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.sgf"), GAME).unwrap();
    folder
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

/// Standard output, or standard error if the command failed.
fn run(folder: &TempDir, arguments: &str) -> Result<String, String> {
    let output = command(folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_review_names_the_mistake_in_every_format() {
    let folder = folder();
    let text = run(&folder, "review game.sgf --html page.html --sgf notes.sgf").unwrap();
    let remark = "Black's c3 loses, but c1 wins";
    assert!(text.contains("White's win is proved from move 3."), "{text}");
    for output in [text, read(&folder, "page.html"), read(&folder, "notes.sgf")] {
        assert!(output.contains(remark) && output.contains("Ada"), "{output}");
    }
    let notes = read(&folder, "notes.sgf");
    assert!(notes.contains("BM[2]") && notes.contains("(;B[c1]"), "{notes}");
    assert_eq!(Record::from_sgf(&notes).unwrap().game, Record::from_sgf(GAME).unwrap().game);

    let review: Value = run(&folder, "review game.sgf --json").unwrap().parse().unwrap();
    let stored: Value = include_str!("fixtures/review-v1.json").parse().unwrap();
    for (field, value) in stored.as_object().unwrap().iter().filter(|field| field.0 != "moves") {
        assert_eq!(&review[field], value, "{field}");
    }
    for (field, value) in stored["moves"][2].as_object().unwrap() {
        assert_eq!(&review["moves"][2][field], value, "{field}");
    }
}

#[test]
fn an_unfinished_game_gets_estimates() {
    let arguments = "review --size 19 a3 swap j10 k9 --simulations 20 --time 0.5 --json";
    let review: Value = run(&folder(), arguments).unwrap().parse().unwrap();
    assert_eq!((&review["winner"], &review["proved_from"]), (&Value::Null, &Value::Null));
    let moves = review["moves"].as_array().unwrap();
    assert_eq!((moves.len(), &moves[0]["best"]), (4, &Value::Null));
    for one in moves {
        assert!(
            one["proved"] == false
                && (0.0..=1.0).contains(&one["black_win_rate"].as_f64().unwrap())
        );
    }
}

#[test]
fn what_cannot_be_done_is_refused_and_the_record_is_kept() {
    let folder = folder();
    for (arguments, cause) in [
        ("review game.sgf --sgf ./game.sgf", "it is the input"),
        ("review game.sgf --sgf out --html out", "another output"),
        ("review game.sgf --html missing/page.html", "no such folder"),
        ("review --size 5", "no move to review"),
        ("analyze game.sgf --svg game.sgf", "it is the input"),
        ("analyze game.sgf --jsonl", "cannot be used with"),
        ("analyze game.sgf --threads 0", "not in 1..=256"),
        ("explain game.sgf", "the game is over"),
        ("explain --size 11 a1 --time 0.05", "not proved in time"),
    ] {
        let error = run(&folder, arguments).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
    assert_eq!(read(&folder, "game.sgf"), GAME);
}

#[test]
fn analyze_lists_moves_and_draws_them() {
    let folder = folder();
    let arguments = "analyze --size 9 a3 --simulations 300 --moves 2 --svg heat.svg --json";
    let answer: Value = run(&folder, arguments).unwrap().parse().unwrap();
    let moves = answer["moves"].as_array().unwrap();
    assert_eq!((moves.len(), &answer["to_move"]), (2, &json!("white")));
    assert!(moves.iter().all(|one| one["line"][0] == one["move"] && one["visits"] != 0));
    assert_eq!(read(&folder, "heat.svg").matches("data-cell").count(), 81);
    let text = run(&folder, "analyze game.sgf --after 2").unwrap();
    assert!(text.starts_with("Black to move: a proved win.") && text.contains("1  c1"), "{text}");
}

#[test]
fn each_json_line_is_answered_at_once_and_a_bad_one_stops_nothing() {
    let folder = folder();
    let mut command = command(&folder, "analyze --jsonl");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |line: &str| -> Value {
        write!(input, "{line}\r\n\r\n").unwrap();
        replies.next().unwrap().unwrap().parse().unwrap()
    };
    let first = ask("\u{feff}{\"id\": \"x\", \"position\": \"b2 b1\", \"size\": 3}");
    assert_eq!((&first["id"], &first["moves"][0]["move"]), (&json!("x"), &json!("c1")));
    let long = format!("{{\"position\": \"{}\"}}", " ".repeat(1 << 20));
    for (place, (line, cause)) in [
        ("b2 b1", "not a JSON object"),
        (r#"{"id": 7, "position": "b2 b2"}"#, "b2 is occupied"),
        (r#"{"id": 7, "position": "game.sgf"}"#, "cannot read the position"),
        (r#"{"id": 7, "position": "", "size": 40}"#, "'40' is not a board size"),
        (r#"{"id": 7, "position": "", "time": -1}"#, "above 0"),
        (r#"{"id": 7, "position": "a1", "after": 2}"#, "has 1 moves"),
        (r#"{"id": 7, "position": "", "colour": "w"}"#, "unknown field `colour`"),
        (&long, "longer than"),
    ]
    .into_iter()
    .enumerate()
    {
        let reply = ask(line);
        assert!(reply["error"].as_str().unwrap().contains(cause), "{reply}");
        assert_eq!(
            (reply["id"] == 7, &reply["line"]),
            (line.contains("id"), &json!(3 + 2 * place))
        );
    }
    let last = ask(r#"{"position": "", "size": "3x2", "to_move": "w"}"#);
    assert_eq!((&last["win_rate"], &last["proved"]), (&json!(0.0), &json!(true)));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn explain_writes_words_a_picture_and_a_strategy() {
    let folder = folder();
    let text = run(&folder, "explain game.sgf --after 2 --svg why.svg --sgf tree.sgf").unwrap();
    let headline = "Black, to move, wins with c1.";
    assert!(text.starts_with(headline) && text.contains("Pairs      a3-b3\n"), "{text}");
    assert!(text.ends_with("The strategy is complete, in 5 moves.\n"), "{text}");
    assert!(read(&folder, "why.svg").contains(headline));
    let main_line = Record::from_sgf(&read(&folder, "tree.sgf")).unwrap().game;
    assert_eq!(main_line.board().winner(), Some(toluene::board::Color::Black));
}

#[test]
fn analyze_knows_the_swap() {
    let folder = folder();
    let text = run(&folder, "analyze --size 5 c3").unwrap();
    assert!(text.contains("White should swap: a swap is a proved win."), "{text}");
    let text = run(&folder, "analyze --size 9 e5 --simulations 5").unwrap();
    assert!(text.starts_with("White to move: a proved loss."), "{text}");
    let text = run(&folder, "analyze --size 11 --simulations 5 --svg map.svg").unwrap();
    assert!(text.contains("Swap map") && read(&folder, "map.svg").contains("Swap map"), "{text}");
    let best = |flags: &str| {
        let json = run(&folder, &format!("analyze --size 11 --simulations 200 --json{flags}"));
        json.unwrap().parse::<Value>().unwrap()["moves"][0]["win_rate"].as_f64().unwrap()
    };
    assert!(best("") > 0.7 && (best(" --swap") - 0.5).abs() < 0.1);
}

#[test]
fn a_review_gives_the_line_that_punishes_a_mistake() {
    assert!(run(&folder(), "review game.sgf").unwrap().contains("Punished by c1"));
}
