//! The reference that tests hold all knowledge and proofs to: plain search with no Hex theory.

use std::collections::HashMap;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Board, Cell, CellSet, Color, Size};

pub type TestRng = Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> TestRng {
    TestRng::seed_from_u64(seed)
}

/// Reads a number from an environment variable. Long test runs set their size and seed this way.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

pub fn cells(names: &str) -> CellSet {
    names.split_whitespace().map(|name| name.parse::<Cell>().unwrap()).collect()
}

/// A board from its size and two lists of cells: `board("4x3", "a1 b2", "c1")`.
pub fn board(size: &str, black: &str, white: &str) -> Board {
    Board::new(size.parse().unwrap())
        .with(Color::Black, cells(black))
        .with(Color::White, cells(white))
}

/// Stones of alternating colours, on all but `empty` random cells.
pub fn random_board(rng: &mut TestRng, size: Size, empty: usize) -> Board {
    let mut cells: Vec<_> = size.cells().iter().collect();
    cells.shuffle(rng);
    let colors = Color::BOTH.into_iter().cycle().skip(rng.random_range(0..2));
    let stones = colors.zip(cells.into_iter().skip(empty));
    stones.fold(Board::new(size), |board, (color, cell)| board.with(color, cell))
}

/// An unfinished board with sides from 2 to `max_side` and at most `max_empty` empty cells.
pub fn random_open_board(rng: &mut TestRng, max_side: usize, max_empty: usize) -> Board {
    loop {
        let size = Size::new(rng.random_range(2..=max_side), rng.random_range(2..=max_side));
        let empty = rng.random_range(max_empty / 2..=max_empty);
        let board = random_board(rng, size.unwrap(), empty);
        if board.winner().is_none() {
            return board;
        }
    }
}

/// Tries every move, and remembers each position. Quick up to about 14 empty cells.
pub struct Exhaustive {
    empty: Vec<Cell>,
    /// For each way to give a subset of the empty cells to Black, whether Black then connects.
    black_connects: Vec<bool>,
    known: HashMap<(u32, u32, Color), Color>,
}

impl Exhaustive {
    /// A solver for `board` and every position that adds stones to it.
    pub fn new(board: &Board) -> Self {
        let empty: Vec<_> = board.empty_cells().iter().collect();
        let connects = |subset: u32| {
            let chosen = empty.iter().enumerate().filter(|(bit, _)| subset >> bit & 1 != 0);
            let black: CellSet = chosen.map(|(_, &cell)| cell).collect();
            board.with(Color::Black, black).connects(Color::Black)
        };
        let black_connects = (0..1 << empty.len()).map(connects).collect();
        Self { empty, black_connects, known: HashMap::new() }
    }

    pub fn winner(&mut self, board: &Board, mover: Color) -> Color {
        let [black, white] = Color::BOTH.map(|color| {
            let owned = self.empty.iter().map(|&cell| board.stones(color).contains(cell));
            owned.rev().fold(0, |bits, owned| bits << 1 | u32::from(owned))
        });
        self.search(black, white, mover)
    }

    pub fn winning_moves(&mut self, board: &Board, mover: Color) -> CellSet {
        let wins = |&cell: &Cell| self.winner(&board.with(mover, cell), !mover) == mover;
        board.empty_cells().iter().filter(wins).collect()
    }

    fn search(&mut self, black: u32, white: u32, mover: Color) -> Color {
        let free = (self.black_connects.len() as u32 - 1) & !(black | white);
        if self.black_connects[black as usize] {
            return Color::Black;
        }
        if !self.black_connects[(black | free) as usize] {
            return Color::White;
        }
        if let Some(&winner) = self.known.get(&(black, white, mover)) {
            return winner;
        }
        let mut moves = (0..self.empty.len()).map(|bit| 1 << bit).filter(|bit| free & bit != 0);
        let wins = moves.any(|bit| match mover {
            Color::Black => self.search(black | bit, white, !mover) == mover,
            Color::White => self.search(black, white | bit, !mover) == mover,
        });
        let winner = if wins { mover } else { !mover };
        self.known.insert((black, white, mover), winner);
        winner
    }
}

#[test]
fn finds_the_known_winning_openings() {
    let openings = |size| {
        let empty = board(size, "", "");
        Exhaustive::new(&empty).winning_moves(&empty, Color::Black)
    };
    assert_eq!(openings("2"), cells("b1 a2"));
    assert_eq!(openings("3"), cells("c1 a2 b2 c2 a3"));
    assert_eq!(openings("3x4"), CellSet::EMPTY);
}
