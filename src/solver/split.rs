//! Splitting a solve between processes. The positions after its open moves are handed out, and
//! their proofs come back through the database.
//!
//! Invariant: only proofs come back, and the search combines them by its usual rules. So a poor
//! choice of positions can waste effort, but cannot make a result wrong.

use std::iter::from_fn;

use super::entry::Entry;
use super::node::Node;
use super::position::Position;
use super::{Descent, Dfpn, MoveStatus, ProofStore, Solved};
use crate::board::{Board, Color};
use crate::stop::Stop;
use crate::workspace::Workspace;

/// A move that the search has neither refuted nor pruned.
pub struct OpenMove {
    pub status: MoveStatus,
    /// The board after the move, with the same fill-in that the search will use to look it up.
    pub board: Board,
}

impl Dfpn {
    /// The moves left to settle an unsolved position, the one with the most work first.
    pub fn open_moves(&self, board: &Board, mover: Color) -> Vec<OpenMove> {
        let root = Position::root(&self.inferior, board, mover);
        let Some(Entry { mut live, ranking, .. }) = self.table.get(&root) else {
            return Vec::new();
        };
        let next = || {
            let (cell, guess, _) = ranking.best_of(live)?;
            live.remove(cell);
            let child = root.after(&self.inferior, cell);
            let tried = self.table.get(&child);
            let (numbers, work) = tried.map_or((guess, 0), |entry| (entry.numbers, entry.work));
            let (proof, disproof) = (numbers.disproof, numbers.proof);
            let status = MoveStatus { cell, wins: None, proof, disproof, work };
            Some(OpenMove { status, board: child.board })
        };
        let mut moves: Vec<_> = from_fn(next).collect();
        moves.sort_by_key(|one| std::cmp::Reverse(one.status.work));
        moves
    }

    /// Gives `store` what is proved of a position and of its moves, and nothing deeper.
    pub fn save_top_proofs(&self, board: &Board, mover: Color, store: &dyn ProofStore) {
        let root = Position::root(&self.inferior, board, mover);
        let children = root.board.empty_cells().iter().map(|cell| root.after(&self.inferior, cell));
        for position in children.chain([root]) {
            if let Some(entry) = self.recall(&position)
                && let Some(proof) = position.proof(&entry)
            {
                let Entry { best: best_move, carrier, work, .. } = entry;
                let solved = Solved { winner: proof.winner(), best_move, carrier, work };
                store.put(&position.board, position.mover, solved);
                // The search that handed this position out will look up `board` as it was given, so
                // the proof is stored under that board too.
                if position.mover == mover {
                    store.put(board, mover, Solved { carrier: proof.carrier(), ..solved });
                }
            }
        }
    }

    /// Takes in every stored result one move below `root`. The search alone would meet them only
    /// in its own order, perhaps after a move that is far harder.
    pub fn recall_moves(&self, root: &Position, workspace: &mut Workspace, stop: &dyn Stop) {
        if self.store.is_none() {
            return;
        }
        let mut descent = Descent::alone(self, *root);
        descent.step(workspace, 0, stop);
        if let Some(entry) = descent.into_entry() {
            let mut node = Node { position: *root, entry, window: Vec::new() };
            node.absorb_stored(self);
            self.table.update(root, &mut node.entry, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::seq::IteratorRandom;

    use super::*;
    use crate::board::Size;
    use crate::board::exhaustive::{TestRng, random_board, seeded};
    use crate::engine::Settings;
    use crate::solver::{Database, SolveRequest, Solver};

    /// Solves with one node at a time, by either of the best moves, keeping nothing but the
    /// database.
    fn split(solver: &mut Solver, board: &Board, mover: Color, rng: &mut TestRng) -> (Color, u32) {
        let mut splits = 0;
        for _ in 0..=board.empty_cells().len() {
            solver.clear();
            if let Some(winner) = solver.solve(board, mover, SolveRequest::new().nodes(1)).winner {
                return (winner, splits);
            }
            let child =
                solver.dfpn().open_moves(board, mover).iter().take(2).choose(rng).unwrap().board;
            splits += 1 + split(solver, &child, !mover, rng).1;
        }
        panic!("a proved move stays open in {board:?}");
    }

    /// One node decides nearly every position that exhaustive search can reach. So these positions
    /// are larger, and an unsplit solve is the reference.
    #[test]
    fn a_split_solve_agrees_with_a_whole_one_in_winner_move_and_proof_set() {
        let folder = tempfile::tempdir().unwrap();
        let database = Arc::new(Database::open(folder.path().join("a.db")).unwrap());
        let exported = Database::open(folder.path().join("top.db")).unwrap();
        let settings = Settings::default().with("tt_size 1024");
        let (mut solver, mut whole) = (Solver::new(&settings), Solver::new(&settings));
        solver.set_database(Some(database));
        let (mut rng, mut splits) = (seeded(21), 0);
        for mover in Color::BOTH.into_iter().cycle().take(100) {
            let board = random_board(&mut rng, Size::square(6).unwrap(), 29);
            let (winner, count) = split(&mut solver, &board, mover, &mut rng);
            splits += count;
            solver.dfpn().save_top_proofs(&board, mover, &exported);
            let Solved { carrier, best_move, .. } = exported.get(&board, mover).unwrap();
            let conceded = board.with(!winner, board.empty_cells() - carrier);
            let key = best_move.filter(|_| winner == mover);
            let keyed = key.map(|key| (conceded.with(mover, key), !mover));
            for (board, mover) in [(board, mover), (conceded, mover)].into_iter().chain(keyed) {
                let solution = whole.solve(&board, mover, SolveRequest::new());
                assert_eq!(solution.winner, Some(winner), "{board:?}");
            }
        }
        assert!(splits > 30, "{splits}");
    }
}
