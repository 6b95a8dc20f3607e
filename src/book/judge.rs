//! One thread of a build: it turns a position into a line.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::key::Key;
use super::line::Line;
use super::{Plan, Score, Worth};
use crate::board::{Board, CellSet, Color};
use crate::control::Control;
use crate::inferior::FillKind;
use crate::knowledge::{Proof, Verdict, finishing_move};
use crate::mcts::{Candidate, Goal, Outcome, Pace, RootPosition, Search, Task, Value};
use crate::solver::{Scratch, Solver};

/// A key always has Black to move.
const MOVER: Color = Color::Black;

pub struct Judge<'a> {
    plan: &'a Plan,
    control: &'a Control,
    /// Shared by all threads, so that one proof helps the next.
    solver: &'a Solver,
    /// Emptied for each position: it stands for the solver of an engine in a game.
    novice: Solver,
    search: Search,
    scratches: Vec<Scratch>,
}

impl<'a> Judge<'a> {
    pub fn new(plan: &'a Plan, solver: &'a Solver, control: &'a Control) -> Self {
        let (novice, scratches) = (Solver::new(&plan.settings), vec![solver.scratch()]);
        Self { plan, control, solver, novice, search: Search::new(plan.network.clone()), scratches }
    }

    /// What the position adds to `known`, its line so far. None if the control said stop.
    pub fn judge(&mut self, key: &Key, known: &Line) -> Option<Line> {
        let board = key.board();
        if board.winner() == Some(!MOVER) {
            Some(Line { lost: true, ..Line::default() })
        } else if self.plan.prove {
            self.prove(board)
        } else {
            self.search(board, known)
        }
    }

    fn prove(&mut self, board: &Board) -> Option<Line> {
        let scratch = &mut self.scratches[0];
        self.novice.clear();
        let easy = self.novice.prove(scratch, board, MOVER, self.plan.easy_nodes, self.control);
        let proof =
            easy.or_else(|| self.solver.prove(scratch, board, MOVER, u64::MAX, self.control))?;
        Some(Line { hard: easy.is_none(), ..proved(board, &proof) })
    }

    fn search(&mut self, board: &Board, known: &Line) -> Option<Line> {
        let analyzer = &mut self.scratches[0].analyzer;
        let analysis = analyzer.analyze_board(board, MOVER, FillKind::Lasting, self.control)?;
        let consider = match analysis.verdict {
            Verdict::Proved(proof) => return Some(proved(board, &proof)),
            Verdict::Open(choices) => choices.consider,
        };
        let moves = consider - known.moves.iter().map(|score| score.cell).collect::<CellSet>();
        let others_lose = known.moves.iter().all(|score| score.worth == Worth::Loss);
        if moves.is_empty() {
            return Some(Line { lost: others_lose, ..Line::default() });
        }
        let task = Task {
            position: RootPosition { real: *board, filled: analysis.fill.board, mover: MOVER },
            moves,
            analysed: true,
            last_move: None,
            goal: Goal::Win,
            settings: &self.plan.settings,
            solver: self.solver,
            control: self.control,
            pace: Pace::Fixed,
            max_simulations: self.plan.settings.max_games,
            only_best_move: false,
        };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.plan.seed ^ board.fingerprint());
        let Outcome { report, proof } =
            self.search.run(&task, &mut self.scratches, &mut rng, &mut |_| {});
        if let Some(proof) = proof {
            return Some(proved(board, &proof));
        }
        let (best, others) = report.candidates.split_first()?;
        // The highest of several thin estimates is mostly luck, and would become the position's.
        let open = report.candidates.iter().filter(|one| matches!(one.value, Value::Estimate(_)));
        let cap = open.max_by_key(|one| one.visits).unwrap_or(best).value;
        let score = |one: &Candidate| match (Worth::from(one.value), Worth::from(cap)) {
            (own @ Worth::Estimate(_), cap @ Worth::Estimate(_)) => {
                Score::new(one.cell, own.min(cap), one.visits)
            }
            (own, _) => Score::new(one.cell, own, one.visits),
        };
        let tried = std::iter::once(best).chain(others.iter().filter(|one| one.visits > 0));
        let moves = tried.take(self.plan.width).map(score).collect();
        let lost = others_lose && report.value == Value::Loss;
        (!self.control.should_stop()).then_some(Line { lost, hard: false, moves })
    }
}

fn proved(board: &Board, proof: &Proof) -> Line {
    let lost = proof.winner() != MOVER;
    let win = if lost { None } else { finishing_move(board, proof) };
    Line {
        lost,
        hard: false,
        moves: Vec::from_iter(win.map(|cell| Score::new(cell, Worth::Win, 0))),
    }
}
