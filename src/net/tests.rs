//! The inputs against plain code, and the forward pass on every kernel against PyTorch.

use rand::RngExt;

use super::frame::Stone;
use super::playouts::PLAYOUTS;
use super::*;
use crate::board::exhaustive::{board, random_board, seeded};
use crate::board::{Board, Cell, CellSet, Color, Orientation, Size};

const FIXTURE: &[u8] = include_bytes!("../../tests/fixtures/network-v1.safetensors");
/// The same network, with random weights in the layers that a file may do without.
const WITH_HEADS: &[u8] = include_bytes!("../../tests/fixtures/network-v1-heads.safetensors");

fn random_boards(seed: u64, count: usize, max_side: usize) -> impl Iterator<Item = Board> {
    let mut rng = seeded(seed);
    (0..count).map(move |_| {
        let [width, height] = [(); 2].map(|()| rng.random_range(1..=max_side));
        let empty = rng.random_range(width * height / 2..=width * height);
        random_board(&mut rng, Size::new(width, height).unwrap(), empty)
    })
}

fn inputs(board: &Board) -> Inputs {
    let mut inputs = Inputs::new();
    let [upright, _] = Orientation::for_mover(board.size(), Color::Black);
    inputs.set(Kernel::fastest(), board, Color::Black, upright);
    inputs
}

#[test]
fn sliced_playouts_count_what_single_ones_would() {
    for board in random_boards(1, 25, 9) {
        let (Inputs { frame, playouts, .. }, size) = (inputs(&board), board.size());
        let (mut wins, mut counts) = (0, vec![[0; 5]; size.area()]);
        for playout in 0..PLAYOUTS as usize {
            let held = |&cell: &Cell| playouts.holds(frame.slot(cell), playout);
            let black: CellSet = size.cells().iter().filter(held).collect();
            let stones = [black, size.cells() - black];
            assert!(Color::BOTH.iter().all(|&color| board.stones(color).is_subset(stones[color])));
            let full = Board::new(size).with(Color::Black, black).with(Color::White, stones[1]);
            wins += u16::from(full.winner() == Some(Color::Black));
            let touching = Color::BOTH.map(|color| {
                size.edges(color).map(|edge| {
                    let chain = edge.flooded(stones[color]);
                    chain.iter().fold(edge, |near, stone| near | size.neighbours(stone))
                })
            });
            for (cell, counts) in size.cells().iter().zip(&mut counts) {
                for (count, near) in counts.iter_mut().zip(touching.as_flattened()) {
                    *count += u16::from(near.contains(cell));
                }
                let winner_with = |color| {
                    let mut changed = full;
                    changed.erase(cell);
                    changed.with(color, cell).winner()
                };
                counts[4] += u16::from(winner_with(Color::Black) != winner_with(Color::White));
            }
        }
        assert_eq!(playouts.wins, wins, "{board:?}");
        for (touches, counts) in playouts.touches.iter().zip(counts) {
            assert_eq!(touches.edges, counts[..4], "{board:?}");
            // Chains through the cell itself may count it too, but none that decides is missed.
            assert!(touches.decisive >= counts[4], "{board:?}");
        }
    }
}

#[test]
fn a_chain_of_bridges_wins_every_playout_and_is_one_bridged_group() {
    let inputs = inputs(&board("5", "d2 c4", "a1"));
    assert_eq!(u32::from(inputs.playouts.wins), PLAYOUTS);
    assert!(inputs.frame.bridges.iter().map(|bridge| bridge.owner).eq([Stone::Own; 3]));
    let groups: Vec<_> = inputs.groups().filter(|groups| *groups != [0; 2]).collect();
    let [white, upper, lower] = groups[..] else { panic!("{groups:?}") };
    assert!(upper[0] != lower[0] && upper[1] == lower[1] && white[1] != upper[1]);
}

#[test]
fn every_kernel_and_orientation_gives_the_same_evaluation() {
    let network = Network::from_bytes(WITH_HEADS).unwrap();
    let mut reference = Inference::new(Kernel::Portable);
    for kernel in Kernel::available() {
        let mut inference = Inference::new(kernel);
        for board in random_boards(2, 12, 19) {
            let expected = reference.evaluate(&network, &board, Color::Black, false);
            let size = board.size();
            let views: [(_, _, _, &dyn Fn(Cell) -> Cell); 3] = [
                (board, Color::Black, false, &|cell| cell),
                (board.rotated(), Color::Black, true, &|cell| size.rotate(cell)),
                (board.transposed(), Color::White, false, &Cell::transposed),
            ];
            for (view, mover, turned, image) in views {
                let found = inference.evaluate(&network, &view, mover, turned);
                assert_eq!(found.win_rate.to_bits(), expected.win_rate.to_bits(), "{board:?}");
                assert_eq!(found.error, expected.error, "{board:?}");
                for cell in board.empty_cells() {
                    assert_eq!(found.logit(image(cell)).to_bits(), expected.logit(cell).to_bits());
                }
            }
        }
    }
}

/// The trainer's tests hold PyTorch to the same figures.
#[test]
fn the_stored_network_gives_pytorchs_figures() {
    #[derive(serde::Deserialize)]
    struct Case {
        size: String,
        black: String,
        white: String,
        win_rate: f32,
        policy: Vec<f32>,
        optimistic_policy: Vec<f32>,
        error: f32,
    }
    let cases = include_str!("../../tests/fixtures/network-v1.json");
    let cases: Vec<Case> = serde_json::from_str(cases).unwrap();
    assert!(!cases.is_empty());
    let [plain, with_heads] = [FIXTURE, WITH_HEADS].map(|it| Network::from_bytes(it).unwrap());
    let mut inference = Inference::new(Kernel::fastest());
    for case in cases {
        let board = board(&case.size, &case.black, &case.white);
        let has_policy = |evaluation: &Evaluation, optimism, expected: &[f32]| {
            let mut priors = Vec::new();
            evaluation.optimistic_priors(board.empty_cells(), 1.0, optimism, &mut priors);
            let errors = priors.iter().zip(expected).map(|((_, a), b)| (a - b).abs());
            priors.len() == expected.len() && errors.sum::<f32>() < 0.05
        };
        let evaluation = inference.evaluate(&with_heads, &board, Color::Black, false);
        assert!(has_policy(evaluation, 0.0, &case.policy), "{board:?}");
        assert!(has_policy(evaluation, 1.0, &case.optimistic_policy), "{board:?}");
        assert!((evaluation.error.unwrap() - case.error).abs() < 0.01, "{board:?}");
        let evaluation = inference.evaluate(&plain, &board, Color::Black, false);
        assert!(has_policy(evaluation, 1.0, &case.policy), "{board:?}");
        assert!((evaluation.win_rate - case.win_rate).abs() < 0.02, "{board:?}");
        assert_eq!(evaluation.error, None);
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    let edited = |from: &str, to: &str| {
        let at = FIXTURE.windows(from.len()).position(|bytes| bytes == from.as_bytes()).unwrap();
        [&FIXTURE[..at], to.as_bytes(), &FIXTURE[at + from.len()..]].concat()
    };
    let not_a_number = [&FIXTURE[..FIXTURE.len() - 2], &[0xff; 2]].concat();
    for (bytes, cause) in [
        (b"(;FF[4]GM[11])".to_vec(), "not a whole safetensors file"),
        (FIXTURE[..FIXTURE.len() - 1].to_vec(), "not a whole safetensors file"),
        (edited("toluene-network 1", "toluene-network 9"), "keep the file, and use a newer"),
        (edited("toluene-network 1", "benzene-network 9"), "'benzene-network 9', not"),
        (edited("format", "fermat"), "names no format"),
        (edited("blocks.1.pool.bias", "blocks.1.fool.bias"), "no tensor 'blocks.1.pool.bias'"),
        (edited("[1,64]", "[64,1]"), "tensor 'value.weight' is"),
        (not_a_number, "not finite"),
    ] {
        let fault = Network::from_bytes(&bytes).err().unwrap().to_string();
        assert!(fault.contains(cause), "{fault}");
    }
}
