//! Pruning: moves that can be left out together, with a winning move kept if there is one.
//!
//! Suppose that the mover wins. Take the reversible moves in an order in which no reverser lies in
//! a later carrier. If one wins, give the opponent its reverser: the mover still wins, and the
//! later patterns still stand. Then, while a vulnerable move wins, give the opponent that cell and
//! its killer; more such stones never spoil a vulnerability. The move that wins in the end wins on
//! the real board too, and is neither reversible nor vulnerable, unless even a pass would win.
//! Domination then leads from it, through no such move, to a kept one.

use super::Inferior;
use super::chooser::{Chooser, ChooserBuffers};
use super::graph::with_graph;
use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::pattern::Grid;

/// Why a move is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The opponent's reply makes the stone useless.
    Vulnerable,
    /// The opponent's reply leaves the mover no better off than without the stone.
    Reversible,
    /// Another move is at least as good.
    Dominated,
}

/// A move that can be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pruned {
    pub cell: Cell,
    pub reason: Reason,
    /// The opponent's reply, or the better move. It is `cell` itself if that is dead already.
    pub by: Cell,
    /// The empty cells that the reason relies on, `cell` and `by` among them.
    pub carrier: CellSet,
}

/// The result of [`Inferior::prune`], and its reusable buffers.
#[derive(Clone, Debug, Default)]
pub struct Pruning {
    kept: CellSet,
    pruned: Vec<Pruned>,
    buffers: ChooserBuffers,
}

impl Inferior {
    /// Chooses among `candidates`, given that every other move loses. If the mover wins, a kept
    /// move wins; so if none is kept, the mover loses.
    pub fn prune(&self, board: &Board, mover: Color, candidates: CellSet, pruning: &mut Pruning) {
        self.prune_with(board, mover, candidates, &[], pruning);
    }

    /// As [`Inferior::prune`], with more dominations that the caller has found.
    pub fn prune_with(
        &self,
        board: &Board,
        mover: Color,
        candidates: CellSet,
        dominations: &[Pruned],
        pruning: &mut Pruning,
    ) {
        let empty = board.empty_cells();
        let candidates = candidates & empty;
        let Pruning { kept, pruned, buffers } = pruning;
        pruned.clear();
        let (grid, patterns) = (&Grid::new(board), &self.0.prunings);
        *kept = with_graph!(board, |graph| {
            let mut chooser = Chooser::new(graph, grid, patterns, mover, buffers);
            chooser.gather(graph.vertices(candidates), dominations);
            chooser.choose(pruned)
        });

        // No move is known to lose, so a pass may win, and then any move does.
        if pruning.kept.is_empty() && candidates == empty {
            pruning.kept = pruning.pruned.pop().map(|last| last.cell).into_iter().collect();
        }
    }
}

impl Pruning {
    /// The candidates that are left.
    pub fn kept(&self) -> CellSet {
        self.kept
    }

    /// The other candidates, each once.
    pub fn pruned(&self) -> &[Pruned] {
        &self.pruned
    }

    /// The cells that must stay empty for the pruned moves among `cells` to stay pruned when the
    /// mover is given any other cells.
    pub fn carrier(&self, cells: CellSet) -> CellSet {
        let wanted = self.pruned.iter().filter(|pruned| cells.contains(pruned.cell));
        wanted.fold(CellSet::EMPTY, |all, pruned| all | pruned.carrier)
    }
}
