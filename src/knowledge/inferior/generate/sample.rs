//! The positions on which patterns are found and valued.

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::board::{Board, Cell, CellSet, Color, Size};
use crate::knowledge::inferior::proof::Statement;
use crate::knowledge::inferior::{FillIn, FillKind, Inferior, Pruning, Reason};
use crate::knowledge::pattern::Claim;

/// A game is abandoned once fewer cells than this are empty, since connections have decided it by
/// then.
const FEWEST_EMPTY: usize = 24;

/// Filled positions from seeded random games. The players choose among the moves that pruning
/// keeps, and half of the time near the move before.
pub fn positions(inferior: &Inferior, count: usize) -> Vec<Board> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut pruning = Pruning::default();
    let mut positions = Vec::new();
    while positions.len() < count {
        let size = Size::square(rng.random_range(7..=9)).expect("the side is small");
        let mut fill = FillIn::new(Board::new(size));
        let mut near = CellSet::EMPTY;
        for mover in Color::BOTH.into_iter().cycle() {
            inferior.prune(&fill.board, mover, size.cells(), &mut pruning);
            let local = near.intersects(pruning.kept()) && rng.random();
            let moves = if local { near & pruning.kept() } else { pruning.kept() };
            let Some(cell) = moves.iter().choose(&mut rng) else { break };
            fill.board = fill.board.with(mover, cell);
            inferior.fill(&mut fill, cell.into(), FillKind::Lasting);
            near = size.neighbours(cell).grown(size.cells());
            if fill.board.empty_cells().len() < FEWEST_EMPTY {
                break;
            }
            // Positions of one game are alike, so most are passed over.
            if rng.random_ratio(1, 4) {
                positions.push(fill.board);
            }
        }
    }
    positions
}

/// A position after a set of patterns has filled it in and pruned its moves.
pub struct Sample {
    pub board: Board,
    pub kept: [CellSet; 2],
    /// For each player, the dominated moves, each with the kept move that its chain of dominations
    /// leads to.
    tops: [Vec<(Cell, Cell)>; 2],
}

impl Sample {
    pub fn new(inferior: &Inferior, board: &Board, pruning: &mut Pruning) -> Self {
        let fill = inferior.filled(board, FillKind::All);
        let mut sample = Self { board: fill.board, kept: <_>::default(), tops: <_>::default() };
        for mover in Color::BOTH {
            inferior.prune(&fill.board, mover, fill.board.empty_cells(), pruning);
            sample.kept[mover] = pruning.kept();
            for pruned in pruning.pruned().iter().filter(|p| p.reason == Reason::Dominated) {
                let top = sample.top(mover, pruned.by).map(|top| (pruned.cell, top));
                sample.tops[mover].extend(top);
            }
        }
        sample
    }

    /// The statements about the `empty` cells that would tell `color` something new.
    pub fn wanted(&self, color: Color, claims: &[Claim], empty: &[Cell]) -> Vec<Statement> {
        let cells = || empty.iter().enumerate().map(|(index, &cell)| (1 << index, cell));
        let mut wanted = Vec::new();
        for &claim in claims {
            let mut want = |subjects, reply| wanted.push(Statement { claim, subjects, reply });
            match claim {
                Claim::Dead | Claim::Captured => want((1 << empty.len()) - 1, 0),
                Claim::PermanentlyInferior => cells().for_each(|(bit, _)| want(bit, 0)),
                _ => {
                    for (bit, subject) in cells().filter(|cell| self.kept[color].contains(cell.1)) {
                        let helps = |&(_, reply): &_| match claim {
                            Claim::Dominated => {
                                self.top(color, reply).is_some_and(|t| t != subject)
                            }
                            _ => reply != subject,
                        };
                        cells().filter(helps).for_each(|(reply, _)| want(bit, reply));
                    }
                }
            }
        }
        wanted
    }

    fn top(&self, mover: Color, cell: Cell) -> Option<Cell> {
        if self.kept[mover].contains(cell) {
            return Some(cell);
        }
        self.tops[mover].iter().find(|pair| pair.0 == cell).map(|pair| pair.1)
    }

    /// What the generator minimises: the moves that both players must still try, plus the empty
    /// cells, since each of those slows H-search down.
    pub fn cost(&self) -> usize {
        self.kept[0].len() + self.kept[1].len() + self.board.empty_cells().len()
    }
}
