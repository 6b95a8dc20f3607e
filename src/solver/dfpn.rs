//! All that the solver has learned, which any number of searches share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::entry::{Entry, Side};
use super::lemmas::Lemmas;
use super::position::{Key, Position};
use super::table::Table;
use super::{Descent, DfpnParams, ProofStore, Solved};
use crate::board::{Board, CellSet, Color};
use crate::knowledge::inferior::{FillKind, Inferior};
use crate::knowledge::{Mirror, Proof};
use crate::net::Network;
use crate::stop::Stop;
use crate::workspace::Workspace;

pub struct Dfpn {
    pub(super) params: DfpnParams,
    pub(super) inferior: Inferior,
    /// The network that orders the moves. It can be replaced at any time, since no proof depends on
    /// it.
    pub network: Network,
    pub store: Option<Arc<dyn ProofStore>>,
    pub(super) table: Table,
    pub(super) lemmas: Lemmas,
    /// The positions at which some member of a team is working.
    pub(super) jobs: Mutex<Vec<Key>>,
    /// The positions analysed. It is only a statistic, so relaxed ordering is enough.
    nodes: AtomicU64,
}

impl Dfpn {
    /// The memory that each of the `tt_size` entries takes.
    pub const ENTRY_BYTES: usize = Table::ENTRY_BYTES;

    pub fn new(params: &DfpnParams, network: Network) -> Self {
        Self {
            params: *params,
            inferior: Inferior::builtin(),
            network,
            store: None,
            table: Table::new(params.tt_size),
            lemmas: Lemmas::default(),
            jobs: Mutex::default(),
            nodes: AtomicU64::new(0),
        }
    }

    /// Changes the parameters. A new `tt_size` or `lemmas` empties the table.
    pub fn set_params(&mut self, params: &DfpnParams) {
        let old = std::mem::replace(&mut self.params, *params);
        if (old.tt_size, old.lemmas) != (params.tt_size, params.lemmas) {
            self.clear();
        }
    }

    /// The patterns that positions are filled in with. Workspaces must use the same.
    pub fn inferior(&self) -> &Inferior {
        &self.inferior
    }

    /// Changes the patterns. This empties the table, whose positions were filled in with the old
    /// ones.
    pub fn set_inferior(&mut self, inferior: Inferior) {
        self.inferior = inferior;
        self.clear();
    }

    /// Forgets everything but the store.
    pub fn clear(&mut self) {
        self.table = Table::new(self.params.tt_size);
        self.lemmas = Lemmas::default();
    }

    /// The positions analysed so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Ordering::Relaxed)
    }

    /// Tries to solve the position by analysing at most `budget` new ones. If the proof has a key,
    /// that move wins on `board` itself. Unfinished work stays in the table for the next call.
    pub fn prove(
        &self,
        workspace: &mut Workspace,
        board: &Board,
        mover: Color,
        budget: u64,
        stop: &dyn Stop,
    ) -> Option<Proof> {
        if let Some(mirror) = Mirror::of_large(board, mover) {
            return Some(mirror.proof());
        }
        let mut descent = Descent::alone(self, Position::root(&self.inferior, board, mover));
        descent.step(workspace, budget, stop);
        descent.finish()
    }

    /// The winner, if the table or the store has the position.
    pub fn known_winner(&self, board: &Board, mover: Color) -> Option<Color> {
        if self.nodes() == 0 && self.store.is_none() {
            return None;
        }
        [Position::root, Position::inner].into_iter().find_map(|filled| {
            let position = filled(&self.inferior, board, mover);
            position.winner(&self.recall(&position)?)
        })
    }

    /// The proof of `position` and the work that it took, if the table or the store has it.
    pub fn result(&self, position: &Position) -> Option<(Proof, u64)> {
        let entry = self.recall(position)?;
        Some((position.proof(&entry)?, entry.work))
    }

    /// The number of positions after which a descent in a team starts again from the root.
    ///
    /// It grows each time that the table has been overwritten. A full table forgets most of what an
    /// unfinished job leaves behind, so short jobs might never make progress.
    pub fn job_size(&self) -> u64 {
        self.params.thread_work.saturating_mul(1 + self.table.turnover())
    }

    /// Frees the jobs of a team that a panic has ended. No team may be at work.
    pub fn forget_jobs(&self) {
        self.jobs.lock().clear();
    }

    /// Gives the store the result of `position`, even if it took no search.
    pub fn save_result(&self, position: &Position) {
        if let Some(entry) = self.table.get(position) {
            self.save(position, &entry);
        }
    }

    pub(super) fn count_node(&self) {
        self.nodes.fetch_add(1, Ordering::Relaxed);
    }

    /// A result from the table or the store, or else the table's open entry.
    pub(super) fn recall(&self, position: &Position) -> Option<Entry> {
        let known = self.table.get(position);
        known.filter(Entry::is_solved).or_else(|| self.stored(position)).or(known)
    }

    pub(super) fn stored(&self, position: &Position) -> Option<Entry> {
        let Solved { winner, best_move, carrier, work } =
            self.store.as_ref()?.get(&position.board, position.mover)?;
        Some(Entry::solved(position.side(winner), best_move, carrier, work))
    }

    /// Gives `entry` to the store, if it is a result.
    pub(super) fn save(&self, position: &Position, entry: &Entry) {
        if let (Some(store), Some(winner)) = (&self.store, position.winner(entry)) {
            let Entry { best: best_move, carrier, work, .. } = *entry;
            store.put(&position.board, position.mover, Solved { winner, best_move, carrier, work });
        }
    }

    /// Takes in what the lemmas say about an open `entry`.
    pub(super) fn apply_lemmas(&self, position: &Position, entry: &mut Entry) {
        self.lemmas.apply(position, entry);
        if entry.winner() == Some(Side::Opponent) {
            self.shrink_proof(position, entry);
        }
    }

    /// Keeps `entry` as a lemma, if it is a result.
    pub(super) fn learn(&self, position: &Position, entry: &Entry) {
        self.lemmas.learn(position, entry, self.params.lemmas as usize);
    }

    /// Makes the proof set of a solved `entry` smaller, so that it refutes more moves.
    ///
    /// The loser is given every cell outside the set, and the board is filled in. Cells that are
    /// then dead, or captured by the loser, are of no use to the winner and are dropped.
    pub(super) fn shrink_proof(&self, position: &Position, entry: &mut Entry) {
        let Some(winner) = position.winner(entry) else { return };
        // The winning move is placed before the fill, and always stays in the set. It may be an
        // intrusion into cells that the loser would capture. The fill would then drop it, and the
        // entry would name a move that need not be empty, or win, where the proof is used again.
        let key: CellSet = entry.winning_move().into_iter().collect();
        let outside = position.board.empty_cells() - entry.carrier - key;
        let conceded = position.board.with(!winner, outside).with(winner, key);
        let fill = self.inferior.filled_near(&conceded, outside | key, FillKind::Lasting);
        entry.carrier = fill.board.empty_cells() | fill.support[winner] | key;
    }
}
