//! The swap rule.

use serde_json::json;
use toluene::board::Move;
use toluene::record::Record;

use super::Scratch;

#[test]
fn every_word_for_a_swap_leaves_both_engines_with_one_white_stone() {
    for word in ["swap", "swap-pieces", "SWAP-SIDES"] {
        let scratch = Scratch::new();
        scratch.write("openings", "d1");
        let swap = format!("swap={word}");
        let flags = format!("--size 4x3 --openings openings --swap --each 'fake {swap}'");
        let summary = scratch.play(&["transcript"], &flags);
        assert_eq!(summary["forfeits"], json!([]));
        assert_eq!(summary["engines"][1]["swaps"], 1);
        let transcript = scratch.transcript().join("; ");
        for part in [
            "play b d1; genmove w; boardsize 3 4; clear_board; play w a4; play b a1; genmove w",
            "boardsize 4 3; clear_board; play b d1; boardsize 3 4; clear_board; play w a4; genmove b",
        ] {
            assert!(transcript.contains(part), "{transcript}");
        }
        let result = &scratch.results()[0];
        assert!(result["moves"].as_str().unwrap().starts_with("d1 swap-pieces a1 b1"));
        let game = Record::load(scratch.path("out/games/0001.sgf")).unwrap().game;
        assert_eq!(game.moves()[1].1, Move::SwapPieces);
        assert_eq!(result["winner"], game.board().winner().unwrap().to_string());
    }
}

#[test]
fn black_may_choose_the_first_move_and_white_may_decline_to_swap() {
    let scratch = Scratch::new();
    let summary = scratch.play(&["swap=swap"], "--swap --own-first-move");
    assert_eq!(summary["games"], 2);
    for (result, start) in scratch.results().iter().zip(["a1 swap-pieces b1", "a1 b1 c1"]) {
        assert!(result["moves"].as_str().unwrap().starts_with(start), "{result}");
    }
}

#[test]
fn a_swap_out_of_turn_forfeits() {
    let scratch = Scratch::new();
    scratch.write("openings", "a1 b1");
    let summary = scratch.play(&["say=swap"], "--swap --openings openings");
    assert_eq!(summary["engines"][1]["forfeits_by_ending"], json!({"illegal_move": 2}));
}
