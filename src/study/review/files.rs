//! A review as annotated SGF, as JSON and as a web page.

use serde_json::json;

use super::{Line, Review, ReviewedMove};
use crate::board::{Board, Color};
use crate::record::{Merged, Tree};
use crate::study::page::self_contained;
use crate::study::wording::{rounded, strings};

impl Review {
    /// The game with a comment on each move, and a variation beside each mistake.
    pub fn sgf(&self) -> String {
        let Merged { mut tree, line, .. } = self.record.merged();
        tree[Tree::ROOT].comment(&self.conclusion());
        for (one, &[parent, node]) in self.moves.iter().zip(line.array_windows()) {
            tree[node].comment(format!("{} {}", one.standing(), one.remark()).trim_end());
            if let Some(best) = one.best.as_ref().filter(|_| one.is_mistake) {
                // A mark that the record came with is its author's, and stays.
                if !["BM", "TE", "DO", "IT"].iter().any(|mark| tree[node].has(mark)) {
                    tree[node].set("BM", [1 + u8::from(one.is_blunder())]);
                }
                let colors = [one.color, !one.color].into_iter().cycle();
                colors
                    .zip(&best.moves)
                    .fold(parent, |at, (color, &action)| tree.play(at, color, action));
            }
        }
        tree.into_sgf()
    }

    /// What `toluene review --json` prints.
    pub fn json(&self) -> serde_json::Value {
        let line = |line: &Line| {
            json!({
                "move": line.moves[0].to_string(),
                "win_rate": rounded(line.value.win_rate()),
                "proved": line.value.is_proved(),
                "line": strings(&line.moves),
            })
        };
        let judged = |(number, one): (usize, &ReviewedMove)| {
            json!({
                "number": number,
                "color": one.color.to_string(),
                "move": one.action.to_string(),
                "black_win_rate": rounded(one.for_black.win_rate()),
                "proved": one.for_black.is_proved(),
                "loss": rounded(one.loss),
                "mistake": one.is_mistake,
                "best": one.best.as_ref().map(line),
                "reply": one.reply.as_ref().map(line),
            })
        };
        let ([black, white], proved) = (self.players(), self.proved_from());
        json!({
            "version": 1,
            "size": self.record.game.setup().size().to_string(),
            "black": black,
            "white": white,
            "result": self.record.result,
            "comment": self.record.comment,
            "winner": proved.map(|(winner, _)| winner.to_string()),
            "proved_from": proved.map(|(_, number)| number),
            "moves": self.numbered().map(judged).collect::<Vec<_>>(),
        })
    }

    /// A web page that needs no other file. Its script puts the record's text into text nodes only.
    pub fn html(&self) -> String {
        let step = |board: &Board, one: Option<&ReviewedMove>| {
            json!({
                "width": board.size().width(),
                "height": board.size().height(),
                "black": strings(board.stones(Color::Black)),
                "white": strings(board.stones(Color::White)),
                "standing": one.map(ReviewedMove::standing),
                "remark": one.map(ReviewedMove::remark),
            })
        };
        let setup = self.record.game.setup();
        let later = self.moves.iter().map(|one| step(&one.board, Some(one)));
        let steps: Vec<_> = [step(setup, None)].into_iter().chain(later).collect();
        let data = json!({
            "review": self.json(),
            "conclusion": self.conclusion(),
            "steps": steps,
        });
        self_contained(&data)
    }
}
