//! However the games are batched, they are the games that one thread plays one at a time.

use std::sync::atomic::{AtomicUsize, Ordering};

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
fn evaluate_from_planes(batches: &[InputBatch]) -> OutputBatch {
    let (mut inference, mut outputs) = (Inference::new(Kernel::fastest()), OutputBatch::default());
    let positions = batches.iter().flat_map(|inputs| {
        inputs.planes.chunks(inputs.size.area() * InputBatch::PLANES).map(move |it| (inputs, it))
    });
    for (inputs, planes) in positions {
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
    let (mut shard, mixed_calls) = (Shard::default(), AtomicUsize::new(0));
    let evaluate = |batches: &[InputBatch]| {
        let is_mixed = batches.len() > 1 && batches.iter().any(|batch| batch.len() > 1);
        mixed_calls.fetch_add(is_mixed.into(), Ordering::Relaxed);
        Ok::<_, ()>(evaluate_from_planes(batches))
    };
    let batched = SelfPlay { threads: 2, games_at_once: 12, ..games() };
    batched.play_with(|it| it.play(evaluate), &StopFlag::new(), |game| shard.add(&game)).unwrap();
    assert!(shard.to_bytes() == played(&games()));
    assert!(mixed_calls.into_inner() > 0);
}

#[test]
fn an_error_on_one_thread_ends_all_games() {
    let calls = AtomicUsize::new(0);
    let evaluate = |batches: &[InputBatch]| match calls.fetch_add(1, Ordering::Relaxed) {
        20 => Err("out of memory"),
        _ => Ok(evaluate_from_planes(batches)),
    };
    let endless = SelfPlay { games: u64::MAX, threads: 2, games_at_once: 8, ..games() };
    let outcome = endless.play_with(|share| share.play(evaluate), &StopFlag::new(), drop);
    assert_eq!(outcome, Err("out of memory"));
}

#[test]
#[should_panic(expected = "do not fit")]
fn outputs_of_the_wrong_length_end_all_games() {
    let batched = SelfPlay { threads: 2, games_at_once: 8, ..games() };
    let nothing = |_: &[InputBatch]| Ok::<_, ()>(OutputBatch::default());
    batched.play_with(|share| share.play(nothing), &StopFlag::new(), drop).unwrap();
}
