//! `toluene analyze --jsonl` as a site uses it.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use toluene::record::Record;

struct Service {
    child: Child,
    input: Option<ChildStdin>,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Service {
    fn start(flags: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
        command.args(["analyze", "--jsonl"]).args(flags.split_whitespace());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { input: child.stdin.take(), child, replies }
    }

    fn send(&mut self, request: &Value) {
        writeln!(self.input.as_ref().unwrap(), "{request}").unwrap();
    }

    fn next(&mut self) -> Value {
        self.replies.next().unwrap().unwrap().parse().unwrap()
    }

    fn next_final(&mut self) -> Value {
        std::iter::repeat_with(|| self.next()).find(|reply| reply["partial"] != true).unwrap()
    }

    fn ask(&mut self, request: &Value) -> Value {
        self.send(request);
        self.next_final()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn endless(id: &str) -> Value {
    json!({"id": id, "position": "a3", "size": 13, "time": 1e6, "progress": 0.01})
}

#[test]
fn a_plain_request_gets_only_the_fields_of_version_1() {
    let reply = Service::start("").ask(&json!({"position": "a3", "simulations": 5}));
    let keys =
        |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    assert_eq!(keys(&reply), "id moves proved seconds simulations size to_move version win_rate");
    assert_eq!(keys(&reply["moves"][0]), "line move proved visits win_rate");
}

#[test]
fn a_cancel_ends_a_running_request_and_a_waiting_one_in_order() {
    let mut service = Service::start("");
    service.send(&endless("running"));
    service.send(&endless("waiting"));
    assert_eq!(service.next()["partial"], true);
    for target in ["waiting", "running", "unknown"] {
        service.send(&json!({"action": "cancel", "target": target}));
    }
    let [running, waiting, rest @ ..] = [(); 5].map(|()| service.next_final());
    assert!(running["cancelled"] == true && running["moves"].is_array(), "{running}");
    assert_eq!(waiting, json!({"id": "waiting", "cancelled": true, "version": 1}));
    assert_eq!(rest.map(|reply| reply["found"].clone()), [1, 1, 0]);
}

#[test]
fn with_jobs_a_short_request_overtakes_a_long_one() {
    let mut service = Service::start("--jobs 2");
    service.send(&endless("long"));
    let solved =
        service.ask(&json!({"action": "solve", "position": "", "size": 4, "all_wins": true}));
    assert_eq!(
        (&solved["winner"], &solved["winning_moves"]),
        (&json!("black"), &json!(["d1", "c2", "b3", "a4"]))
    );
}

#[test]
fn every_turn_is_analysed_and_reported() {
    let mut service = Service::start("");
    service.send(&json!({"position": "b2 b1 c3", "size": 3, "turns": "all", "progress": 1}));
    let partial = [(); 4].map(|()| service.next());
    let turns = service.next()["turns"].clone();
    let outlook = |one: &Value| format!("{} {} {}", one["turn"], one["to_move"], one["win_rate"]);
    let expected = [r#"0 "black" 1.0"#, r#"1 "white" 0.0"#, r#"2 "black" 1.0"#, r#"3 "white" 1.0"#];
    assert_eq!(partial.each_ref().map(outlook), expected);
    assert_eq!(turns.as_array().unwrap().iter().map(outlook).collect::<Vec<_>>(), expected);
}

#[test]
fn moves_can_be_restricted_and_come_with_priors() {
    let request = json!({"position": "", "size": 9, "simulations": 30, "priors": true,
        "allow": ["a1", "e5", "d5"], "avoid": ["d5"]});
    let reply = Service::start("").ask(&request);
    let priors = reply["priors"].as_object().unwrap();
    assert_eq!(priors.keys().collect::<Vec<_>>(), ["a1", "e5"]);
    assert!(priors["e5"].as_f64() > Some(0.6) && reply["moves"][0]["move"] == "e5", "{reply}");
}

#[test]
fn the_swap_is_valued_mapped_and_played() {
    let mut service = Service::start("--swap");
    for (first, swap) in [("c3", 1.0), ("a1", 0.0)] {
        let reply = service.ask(&json!({"position": first, "size": 5}));
        assert_eq!(reply["swap"], json!({"win_rate": swap, "proved": true}));
    }
    // The first has a book, and the second is searched.
    for (size, winning) in [("4", 4), ("3x2", 6)] {
        let map = service.ask(&json!({"position": "", "size": size}))["swap_map"].clone();
        assert_eq!(
            map.as_array().unwrap().iter().filter(|it| it["win_rate"] == 1.0).count(),
            winning
        );
    }
    let request = json!({"action": "move", "position": "c3", "size": 5});
    assert_eq!(service.ask(&request)["move"], "swap-pieces");
}

#[test]
fn a_decided_position_is_explained() {
    let mut service = Service::start("");
    let why = service.ask(&json!({"action": "explain", "position": "b2", "size": 3}));
    assert_eq!(
        (&why["winner"], &why["pairs"]),
        (&json!("black"), &json!([["b1", "c1"], ["a3", "b3"]]))
    );
    let known = service.ask(&json!({"action": "knowledge", "position": "c2", "size": 9}));
    assert_eq!(known["captured"]["black"], json!(["a1", "b1", "c1", "d1", "a2", "b2"]));
}

#[test]
fn a_tree_is_written_as_it_was_read() {
    let sgf = "(;FF[4]GM[11]SZ[4:3]PB[A\\]n]XY[a][b]C[top];B[b1](;W[swap-pieces];B[c2]C[x\\:y];AW[a1]PL[B])(;W[b1];B[a1]))";
    let mut service = Service::start("");
    let tree = service.ask(&json!({"action": "read", "position": sgf}))["tree"].clone();
    let swapped = &tree["nodes"][2]["after"];
    assert_eq!(
        (&swapped["width"], &swapped["changes"]),
        (&json!(3), &json!([["b1", null], ["a2", "white"]]))
    );
    assert!(tree["nodes"][5]["after"].is_null() && tree["nodes"][6]["after"].is_null(), "{tree}");
    let written = service.ask(&json!({"action": "write", "tree": tree}));
    assert_eq!(written["sgf"], Record::from_sgf(sgf).unwrap().to_sgf());
}

#[test]
fn a_bad_request_names_its_cause() {
    let mut service = Service::start("");
    let tree =
        |node| json!({"action": "write", "tree": {"size": "3", "current": 0, "nodes": [{}, node]}});
    for (request, cause) in [
        (json!({"position": "", "level": 3}), "does not take `level`"),
        (json!({"position": "", "action": "move", "level": 30}), "from 1 to 10"),
        (json!({"position": "", "action": "fly"}), "unknown variant `fly`"),
        (json!({"position": "a1", "turns": [2]}), "no turn 2"),
        (json!({"position": "a1", "turns": "some"}), "a list of numbers"),
        (json!({"position": "a1", "allow": ["a1"]}), "no empty cell"),
        (json!({"position": "", "size": 3, "avoid": ["d1"]}), "d1 is off"),
        (json!({"action": "solve"}), "missing field `position`"),
        (json!({"action": "cancel"}), "missing field `target`"),
        (tree(json!({"parent": 1})), "precedes its parent"),
        (tree(json!({"properties": [["C", ["];B[a1"]]]})), "not a property"),
        (tree(json!({"properties": [["B", ["a1"]]]})), "not a property"),
    ] {
        let reply = service.ask(&request);
        assert!(reply["error"].as_str().is_some_and(|it| it.contains(cause)), "{request}: {reply}");
    }
}

#[test]
fn each_of_many_mixed_requests_is_answered_once() {
    const COUNT: usize = 3000;
    for flags in ["", "--jobs 3"] {
        let mut service = Service::start(flags);
        let mut input = service.input.take().unwrap();
        let writer = std::thread::spawn(move || {
            for id in 0..COUNT {
                let request = match id % 6 {
                    0 => json!({"id": id, "position": "a3", "time": 1e6, "progress": 0.01}),
                    1 => json!({"id": id, "action": "cancel", "target": id - 1}),
                    2 => json!({"id": id, "position": "b2 b2"}),
                    3 => json!({"id": id, "action": "solve", "position": "b2", "size": 4}),
                    4 => json!({"id": id, "action": "read", "position": "a1 b2"}),
                    _ => json!({"id": id, "position": "b2", "size": 3, "turns": "all"}),
                };
                writeln!(input, "{request}").unwrap();
            }
        });
        let mut answers = HashMap::new();
        for line in service.replies.by_ref() {
            let reply: Value = line.unwrap().parse().unwrap();
            let id = reply["id"].as_u64().unwrap();
            assert!(!answers.contains_key(&id), "{reply} follows the final reply");
            if reply["partial"] != true {
                assert!(!flags.is_empty() || id == answers.len() as u64, "{reply} is out of order");
                answers.insert(id, reply["error"].is_string());
            }
        }
        writer.join().unwrap();
        assert_eq!(answers.len(), COUNT);
        assert!(answers.iter().all(|(id, &is_error)| is_error == (id % 6 == 2)));
    }
}

#[test]
fn a_search_of_some_moves_decides_no_swap() {
    let mut service = Service::start("--swap");
    let mut request = json!({"position": "a1", "size": 5, "allow": ["b1"]});
    assert_eq!(service.ask(&request)["swap"], json!(null));
    request["action"] = "move".into();
    assert_eq!(service.ask(&request)["move"], "b1");
}

#[test]
fn a_winning_first_move_loses_under_the_swap_rule() {
    let mut service = Service::start("--swap");
    for extra in [json!({}), json!({"allow": ["b2"]}), json!({"action": "move"})] {
        let mut request = extra;
        (request["position"], request["size"]) = (json!(""), json!(3));
        let reply = service.ask(&request);
        assert_eq!((&reply["proved"], &reply["win_rate"]), (&json!(true), &json!(0.0)), "{reply}");
        assert_ne!(reply["moves"][0]["win_rate"], 1.0, "{reply}");
    }
}

#[test]
fn a_restricted_search_does_not_change_the_next() {
    let mut request = json!({"position": "c2 j3 e2 f6 h2 b8 d10 j8", "size": 11, "priors": true, "simulations": 1});
    let (plain, fresh) = (request.clone(), Service::start("").ask(&request));
    let mut service = Service::start("");
    request["avoid"] = json!(["a1"]);
    service.ask(&request);
    assert_eq!(service.ask(&plain)["priors"], fresh["priors"]);
}

#[test]
fn another_mover_after_a_swap_gets_the_same_board() {
    let request = json!({"position": "a3 swap-pieces", "to_move": "white", "size": "7x5"});
    let reply = Service::start("").ask(&request);
    assert_eq!((&reply["size"], &reply["win_rate"]), (&json!("5x7"), &json!(1.0)));
}

#[test]
fn a_tree_whose_main_line_is_illegal_can_be_read_again() {
    let mut service = Service::start("");
    let nodes =
        json!([{}, {"parent": 0, "move": ["black", "a1"]}, {"parent": 1, "move": ["white", "a1"]}]);
    let tree = json!({"size": "5", "nodes": nodes, "current": 1});
    let sgf = service.ask(&json!({"action": "write", "tree": tree}))["sgf"].clone();
    let read = service.ask(&json!({"action": "read", "position": sgf}));
    assert_eq!(read["tree"]["nodes"][3]["move"], json!(["white", "a1"]), "{read}");
}
