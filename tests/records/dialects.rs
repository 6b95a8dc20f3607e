//! Reading and writing SGF, links and lists of moves.

use proptest::prelude::*;
use toluene::board::{Color, Game, Move, Size};
use toluene::record::Record;

use crate::{fixture, position, read, samples};

#[test]
fn every_dialect_gives_its_position_and_survives_a_rewrite() {
    for (name, expected) in samples() {
        let record = Record::load(fixture(&name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(position(&record), expected, "{name}");
        assert_eq!(Record::from_sgf(&record.to_sgf()).unwrap(), record, "{name}");
        assert_eq!(position(&read(&record.to_link())), expected, "{name}");
    }
}

#[test]
fn faults_are_named_with_their_place() {
    let deep = "(;".repeat(1_000_000);
    for (text, message) in [
        ("", "line 1, column 1: not SGF"),
        ("(;SZ[5]\n;B[a1];W[b", "line 2, column 11: the file ends"),
        ("(;SZ[5];B[a1](;W[a2])(;W[a3]", "the file ends"),
        ("(;GM[1]SZ[19];B[pd])", "column 6: GM[1] is not Hex"),
        ("(;SZ[19]KM[6.5];B[pd])", "'pd'"),
        ("(;SZ[5]\r\n;B[a1]\r\n;W[a1])", "line 3, column 4: move 2: a1 is occupied"),
        ("(;SZ[5]AB[f1])", "f1 is off the 5x5 board"),
        ("(;SZ[20])", "'20'"),
        ("(;PL[red])", "'red'"),
        ("(;B[a1];W[a2];B[swap])", "move 3: only White can swap"),
        ("(;b[a1])", "column 3: unexpected 'b'"),
        ("(;PW[Name]=])", "column 11: unexpected '='"),
        (&deep, "nest more than 10000 deep"),
    ] {
        let error = Record::from_sgf(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error} lacks {message}");
    }
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((8 << 20) + 1).unwrap();
    assert!(Record::load(file.path()).unwrap_err().to_string().contains("larger than"));
}

#[test]
fn setup_takes_ranges() {
    let [range, cells] = ["(;AB[b1:a2])", "(;AddBlack[a1][b1][a2][b2])"].map(Record::from_sgf);
    assert_eq!(range.unwrap(), cells.unwrap());
}

#[test]
fn the_first_version_of_our_own_files_is_read() {
    let record = Record::load(fixture("toluene-0.1.sgf")).unwrap();
    assert_eq!([&record.black, &record.white, &record.result], ["One [1]", "Two \\", "W+Resign"]);
    assert_eq!(record.game.moves()[1], (Color::White, Move::SwapPieces));
    assert_eq!(record.game.board().size(), Size::new(5, 7).unwrap());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn text_stays_text(text in r"[\]\[\\;():BWa1é \n]{0,20}") {
        let mut record = Record::new(Game::new(Size::default()));
        (record.black, record.comment) = (text.clone(), text);
        prop_assert_eq!(Record::from_sgf(&record.to_sgf()).unwrap(), record);
    }

    #[test]
    fn whatever_is_read_can_be_written(
        text in r"\(;SZ\[3:2\](;?(B|W|AB|AE|PL)\[(a1|b2|c1|W|swap|swap-sides|pass|é\\)\]\(?\)?){0,6}\)"
    ) {
        if let Ok(record) = Record::from_sgf(&text) {
            prop_assert_eq!(Record::from_sgf(&record.to_sgf()).unwrap(), record);
        }
    }
}

#[test]
fn looser_files_read_as_their_strict_forms() {
    let game = |sgf| Record::from_sgf(sgf).unwrap().game;
    assert_eq!(game("(;SZ[5];B[cb])"), game("(;GM[11]SZ[5];B[c2])"));
    assert_eq!(game("(;;GM[11]SZ[5];B[c2])"), game("(;GM[11]SZ[5];B[c2])"));
    assert_eq!(game("(;FF[4]EV[a]PB[b]PW[c\\]SZ[5]\r\n;W[cb])"), game("(;SZ[5];B[c2])"));
    assert_eq!(game("(;SZ[4]AB[b3])"), game("(;SZ[4]AB[b3]PL[W])"));
    assert_eq!(game("(;SZ[4]AB[b3];B[a1])"), game("(;SZ[4]AB[b3]PL[B];B[a1])"));
}

#[test]
fn only_a_move_in_the_same_position_tells_what_a_swap_meant() {
    let board = |sgf: &str| *Record::from_sgf(sgf).unwrap().game.board();
    for (start, ending) in [
        ("(;SO[littlegolem.net];W[cb];B[swap]", ";B[resign])"),
        ("(;AP[HexGui:0.10];B[c2];W[swap-pieces]", ";W[resign])"),
        ("(;AP[HexGui:0.9];B[c2];W[swap-pieces]", ";B[resign])"),
    ] {
        assert_eq!(board(&format!("{start}{ending}")), board(&format!("{start})")), "{start}");
    }
    assert_eq!(board("(;B[c2];W[swap-pieces];AB[d4];W[e5])"), board("(;AB[d4]AW[b3][e5])"));
    assert_eq!(board("(;GM[11]SO[littlegolem.net];B[c2])"), board("(;B[c2])"));
}

#[test]
fn lists_and_links_are_read_however_they_are_spelled() {
    let expected = Record::from_sgf("(;B[c2];W[swap-pieces];B[b11];W[h4])").unwrap();
    for text in [
        "\u{feff}C2 SWAP\r\n\r\nB11\tH4",
        "c2swapb11h4",
        "1.c2 2.swap\n3. b11 4. h4 # so far",
        "b c2,w swap-pieces,b b11,w h4,",
        r#"["c2", "swap-pieces", "b11", "h4"]"#,
        "c2 swap b11 h4 \nc2 a1 a2 \n",
        "c2 swap b11 h4\nc2 h4 a2",
        "Look (https://hexworld.org/board/#r9c1,c2:sb11h4,d9).",
    ] {
        assert_eq!(text.parse::<Record>().unwrap(), expected, "{text}");
    }
    let size = |text: &str| text.parse::<Record>().unwrap().game.board().size().to_string();
    assert_eq!([size("a1 b13"), size("hexworld.org/board/#7x5,g2:s")], ["13x13", "5x7"]);
}

#[test]
fn faults_in_lists_and_links_are_named_with_their_place() {
    for (text, message) in [
        (" \n", "no SGF game, HexWorld link or moves"),
        ("c2 f7 a1\nh4 c2 a2", "line 2, column 4: illegal move 5: c2 is occupied"),
        ("B[c2] W[fg]", "column 9: 'fg' is not a move"),
        ("c2 a20", "'a20'"),
        ("c2 resign d4", "column 11: a move follows the resignation"),
        ("(;SZ[\x1b[2J])", "' [2J'"),
        ("https://hexworld.org/board/", "no '#'"),
        ("https://hexworld.org/board/#21c1,a1", "column 29: '21'"),
        ("https://hexworld.org/board/#11c2f7", "display options"),
        ("https://hexworld.org/board/#5,a1,f1", "illegal move 2: f1 is off the 5x5 board"),
        ("https://hexworld.org/board/#5,a1:x", "':x'"),
    ] {
        let error = text.parse::<Record>().unwrap_err().to_string();
        assert!(error.contains(message), "{error} lacks {message}");
    }
}

#[test]
fn little_golem_names_may_hold_anything() {
    for name in ["[AB]Cd", "a]=", "x\\"] {
        let sgf = format!("(;FF[4]EV[null]PB[{name}]PW[{name}]SZ[13]SO[littlegolem.net];W[cb])");
        let record = Record::from_sgf(&sgf).unwrap();
        assert_eq!(record.white, name);
        assert_eq!(record.game, Record::from_sgf("(;SZ[13];B[c2])").unwrap().game);
    }
}
