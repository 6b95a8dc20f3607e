//! Examples from the solver's own searches, which teach the cheapest way to prove a win.

use rand::{Rng, RngExt};

use super::shard::Example;
use crate::board::{Color, Game};
use crate::net::Network;
use crate::solver::{Dfpn, DfpnParams, MoveOrder, SearchedPosition};
use crate::stop::Never;
use crate::workspace::Workspace;

/// Positions that took less work are many and say little, so only a share of them is kept.
const FULL_WORK: u64 = 3;

/// Self-play's own figures, so that tuning the solver does not change the training data.
const PARAMS: DfpnParams = DfpnParams {
    tt_size: 1 << 18,
    move_order: MoveOrder::Network,
    epsilon: 0.25,
    widening_base: 1,
    widening_factor: 0.25,
    network_widening: 0.5,
    // Lemmas would make every move after the first look cheap.
    lemmas: 0,
    thread_work: 200,
};

/// Solves `game` backwards from its end, in the order of `network`, for `budget` positions in all.
pub fn examples(
    game: &Game,
    budget: u64,
    network: &Network,
    workspace: &mut Workspace,
    rng: &mut impl Rng,
) -> Vec<Example> {
    let solver = Dfpn::new(&PARAMS, network.clone());
    let (mut game, mut solved) = (game.clone(), Vec::new());
    loop {
        let (board, mover) = (*game.board(), game.to_move());
        let left = budget.saturating_sub(solver.nodes());
        let proved = solver.prove(workspace, &board, mover, left, &Never).is_some();
        solved.push((board, mover));
        if !proved || game.undo().is_none() {
            break;
        }
    }
    let solved = solver.searched_below(&solved);
    let keep = |solved: &&SearchedPosition| rng.random_range(0..FULL_WORK) < solved.work;
    solved.iter().filter(keep).map(example).collect()
}

/// A result counts as less sure the more work it took, so that cheap wins are preferred.
fn win_rate(winner: Color, player: Color, work: u64) -> f32 {
    let doubt = 0.01 + 0.03 * libm::logf(work.max(1) as f32);
    if winner == player { 1.0 - doubt } else { doubt }
}

/// A winner should try its cheapest win first, and a loser its longest defence.
fn example(solved: &SearchedPosition) -> Example {
    let weight = |&(cell, winner, work): &(_, _, u64)| {
        let (wins, work) = (winner == solved.mover, work.max(1) as f32);
        (winner == solved.winner).then(|| (cell, if wins { (work * work).recip() } else { work }))
    };
    let weights: Vec<_> = solved.moves.iter().filter_map(weight).collect();
    let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
    let values = solved
        .moves
        .iter()
        .map(|&(cell, winner, work)| (cell, win_rate(winner, solved.mover, work)));
    Example {
        board: solved.board,
        mover: solved.mover,
        win_rate: win_rate(solved.winner, solved.mover, solved.work),
        policy: weights.iter().map(|&(cell, weight)| (cell, weight / total)).collect(),
        action_values: values.collect(),
        plies_left: None,
    }
}
