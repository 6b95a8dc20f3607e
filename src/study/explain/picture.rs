//! An explanation as a picture, or as the data for one.

use serde_json::json;

use super::Explanation;
use super::alternatives::outermost;
use crate::board::{Cell, CellSet, Color};
use crate::knowledge::connect::{Link, Rule};
use crate::study::svg_board::{Mark, STONES, SvgBoard};
use crate::study::wording::{name, strings};

/// The parts of the connection take these in turn.
const TINTS: [&str; 3] = ["#a5cdf0", "#b3e0b0", "#dcc2f0"];
const KEY: &str = "#e8590c";

impl Explanation {
    /// The board with the key, the connection and the threats, and a legend.
    pub fn svg(&self) -> String {
        let (winner, loser) = (self.winner, !self.winner);
        let mut picture = SvgBoard::new(&self.board);
        picture.note(None, self.headline());
        let mut layer = |cells: CellSet, mark: Mark, meaning: &str| {
            cells.iter().for_each(|cell| picture.mark(cell, mark.clone()));
            cells.first().inspect(|_| picture.note(Some(mark), meaning));
        };
        layer(CellSet::from_iter(self.key), Mark::Ring(KEY), "Key");
        if let Some((_, must_play)) = self.danger {
            let meaning = format!("{}'s must-play, before the key", name(winner));
            layer(must_play & self.board.empty_cells(), Mark::Dashes, &meaning);
        }
        layer(self.must_play, Mark::Ring(STONES[loser]), &format!("{}'s must-play", name(loser)));
        layer(self.threats, Mark::Triangle(loser), &format!("{}'s threats", name(loser)));
        for color in Color::BOTH {
            layer(
                self.fill.captured[color],
                Mark::Dot(color),
                &format!("Captured by {}", name(color)),
            );
        }
        layer(self.fill.dead, Mark::Cross, "Dead");
        let paired = self.draw_link(&mut picture);
        self.draw_alternatives(&mut picture, paired);
        picture.to_string()
    }

    /// Numbers each move of the loser with the alternative that answers it, unless a pair does.
    fn draw_alternatives(&self, picture: &mut SvgBoard, paired: CellSet) {
        for ((tries, part), number) in outermost(&self.link).into_iter().zip(1_usize..) {
            let (cells, mark) = (tries - paired, Mark::Label(number.to_string()));
            cells.iter().for_each(|cell| picture.mark(cell, mark.clone()));
            if let Some(key) = part.key.filter(|_| !cells.is_empty()) {
                picture.note(Some(mark), format!("Alternative {number}: answer these at {key}"));
            }
        }
    }

    /// The links that lead from one edge to the other, and the pairs that are known in them.
    fn parts_and_pairs(&self) -> (Vec<Link>, Vec<[Cell; 2]>) {
        let whole = if self.link.rule == Rule::Captured { &self.link.parts[0] } else { &self.link };
        let mut parts: Vec<Link> = whole.clone().into_series();
        parts.retain(|part| !part.carrier.is_empty());
        let of_parts = || parts.iter().filter_map(|part| part.pairs.clone()).flatten().collect();
        let pairs = self.link.pairs.clone().unwrap_or_else(of_parts);
        (parts, pairs)
    }

    /// What the picture shows of the connection, for a program to draw.
    pub fn json(&self) -> serde_json::Value {
        let (parts, pairs) = self.parts_and_pairs();
        json!({
            "winner": self.winner.to_string(),
            "key": self.key.map(|key| key.to_string()),
            "carrier": strings(self.link.carrier),
            "parts": parts.iter().map(|part| strings(part.carrier)).collect::<Vec<_>>(),
            "pairs": pairs.iter().map(strings).collect::<Vec<_>>(),
            "answers": self.answers.iter().map(strings).collect::<Vec<_>>(),
        })
    }

    /// Returns the cells that it has tied in pairs.
    fn draw_link(&self, picture: &mut SvgBoard) -> CellSet {
        let (parts, pairs) = self.parts_and_pairs();
        // A cell keeps its first tint, so the whole carrier adds only what no part has.
        let carriers = parts.iter().map(|part| part.carrier).zip(TINTS.into_iter().cycle());
        for (cells, tint) in carriers.chain([(self.link.carrier, TINTS[0])]) {
            cells.iter().for_each(|cell| picture.mark(cell, Mark::Tint(tint.into())));
        }
        if !self.link.carrier.is_empty() {
            let meaning =
                if parts.len() > 1 { "Carrier, with a tint for each part" } else { "Carrier" };
            picture.note(Some(Mark::Tint(TINTS[0].into())), meaning);
        }
        for &[first, second] in &pairs {
            picture.mark(first, Mark::Tie(second));
        }
        if !pairs.is_empty() {
            picture.note(Some(Mark::Tie(Cell::at(0, 0))), "Pair: answer one cell on the other");
        }
        pairs.into_iter().flatten().collect()
    }
}
