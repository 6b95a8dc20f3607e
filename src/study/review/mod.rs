//! The review of a game: who is ahead after each move, and which moves gave that away.
//!
//! The solver works back from the end for as long as it succeeds, and the search weighs the earlier
//! positions. A move's loss is the fall in its player's win rate from before it to after it.

mod files;
#[cfg(test)]
mod tests;
mod text;

use std::time::Duration;

use super::analysis::MAX_LINE;
use crate::board::{Board, Cell, Color, Game, Move};
use crate::control::Control;
use crate::engine::{Engine, Request, Value};
use crate::record::Record;
use crate::solver::SolveRequest;

/// The share of the time that the solver may take.
const SOLVER_SHARE: f64 = 0.4;

/// How a game is to be reviewed.
pub struct ReviewParams {
    pub time: Duration,
    /// The least loss of win rate that is a mistake.
    pub threshold: f32,
    /// Whether the swap rule applied. A game with a swap shows that by itself.
    pub swap_rule: bool,
}

pub struct Review {
    record: Record,
    moves: Vec<Judged>,
}

struct Judged {
    color: Color,
    action: Move,
    /// The position after the move, and its value for Black.
    board: Board,
    for_black: Value,
    /// The engine's choice in its place.
    best: Option<Line>,
    loss: f32,
    is_mistake: bool,
}

/// Moves from a position, and their value for the player who makes the first.
#[derive(Clone)]
struct Line {
    value: Value,
    moves: Vec<Move>,
}

struct Position {
    board: Board,
    mover: Color,
    line: Option<Line>,
    /// Where a proof follows an estimate: the value that the search finds without proofs. The
    /// position before may be lost already, so the fall to a proved loss is no measure of the move.
    estimate: Option<Value>,
}

impl Position {
    fn new(board: &Board, mover: Color) -> Self {
        Self { board: *board, mover, line: None, estimate: None }
    }

    fn is_proved(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.value.is_proved())
    }
}

/// What `value`, which is for `of`, is for `color`.
fn seen_by(color: Color, of: Color, value: Value) -> Value {
    match value {
        _ if color == of => value,
        Value::Win => Value::Loss,
        Value::Loss => Value::Win,
        Value::Estimate(win_rate) => Value::Estimate(1.0 - win_rate),
    }
}

impl Review {
    /// Calls `progress` once for each position: that before each move, and the last.
    pub fn new(
        record: Record,
        engine: &mut Engine,
        params: &ReviewParams,
        mut progress: impl FnMut(),
    ) -> Self {
        let (moves, control) = (record.game.moves(), Control::default().or_after(params.time));
        let mut positions = positions(&record.game);
        // A first stone may be weak on purpose, because of the swap rule. It is not judged.
        let first = usize::from(positions[0].board.occupied().is_empty() && !moves.is_empty());
        (0..first).for_each(|_| progress());

        let (mut open, solving) = (positions.len(), control.share(SOLVER_SHARE));
        while open > first {
            let time = solving.time_left().unwrap_or(params.time);
            let position = &positions[open - 1];
            let line = won_as_played(&positions, moves, open - 1)
                .or_else(|| solve(engine, position, time));
            let Some(line) = line else { break };
            open -= 1;
            positions[open].line = Some(line);
            progress();
        }
        for (done, position) in positions[first..open].iter_mut().enumerate() {
            let time =
                control.time_left().unwrap_or(params.time) / (open - first - done + 1) as u32;
            let report = engine.analyze(&position.board, position.mover, Request::new().time(time));
            let cells = report.candidates.first().map_or(&[][..], |best| &best.line);
            position.line = Some(Line::new(report.value, cells));
            progress();
        }
        for index in (first..open).rev() {
            if let Some(line) = won_as_played(&positions, moves, index) {
                positions[index].line = Some(line);
            }
        }
        for index in first + 1..positions.len() {
            if !positions[index - 1].is_proved() && positions[index].is_proved() {
                let time = params.time / positions.len() as u32;
                let time = control.time_left().unwrap_or(time).min(time);
                positions[index].estimate = Some(estimate(engine, &positions[index], time));
            }
        }

        let may_swap =
            params.swap_rule && can_swap(&record.game) || moves.iter().any(|m| m.1.is_swap());
        let judge = |(index, &(_, action)): (usize, &(Color, Move))| {
            let [before, after] = [&positions[index], &positions[index + 1]];
            judge(before, action, after, may_swap && index == 1, params.threshold)
        };
        let moves = moves.iter().enumerate().map(judge).collect();
        Self { record, moves }
    }

    /// The winner, and the number of the move from which every position is proved to be that player's.
    fn proved_from(&self) -> Option<(Color, usize)> {
        let last = self.moves.last().map(|last| last.for_black).filter(|&last| last.is_proved())?;
        let proved = self.moves.iter().rev().take_while(|one| one.for_black == last).count();
        let winner = if last == Value::Win { Color::Black } else { Color::White };
        // A missed swap changes the winner, though no board shows it.
        let last_mistake = self.moves.iter().rposition(|one| one.is_mistake).unwrap_or(0);
        Some((winner, (self.moves.len() - proved).max(last_mistake) + 1))
    }

    /// The moves with their numbers.
    fn numbered(&self) -> impl Iterator<Item = (usize, &Judged)> {
        (1..).zip(&self.moves)
    }
}

impl Line {
    fn new(value: Value, cells: &[Cell]) -> Self {
        Self { value, moves: cells.iter().take(MAX_LINE).map(|&cell| cell.into()).collect() }
    }
}

fn positions(game: &Game) -> Vec<Position> {
    let mut game = game.clone();
    let mut positions = vec![Position::new(game.board(), game.to_move())];
    while let Some((mover, _)) = game.undo() {
        positions.push(Position::new(game.board(), mover));
    }
    positions.reverse();
    positions
}

fn can_swap(game: &Game) -> bool {
    let opening = matches!(game.moves(), [(Color::Black, Move::Place(_)), (Color::White, _), ..]);
    opening && game.setup().occupied().is_empty()
}

/// A position is won if the stone that was played there leaves the opponent a proved loss.
fn won_as_played(positions: &[Position], moves: &[(Color, Move)], index: usize) -> Option<Line> {
    let (&(color, Move::Place(cell)), next) = (moves.get(index)?, &positions[index + 1]) else {
        return None;
    };
    let wins = next.mover != color && next.line.as_ref()?.value == Value::Loss;
    wins.then(|| Line::new(Value::Win, &[cell]))
}

fn solve(engine: &mut Engine, position: &Position, time: Duration) -> Option<Line> {
    let request = SolveRequest::new().time(time);
    let solution = engine.solver_mut().solve(&position.board, position.mover, request);
    let winner = position.board.winner().or(solution.winner)?;
    Some(Line::new(Value::proved(winner, position.mover), &solution.main_line))
}

fn estimate(engine: &mut Engine, position: &Position, time: Duration) -> Value {
    let plain = engine.settings().search.without_proofs();
    engine.analyze_with(&plain, &position.board, position.mover, Request::new().time(time)).value
}

fn judge(
    before: &Position,
    action: Move,
    after: &Position,
    may_swap: bool,
    threshold: f32,
) -> Judged {
    let color = before.mover;
    let value = after.line.as_ref().expect("every position after a move has a line").value;
    // A player who swaps sides goes on with the other colour.
    let side = if action == Move::SwapSides { !color } else { color };
    let achieved = seen_by(side, after.mover, after.estimate.unwrap_or(value));
    let best = before.line.clone().map(|line| match seen_by(!color, color, line.value) {
        value if may_swap && value.win_rate() > 0.5 => {
            Line { value, moves: vec![if action.is_swap() { action } else { Move::SwapPieces }] }
        }
        _ => line,
    });
    let best = best.filter(|best| !best.moves.is_empty());
    // After the engine's own choice, a fall shows only that the search had missed something.
    let other = best.as_ref().filter(|best| best.moves[0] != action);
    let loss = other.map_or(0.0, |best| (best.value.win_rate() - achieved.win_rate()).max(0.0));
    let (for_black, is_mistake) = (seen_by(Color::Black, after.mover, value), loss >= threshold);
    Judged { color, action, board: after.board, for_black, best, loss, is_mistake }
}
