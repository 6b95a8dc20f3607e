//! The stepped search, driven as a batch evaluator would drive it.

use super::*;
use crate::board::exhaustive::{Exhaustive, board, random_open_board, seeded};
use crate::board::{Board, Color};
use crate::knowledge::Immediate;
use crate::knowledge::inferior::Inferior;
use crate::net::{Embedded, Kernel};
use crate::search::tree::Tree;
use crate::search::{Report, Root, RootPosition, Run, TreeProver, Value};
use crate::stop::Never;
use crate::workspace::Workspace;

/// Searches with up to `width` simulations waiting at once. Returns the report, and the most leaves
/// that were evaluated together.
fn search_in_batches(
    (board, mover): (&Board, Color),
    prover: TreeProver<'_>,
    simulations: u64,
    width: usize,
) -> (Report, usize) {
    let network = Embedded::Levels.network();
    let params = &NetworkParams { analysis_threshold: 20, ..NetworkParams::default() };
    let workspace = &mut Workspace::new(Inferior::builtin(), Kernel::fastest());
    let root =
        &Root::new(RootPosition { real: *board, filled: *board, mover }, board.empty_cells());
    let mut search = NetworkSearch::new(1 << 24);
    let evaluation = NetworkSearch::root_leaf(root).evaluate(&network, &mut workspace.inference);
    search.plant(root, evaluation, params, false, &Never);
    let (tree, cache, history) = (search.trees.tree(), &search.cache, &search.history);
    let context = &Context {
        tree,
        cache,
        history,
        params,
        prover,
        virtual_loss: true,
        fills_by_graphs: true,
        salt: 1,
        stop: &Never,
    };
    let run = Run::new(tree, root, prover, simulations);

    let mut idle: Vec<_> = (0..width).map(|_| Simulation::new()).collect();
    let (mut steps, mut widest) = (Vec::new(), 0);
    loop {
        while !idle.is_empty()
            && let Some(reservation) = run.reserve()
        {
            let mut simulation = idle.pop().unwrap();
            steps.push((simulation.start(context, root, workspace), simulation, reservation));
        }
        if steps.is_empty() {
            assert_eq!(pending(tree, &tree.root), 0);
            return (run.finish().report, widest);
        }
        let mut batch = Vec::new();
        for (step, simulation, reservation) in steps.drain(..) {
            if let Step::Evaluate(leaf) = step {
                let evaluation = leaf.evaluate(&network, &mut workspace.inference).clone();
                batch.push((evaluation, simulation, reservation));
            } else {
                run.settle(reservation, matches!(step, Step::Finished).into());
                idle.push(simulation);
            }
        }
        widest = widest.max(batch.len());
        // The evaluations may come back in any order.
        for (evaluation, mut simulation, reservation) in batch.into_iter().rev() {
            steps.push((
                simulation.resume(context, &evaluation, workspace),
                simulation,
                reservation,
            ));
        }
    }
}

fn pending(tree: &Tree<NetworkNode>, node: &NetworkNode) -> u32 {
    node.pending() + tree.children(node).iter().map(|child| pending(tree, child)).sum::<u32>()
}

#[test]
fn batches_fill_up_and_find_what_single_simulations_find() {
    let board = board("9", "a2 c6", "e5");
    let search =
        |width| search_in_batches((&board, Color::White), TreeProver::Knowledge, 400, width);
    let ((single, one), (batched, many)) = (search(1), search(16));
    assert_eq!((one, many), (1, 16));
    assert_eq!(batched.simulations, 400);
    assert_eq!(batched.candidates.iter().map(|one| one.visits).sum::<u64>(), 400);
    assert!((single.value.win_rate() - batched.value.win_rate()).abs() < 0.05);
    assert!(batched.candidates[..3].iter().any(|one| one.cell == single.candidates[0].cell));
}

#[test]
fn proofs_from_batches_equal_exhaustive_search() {
    let (mut rng, mut searched) = (seeded(15), 0);
    for round in 0..800 {
        let (board, mover) = (random_open_board(&mut rng, 5, 9), Color::BOTH[round % 2]);
        if Immediate::of(&board, mover) != Immediate::Choices(board.empty_cells()) {
            continue;
        }
        let prover = [TreeProver::Minimax, TreeProver::Knowledge][round / 2 % 2];
        let (report, widest) = search_in_batches((&board, mover), prover, u64::MAX, 8);
        let mut exhaustive = Exhaustive::new(&board);
        assert_eq!(report.value, Value::proved(exhaustive.winner(&board, mover), mover));
        for one in report.candidates.iter().filter(|one| one.value.is_proved()) {
            let winner = exhaustive.winner(&board.with(mover, one.cell), !mover);
            assert_eq!(one.value, Value::proved(winner, mover), "{} on {board:?}", one.cell);
        }
        searched += usize::from(widest > 1);
    }
    assert!(searched > 10, "{searched}");
}
