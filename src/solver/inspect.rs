//! Reads moves and lines out of the table, without searching.

use std::iter::successors;

use super::Dfpn;
use super::entry::{Entry, Numbers, Side};
use super::position::Position;
use crate::board::{Board, Cell, CellSet, Color};

/// What the solver knows about one move, from the view of the player who makes it.
///
/// ```
/// use std::time::Duration;
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::{Progress, SolveRequest, Solver};
///
/// let mut wins = Vec::new();
/// let mut observer = |progress: &Progress| {
///     wins = progress.moves.iter().filter(|one| one.wins == Some(true)).copied().collect();
/// };
/// let request = SolveRequest::new().on_progress(&mut observer).progress_interval(Duration::ZERO);
/// let board = Board::new(Size::square(6)?);
/// let solution = Solver::new(&Settings::default()).solve(&board, Color::Black, request);
/// assert!(wins.iter().any(|one| Some(one.cell) == solution.winning_move));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveStatus {
    /// The move.
    pub cell: Cell,
    /// Whether it wins, once that is proved.
    pub wins: Option<bool>,
    /// An estimate of the positions still to solve to show that it wins.
    pub proof: u32,
    /// The same to show that it loses.
    pub disproof: u32,
    /// The positions analysed below it.
    pub work: u64,
}

impl Dfpn {
    /// The moves of `mover` that the search has tried or refuted, row by row.
    pub fn moves(&self, board: &Board, mover: Color) -> Vec<MoveStatus> {
        let root = Position::root(&self.inferior, board, mover);
        let tried: Vec<_> = self.children(&root, root.board.empty_cells()).collect();
        let refuted = refuted_by(&root, &tried);
        let status = |cell| {
            let entry = tried.iter().find(|child| child.0 == cell).map(|child| &child.2);
            let numbers = if refuted.contains(cell) { Numbers::WON } else { entry?.numbers };
            Some(MoveStatus {
                cell,
                wins: numbers.winner().map(|after_the_move| after_the_move == Side::Opponent),
                proof: numbers.disproof,
                disproof: numbers.proof,
                work: entry.map_or(0, |entry| entry.work),
            })
        };
        root.board.empty_cells().iter().filter_map(status).collect()
    }

    /// The winner's moves against the defence that held out longest, as far as they are stored.
    /// It is empty for a position that is not solved.
    pub fn main_line(&self, board: &Board, mover: Color) -> Vec<Cell> {
        let mut position = Position::root(&self.inferior, board, mover);
        let (mut line, mut relied_on) = (Vec::new(), CellSet::EMPTY);
        while let Some(entry) = self.recall(&position)
            && let (Some(proof), Some(cell)) = (position.proof(&entry), entry.best)
        {
            // The line ends at a cell that the winner's fill-in relies on. After a move there, the
            // rest of the line might win only on the filled board.
            relied_on |= position.support[proof.winner()];
            if relied_on.contains(cell) {
                break;
            }
            line.push(cell);
            position = position.after(&self.inferior, cell);
        }
        line
    }

    /// The line that the search would follow next.
    pub fn promising_line(&self, board: &Board, mover: Color) -> Vec<Cell> {
        let next = |(position, _): &(Position, Option<Cell>)| {
            let children = self.children(position, self.table.get(position)?.live);
            let open = children.filter(|child| !child.2.is_solved());
            open.min_by_key(|child| child.2.numbers.disproof).map(|child| (child.1, Some(child.0)))
        };
        let root = Position::root(&self.inferior, board, mover);
        successors(Some((root, None)), next).filter_map(|(_, cell)| cell).collect()
    }

    /// The moves of `mover` that a search from this position has refuted.
    pub fn refuted_moves(&self, board: &Board, mover: Color) -> CellSet {
        let root = Position::root(&self.inferior, board, mover);
        let Some(entry) = self.table.get(&root) else { return CellSet::EMPTY };
        // A move that is not live may only have been pruned, so the proofs are looked up.
        let closed = root.board.empty_cells() - entry.live;
        refuted_by(&root, &self.children(&root, closed).collect::<Vec<_>>())
    }

    fn children(
        &self,
        position: &Position,
        cells: CellSet,
    ) -> impl Iterator<Item = (Cell, Position, Entry)> {
        cells.iter().filter_map(|cell| {
            let child = position.after(&self.inferior, cell);
            Some((cell, child, self.recall(&child)?))
        })
    }
}

fn refuted_by(position: &Position, children: &[(Cell, Position, Entry)]) -> CellSet {
    let proofs = children.iter().filter_map(|(_, child, entry)| child.proof(entry));
    let refutations = proofs.filter(|proof| proof.winner() != position.mover);
    let empty = position.board.empty_cells();
    empty - refutations.fold(empty, |live, proof| live & proof.carrier())
}
