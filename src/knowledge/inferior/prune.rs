//! Pruning: moves that can all be left out together, so that a winning move remains if there is
//! one.
//!
//! Each [`Reason`] is true of one move alone. This argument shows that the chosen ones hold
//! together. Suppose that the mover wins.
//!
//! First take the reversible moves, in an order in which no reverser lies in the carrier of a later
//! one. If such a move wins, give the opponent its reverser. The mover still wins, and the patterns
//! of the later moves still match.
//!
//! Next, for as long as some vulnerable move wins, give the opponent that cell and its killer. The
//! mover still wins, and more stones of the opponent never spoil a vulnerability.
//!
//! A move that wins at the end also wins on the real board, where the opponent has fewer stones. It
//! is neither reversible nor vulnerable, unless the mover would win even by passing. If it is
//! dominated, a chain of dominations leads from it to a kept move, through no reversible or
//! vulnerable one. That kept move wins too.

use super::Inferior;
use super::chooser::{Chooser, ChooserBuffers};
use super::graph::with_graph;
use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::pattern::Grid;

/// Why a move is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The opponent has a reply, the *killer*, that makes the stone useless.
    ///
    /// ```text
    ///  B B
    /// . * .
    ///  W !
    /// ```
    ///
    /// If Black plays `*`, White answers at `!`, and Black's stone is dead.
    Vulnerable,
    /// The opponent has a reply, the *reverser*, after which the mover is no better off than
    /// without the stone.
    ///
    /// ```text
    ///    B B
    /// ! * .
    ///    B
    /// ```
    ///
    /// If Black plays `*`, White answers at `!`. With White on `!`, Black would have captured `*`
    /// and the dot anyway, so the stone has gained nothing.
    Reversible,
    /// Another move is at least as good.
    ///
    /// ```text
    ///   !
    ///  * *
    /// B B B
    /// ```
    ///
    /// A Black stone on `!` captures both cells `*`, so it does all that a stone on either could.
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
    /// Prunes `candidates`, and leaves the result in `pruning`. The caller must know that every
    /// other move loses. If the mover wins, a kept move wins; so if none is kept, the mover loses.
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

        // Pruning every move shows only that no move is better than a pass. If some move is known
        // to lose, then so does a pass. Otherwise a pass might win, and then any move wins, so one
        // is kept.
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

    /// The cells on which the pruning of the moves among `cells` relies. Those moves stay pruned
    /// even if the mover is given any cells outside this set.
    pub fn carrier(&self, cells: CellSet) -> CellSet {
        let wanted = self.pruned.iter().filter(|pruned| cells.contains(pruned.cell));
        wanted.fold(CellSet::EMPTY, |all, pruned| all | pruned.carrier)
    }
}
