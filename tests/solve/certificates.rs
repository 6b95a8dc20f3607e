use std::fs;

use crate::Folder;

fn fact<'a>(report: &'a str, name: &str) -> &'a str {
    report.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim()
}

#[test]
fn the_stored_certificates_prove_what_they_did() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/certificates-v1");
    for (name, stone, winner) in
        [("5x5-c3", "c3", "black"), ("5x5-a1", "a1", "white"), ("7x7-d4", "d4", "black")]
    {
        let folder = Folder::new();
        folder.write("stored", fs::read(format!("{stored}/{name}.proof")).unwrap());
        let report = folder.ok("check stored");
        let facts = ["Size", "Black", "To move", "Winner"].map(|name| fact(&report, name));
        assert_eq!(facts, [&name[..3], stone, "white", winner]);
    }
}

#[test]
fn every_opening_gets_a_certificate_with_the_solvers_winner() {
    let folder = Folder::new();
    for side in 1..=6 {
        let series = folder.json(&format!("--size {side} --openings --certificate proofs/{side}"));
        for row in series["rows"].as_array().unwrap() {
            let cell = row["black"][0].as_str().unwrap();
            let report = folder.ok(&format!("check proofs/{side}/{cell}.proof"));
            assert_eq!(
                (fact(&report, "Black"), fact(&report, "Winner")),
                (cell, row["winner"].as_str().unwrap())
            );
        }
    }
}

#[test]
fn a_proof_from_a_database_is_certified_and_a_changed_one_is_refused() {
    let folder = Folder::new();
    folder.ok("solve --size 6 b3 --db proofs.db");
    assert_eq!(folder.json("--size 6 b3 --db proofs.db --certificate b3.proof")["nodes"], 0);
    assert_eq!(fact(&folder.ok("check b3.proof"), "Winner"), "black");
    let text = fs::read_to_string(folder.path("b3.proof")).unwrap();
    folder.write("a1.proof", text.replace("black b3", "black a1"));
    folder.assert_fails("check a1.proof", "the winner does not have b3");
    folder.write("cut.proof", &text[..text.len() / 2]);
    folder.assert_fails("check cut.proof", ": step ");
    folder.assert_fails("check none.proof", "cannot read 'none.proof'");
}

#[test]
fn a_certificate_replaces_no_input_and_is_not_written_without_a_proof() {
    let folder = Folder::new();
    folder.write("game.sgf", "(;GM[11]SZ[3];B[b2])");
    folder.assert_fails("solve game.sgf --certificate game.sgf", "cannot write 'game.sgf'");
    folder.assert_fails("solve game.sgf --db it --certificate it", "cannot write 'it'");
    folder.ok("solve game.sgf --certificate game.proof");
    folder.assert_fails("convert game.sgf -o game.proof", "a certificate");
    folder.assert_fails("solve --size 9 e5 --nodes 5 --certificate e5.proof", "out of nodes");
    let [stdout, stderr] = folder.run("solve --size 11x10 --certificate e5.proof", false);
    assert!(fact(&stdout, "Winner") == "black" && stderr.contains("pairing"), "{stderr}");
    assert!(!folder.path("e5.proof").exists());
}
