//! The solver as its users see it: whole solves, with a clock and as many threads as are asked for.

mod call;
mod request;
mod solution;

use std::sync::Arc;

use super::Settings;
use super::params::SolveParams;
use crate::board::{Board, CellSet, Color};
use crate::certificate::CertifyError;
use crate::knowledge::inferior::Inferior;
use crate::knowledge::{Mirror, Proof, finishing_move};
use crate::net::{Embedded, KernelChoice, Network};
use crate::solver::{Dfpn, Position, ProofStore};
use crate::workspace::Workspace;
use call::Call;
pub use request::{Progress, SolveRequest};
pub use solution::{MoveMap, Solution};

/// Proves positions, and remembers what it proved from one call to the next.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::{SolveRequest, Solver};
///
/// let (mut solver, board) = (Solver::new(&Settings::default()), Board::new(Size::square(6)?));
/// assert!(solver.solve(&board, Color::Black, SolveRequest::new()).nodes > 0);
/// assert_eq!(solver.solve(&board, Color::Black, SolveRequest::new()).nodes, 0);
/// solver.clear();
/// assert!(solver.solve(&board, Color::Black, SolveRequest::new()).nodes > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    dfpn: Dfpn,
    params: SolveParams,
    kernel: KernelChoice,
    /// One for each thread that has run.
    workspaces: Vec<Workspace>,
}

impl Solver {
    /// A solver that follows the `param_dfpn` settings, and `param_mohex kernel`.
    pub fn new(settings: &Settings) -> Self {
        let dfpn = Dfpn::new(&settings.dfpn, Embedded::Solver.network());
        Self {
            dfpn,
            params: settings.solve,
            kernel: settings.search.cpu.kernel,
            workspaces: Vec::new(),
        }
    }

    /// Orders moves by another network from now on. What is proved stays.
    pub fn set_network(&mut self, network: Network) {
        self.dfpn.network = network;
    }

    /// Empties the table. The database is left as it is.
    pub fn clear(&mut self) {
        self.dfpn.clear();
    }

    /// Sets the database that searches stop at and add their proofs to.
    #[cfg(feature = "database")]
    pub fn set_database(&mut self, database: Option<Arc<crate::solver::Database>>) {
        self.dfpn.store = database.map(|database| database as Arc<dyn ProofStore>);
    }

    /// Finds who wins `board` with `mover` to move.
    pub fn solve(&mut self, board: &Board, mover: Color, request: SolveRequest<'_>) -> Solution {
        let (dfpn, workspaces) = self.lend(self.params.threads as usize);
        let mut call = Call::new(dfpn, workspaces, (board, mover), request);
        let root = Position::root(dfpn.inferior(), board, mover);
        let proof = by_pairing(board, mover).or_else(|| call.solve(&root));
        let winning_move = proof
            .filter(|proof| proof.winner() == mover && board.winner().is_none())
            .and_then(|proof| finishing_move(board, &proof));
        let mut main_line = dfpn.main_line(board, mover);
        if winning_move.is_some() && main_line.first() != winning_move.as_ref() {
            main_line = Vec::from_iter(winning_move);
        }
        let winner = proof.map(|proof| proof.winner());
        Solution { winner, winning_move, main_line, nodes: call.nodes(), elapsed: call.elapsed() }
    }

    /// Solves the position after each move of `mover`, including those that knowledge would prune.
    pub fn winning_moves(
        &mut self,
        board: &Board,
        mover: Color,
        request: SolveRequest<'_>,
    ) -> MoveMap {
        let (dfpn, workspaces) = self.lend(self.params.threads as usize);
        let mut call = Call::new(dfpn, workspaces, (board, mover), request);
        let (mut winning, mut losing) = (CellSet::EMPTY, CellSet::EMPTY);
        let mut open = board.empty_cells();
        // If the position is lost, one proof settles every move.
        let root = Position::root(dfpn.inferior(), board, mover);
        let proof = by_pairing(board, mover).or_else(|| call.solve(&root));
        if proof.is_some_and(|proof| proof.winner() != mover) {
            losing = std::mem::take(&mut open);
        }
        let is_paired = |&cell: &_| {
            by_pairing(&board.with(mover, cell), !mover).is_some_and(|it| it.winner() == mover)
        };
        winning |= open.iter().filter(is_paired).collect();
        open -= winning;
        while let Some(cell) = open.first() {
            let child = Position::inner(dfpn.inferior(), &board.with(mover, cell), !mover);
            let Some(proof) = call.solve(&child) else { break };
            if proof.winner() == mover {
                winning.insert(cell);
            } else {
                losing |= open - proof.carrier();
            }
            open -= winning | losing;
        }
        MoveMap { winning, losing, open, nodes: call.nodes(), elapsed: call.elapsed() }
    }

    /// Solves the position, and returns a certificate of the result as text. It has passed
    /// [`toluene_checker::check`], which is what `toluene check` runs.
    ///
    /// A certificate has no rule for permanently inferior cells. So the first call empties the table,
    /// and the solver does without them from then on.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    /// use toluene::engine::Settings;
    /// use toluene::solver::{SolveRequest, Solver};
    ///
    /// let (mut solver, board) = (Solver::new(&Settings::default()), Board::new(Size::square(5)?));
    /// let certificate = solver.certify(&board, Color::Black, SolveRequest::new())?;
    /// assert_eq!(toluene_checker::check(certificate.as_bytes())?.winner, "black");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The request's limits were met first, or the proof does not fit a certificate.
    ///
    /// # Panics
    /// The checker refuses the certificate, which would be a bug.
    pub fn certify(
        &mut self,
        board: &Board,
        mover: Color,
        request: SolveRequest<'_>,
    ) -> Result<String, CertifyError> {
        self.certify_with(board, mover, None, request)
    }

    /// The same as [`Solver::certify`], without the solve if the `winner` is known. It panics if
    /// that winner is wrong.
    pub(crate) fn certify_with(
        &mut self,
        board: &Board,
        mover: Color,
        winner: Option<Color>,
        request: SolveRequest<'_>,
    ) -> Result<String, CertifyError> {
        self.keep_to_certifiable_fills();
        let (dfpn, workspaces) = self.lend(self.params.threads as usize);
        let mut call = Call::new(dfpn, workspaces, (board, mover), request);
        let root = Position::root(dfpn.inferior(), board, mover);
        let winner = match winner {
            _ if by_pairing(board, mover).is_some() => call.solve_without_pairing(&root)?,
            Some(winner) => winner,
            None => call.solve(&root).ok_or(CertifyError::Stopped)?.winner(),
        };
        call.certify(winner)
    }

    /// Drops all that a panic may have left half done.
    #[cfg(feature = "cli")]
    pub(crate) fn recover(&mut self) {
        self.clear();
        self.workspaces.clear();
    }

    /// Lets [`Solver::certify`] use what is solved from now on.
    pub(crate) fn keep_to_certifiable_fills(&mut self) {
        if !self.dfpn.inferior().is_clone_of(&Inferior::lasting()) {
            self.set_inferior(Inferior::lasting());
        }
    }

    /// The search itself, to step it or to read its table.
    pub(crate) fn dfpn(&self) -> &Dfpn {
        &self.dfpn
    }

    /// A workspace for a thread of the caller's own.
    pub(crate) fn new_workspace(&self) -> Workspace {
        Workspace::new(self.dfpn.inferior().clone(), self.kernel.kernel())
    }

    /// The search, and a workspace for each of `threads`.
    pub(super) fn lend(&mut self, threads: usize) -> (&Dfpn, &mut [Workspace]) {
        while self.workspaces.len() < threads {
            self.workspaces.push(self.new_workspace());
        }
        (&self.dfpn, &mut self.workspaces[..threads])
    }

    /// Catches up with settings that have changed since [`Solver::new`].
    pub(super) fn follow(&mut self, settings: &Settings) {
        if self.kernel != settings.search.cpu.kernel {
            self.workspaces.clear();
        }
        (self.params, self.kernel) = (settings.solve, settings.search.cpu.kernel);
        self.dfpn.set_params(&settings.dfpn);
    }

    /// Analyses with other inferior-cell patterns from now on.
    pub(super) fn set_inferior(&mut self, inferior: Inferior) {
        self.dfpn.set_inferior(inferior);
        self.workspaces.clear();
    }
}

/// A rectangle's pairing is looked for on the real board, because fill-in may hide it.
fn by_pairing(board: &Board, mover: Color) -> Option<Proof> {
    Mirror::of_large(board, mover).map(|mirror| mirror.proof())
}
