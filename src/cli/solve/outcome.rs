//! What a solve found, as text and as JSON.

use std::fmt::Display;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::suite::Case;
use crate::board::{CellSet, Color};
use crate::solver::{MoveMap, OpenMove, Solution};
use crate::study::{spaced, strings};

pub struct Outcome {
    pub case: Case,
    pub solution: Solution,
    /// The value of each move, if all winning moves were asked for.
    moves: Option<MoveMap>,
    /// The moves that are left to settle an unsolved position.
    candidates: Vec<OpenMove>,
}

impl Outcome {
    pub fn new(
        case: &Case,
        solution: Solution,
        moves: Option<MoveMap>,
        candidates: Vec<OpenMove>,
    ) -> Self {
        Self { case: case.clone(), solution, moves, candidates }
    }

    pub fn nodes(&self) -> u64 {
        self.solution.nodes + self.moves.as_ref().map_or(0, |moves| moves.nodes)
    }

    pub fn seconds(&self) -> f64 {
        let on_moves = self.moves.as_ref().map_or(Duration::ZERO, |moves| moves.elapsed);
        (self.solution.elapsed + on_moves).as_secs_f64()
    }

    pub fn is_complete(&self) -> bool {
        self.solution.winner.is_some() && self.moves.iter().all(|moves| moves.open.is_empty())
    }

    /// What the case says and the proof denies.
    pub fn conflict(&self) -> Option<String> {
        let Case { mover, winner, winning_moves, .. } = self.case;
        let losing = match &self.moves {
            _ if self.solution.winner == Some(!mover) => winning_moves,
            Some(moves) => winning_moves & moves.losing,
            None => CellSet::EMPTY,
        };
        match (winner, self.solution.winner) {
            (Some(listed), Some(proved)) if listed != proved => {
                Some(format!("the suite has {listed} winning"))
            }
            _ => (!losing.is_empty()).then(|| format!("the suite has {losing} winning")),
        }
    }

    /// The board, and a line for each fact.
    pub fn text(&self) -> String {
        let Solution { winner, winning_move, main_line, .. } = &self.solution;
        let facts = [
            ("To move", self.case.mover.to_string()),
            ("Winner", winner.map_or("unknown".to_owned(), |winner| winner.to_string())),
            ("Winning move", spaced(winning_move)),
            ("Main line", spaced(main_line)),
            ("Candidates", spaced(self.candidates.iter().map(|one| one.status.cell))),
            ("All winning", self.moves.as_ref().map(winning_list).unwrap_or_default()),
            ("Still open", self.moves.iter().map(|moves| moves.open.to_string()).collect()),
            ("Nodes", self.nodes().to_string()),
            ("Time", format!("{:.3} s", self.seconds())),
        ];
        let facts = facts.iter().filter(|(_, value)| !value.is_empty());
        let lines: Vec<_> = facts.map(|(name, value)| format!("{name:<14}{value}")).collect();
        format!("{}\n\n{}", self.case.board, lines.join("\n"))
    }

    /// One line of a table.
    pub fn row(&self, name_width: usize) -> String {
        let winner = self.solution.winner.map_or("unknown".to_owned(), |winner| winner.to_string());
        let mut moves = match &self.moves {
            Some(moves) if moves.open.is_empty() => moves.winning.to_string(),
            Some(moves) => format!("{} ({} still open)", moves.winning, moves.open.len()),
            None => strings(self.solution.winning_move).concat(),
        };
        moves.extend(self.conflict().map(|conflict| format!("  WRONG: {conflict}")));
        let (name, nodes, seconds) = (&self.case.name, self.nodes(), self.seconds());
        let row = format!(
            "{name:<name_width$}  {winner:<7} {nodes:>10} nodes {seconds:>9.3} s  {}",
            moves.trim()
        );
        row.trim_end().to_owned()
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = json!({
            "size": self.case.board.size().to_string(),
            "black": strings(self.case.board.stones(Color::Black)),
            "white": strings(self.case.board.stones(Color::White)),
            "to_move": name(Some(self.case.mover)),
            "winner": name(self.solution.winner),
            "winning_move": name(self.solution.winning_move),
            "main_line": strings(&self.solution.main_line),
            "nodes": self.nodes(),
            "seconds": self.seconds(),
        });
        if self.solution.winner.is_none() {
            object["candidates"] = self.candidates.iter().map(candidate_json).collect();
        }
        if let Some(moves) = &self.moves {
            object["winning_moves"] = strings(moves.winning).into();
            object["losing_moves"] = strings(moves.losing).into();
            object["open_moves"] = strings(moves.open).into();
        }
        if !self.case.name.is_empty() {
            object["name"] = self.case.name.as_str().into();
        }
        if let Some(conflict) = self.conflict() {
            object["wrong"] = conflict.into();
        }
        object.serialize(serializer)
    }
}

fn candidate_json(OpenMove { status, board }: &OpenMove) -> Value {
    json!({
        "move": status.cell.to_string(),
        "proof": status.proof,
        "disproof": status.disproof,
        "nodes": status.work,
        "black": strings(board.stones(Color::Black)),
        "white": strings(board.stones(Color::White)),
    })
}

fn winning_list(moves: &MoveMap) -> String {
    match (moves.winning.is_empty(), moves.open.is_empty()) {
        (true, true) => "none".to_owned(),
        (true, false) => "none so far".to_owned(),
        (false, _) => moves.winning.to_string(),
    }
}

fn name(item: Option<impl Display>) -> Value {
    item.map(|item| item.to_string()).into()
}
