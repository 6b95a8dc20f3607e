//! The solver as its users see it: whole solves, on as many threads as the settings say.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::channel::{RecvTimeoutError, unbounded};

use super::dfpn::{Dfpn, Scratch};
use super::entry::Entry;
use super::lemmas::Lemmas;
use super::position::Position;
use super::shared::Shared;
use super::table::Table;
use super::{Database, Progress, SolveRequest};
use crate::board::{Board, Cell, CellSet, Color};
use crate::control::{Control, PROGRESS_INTERVAL, StopFlag};
use crate::inferior::Inferior;
use crate::knowledge::{Proof, finishing_move};
use crate::net::Network;
use crate::params::Settings;

/// Proves positions, and remembers what it proved from one call to the next.
pub struct Solver {
    pub(super) shared: Shared,
    /// One for each thread that has run.
    scratches: Vec<Scratch>,
}

/// The result of [`Solver::solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// None if the solve was stopped first.
    pub winner: Option<Color>,
    /// A move that wins, if the player to move wins and the game is not over.
    pub winning_move: Option<Cell>,
    /// The winner's moves against the defence that held out longest, until knowledge decides.
    pub main_line: Vec<Cell>,
    /// The positions analysed.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// The result of [`Solver::winning_moves`]. Every empty cell is in one of the sets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveMap {
    /// The moves proved to win.
    pub winning: CellSet,
    /// The moves proved to lose.
    pub losing: CellSet,
    /// The moves not reached before the solve was stopped.
    pub open: CellSet,
    /// The positions analysed.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// One call of the solver.
struct Call<'a> {
    request: SolveRequest<'a>,
    control: Control,
    board: Board,
    mover: Color,
    started: Instant,
    reported: Instant,
    nodes_before: u64,
}

impl Solver {
    /// The memory that each of the `tt_size` entries takes.
    pub(crate) const ENTRY_BYTES: usize = Table::ENTRY_BYTES;

    /// A solver that follows the `param_dfpn` settings.
    pub fn new(settings: &Settings) -> Self {
        Self { shared: Shared::new(settings, Inferior::builtin()), scratches: Vec::new() }
    }

    /// Takes new settings. A new `tt_size` or `lemmas` empties the table.
    pub(crate) fn configure(&mut self, settings: &Settings) {
        let sizes = |settings: &Settings| (settings.tt_size, settings.lemmas);
        let resized = sizes(settings) != sizes(&self.shared.settings);
        self.shared.settings = settings.clone();
        if resized {
            self.clear();
        }
    }

    /// Analyses with other inferior-cell patterns from now on.
    pub(crate) fn set_inferior(&mut self, inferior: Inferior) {
        self.shared.inferior = inferior;
        self.scratches.clear();
        self.clear();
    }

    /// Orders moves by another network from now on. What is proved stays.
    pub fn set_network(&mut self, network: Network) {
        self.shared.network = network;
    }

    /// Empties the table. The database is left as it is.
    pub fn clear(&mut self) {
        self.shared.table = Table::new(self.shared.settings.tt_size as usize);
        self.shared.lemmas = Lemmas::default();
    }

    /// Sets the database that searches stop at and add their proofs to.
    pub fn set_database(&mut self, database: Option<Arc<Database>>) {
        self.shared.database = database;
    }

    /// Finds who wins `board` with `mover` to move.
    pub fn solve(&mut self, board: &Board, mover: Color, request: SolveRequest<'_>) -> Solution {
        let mut call = self.begin(board, mover, request);
        let root = Position::root(&self.shared.inferior, board, mover);
        let proof = self.run(&root, &mut call);
        let winning_move = proof
            .filter(|proof| proof.winner() == mover && board.winner().is_none())
            .and_then(|proof| finishing_move(board, &proof));
        let mut main_line = self.main_line(board, mover);
        if winning_move.is_some() && main_line.first() != winning_move.as_ref() {
            main_line = Vec::from_iter(winning_move);
        }
        Solution {
            winner: proof.map(|proof| proof.winner()),
            winning_move,
            main_line,
            nodes: self.shared.nodes() - call.nodes_before,
            elapsed: call.started.elapsed(),
        }
    }

    /// Solves the position after each move of `mover`, including those that knowledge would prune.
    pub fn winning_moves(
        &mut self,
        board: &Board,
        mover: Color,
        request: SolveRequest<'_>,
    ) -> MoveMap {
        let mut call = self.begin(board, mover, request);
        let (mut winning, mut losing) = (CellSet::EMPTY, CellSet::EMPTY);
        let mut open = board.empty_cells();
        // If the position is lost, one proof settles every move.
        let root = Position::root(&self.shared.inferior, board, mover);
        if self.run(&root, &mut call).is_some_and(|proof| proof.winner() != mover) {
            losing = std::mem::take(&mut open);
        }
        while let Some(cell) = open.first() {
            let child = Position::inner(&self.shared.inferior, &board.with(mover, cell), !mover);
            let Some(proof) = self.run(&child, &mut call) else { break };
            if proof.winner() == mover {
                winning.insert(cell);
            } else {
                losing |= open - proof.carrier();
            }
            open -= winning | losing;
        }
        let (nodes, elapsed) = (self.shared.nodes() - call.nodes_before, call.started.elapsed());
        MoveMap { winning, losing, open, nodes, elapsed }
    }

    fn begin<'a>(&self, board: &Board, mover: Color, request: SolveRequest<'a>) -> Call<'a> {
        let (control, started, nodes_before) =
            (request.control(), Instant::now(), self.shared.nodes());
        Call { request, control, board: *board, mover, started, reported: started, nodes_before }
    }

    /// Searches on other threads, while this one reports progress.
    fn run(&mut self, root: &Position, call: &mut Call<'_>) -> Option<Proof> {
        let threads = self.shared.settings.threads as usize;
        let mut scratches = std::mem::take(&mut self.scratches);
        scratches.resize_with(threads, || self.scratch());
        self.recall_moves(root, &mut scratches[0], &call.control);
        let last_node = call.nodes_before.saturating_add(call.request.nodes.unwrap_or(u64::MAX));
        let solved = StopFlag::new();
        let (shared, control) = (&self.shared, &call.control.or_flag(&solved));
        let (sender, results) = unbounded::<Option<Entry>>();
        let proof = std::thread::scope(|scope| {
            for (scratch, sender) in scratches.iter_mut().zip(std::iter::repeat_n(sender, threads))
            {
                scope.spawn(move || {
                    let mut dfpn = Dfpn::new(shared, scratch, control);
                    let entry = if threads == 1 {
                        dfpn.search_alone(root, last_node.saturating_sub(shared.nodes()))
                    } else {
                        dfpn.search_in_team(root, last_node)
                    };
                    sender.send(entry).ok();
                });
            }
            let _ends_the_others = solved.raise_on_drop();
            let mut proof = None;
            while proof.is_none() {
                match results.recv_deadline(call.reported + PROGRESS_INTERVAL) {
                    Ok(None) => {}
                    Ok(Some(entry)) => {
                        // The search stores only what it had to search for.
                        shared.store(root, &entry);
                        proof = root.proof(&entry);
                    }
                    Err(RecvTimeoutError::Timeout) => self.report(call),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            proof
        });
        self.scratches = scratches;
        proof
    }

    fn report(&self, call: &mut Call<'_>) {
        if let Some(observer) = &mut call.request.progress {
            observer(&Progress {
                nodes: self.shared.nodes() - call.nodes_before,
                elapsed: call.started.elapsed(),
                moves: self.moves(&call.board, call.mover),
                line: self.promising_line(&call.board, call.mover),
            });
        }
        call.reported = Instant::now();
    }
}
