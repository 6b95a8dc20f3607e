use crate::Folder;

const OPENINGS: &str = "width\theight\tblack_first_move\twinner\n\
    3\t3\ta1\twhite\n3\t3\tb2\tblack\n3\t4\tb2\twhite\n";
const PUZZLES: &str = "puzzle\tsize\tblack\twhite\tto_move\twinner\tsome_winning_moves\tgrade\n\
    corner\t3\ta1\t\twhite\twhite\tb2\tquick\n\
    open\t4\t\t\tblack\tblack\td1 b3\tquick\n\
    large\t11\ta1 a2\tb1\twhite\t?\t\thard\n";

/// The rows that were solved, wrong and unsolved.
fn counts(folder: &Folder, arguments: &str) -> [u64; 3] {
    let result = folder.json(&format!("--suite suite.tsv {arguments}"));
    ["solved", "wrong", "unsolved"].map(|key| result[key].as_u64().unwrap())
}

#[test]
fn both_layouts_are_solved_and_filtered() {
    let folder = Folder::new();
    folder.write("suite.tsv", OPENINGS);
    assert_eq!(counts(&folder, ""), [3, 0, 0]);
    assert_eq!(counts(&folder, "--filter size=3x4,5"), [1, 0, 0]);
    assert_eq!(counts(&folder, "--filter size=3 --filter winner=black"), [1, 0, 0]);
    folder.write("suite.tsv", PUZZLES);
    assert_eq!(counts(&folder, "--filter grade=quick --all"), [2, 0, 0]);
    assert_eq!(counts(&folder, "--filter grade=hard --time 0.05"), [0, 0, 1]);
    folder.assert_fails("solve --suite suite.tsv --filter grade=easy", "no row");
    folder.assert_fails("solve --suite suite.tsv --filter level=1", "no 'level' column");
}

#[test]
fn a_suite_as_a_spreadsheet_saves_it_gives_the_same_result() {
    let folder = Folder::new();
    let rows = PUZZLES.to_uppercase().replace("D1 B3", "\"D1, B3\"").replace('\n', "\r\n\t\t\r\n");
    folder.write("suite.tsv", format!("\u{feff}My puzzles\r\n{}", rows.trim_end()));
    assert_eq!(counts(&folder, "--filter grade=quick --all"), [2, 0, 0]);
}

#[test]
fn a_name_that_starts_with_a_hash_is_a_row() {
    let folder = Folder::new();
    let rows = "puzzle\tsize\tblack_first_move\twinner\n# Three rows follow.\n\
        #1\t3\ta1\tblack\n\"#2\"\t3\tb2\twhite\n# 3\t3\tb2\tblack\n";
    folder.write("suite.tsv", rows);
    let [stdout, _] = folder.run("solve --suite suite.tsv", false);
    assert!(stdout.contains("#2") && stdout.contains("1 solved, 2 wrong"), "{stdout}");
}

#[test]
fn comments_are_skipped_and_one_that_has_fields_is_reported() {
    let folder = Folder::new();
    let rows = OPENINGS.replace("3\t3\ta1", "# The \"corner\n#3\t3\ta1");
    folder.write("suite.tsv", format!("Winner\n# size\twinner\n{rows}# size\twinner\n"));
    let [stdout, stderr] = folder.run("solve --suite suite.tsv", true);
    assert!(stdout.contains("2 solved, 0 wrong"), "{stdout}");
    assert!(stderr.contains("line 5 of the suite is skipped"), "{stderr}");
    assert_eq!(stderr.matches("skipped").count(), 1, "{stderr}");
}

#[test]
fn other_spellings_of_a_suite_give_the_same_rows() {
    let folder = Folder::new();
    let texts = [
        format!("#{OPENINGS}"),
        format!("# {OPENINGS}"),
        OPENINGS.replace('\n', "\r"),
        OPENINGS.replace("\tblack\n", "\t\n"),
        OPENINGS.replace("\tblack\n", "\n"),
        OPENINGS.replace("\tblack\n", "\tblack\t# the centre\n"),
        OPENINGS.replace("winner", "winner\tnote").replace("\tblack\n", "\tblack\t\"a\n# b\"\n"),
        OPENINGS.replace("3\t4\tb2\twhite", "winner\tsize\tblack first move\nwhite\t3x4\tb2"),
    ];
    for text in texts {
        folder.write("suite.tsv", &text);
        assert_eq!(counts(&folder, ""), [3, 0, 0], "{text}");
    }
}

#[test]
fn a_wrong_value_or_a_bad_row_fails() {
    let folder = Folder::new();
    folder.write("suite.tsv", OPENINGS.replace("a1\twhite", "a1\tblack"));
    let [stdout, _] = folder.run("solve --suite suite.tsv", false);
    assert!(stdout.contains("WRONG") && stdout.contains("2 solved, 1 wrong"), "{stdout}");
    folder.write("suite.tsv", PUZZLES.replace("d1 b3", "d1 a1"));
    let [stdout, _] = folder.run("solve --suite suite.tsv --filter size=4 --all", false);
    assert!(stdout.contains("WRONG: the suite has a1 winning"), "{stdout}");

    for (suite, cause) in [
        (OPENINGS.replace("a1", "d1"), "suite.tsv: line 2: d1 is off the 3x3 board"),
        (PUZZLES.replace("to_move", "turn"), "no 'to_move' column"),
        (OPENINGS.replace("\tblack\n", "\tblue\n"), "line 3: 'blue' is not a colour"),
        (OPENINGS.replace('\n', "\r\n\r\n").replace("a1", "d1"), "line 3: d1 is off"),
        (OPENINGS.replace("\tblack\n", "\t\tblack\n"), "line 3: 'black' lies beyond"),
        (OPENINGS.replace("winner", "winner\tWinner"), "two 'winner' columns"),
        (format!("3\t3\ta1\tblack\n{OPENINGS}"), "line 1: a row comes before the header"),
        (PUZZLES.replace("b2\tquick", "b2\t\"quick"), "line 2: a quote is not closed"),
        (PUZZLES.replace("open\t4", "#2\t44"), "line 3: "),
        (OPENINGS.replace('\t', ","), "tabs"),
    ] {
        folder.write("suite.tsv", suite);
        folder.assert_fails("solve --suite suite.tsv", cause);
    }
}

#[test]
fn the_table_is_kept_between_rows_unless_it_is_to_be_fresh() {
    let folder = Folder::new();
    let row = "6\ta3\tblack\n";
    folder.write("suite.tsv", format!("size\tblack_first_move\twinner\n{row}{row}"));
    let nodes = |flag| {
        let result = folder.json(&format!("--suite suite.tsv --threads 1 {flag}"));
        [0, 1].map(|row| result["rows"][row]["nodes"].as_u64().unwrap())
    };
    let [first, again] = nodes("");
    assert!(first > 0 && again == 0, "{first} {again}");
    assert_eq!(nodes("--fresh"), [first, first]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_benchmark_fails_when_the_peer_disagrees() {
    let folder = Folder::new();
    let peer = format!("\"'{}'\"", crate::TOLUENE);
    let text = folder.ok(&format!("bench solver --openings 3 --cross-check 1 --peer {peer}"));
    assert!(text.contains("3x3 openings: 5 of 5 solved"), "{text}");
    assert!(text.contains("Cross-check: 1 of 1 solved"), "{text}");

    folder.write("black.sh", r"while read -r line; do printf '= black\n\n'; done");
    let [stdout, stderr] = folder.run("bench solver --openings 2 --peer 'sh black.sh'", false);
    assert!(stdout.contains("DISPUTED: --size 2x2 --black 'a1'"), "{stdout}");
    assert!(stderr.contains("disputed"), "{stderr}");
}

#[test]
fn a_suite_may_be_in_utf_16_with_a_byte_order_mark() {
    let folder = Folder::new();
    let text = format!("\u{feff}{OPENINGS}");
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        folder.write("suite.tsv", text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>());
        assert_eq!(counts(&folder, ""), [3, 0, 0]);
    }
}
