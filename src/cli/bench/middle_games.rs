//! Seeded positions that are close enough to need a search.

use std::ops::RangeInclusive;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::board::{Board, Color, Size};
use crate::cli::solve::suite::Case;
use crate::engine::Settings;
use crate::solver::{SolveRequest, Solver};

/// The side of each board, and how many stones it gets.
const BOARDS: [(usize, RangeInclusive<usize>); 3] = [(6, 3..=6), (7, 7..=12), (8, 19..=26)];
/// Most random positions are decided by their connections alone, and would test no search.
const FEWEST_NODES: u64 = 20;

/// Positions of random stones in turn from Black, in order of size.
pub fn middle_games(count: u32, seed: u64) -> anyhow::Result<Vec<Case>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut solver = Solver::new(&Settings::default());
    let mut cases = Vec::new();
    while cases.len() < count as usize {
        let (side, stones) = BOARDS[cases.len() % BOARDS.len()].clone();
        let (mut board, mut mover) = (Board::new(Size::square(side)?), Color::Black);
        let mut cells: Vec<_> = board.empty_cells().iter().collect();
        cells.shuffle(&mut rng);
        for &cell in &cells[..rng.random_range(stones)] {
            (board, mover) = (board.with(mover, cell), !mover);
        }
        solver.clear();
        if solver.solve(&board, mover, SolveRequest::new()).nodes >= FEWEST_NODES {
            cases.push(Case::new(format!("{} #{}", board.size(), cases.len() + 1), board, mover));
        }
    }
    cases.sort_by_key(|case| case.board.size());
    Ok(cases)
}
