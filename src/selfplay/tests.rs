//! However the games are batched, they are the games that one thread plays one at a time.

use std::collections::HashMap;

use super::*;
use crate::board::{Board, Color};
use crate::control::StopFlag;
use crate::net::{Inference, Kernel, Network};

fn games() -> SelfPlay {
    SelfPlay { games: 12, simulations: 8, ..SelfPlay::new("5,6,5x6".parse().unwrap()) }
}

fn played(games: &SelfPlay) -> Vec<u8> {
    let mut shard = Shard::default();
    games.play(&StopFlag::new(), |game| shard.add(&game));
    shard.to_bytes()
}

/// Reads each board back from its planes, and evaluates it with our own kernels.
fn evaluate_from_planes(inputs: &InputBatch) -> OutputBatch {
    let (mut inference, mut outputs) = (Inference::new(Kernel::fastest()), OutputBatch::default());
    for planes in inputs.planes.chunks(inputs.size.area() * InputBatch::PLANES) {
        let mut board = Board::new(inputs.size);
        for (cell, planes) in inputs.size.cells().iter().zip(planes.chunks(InputBatch::PLANES)) {
            for color in Color::BOTH.into_iter().filter(|&color| planes[color as usize] > 0) {
                board = board.with(color, cell);
            }
        }
        let evaluation = inference.evaluate(&Network::builtin(), &board, Color::Black, false);
        outputs.win_rates.push(evaluation.win_rate);
        outputs.logits.extend(inputs.size.cells().iter().map(|cell| evaluation.logit(cell)));
    }
    outputs
}

#[test]
fn games_side_by_side_are_the_games_played_alone() {
    assert!(played(&SelfPlay { threads: 2, games_at_once: 6, ..games() }) == played(&games()));
}

#[test]
fn a_caller_that_evaluates_as_the_kernels_do_gets_the_same_games_in_batches() {
    let (mut shard, mut largest) = (Shard::default(), HashMap::new());
    let evaluate = |inputs: &InputBatch| {
        let most = largest.entry(inputs.size).or_insert(0);
        *most = inputs.len().max(*most);
        Ok::<_, ()>(evaluate_from_planes(inputs))
    };
    let batched = SelfPlay { threads: 2, games_at_once: 12, ..games() };
    batched.play_with(evaluate, &StopFlag::new(), |game| shard.add(&game)).unwrap();
    assert!(shard.to_bytes() == played(&games()));
    assert!(largest.len() == 4 && largest.values().any(|&most| most > 1), "{largest:?}");
}

#[test]
fn an_error_of_the_caller_ends_all_games() {
    let mut calls = 0;
    let evaluate = |inputs: &InputBatch| {
        calls += 1;
        if calls < 20 { Ok(evaluate_from_planes(inputs)) } else { Err("out of memory") }
    };
    let endless = SelfPlay { games: u64::MAX, threads: 2, games_at_once: 8, ..games() };
    assert_eq!(endless.play_with(evaluate, &StopFlag::new(), drop), Err("out of memory"));
    assert_eq!(calls, 20);
}

#[test]
#[should_panic(expected = "do not fit")]
fn outputs_of_the_wrong_length_end_all_games() {
    let batched = SelfPlay { threads: 2, games_at_once: 8, ..games() };
    batched.play_with(|_| Ok::<_, ()>(OutputBatch::default()), &StopFlag::new(), drop).unwrap();
}
