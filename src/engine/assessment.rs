//! What is known about the position to move in, before any simulation.

use super::limits::Limits;
use super::params::Evaluator;
use super::question::Question;
use super::thinker::Thinker;
use crate::board::{Board, Cell, CellSet};
use crate::knowledge::inferior::FillKind;
use crate::knowledge::{Analysis, Concession, Immediate, Mirror, Proof, Verdict};
use crate::search::playout::Currents;
use crate::search::{Goal, Priors, Root, RootPosition};

/// The shares of the time left that each step before the search may take.
const ANALYSIS_TIME_SHARE: f64 = 0.6;
const FOLLOW_UP_TIME_SHARE: f64 = 0.6;
/// The most positions spent on finding the next move of a result that is already proved.
const FOLLOW_UP_NODES: u64 = 20_000;

pub enum Assessment {
    Proved(Proof),
    /// The last search proved that this move wins.
    WonInTree(Cell),
    /// One of the root's moves wins, by last turn's proof, but the solver has not found which.
    WonInside(Root),
    Open(Root),
}

impl Thinker<'_> {
    /// The position must be unfinished.
    pub(super) fn assess(&mut self, question: &Question, limits: &Limits<'_>) -> Assessment {
        let Question { ref board, mover, .. } = *question;
        if let Some(moves) = question.restriction {
            return Assessment::Open(self.restricted(question, moves));
        } else if question.goal == Goal::EvenOpening {
            // An inferior move can be the most even one, so only rotated twins are left out.
            return Assessment::Open(root(
                question,
                board,
                board.size().distinct_openings().collect(),
            ));
        }
        let moves = match Immediate::of(board, mover) {
            Immediate::Proved(proof) => return Assessment::Proved(proof),
            Immediate::Choices(moves) => moves,
        };
        if !self.tools.params.uses_knowledge() {
            return Assessment::Open(self.unanalysed(question, moves));
        }
        let control = limits.control.share(ANALYSIS_TIME_SHARE);
        let analyzer = &mut self.tools.workspaces[0].analyzer;
        let open = match analyzer.analyze_board(board, mover, FillKind::Lasting, &control) {
            None => self.unanalysed(question, moves),
            Some(Analysis { verdict: Verdict::Proved(proof), .. }) => {
                return Assessment::Proved(proof);
            }
            Some(Analysis { fill, verdict: Verdict::Open(choices) }) => {
                let currents = (self.tools.params.tree.evaluator == Evaluator::Playouts)
                    .then(|| Currents::new(analyzer, choices.consider, &mut Priors::new()).into());
                let filled = self.reusable(question, &fill.board);
                Root { currents, ..root(question, &filled, choices.consider) }
            }
        };
        if let Some(mirror) = Mirror::of(board, mover).filter(|it| it.winner == mover) {
            return Assessment::Proved(mirror.proof());
        }
        if self.tools.params.tree.reuse_subtree
            && let Some(cell) = self.searcher.winning_move(board, mover)
        {
            return Assessment::WonInTree(cell);
        }
        self.follow_up(question, limits).unwrap_or(Assessment::Open(open))
    }

    /// Has the solver find the move of a position that was proved before, by a search that left no
    /// move for it. That is worth waiting for, so it may take a share of the hard limit. A hard
    /// proof of the book's may be out of reach, so it gets no more than a search would.
    fn follow_up(&mut self, question: &Question, limits: &Limits<'_>) -> Option<Assessment> {
        let (Question { board, mover, .. }, dfpn) = (question, self.tools.dfpn);
        let win = self.wins.recall(board, *mover);
        let (limit, nodes) = if win.is_some_and(|win| win.is_hard) {
            (&limits.control, FOLLOW_UP_NODES.min(limits.simulations))
        } else {
            (limits.hard_limit(), FOLLOW_UP_NODES)
        };
        let mut prove = |board: &Board| {
            let control = limit.share(FOLLOW_UP_TIME_SHARE);
            dfpn.prove(&mut self.tools.workspaces[0], board, *mover, nodes, &control)
        };
        if let Some(proof) = dfpn.known_winner(board, *mover).and_then(|_| prove(board)) {
            return Some(Assessment::Proved(proof));
        }
        let moves = win?.carrier & board.empty_cells();
        let concession = Concession::new(board, *mover, moves);
        match prove(concession.board()) {
            Some(proof) => concession.accept(proof).map(Assessment::Proved),
            None if moves.is_empty() || moves == board.empty_cells() => None,
            None => Some(Assessment::WonInside(root(question, board, moves))),
        }
    }

    /// A root without an analysis. The network has learned on filled boards, so it gets one.
    fn unanalysed(&self, question: &Question, moves: CellSet) -> Root {
        if self.tools.params.tree.evaluator == Evaluator::Network {
            let filled = self.filled(question);
            if let Immediate::Choices(moves) = Immediate::of(&filled, question.mover) {
                return root(question, &self.reusable(question, &filled), moves);
            }
        }
        root(question, &question.board, moves)
    }

    /// A root with exactly the caller's `moves`. It is filled in only if that leaves them all open.
    fn restricted(&self, question: &Question, moves: CellSet) -> Root {
        let filled = self.filled(question);
        let fits = filled.winner().is_none() && moves.is_subset(filled.empty_cells());
        let board = if fits { self.reusable(question, &filled) } else { question.board };
        Root { is_restricted: true, ..root(question, &board, moves) }
    }

    fn filled(&self, question: &Question) -> Board {
        self.tools.dfpn.inferior().filled(&question.board, FillKind::Lasting).board
    }

    /// `filled`, or the last tree's own fill if that lets its subtrees be reused.
    fn reusable(&self, question: &Question, filled: &Board) -> Board {
        let own = self.searcher.matching_fill(&question.board, question.mover, filled);
        own.filter(|_| self.tools.params.tree.reuse_subtree).unwrap_or(*filled)
    }
}

fn root(question: &Question, filled: &Board, moves: CellSet) -> Root {
    let Question { board: real, mover, goal, last_move, .. } = *question;
    Root { goal, last_move, ..Root::new(RootPosition { real, filled: *filled, mover }, moves) }
}
