//! HexWorld links: `#`, the size and display options, the moves up to the cursor, and those after.

use super::Record;
use super::fault::Fault;
use super::selection::{Reading, Selection};
use super::words::{replay, words};
use crate::board::{Color, Game, Move};

/// The links in a text, without the punctuation around them.
pub fn links(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "<>()[]\"'".contains(c));
    let is_link = |word: &&str| word.to_ascii_lowercase().contains("hexworld.org");
    words.filter(is_link).map(|link| link.trim_end_matches(['.', ';', '!', '?']))
}

pub fn read(text: &str, selection: Selection) -> Result<Reading, Fault<'_>> {
    let link = selection.pick(&links(text).collect::<Vec<_>>())?;
    let Some((_, fragment)) = link.split_once('#') else {
        return Err(Fault::at(link, "the link holds no game: it has no '#'"));
    };
    let mut fields = fragment.splitn(3, ',');
    let [header, played, undone] = [(); 3].map(|()| fields.next().unwrap_or_default());
    let digits = header.find(|c: char| !c.is_ascii_digit() && c != 'x');
    let (size, options) = header.split_at(digits.unwrap_or(header.len()));
    // Moves in this field would otherwise pass for options, and be lost.
    if options.contains(|c: char| !c.is_ascii_digit() && !"rmnc".contains(c)) {
        return Err(Fault::at(options, "expected display options (r, m, n, c) and then a comma"));
    }
    let size = match size {
        "" => selection.size.unwrap_or_default(),
        word => selection.agree_on(word.parse().map_err(|error| Fault::at(word, error))?, word)?,
    };
    let mut moves = words(played)?;
    let cursor = moves.iter().filter(|word| word.action != Move::Resign).count();
    moves.extend(words(undone)?);
    let reading = replay(&moves, size, selection.after.or(Some(cursor)))?;
    if selection.after.is_none() && !reading.is_whole {
        log::warn!("the link is read to its cursor, after move {cursor} of {}", reading.moves);
    }
    Ok(reading)
}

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
