//! A record that is read and written again keeps everything.

use std::fs;

use proptest::prelude::*;
use toluene::board::{Color, Game};
use toluene::record::Record;

use crate::{assert_has, fixture, position, read};

const RICH: &str = "(;GM[11]SZ[5]PB[Ada]PW[Bo]DT[2020-01-02]RE[W+Time]GC[A final]C[Root]XY[a\\:b][c]\
    ;B[a1]BL[9.5]C[Odd \\]](;W[b2]LB[c3:x];C[Pause];B[forfeit])(;W[c3]C[Better];B[d4]))";
const KEPT: [&str; 12] = [
    "PB[Ada]PW[Bo]",
    "DT[2020-01-02]",
    "W+Time",
    "GC[A final]",
    "C[Root]",
    "XY[a\\:b][c]",
    "B[a1]BL[9.5]C[Odd \\]]",
    "W[b2]LB[c3:x]",
    "C[Pause]",
    "B[forfeit]",
    "W[c3]C[Better]",
    "B[d4]",
];

#[test]
fn every_property_and_variation_is_written_again() {
    let sgf = read(RICH).to_sgf();
    assert_has(&sgf, &KEPT);
    assert_eq!(read(&sgf).result, "W+Time");
    assert_eq!(read(&sgf).to_sgf(), sgf);
    assert_eq!(read("(;SZ[5];B[forfeit])").result, "W+Forfeit");
}

#[test]
fn a_changed_game_is_the_main_line_and_the_rest_stays_beside_it() {
    for (undone, played) in [(1, ""), (2, ""), (3, ""), (2, "c3"), (2, "e5"), (1, "e5")] {
        let mut record = read(RICH);
        record.result.clear();
        (0..undone).for_each(|_| assert!(record.game.undo().is_some()));
        if let Ok(action) = played.parse() {
            record.game.play(record.game.to_move(), action).unwrap();
        }
        let sgf = record.to_sgf();
        assert_has(&sgf, &KEPT);
        assert_eq!(read(&sgf), record, "{sgf}");
        assert_eq!(sgf.matches("W[c3]").count(), 1, "{sgf}");
    }
    let mut record = read(RICH);
    record.game = Game::from_setup(*record.game.board(), Color::White);
    assert_has(&record.to_sgf(), &KEPT);
    assert_eq!(position(&read(&record.to_sgf())), position(&record));
}

#[test]
fn every_dialect_is_written_as_standard_sgf() {
    for (text, parts) in [
        (
            "(;EV[a]PB[b]]PW[c]SZ[5]RE[W];W[cb];B[swap])",
            &["PB[b\\]]", "RE[W+]", ";B[c2];W[swap-pieces]"][..],
        ),
        ("(;AP[HexGui:0.9];B[a1](;W[b1])(;W[swap-pieces]))", &["(;W[swap-sides])"]),
        (
            "(;AddBlack[a1:b1]B[c1]W[];B[d1](;W[a2])(;W[zz9]))",
            &["AB[a1][b1]", ";B[c1];W[pass]", "C[Not understood: W[zz9\\]]"],
        ),
        (
            "# Opening\na1?? (b1! c1) b2 {Fine}",
            &["C[Opening]", "(;B[a1]BM[2]", "W[b2]C[Fine]", "(;B[b1]TE[1]"],
        ),
        ("a1 {or ;B[b2}", &["C[or ;B\\[b2]"]),
        ("5,a1,b1", &[";B[a1]\n(;PL[W])\n(;W[b1])"]),
    ] {
        assert_has(&read(text).to_sgf(), parts);
    }
}

#[test]
fn no_pieces_are_swapped_on_a_written_rectangle() {
    for (text, parts) in [
        ("7x5,g2:s(a5)a1", &["SZ[5:7]", "(;B[pass];W[b7];B[a1])", "(;W[b7];B[e1])"][..]),
        ("7x5,g2a5(:sa7)", &["SZ[7:5]", "(;W[a5])", "(;W[swap-sides];W[g1])"]),
        ("(;SZ[7:5]AB[g2];W[swap-pieces];B[a7])", &["SZ[5:7]", "AW[b7]", "B[swap-sides];B[a7]"]),
    ] {
        let sgf = read(text).to_sgf();
        assert_has(&sgf, parts);
        assert!(!sgf.contains("swap-pieces"), "{sgf}");
        assert_eq!(read(&sgf), read(text));
    }
}

#[test]
fn a_part_of_a_file_does_not_replace_the_whole() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (name, rest) in [("sgf-collection.sgf", "other games"), ("hexgui-latin1.sgf", "encoding")] {
        fs::copy(fixture(name), &file).unwrap();
        assert_has(&Record::load(&file).unwrap().save(&file).unwrap_err().to_string(), &[rest]);
        assert_eq!(fs::read(&file).unwrap(), fs::read(fixture(name)).unwrap());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 4000, ..Default::default()
    })]

    #[test]
    fn any_tree_keeps_its_position_and_comments_after_any_undoing(
        nodes in prop::collection::vec(
            r"(\(;|\)\(;|;|;|;)([BW]\[(a1|b1|c1|a2|b2|swap|swap-pieces|resign)\]|A[BWE]\[(a1|b2)\])?(PL\[[BW]\])?",
            0..7,
        ),
        size in "3|3:2",
        undone in 0..3_usize,
    ) {
        let (mut text, mut depth) = (format!("(;SZ[{size}]"), 1);
        for (number, node) in nodes.iter().enumerate() {
            let node = if depth == 1 { node.trim_start_matches(')') } else { node };
            depth += usize::from(node.starts_with('('));
            text.extend([node, &format!("C[note {number}]")]);
        }
        if let Ok(mut record) = Record::from_sgf(&(text + &")".repeat(depth))) {
            for _ in 0..undone {
                record.game.undo();
            }
            let sgf = record.to_sgf();
            prop_assert_eq!(position(&read(&sgf)), position(&record), "{}", sgf);
            prop_assert_eq!(sgf.matches("C[note").count(), nodes.len());
        }
    }

    #[test]
    fn no_pasted_text_panics(
        text in r"(hexworld\.org/#|5|1|,|a1|b2|:s|\(|\)|\n| |#|\{|\}|é|%2C|%|\.|;|<hexboard|>){0,12}"
    ) {
        if let Ok(record) = text.parse::<Record>() {
            prop_assert_eq!(position(&read(&record.to_sgf())), position(&record));
        }
    }
}
