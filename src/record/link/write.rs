//! From a game to a HexWorld link.

use crate::board::{Color, Game, Move};
use crate::record::Record;

impl Record {
    /// The game as a link to HexWorld's board. A link has no names, and its players alternate, so
    /// setup stones become moves, with passes where a colour moves twice.
    pub fn to_link(&self) -> String {
        let size = self.game.setup().size();
        let size = if size.is_square() { size.width().to_string() } else { size.to_string() };
        let (mut moves, mut turn) = (String::new(), Color::Black);
        for (color, action) in as_moves(&self.game) {
            if color != turn && action != Move::Resign {
                moves += ":p";
            }
            let (word, next) = match action {
                Move::Place(cell) => (cell.to_string(), !color),
                Move::SwapPieces => (":s".to_owned(), !color),
                Move::SwapSides => (":S".to_owned(), color),
                Move::Pass => (":p".to_owned(), !color),
                Move::Resign => continue,
            };
            moves += &word;
            turn = next;
        }
        if self.game.moves().is_empty() && turn != self.game.to_move() {
            moves += ":p";
        }
        format!("https://hexworld.org/board/#{size}c1,{moves}{}", self.link_ending())
    }

    fn link_ending(&self) -> &'static str {
        match (self.game.moves().last(), self.result.get(..3)) {
            (_, Some("W+F" | "W+T")) => ":fb",
            (_, Some("B+F" | "B+T")) => ":fw",
            (Some((Color::Black, Move::Resign)), _) => ":rb",
            (Some((Color::White, Move::Resign)), _) | (_, Some("B+R")) => ":rw",
            (_, Some("W+R")) => ":rb",
            _ => "",
        }
    }
}

/// The setup stones, in turn while both colours have some, and then the moves.
fn as_moves(game: &Game) -> Vec<(Color, Move)> {
    let stones =
        |color| (0..).zip(game.setup().stones(color)).map(move |(n, cell)| (n, color, cell));
    let mut setup: Vec<_> = Color::BOTH.into_iter().flat_map(stones).collect();
    setup.sort_unstable();
    let setup = setup.into_iter().map(|(_, color, cell)| (color, cell.into()));
    setup.chain(game.moves().iter().copied()).collect()
}
