use std::time::Duration;

use rand::seq::IteratorRandom;

use super::positions::Appraisal;
use super::*;
use crate::board::exhaustive::{Exhaustive, random_open_board, seeded};
use crate::board::{Board, Size};
use crate::engine::Settings;

fn review(record: Record, swap_rule: bool) -> Review {
    let (mut calls, positions) = (0, record.game.moves().len() + 1);
    let mut count = |_, _| calls += 1;
    let request = ReviewRequest::new().time(Duration::from_mins(10)).swap_rule(swap_rule);
    let engine = &mut Engine::new(Settings::default(), 1);
    let review = Review::new(record, engine, request.on_progress(&mut count)).unwrap();
    assert_eq!(calls, positions);
    review
}

fn remarks(sgf: &str, swap_rule: bool) -> Vec<String> {
    review(sgf.parse().unwrap(), swap_rule).moves.iter().map(ReviewedMove::remark).collect()
}

#[test]
fn mistakes_in_small_games_are_the_moves_that_give_away_a_win() {
    let (mut rng, mut mistakes) = (seeded(3), 0);
    for _ in 0..40 {
        let setup = random_open_board(&mut rng, 5, 10);
        let (mut game, mut plain) =
            (Game::from_setup(setup, Color::White), Exhaustive::new(&setup));
        let mut expected = Vec::new();
        while game.board().winner().is_none() && !setup.occupied().is_empty() {
            let (color, cell) =
                (game.to_move(), game.board().empty_cells().iter().choose(&mut rng).unwrap());
            let winning = plain.winning_moves(game.board(), color);
            game.play(color, cell.into()).unwrap();
            expected.push((winning, !winning.is_empty() && !winning.contains(cell)));
        }
        let review = review(Record::new(game.clone()), false);
        let mut last_mistake = 1;
        for ((number, one), (winning, is_mistake)) in review.numbered().zip(expected) {
            let winner = plain.winner(&one.board, !one.color);
            assert_eq!(one.for_black, Value::proved(winner, Color::Black), "{game:?}");
            assert_eq!(one.is_mistake, is_mistake, "{game:?}");
            if is_mistake {
                let better = one.best.as_ref().unwrap().moves[0];
                assert!(winning.iter().any(|cell| better == cell.into()), "{game:?}");
                (last_mistake, mistakes) = (number, mistakes + 1);
            }
        }
        assert_eq!(
            review.proved_from(),
            game.board().winner().map(|winner| (winner, last_mistake))
        );
        assert_eq!(Record::from_sgf(&review.sgf()).unwrap().game, game);
    }
    assert!(mistakes > 10, "{mistakes}");
}

#[test]
fn the_swap_is_judged_only_under_the_swap_rule() {
    let missed = "(;SZ[3];B[b2];W[a1])";
    assert_eq!(remarks(missed, false), ["", ""]);
    assert_eq!(
        remarks(missed, true),
        ["", "White's a1 loses, but swap-pieces wins. Punished by a3."]
    );
    assert_eq!(review(missed.parse().unwrap(), true).proved_from(), Some((Color::Black, 2)));
    for swap in ["swap-pieces", "swap-sides"] {
        assert_eq!(remarks(&format!("(;SZ[3];B[b2];W[{swap}])"), false), ["", ""]);
        let wrong = &remarks(&format!("(;SZ[3];B[a1];W[{swap}])"), false)[1];
        assert!(wrong.starts_with(&format!("White's {swap} loses, but b2 wins")), "{wrong}");
    }
}

#[test]
fn a_move_from_an_estimate_to_a_proof_is_measured_by_two_estimates() {
    let position = |mover, value, cell: &str| Appraisal {
        line: Some(Line::new(value, &[cell.parse().unwrap()])),
        ..Appraisal::new(&Board::new(Size::default()), mover)
    };
    let before = position(Color::White, Value::Estimate(0.4), "a1");
    let is_mistake = |for_black| {
        let estimate = Some(Value::Estimate(for_black));
        let after = Appraisal { estimate, ..position(Color::Black, Value::Win, "c3") };
        ReviewedMove::new(&before, "b2".parse().unwrap(), &after, false, 0.1).is_mistake
    };
    assert!(!is_mistake(0.65) && is_mistake(0.9));
}

#[test]
fn names_and_comments_stay_text() {
    let mut record: Record = "(;SZ[3];B[b2];W[a1])".parse().unwrap();
    let text = "</script><!-- \"DATA\" ];B[c3] \\ \x1b[2J";
    (record.black, record.comment) = (text.into(), text.into());
    let review = review(record.clone(), false);
    let annotated = Record::from_sgf(&review.sgf()).unwrap();
    assert_eq!((&annotated.black, &annotated.game), (&record.black, &record.game));
    assert!(annotated.comment.starts_with(text));
    assert!(!review.text(false).to_string().contains('\x1b'));
    let page = review.html();
    let data = page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    assert!(!data.contains('<'));
    assert_eq!(serde_json::from_str::<serde_json::Value>(data).unwrap()["review"]["black"], text);
}
