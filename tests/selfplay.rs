//! `toluene selfplay`, `toluene batches` and `--net`, as the trainer and its users run them.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use half::f16;
use safetensors::SafeTensors;
use tempfile::TempDir;
use toluene::board::{Board, Cell, Color, Size};
use toluene::engine::Settings;
use toluene::record::Record;
use toluene::solver::{SolveRequest, Solver};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// `$F` in an argument stands for the folder of fixtures.
fn toluene(folder: &Path, args: &str) -> Output {
    let args = args.split(' ').map(|arg| arg.replace("$F", FIXTURES));
    Command::new(env!("CARGO_BIN_EXE_toluene")).current_dir(folder).args(args).output().unwrap()
}

fn shard(args: &str) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let args = format!("selfplay --out shard --net $F/network-v1.safetensors {args}");
    let output = toluene(folder.path(), &args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read(folder.path().join("shard")).unwrap()
}

fn floats(file: &SafeTensors<'_>, name: &str) -> Vec<f32> {
    let halves = file.tensor(name).unwrap().data().as_chunks().0;
    halves.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect()
}

#[test]
fn a_seed_gives_the_same_shard_on_any_number_of_threads() {
    let play = |more| shard(&format!("--sizes 5,7x6:2,1,2x9 --games 16 --simulations 12 {more}"));
    assert!(play("--seed 1") == play("--seed 1 --threads 3"));
    assert!(play("--seed 1") != play("--seed 2"));
}

#[test]
fn targets_are_legal_and_agree_with_the_solver() {
    let flags = "--sizes 5x6 --games 40 --simulations 24";
    let (right, all) = right_values(&shard(flags));
    assert!(right > 100 && right * 100 > all * 80, "{right} of {all}");
    let (more_right, more) = right_values(&shard(&format!("{flags} --proofs 30")));
    assert!(more > all + 50);
    assert_eq!(more_right - right, more - all, "every example from a proof is right");
}

/// How many value targets of a 5x6 shard name the winner, and how many there are.
fn right_values(bytes: &[u8]) -> (usize, usize) {
    let file = SafeTensors::deserialize(bytes).unwrap();
    let sizes = file.tensor("sizes").unwrap().data().chunks(2);
    let stones = file.tensor("stones").unwrap().data().chunks(30);
    let (policies, mut solver) = (floats(&file, "policy"), Solver::new(&Settings::default()));
    let (mut right, values) = (0, floats(&file, "values"));
    for (((size, stones), policy), &value) in
        sizes.zip(stones).zip(policies.chunks(30)).zip(&values)
    {
        let mut board = Board::new(Size::new(size[0].into(), size[1].into()).unwrap());
        let cells: Vec<Cell> = board.size().cells().iter().collect();
        for ((&cell, &stone), &share) in cells.iter().zip(stones).zip(policy) {
            if stone > 0 {
                board.place(Color::BOTH[usize::from(stone - 1)], cell).unwrap();
                assert!(share == 0.0, "{cell} on {board:?}");
            }
        }
        let wins = solver.solve(&board, Color::Black, SolveRequest::new()).winner.unwrap();
        let total: f32 = policy.iter().sum();
        assert!((total - 1.0).abs() < 0.01 || total == 0.0, "{board:?}");
        right += usize::from((value > 0.5) == (wins == Color::Black));
    }
    (right, values.len())
}

#[test]
fn the_games_are_written_as_records_on_request() {
    let folder = TempDir::new().unwrap();
    toluene(folder.path(), "selfplay --out shard --sgf games.sgf --sizes 6 --games 3");
    let text = fs::read_to_string(folder.path().join("games.sgf")).unwrap();
    let records: Vec<_> = text.split_inclusive(")\n").map(Record::from_sgf).collect();
    assert_eq!(records.len(), 3);
    assert!(records.iter().all(|record| record.as_ref().unwrap().result.ends_with('+')));
}

#[test]
fn the_stored_shard_gives_batches_whose_targets_lie_on_empty_cells() {
    let output = toluene(Path::new("."), "batches $F/shard-v1.safetensors --count 5");
    let (mut rest, mut batches) = (&output.stdout[..], 0);
    while let Some((length, after)) = rest.split_first_chunk() {
        let (batch, after) = after.split_at(u64::from_le_bytes(*length) as usize);
        let batch = SafeTensors::deserialize(batch).unwrap();
        let planes = batch.tensor("planes").unwrap().data().chunks(20);
        let moves: Vec<_> = planes.zip(floats(&batch, "policy")).filter(|it| it.1 > 0.0).collect();
        assert!(moves.len() >= 64 && moves.iter().all(|(planes, _)| planes[..3] == [0, 0, 127]));
        (rest, batches) = (after, batches + 1);
    }
    assert_eq!(batches, 5);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = TempDir::new().unwrap();
    let mut damaged = fs::read(format!("{FIXTURES}/shard-v1.safetensors")).unwrap();
    *damaged.last_mut().unwrap() = 3;
    fs::write(folder.path().join("damaged"), damaged).unwrap();
    for (args, cause) in [
        ("--net missing", "cannot load the network 'missing'"),
        ("--net $F/shard-v1.safetensors", "'toluene-shard 1', not 'toluene-network 1'"),
        ("batches $F/network-v1.safetensors", "'toluene-network 1', not 'toluene-shard 1'"),
        ("batches damaged", "out of range"),
        ("selfplay --out no/such/folder --games 99999999", "cannot write 'no/such/folder'"),
        ("selfplay --out . --games 99999999", "it is a folder"),
        ("selfplay --out shard --sgf shard", "another output"),
        ("--solver-net missing", "cannot load the network 'missing'"),
        ("selfplay --out shard --sizes 9:0", "'0' is not a weight"),
    ] {
        let output = toluene(folder.path(), args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(cause), "{args}: {message}");
    }
}
