//! The reference that tests hold connections to. It uses neither the AND rule nor the OR rule, and
//! is quick up to about 25 empty cells.

use std::collections::HashMap;

use rand::RngExt;

use crate::board::exhaustive::{TestRng, seeded};
use crate::board::{Board, CellSet, Color, Size};

/// The game of joining two ends inside a carrier, when the opponent has every other empty cell.
///
/// The search is exhaustive, with one shortcut: if the refutation of one move does not use some
/// cell, it refutes a move on that cell too.
pub struct LinkGame {
    carrier: CellSet,
    stones: CellSet,
    size: Size,
    /// For each cell of the carrier, and then for each end, the cells that it touches directly or
    /// through stones.
    touches: Vec<u64>,
    known: HashMap<(u64, u64, bool), (bool, u64)>,
    rng: TestRng,
}

impl LinkGame {
    /// `ends` hold the cells that touch each end. The owner's `stones` link cells.
    pub fn new(size: Size, carrier: CellSet, stones: CellSet, ends: [CellSet; 2]) -> Self {
        let (touches, known) = (Vec::new(), HashMap::new());
        let mut game = Self { carrier, stones, size, touches, known, rng: seeded(0) };
        let reach = carrier.iter().map(|cell| size.neighbours(cell)).chain(ends);
        game.touches = reach.map(|cells| game.touched_from(cells)).collect();
        game
    }

    /// Who wins a whole board.
    pub fn winner(board: &Board, mover: Color) -> Color {
        let (size, black) = (board.size(), board.stones(Color::Black));
        let mut game = Self::new(size, board.empty_cells(), black, size.edges(Color::Black));
        let black_wins = board.connects(Color::Black) || game.owner_wins(mover == Color::Black);
        if black_wins { Color::Black } else { Color::White }
    }

    /// Lets paths run through an edge.
    pub fn link_along(&mut self, edge: CellSet) {
        let on_edge = self.touched_from(edge);
        for bit in (0..self.carrier.len()).filter(|bit| on_edge >> bit & 1 != 0) {
            self.touches[bit] |= on_edge;
        }
    }

    pub fn owner_wins(&mut self, moving_first: bool) -> bool {
        self.search(0, (1 << self.carrier.len()) - 1, moving_first).0
    }

    fn touched_from(&self, cells: CellSet) -> u64 {
        let reach = cells | cells.flooded(self.stones).grown(self.size.cells());
        let touched = self.carrier.iter().enumerate().filter(|&(_, cell)| reach.contains(cell));
        touched.fold(0, |bits, (bit, _)| bits | 1 << bit)
    }

    fn joins(&self, own: u64) -> bool {
        let [.., start, end] = self.touches[..] else { unreachable!() };
        let (mut reached, mut done) = (start & own, 0);
        while reached != done && reached & end == 0 {
            let bit = (reached & !done).trailing_zeros();
            done |= 1 << bit;
            reached |= self.touches[bit as usize] & own;
        }
        reached & end != 0
    }

    /// Whether the owner joins the ends, and the free cells that the winner needs.
    fn search(&mut self, own: u64, free: u64, owner_moves: bool) -> (bool, u64) {
        if self.joins(own) || !self.joins(own | free) {
            return (self.joins(own), 0);
        }
        if let Some(&result) = self.known.get(&(own, free, owner_moves)) {
            return result;
        }
        let (mut untried, mut result) = (free, (!owner_moves, 0));
        for cell in self.most_critical_first(own, free) {
            if untried & cell != 0 {
                let own = if owner_moves { own | cell } else { own };
                let (joined, needed) = self.search(own, free & !cell, !owner_moves);
                if joined == owner_moves {
                    result = (joined, needed | cell);
                    break;
                }
                untried &= needed;
                result.1 |= needed;
            }
        }
        self.known.insert((own, free, owner_moves), result);
        result
    }

    fn most_critical_first(&mut self, own: u64, free: u64) -> Vec<u64> {
        let mut cells: Vec<u64> =
            (0..64).map(|bit| 1 << bit).filter(|cell| free & cell != 0).collect();
        let mut with_winner = || {
            let taken = self.rng.random::<u64>();
            if self.joins(own | taken & free) { taken } else { !taken }
        };
        let samples: Vec<_> = (0..4 * cells.len()).map(|_| with_winner()).collect();
        cells.sort_by_cached_key(|cell| samples.iter().filter(|&won| won & cell == 0).count());
        cells
    }
}

#[test]
fn agrees_with_plain_exhaustive_search() {
    use crate::board::exhaustive::{Exhaustive, random_open_board};
    let mut rng = seeded(1);
    for _ in 0..200 {
        let board = random_open_board(&mut rng, 5, 10);
        let mut plain = Exhaustive::new(&board);
        for mover in Color::BOTH {
            assert_eq!(LinkGame::winner(&board, mover), plain.winner(&board, mover), "{board:?}");
        }
    }
}
