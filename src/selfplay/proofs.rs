//! Examples from the solver's own searches, which teach the cheapest way to prove a win.

use rand::{Rng, RngExt};

use super::shard::Example;
use crate::board::Game;
use crate::control::Control;
use crate::params::Settings;
use crate::solver::{Scratch, Solved, Solver};

/// Positions that took less work are many and say little, so only a share of them is kept.
const FULL_WORK: u64 = 3;

/// Lemmas would make every move after the first look cheap.
pub fn solver_settings() -> Settings {
    Settings { lemmas: 0, tt_size: 1 << 18, ..Settings::default() }
}

/// Solves `game` backwards from its end, until the new `solver` has analysed `budget` positions.
pub fn examples(
    game: &Game,
    budget: u64,
    solver: &Solver,
    scratch: &mut Scratch,
    rng: &mut impl Rng,
) -> Vec<Example> {
    let (mut game, mut solved) = (game.clone(), Vec::new());
    loop {
        let (board, mover) = (*game.board(), game.to_move());
        let left = budget.saturating_sub(solver.nodes());
        let proved = solver.prove(scratch, &board, mover, left, &Control::default()).is_some();
        solved.push((board, mover));
        if !proved || game.undo().is_none() {
            break;
        }
    }
    let solved = solver.solved_below(&solved);
    let keep = |solved: &&Solved| rng.random_range(0..FULL_WORK) < solved.work;
    solved.iter().filter(keep).map(example).collect()
}

/// A result counts as less sure the more work it took, so that cheap wins are preferred.
fn win_rate(wins: bool, work: u64) -> f32 {
    let doubt = 0.01 + 0.03 * (work.max(1) as f32).ln();
    if wins { 1.0 - doubt } else { doubt }
}

/// A winner should try its cheapest win first, and a loser its longest defence.
fn example(solved: &Solved) -> Example {
    let weight = |&(cell, wins, work): &(_, bool, u64)| {
        let work = work.max(1) as f32;
        (wins == solved.mover_wins).then(|| (cell, if wins { work.powi(-2) } else { work }))
    };
    let weights: Vec<_> = solved.moves.iter().filter_map(weight).collect();
    let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
    let values = solved.moves.iter().map(|&(cell, wins, work)| (cell, win_rate(wins, work)));
    Example {
        board: solved.board,
        mover: solved.mover,
        win_rate: win_rate(solved.mover_wins, solved.work),
        policy: weights.iter().map(|&(cell, weight)| (cell, weight / total)).collect(),
        action_values: values.collect(),
    }
}
