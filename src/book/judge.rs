//! One thread of a build. It searches or solves a position, and returns the entry for it.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::entry::BookEntry;
use super::key::Key;
use super::{BuildParams, Score, Worth};
use crate::board::{Board, CellSet, Color};
use crate::control::Control;
use crate::engine::{Limits, Searcher, Tools};
use crate::knowledge::inferior::FillKind;
use crate::knowledge::{Proof, Verdict, finishing_move};
use crate::search::playout::Currents;
use crate::search::{Candidate, Outcome, Priors, Root, RootPosition, Value};
use crate::solver::Solver;
use crate::workspace::Workspace;

/// A key always has Black to move.
const MOVER: Color = Color::Black;

pub struct Judge<'a> {
    params: &'a BuildParams,
    control: &'a Control,
    /// Shared by all threads, so that one proof helps the next.
    solver: &'a Solver,
    /// This solver is emptied before each position, like that of an engine in a game. A proof that
    /// it cannot find within `easy_nodes` is hard.
    fresh_solver: Solver,
    searcher: Searcher,
    workspaces: Vec<Workspace>,
}

impl<'a> Judge<'a> {
    pub fn new(params: &'a BuildParams, solver: &'a Solver, control: &'a Control) -> Self {
        let (fresh_solver, searcher) =
            (Solver::new(&params.settings), Searcher::new(params.network.clone()));
        let workspaces =
            (0..params.settings.search.threads()).map(|_| solver.new_workspace()).collect();
        Self { params, control, solver, fresh_solver, searcher, workspaces }
    }

    /// Searches or solves the position, and returns what to add to `known`, its entry so far.
    /// Returns None if the control said stop.
    pub fn judge(&mut self, key: &Key, known: &BookEntry) -> Option<BookEntry> {
        let board = key.board();
        if board.winner() == Some(!MOVER) {
            Some(BookEntry { lost: true, ..BookEntry::default() })
        } else if self.params.prove {
            self.prove(board)
        } else {
            self.search(board, known)
        }
    }

    fn prove(&mut self, board: &Board) -> Option<BookEntry> {
        let workspace = &mut self.workspaces[0];
        self.fresh_solver.clear();
        let easy = self.fresh_solver.dfpn().prove(
            workspace,
            board,
            MOVER,
            self.params.easy_nodes,
            self.control,
        );
        let proof = easy.or_else(|| {
            self.solver.dfpn().prove(workspace, board, MOVER, u64::MAX, self.control)
        })?;
        Some(BookEntry { hard: easy.is_none(), ..proved(board, &proof) })
    }

    fn search(&mut self, board: &Board, known: &BookEntry) -> Option<BookEntry> {
        let analyzer = &mut self.workspaces[0].analyzer;
        let analysis = analyzer.analyze_board(board, MOVER, FillKind::Lasting, self.control)?;
        let consider = match analysis.verdict {
            Verdict::Proved(proof) => return Some(proved(board, &proof)),
            Verdict::Open(choices) => choices.consider,
        };
        let moves = consider - known.moves.iter().map(|score| score.cell).collect::<CellSet>();
        let others_lose = known.moves.iter().all(|score| score.worth == Worth::Loss);
        if moves.is_empty() {
            return Some(BookEntry { lost: others_lose, ..BookEntry::default() });
        }
        let position = RootPosition { real: *board, filled: analysis.fill.board, mover: MOVER };
        let currents = Some(Currents::new(analyzer, moves, &mut Priors::new()).into());
        let root = Root { currents, ..Root::new(position, moves) };
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.params.seed ^ board.fingerprint());
        let (settings, workspaces) = (&self.params.settings, &mut self.workspaces);
        let mut tools =
            Tools { params: &settings.search, dfpn: self.solver.dfpn(), workspaces, rng };
        let mut limits = Limits::new(self.control.clone(), settings.limits.max_games);
        let Outcome { report, proof } = self.searcher.search(&root, &mut tools, &mut limits);
        if let Some(proof) = proof {
            return Some(proved(board, &proof));
        }
        let (best, others) = report.candidates.split_first()?;
        // The highest of several estimates from few visits is mostly luck, and negamax would make
        // it the value of the position. So no estimate may exceed that of the most visited move.
        let open = report.candidates.iter().filter(|one| matches!(one.value, Value::Estimate(_)));
        let cap = open.max_by_key(|one| one.visits).unwrap_or(best).value;
        let score = |one: &Candidate| match (Worth::from(one.value), Worth::from(cap)) {
            (own @ Worth::Estimate(_), cap @ Worth::Estimate(_)) => {
                Score::new(one.cell, own.min(cap), one.visits)
            }
            (own, _) => Score::new(one.cell, own, one.visits),
        };
        let tried = std::iter::once(best).chain(others.iter().filter(|one| one.visits > 0));
        let moves = tried.take(self.params.width).map(score).collect();
        let lost = others_lose && report.value == Value::Loss;
        (!self.control.should_stop()).then_some(BookEntry { lost, hard: false, moves })
    }
}

fn proved(board: &Board, proof: &Proof) -> BookEntry {
    let lost = proof.winner() != MOVER;
    let win = if lost { None } else { finishing_move(board, proof) };
    BookEntry {
        lost,
        hard: false,
        moves: Vec::from_iter(win.map(|cell| Score::new(cell, Worth::Win, 0))),
    }
}
