//! Text as people paste it: from chat, mail, wikis and web pages.

use std::fs;

use toluene::record::Record;

use crate::{assert_has, position, read};

const LINK: &str = "https://hexworld.org/board/#13c1,a3:sg10d11:pf6";
const MOVES: &str = "(;SZ[13];B[a3];W[swap-pieces];B[g10];W[d11];B[pass];W[f6])";

#[test]
fn a_link_broken_anywhere_is_whole_or_refused() {
    for cut in 1..LINK.len() {
        for (line_end, after) in [("\n", ""), (" \r\n> ", " is the game."), ("\n", "\nThanks")] {
            let text = format!("{}{line_end}{}{after}", &LINK[..cut], &LINK[cut..]);
            match text.parse::<Record>() {
                Ok(record) => assert_eq!(record.to_link(), LINK, "{text}"),
                Err(error) => assert!(cut < 33 || !after.is_empty(), "{text}: {error}"),
            }
        }
    }
    let (address, moves) = LINK.split_at(33);
    let narrow: Vec<_> = moves.as_bytes().chunks(3).map(String::from_utf8_lossy).collect();
    assert_eq!(read(&format!("{address}\n{}", narrow.join("\n"))), read(MOVES));
}

#[test]
fn one_game_is_read_in_every_wrapping() {
    for text in [
        &format!("[{LINK}]({LINK})"),
        &format!("Was f6 good? **{LINK}**, I wonder"),
        &format!("# {LINK}"),
        "https://playhex.org/hexplorer#13,a3:sg10d11:pf6,a1",
        "#13,a3:sg10d11:pf6",
        "13c1%2Ca3%3Asg10d11%3Apf6",
        "13,a3(b3c3(d3)):sg10d11(a1)(a2):pf6",
        "13,a3:sg10a1(d11:pf6,a2)b1",
        "https://hexworld.org/board/#13c1,a3:sg10 d11 pass\nf6",
        "https://hexworld.org/board/#13c1,a3:sg10\n4. d11 5. pass 6. f6",
        "(;SZ[13];B[a3];W[swap-pieces]) g10 d11 pass f6",
    ] {
        assert_eq!(read(text), read(MOVES), "{text}");
    }
    for text in [
        "1 a3 swap 2 g10 d11 \n3 pass f6 \n",
        "a3 swap g10 \nd11 pass f6\n",
        "a3, swap, g10,\n\nd11, pass, f6.\n",
        "b a3,w swap,b g10,\nw d11,b pass,w f6,\n",
        "1. a3\n1. swap\n2. g10\n2. d11\n3. pass\n3. f6",
        "(Game 1) a3 swapped\u{200b} g10 d11 pass f6 resigns",
        "# <hexboard size='13' contents='R a1' />\na3 swap g10 d11 pass f6",
        "1. a3!? swap 2. g10 (best) 2... d11 {see\nhttps://hexworld.org/board/#5,a1} 3. pass f6 1-0",
        "1,a3\n2,swap\n3,g10\n4,d11\n5,pass\n6,f6",
        "a3 swap g10 (2. f7 f6) d11 pass f6 # as in (;B[a1])",
        "1. a3 swap\n2. g10 d11\n3. pass f6\n1. b2 c3",
        "a3 swap g10\nd11 pass f6\n\nb2 f6 d11\na1 a2 a3",
    ] {
        assert_eq!(read(text).game, read("a3 swap g10 d11 pass f6").game, "{text}");
    }
    let data_set =
        "http://www.trmph.com/hex/board#13,a3g7 1\nhttp://www.trmph.com/hex/board#13,a1 2";
    for mark in [" 1", ",1", ";b"] {
        assert_eq!(read(&data_set.replace(" 1", mark)), read("13,a3g7"));
    }
    for (text, header) in [("1\n3c1", "13,"), ("7\nx5", "7x5,"), ("7x5\n2 people asked", "7x5,")] {
        assert_eq!(read(&format!("hexworld.org/board/#{text}")), read(header));
    }
}

#[test]
fn lines_that_cannot_go_on_from_each_other_are_games() {
    for text in [
        "c2 f7 h4 1-0\nd3 e5 g6 0-1",
        "B[c2] W[f7] B[h4]\nB[d3] W[e5] B[g6]",
        "c2 f7 h4\nd3 swap g6",
        "c2 f7 h4\nd3 e5 g6\nd3 e5 k2",
    ] {
        assert_eq!(read(text).game, read("c2 f7 h4").game, "{text}");
    }
}

#[test]
fn doubt_about_the_position_is_an_error_that_names_its_cause() {
    for (text, cause) in [
        (&*format!("a2 f6 {LINK}"), "stand apart"),
        (&format!("{LINK} and then h4 h5"), "stand apart"),
        (&format!("{LINK} h4 looks good"), "'looks' is not a move"),
        ("https://hexworld.org/board/#9,a1,b1\nc1", "the rest of the link"),
        ("(;SZ[5];B[a1]);W[b2])", "no variation is open"),
        ("trmph.com/hex/board#13,a3a3g7", "either swap"),
        ("13 a3 g7", "'13' is not the number of move 1"),
        ("12. f6 13. g7", "'12.' is not the number"),
        ("a3 g1\n1", "'1' is not a move"),
        ("a3 (g7", "not closed"),
        ("c2 f7 h4 \nd3 e5 g6 \n", "line 2, column 1: this line may be another game"),
        ("a2 f6 1-0\nb3 c4 0-1", "a move follows the score"),
        ("1. a2 f6 2. g5 e7 4. d5 c7", "'4.' is not the number"),
        ("1... f6 2. g5", "numbers a reply"),
        ("a2 (swap) f6", "a swap in brackets"),
        ("a2 (swapped) f6", "a swap in brackets"),
        ("Black: a2 b3 c4\nWhite: f6 g7", "b3 may be either colour's"),
        ("hexworld.org/board/#11c1,a2f1 0g5e7", "the rest of the link"),
        (r"(;SZ[5];B[b1]C[c:\];W[c3];B[d4])", "takes it in"),
        (r"(;GM[11]PB[x\]SZ[5];B[b1])", "takes it in"),
        ("(;SZ[5];SZ[7];B[a1])", "7x7, not 5x5"),
        ("Red to play. <hexboard size='3' /> Blue to play.", "both players"),
        ("(;SO[littlegolem.net]SZ[19];B[pd])", "not Hex"),
        (r#"<hexboard size="3x5" edges="bottom" contents="R c1" />"#, "a part of a board"),
        (r#"<hexboard size="3x5" contents="R a4" />"#, "a4 is off the 5x3 board"),
        ("https://www.littlegolem.net/jsp/game/game.jsp?gid=1", "download its .hsgf"),
        ("https://playhex.org/games/0a1b2c3d", "download its SGF"),
        ("trmph.com/havannah/board#8,a1", "not a move"),
        (r#"{"moves": ["a1", "b2"]}"#, "this is JSON; download"),
        (&format!("<!DOCTYPE html><a href='{LINK}'>"), "a web page"),
    ] {
        assert_has(&text.parse::<Record>().unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn a_diagram_has_rows_first_and_its_numbers_tell_the_turn() {
    let diagram = "<hexboard size='3x5'\n coords=\"none\"\n contents=\"S area(a1,b2) R 1:e1 B a3 b3 E *:c2\"\n/>";
    assert_eq!(position(&read(diagram)), position(&read("(;SZ[5:3]AB[e1]AW[a3][b3]PL[W])")));
    assert_has(&read(diagram).to_sgf(), &["LB[e1:1][c2:*]"]);
    let puzzle = "Blue to play and win.\n<hexboard size='3' contents='R a1 B b2' />";
    assert_eq!(position(&read(puzzle)), position(&read("(;SZ[3]AB[a1]AW[b2]PL[W])")));
}

#[test]
fn a_turn_on_a_move_is_for_after_it() {
    let record = read("(;SZ[5];B[a1]PL[B];B[b1];W[c1])");
    assert_eq!(record.game.moves().len(), 3);
    let turned = read("(;SZ[5];B[b1];W[swap-pieces]PL[W];W[c3])");
    assert_eq!(position(&turned), position(&read("(;SZ[5]AW[a2][c3]PL[B])")));
}

#[test]
fn a_file_is_decoded_as_it_says() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let load = |bytes: &[u8]| fs::write(&file, bytes).map(|()| Record::load(&file)).unwrap();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    for (bytes, name) in [
        (&b"(;PB[\x95\\]CA[Shift_JIS];B[a1])"[..], "表"),
        (b"(;CA[ISO-8859-1]PB[\xe9];B[a1])", "é"),
        (b"(;C[try ;CA[GBK\\]]PB[\xc3\xa9];B[a1])", "é"),
        (b"\xef\xbb\xbf(;CA[ISO-8859-1]PB[\xc3\xa9];B[a1])", "é"),
        (&utf16("\u{feff}(;CA[UTF-16]PB[é];B[a1])"), "é"),
        (b"(;CA[unheard-of]PB[e];B[a1])", "e"),
        (b"(;CA[ANSI]PB[\xe9];B[a1])", "\u{fffd}"),
        (b"\xef\xbb\xbf(;CA[ANSI]PB[\xc3\xa9];B[a1])", "é"),
        (b"(;CA[ISO-2022-JP]PB[\x1b$B$]\x1b(B];B[a1])", "ぽ"),
    ] {
        let record = load(bytes).unwrap();
        assert_eq!((&*record.black, record.game.moves().len()), (name, 1));
    }
    let unnamed = load(b"(;B[a1]C[\x95\\];W[c3];B[d2])");
    assert_has(&unnamed.unwrap_err().to_string(), &["name its encoding"]);
}
