//! What is known about the position to move in before any simulation, and play once it is proved.

use super::{Engine, Report, Value};
use crate::board::{Board, Cell, CellSet, Color};
use crate::control::Control;
use crate::inferior::FillKind;
use crate::knowledge::{Analysis, Immediate, Proof, Verdict, finishing_move};
use crate::mcts::Goal;
use crate::params::Evaluator;

/// The shares of the time left that each step before the search may take.
const FOLLOW_UP_TIME_SHARE: f64 = 0.6;
const ANALYSIS_TIME_SHARE: f64 = 0.6;
/// The most positions spent on finding the next move of a result that is already proved.
const FOLLOW_UP_NODES: u64 = 20_000;

/// What knowledge makes of the position to move in.
pub(super) enum Root {
    Proved(Proof),
    /// The last search proved that this move wins.
    WonInTree(Cell),
    Open {
        filled: Board,
        moves: CellSet,
        analysed: bool,
    },
}

impl Engine {
    /// The report on an unfinished position that `proof` decides.
    pub(super) fn decided(
        &mut self,
        board: &Board,
        mover: Color,
        proof: &Proof,
        control: &Control,
    ) -> Report {
        let wins = proof.winner() == mover;
        let best = if wins {
            finishing_move(board, proof)
        } else {
            self.scratches[0].analyzer.stubborn_move(board, proof, control)
        };
        Report::without_search(mover, Value::proved(wins), best)
    }

    /// A root without an analysis. The network has learned on filled boards, so it gets one.
    fn merely_filled(&self, board: &Board, mover: Color, moves: CellSet) -> Root {
        if self.settings.evaluator == Evaluator::Network {
            let fill = self.scratches[0].analyzer.inferior().filled(board, FillKind::Lasting);
            if let Immediate::Choices(moves) = Immediate::of(&fill.board, mover) {
                let filled = self.reusable(board, mover, &fill.board);
                return Root::Open { filled, moves, analysed: false };
            }
        }
        Root::Open { filled: *board, moves, analysed: false }
    }

    /// `filled`, or the last tree's own fill if that lets its subtrees be reused.
    fn reusable(&self, board: &Board, mover: Color, filled: &Board) -> Board {
        let own = self.search.matching_fill(board, mover, filled);
        own.filter(|_| self.settings.reuse_subtree).unwrap_or(*filled)
    }

    /// What is known about an unfinished position before any simulation. The next move of a proved
    /// result is worth waiting for until `patience` ends.
    pub(super) fn assess(
        &mut self,
        board: &Board,
        mover: Color,
        goal: Goal,
        [control, patience]: [&Control; 2],
    ) -> Root {
        let unanalysed = |moves| Root::Open { filled: *board, moves, analysed: false };
        if goal == Goal::EvenOpening {
            // An inferior move can be the most even one, so only rotated twins are left out.
            return unanalysed(board.size().distinct_openings().collect());
        }
        let moves = match Immediate::of(board, mover) {
            Immediate::Proved(proof) => return Root::Proved(proof),
            Immediate::Choices(moves) => moves,
        };
        if !self.settings.uses_knowledge() {
            return self.merely_filled(board, mover, moves);
        }
        let analysis = self.scratches[0].analyzer.analyze_board(
            board,
            mover,
            FillKind::Lasting,
            &control.share(ANALYSIS_TIME_SHARE),
        );
        let mut open = match analysis {
            None => self.merely_filled(board, mover, moves),
            Some(Analysis { verdict: Verdict::Proved(proof), .. }) => return Root::Proved(proof),
            Some(Analysis { fill, verdict: Verdict::Open(choices) }) => Root::Open {
                filled: self.reusable(board, mover, &fill.board),
                moves: choices.consider,
                analysed: true,
            },
        };
        if self.settings.reuse_subtree
            && let Some(cell) = self.search.proved_win(board, mover)
        {
            return Root::WonInTree(cell);
        }
        // The position may have been proved before, by a search that left no move for it.
        let stored = self.solver.known_winner(board, mover).map(|_| board.empty_cells());
        let remembered = self.last_wins[mover].and_then(|win| win.carrier_on(board, mover));
        for carrier in [stored, remembered].into_iter().flatten() {
            let conceded = board.with(!mover, board.empty_cells() - carrier);
            let control = patience.share(FOLLOW_UP_TIME_SHARE);
            if let Some(proof) = self.solver.prove(
                &mut self.scratches[0],
                &conceded,
                mover,
                FOLLOW_UP_NODES,
                &control,
            ) {
                return Root::Proved(proof);
            }
            // The solver has used the analyzer for other positions.
            if let Root::Open { analysed, .. } = &mut open {
                *analysed = false;
            }
        }
        let narrowed = remembered.filter(|carrier| !board.empty_cells().is_subset(*carrier));
        narrowed.map_or(open, |carrier| unanalysed(carrier & board.empty_cells()))
    }
}
