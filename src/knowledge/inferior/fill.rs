//! Fill-in: stones that can be added without changing the winner, whoever moves.
//!
//! [`FillIn`] has a diagram for each kind of cell that is filled.

use super::Inferior;
use super::graph::{Graph, Liveness, with_graph};
use crate::board::{Bits, Board, Cell, CellSet, Color};
use crate::knowledge::pattern::{Claim, Grid};

/// A board with its fill-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FillIn {
    /// The board with the filled cells as stones.
    pub board: Board,
    /// Dead cells, whose colour can never matter. They are filled with either colour.
    ///
    /// ```text
    ///  B B
    /// B * B
    ///  . .
    /// ```
    ///
    /// A Black chain through `*` could go round it. A White chain could enter and leave only by the
    /// two dots, which touch each other.
    pub dead: CellSet,
    /// The cells that each player has captured: the player can answer every move there so that it
    /// gains the opponent nothing.
    ///
    /// ```text
    ///   B
    ///  * *
    /// B B B
    /// ```
    ///
    /// If White takes one `*`, Black takes the other, and White's stone is dead. So both are filled
    /// with Black.
    pub captured: [CellSet; 2],
    /// The permanently inferior cells that were given to each player.
    ///
    /// ```text
    ///     B B
    ///  W . * B
    /// W .
    ///  W
    /// ```
    ///
    /// A Black stone on `*` gains Black nothing as long as the dots are empty, so it can be added
    /// without changing the winner. Unlike a capture, this relies on cells that stay open to play.
    pub permanently_inferior: [CellSet; 2],
    /// The cells that each player's fills rely on. Adding them to that player's proof set on the
    /// filled board gives a proof set on the original board.
    pub support: [CellSet; 2],
}

/// Which fills are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FillKind {
    /// Dead and captured cells. They stay valid after any moves on the cells left empty.
    Lasting,
    /// Permanently inferior cells too. The winner is kept, but the winning moves may differ.
    All,
}

impl FillIn {
    /// `board` with nothing filled yet.
    pub fn new(board: Board) -> Self {
        let none = [CellSet::EMPTY; 2];
        let dead = CellSet::EMPTY;
        Self { board, dead, captured: none, permanently_inferior: none, support: none }
    }

    pub(super) fn capture(&mut self, color: Color, cells: CellSet) {
        self.board = self.board.with(color, cells);
        self.captured[color] |= cells;
        self.support[color] |= cells;
    }

    /// A dead cell takes the colour of most of its neighbours, since that is the colour in which
    /// another order of moves would most likely have captured it.
    fn fill_dead(&mut self, cells: CellSet) {
        let (before, size) = (self.board, self.board.size());
        for cell in cells {
            let around = size.neighbours(cell);
            let [black, white] = Color::BOTH.map(|color| {
                let edges = size.edges(color).iter().filter(|edge| edge.contains(cell)).count();
                (around & before.stones(color)).len() + 2 * edges
            });
            let color = if white > black { Color::White } else { Color::Black };
            self.board = self.board.with(color, cell);
        }
        self.dead |= cells;
    }
}

impl Inferior {
    /// `board` filled to a fixed point.
    pub fn filled(&self, board: &Board, kind: FillKind) -> FillIn {
        self.filled_near(board, board.size().cells(), kind)
    }

    /// Like [`Self::filled`], but quicker, for a board that was at a fixed point before it got the
    /// stones in `changed`.
    #[inline]
    pub fn filled_near(&self, board: &Board, changed: CellSet, kind: FillKind) -> FillIn {
        let mut fill = FillIn::new(*board);
        self.fill(&mut fill, changed, kind);
        fill
    }

    /// Only the lasting fills that patterns show near the stones in `changed`.
    pub(crate) fn filled_by_patterns(&self, board: &Board, changed: CellSet) -> Board {
        let mut fill = FillIn::new(*board);
        self.fill_patterns(&mut fill, changed, FillKind::Lasting);
        fill.board
    }

    /// Fills to a fixed point. `changed` holds the stones added since the board was last at one,
    /// or every cell for a fresh board.
    pub fn fill(&self, fill: &mut FillIn, mut changed: CellSet, kind: FillKind) {
        while !changed.is_empty() {
            self.fill_patterns(fill, changed, kind);
            let before = fill.board;
            with_graph!(&before, |graph| fill_graph(fill, graph));
            changed = fill.board.occupied() - before.occupied();
        }
    }

    fn fill_patterns(&self, fill: &mut FillIn, changed: CellSet, kind: FillKind) {
        let cells = fill.board.size().cells();
        let near =
            |stones| (0..self.0.fill_reach).fold(stones, |near: CellSet, _| near.grown(cells));
        let mut grid = Grid::new(&fill.board);
        let mut work = near(changed) & fill.board.empty_cells();
        while let Some(cell) = work.first() {
            work.remove(cell);
            if let Some(filled) = self.fill_at(fill, &grid, cell, kind) {
                for color in Color::BOTH {
                    (filled & fill.board.stones(color)).iter().for_each(|c| grid.place(color, c));
                }
                work = (work | near(filled)) & fill.board.empty_cells();
            }
        }
    }

    /// Applies the strongest pattern that matches at `cell`, and returns the cells that it filled.
    #[inline]
    fn fill_at(
        &self,
        fill: &mut FillIn,
        grid: &Grid,
        cell: Cell,
        kind: FillKind,
    ) -> Option<CellSet> {
        let fills = &self.0.fills;
        let first = |color| Some((color, fills.matches(grid, cell, color).next()?));
        let found = [first(Color::Black), first(Color::White)].into_iter().flatten();
        let (color, found) = found.min_by_key(|&(_, found)| fills.claim(found))?;
        let subjects = fills.subjects(found, cell);
        match fills.claim(found) {
            Claim::Dead => fill.fill_dead(subjects),
            Claim::Captured => fill.capture(color, subjects),
            _ if kind == FillKind::Lasting => return None,
            _ => {
                fill.board = fill.board.with(color, subjects);
                fill.permanently_inferior[color] |= subjects;
                fill.support[color] |= fills.empty_cells(found, cell);
            }
        }
        Some(subjects)
    }
}

/// Fills the cells that the graphs show to be dead or captured.
///
/// A pair of cells is captured if a player's stone on either would kill the other:
///
/// ```text
///   B
///  1 2
/// B B B
/// ```
///
/// Black answers `1` with `2`, and `2` with `1`. The graphs also find pairs where the kill depends
/// on a long group, which no pattern shows.
///
/// The graphs are not rebuilt between these fills. That is sound because a dead cell stays dead
/// whatever stones are added, so no fill can spoil another.
fn fill_graph<const W: usize, const N: usize>(fill: &mut FillIn, graph: &Graph<W, N>) {
    let dead = graph.behind_cliques(Color::Black) | graph.behind_cliques(Color::White);
    fill.fill_dead(graph.cells(dead));
    let mut unpaired = Bits::EMPTY;
    let mut killers_of = [[Bits::EMPTY; 2]; N];
    for vertex in ((graph.empty & graph.bordering) - dead).iter() {
        let Liveness::Killers(killers) = graph.liveness(vertex) else {
            fill.fill_dead(graph.cell(vertex).into());
            continue;
        };
        let partner = |color: Color| {
            let mut killers = (killers[color] & unpaired).iter();
            killers.find(|&other| killers_of[other][color].contains(vertex)).map(|v| (color, v))
        };
        if let Some((color, other)) = partner(Color::Black).or_else(|| partner(Color::White)) {
            fill.capture(color, [vertex, other].into_iter().map(|v| graph.cell(v)).collect());
            unpaired -= Bits::single(other);
        } else {
            killers_of[vertex] = killers;
            unpaired |= Bits::single(vertex);
        }
    }
}
