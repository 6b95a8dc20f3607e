//! The value of every position of a game, within one limit of time.
//!
//! The solver works back from the end for as long as it succeeds, and the search weighs the earlier
//! positions.

use std::time::Duration;

use crate::board::{Board, Cell, Color, Game, Move};
use crate::control::Control;
use crate::engine::{Engine, Request, Value};
use crate::solver::SolveRequest;
use crate::study::analysis::MAX_LINE;

/// The share of the time that the solver may take.
const SOLVER_SHARE: f64 = 0.4;

/// Moves from a position, with the players taking turns. See [`ReviewedMove`](super::ReviewedMove).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The value for the player who makes the first move.
    pub value: Value,
    /// At most twelve moves.
    pub moves: Vec<Move>,
}

impl Line {
    pub(super) fn new(value: Value, cells: &[Cell]) -> Self {
        Self { value, moves: cells.iter().take(MAX_LINE).map(|&cell| cell.into()).collect() }
    }
}

pub(super) struct Appraisal {
    pub board: Board,
    pub mover: Color,
    pub line: Option<Line>,
    /// Where a proof follows an estimate, this is the value that the search finds without proofs.
    /// The position before may be lost already, so the fall to a proved loss would overstate what
    /// the move gave away.
    pub estimate: Option<Value>,
}

impl Appraisal {
    pub(super) fn new(board: &Board, mover: Color) -> Self {
        Self { board: *board, mover, line: None, estimate: None }
    }

    fn is_proved(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.value.is_proved())
    }
}

/// The position before each move of `game`, and the last. `progress` is called once for each.
/// `flags` can only end the work early.
pub(super) fn weigh_positions(
    game: &Game,
    engine: &mut Engine,
    (time, flags): (Duration, &Control),
    mut progress: impl FnMut(),
) -> Vec<Appraisal> {
    let (moves, control) = (game.moves(), flags.or_after(time));
    let request = |time| Request::new().within(flags).time(time);
    let mut positions = positions(game);
    // A first stone may be weak on purpose, because of the swap rule. It is not judged.
    let first = usize::from(positions[0].board.occupied().is_empty() && !moves.is_empty());
    (0..first).for_each(|_| progress());

    let (mut open, solving) = (positions.len(), control.share(SOLVER_SHARE));
    while open > first {
        let line = won_as_played(&positions, moves, open - 1)
            .or_else(|| solve(engine, &positions[open - 1], &solving));
        let Some(line) = line else { break };
        open -= 1;
        positions[open].line = Some(line);
        progress();
    }
    for (done, position) in positions[first..open].iter_mut().enumerate() {
        let time = control.time_left().unwrap_or(time) / (open - first - done + 1) as u32;
        let report = engine.analyze(&position.board, position.mover, request(time));
        let cells = report.candidates.first().map_or(&[][..], |best| &best.line);
        position.line = Some(Line::new(report.value, cells));
        progress();
    }
    for index in (first..open).rev() {
        if let Some(line) = won_as_played(&positions, moves, index) {
            positions[index].line = Some(line);
        }
    }
    let (plain, share) = (engine.settings().search.without_proofs(), time / positions.len() as u32);
    for index in first + 1..positions.len() {
        if !positions[index - 1].is_proved() && positions[index].is_proved() {
            let Appraisal { board, mover, estimate, .. } = &mut positions[index];
            let time = control.time_left().unwrap_or(share).min(share);
            *estimate = Some(engine.analyze_with(&plain, board, *mover, request(time)).value);
        }
    }
    positions
}

fn positions(game: &Game) -> Vec<Appraisal> {
    let mut game = game.clone();
    let mut positions = vec![Appraisal::new(game.board(), game.to_move())];
    while let Some((mover, _)) = game.undo() {
        positions.push(Appraisal::new(game.board(), mover));
    }
    positions.reverse();
    positions
}

/// A position is won if the stone that was played there leaves the opponent a proved loss.
fn won_as_played(positions: &[Appraisal], moves: &[(Color, Move)], index: usize) -> Option<Line> {
    let (&(color, Move::Place(cell)), next) = (moves.get(index)?, &positions[index + 1]) else {
        return None;
    };
    let wins = next.mover != color && next.line.as_ref()?.value == Value::Loss;
    wins.then(|| Line::new(Value::Win, &[cell]))
}

fn solve(engine: &mut Engine, position: &Appraisal, control: &Control) -> Option<Line> {
    let request = SolveRequest::new().within(control);
    let solution = engine.solver_mut().solve(&position.board, position.mover, request);
    let winner = position.board.winner().or(solution.winner)?;
    Some(Line::new(Value::proved(winner, position.mover), &solution.main_line))
}
