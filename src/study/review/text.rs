//! A review in words.

use std::fmt;

use super::reviewed_move::seen_by;
use super::{Review, ReviewedMove};
use crate::board::{Color, Move};
use crate::engine::Value;
use crate::study::TextBoard;
use crate::study::wording::{chance, name, spaced};

/// The characters in the bar that shows Black's win rate.
const BAR: usize = 20;

impl Review {
    /// The players of Black and White, after any swap of sides.
    pub(super) fn players(&self) -> [&str; 2] {
        let [first, second] = [&self.record.black, &self.record.white];
        let traded = self.moves.iter().any(|one| one.action == Move::SwapSides);
        if traded { [second, first] } else { [first, second] }
    }

    pub(super) fn conclusion(&self) -> String {
        match self.proved_from() {
            Some((winner, number)) => {
                format!("{}'s win is proved from move {number}.", name(winner))
            }
            None => "The result is not proved.".into(),
        }
    }

    /// What `toluene review` prints. With `colored`, the board has a terminal's colours.
    pub fn text(&self, colored: bool) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let [black, white] = self.players();
            for (title, text) in
                [("Black", black), ("White", white), ("Result", &self.record.result)]
            {
                if !text.is_empty() {
                    // A name must not be able to move the cursor or start a line.
                    writeln!(f, "{title:<8}{}", text.replace(char::is_control, " "))?;
                }
            }
            writeln!(f, "{}", TextBoard::new(self.record.game.board()).colored(colored))?;
            writeln!(f, "Move{:16}Black's win rate", "")?;
            let open = self.proved_from().map_or(self.moves.len(), |(_, number)| number);
            for (number, one) in self.numbered().take(open) {
                let filled = (one.for_black.win_rate() * BAR as f32).round() as usize;
                let (played, rate) =
                    (format!("{}{}", one.action, one.sign()), chance(one.for_black));
                let (letter, bar) = (one.color.letter(), "#".repeat(filled));
                writeln!(f, "{number:>4} {letter} {played:<13}{rate:>4} {bar:.<BAR$}")?;
            }
            if open < self.moves.len() {
                writeln!(f, "     and the same up to move {}", self.moves.len())?;
            }
            writeln!(f)?;
            for (number, one) in self.numbered().filter(|(_, one)| one.is_mistake) {
                writeln!(f, "Move {number}: {}", one.remark())?;
            }
            if !self.moves.iter().any(|one| one.is_mistake) {
                writeln!(f, "No mistake was found.")?;
            }
            writeln!(f, "{}", self.conclusion())
        })
    }
}

impl ReviewedMove {
    /// A mistake that loses this much win rate is a blunder.
    pub(super) fn is_blunder(&self) -> bool {
        self.is_mistake && self.loss >= 0.3
    }

    pub(super) fn sign(&self) -> &'static str {
        ["", "?", "??"][usize::from(self.is_mistake) + usize::from(self.is_blunder())]
    }

    /// Who is ahead after the move.
    pub(super) fn standing(&self) -> String {
        match self.for_black {
            Value::Win => "Black has a proved win.".into(),
            Value::Loss => "White has a proved win.".into(),
            value @ Value::Estimate(_) => format!("Black's win rate is {}.", chance(value)),
        }
    }

    /// What is wrong with a mistake. It is empty for any other move.
    pub(super) fn remark(&self) -> String {
        let Some(best) = self.best.as_ref().filter(|_| self.is_mistake) else {
            return String::new();
        };
        let side = if self.action == Move::SwapSides { !self.color } else { self.color };
        let (player, choice) = (name(self.color), best.moves[0]);
        let worth = |value, whom: &str| match value {
            Value::Win => "wins".to_owned(),
            Value::Loss => "loses".to_owned(),
            value @ Value::Estimate(_) => format!("gives {whom} {}", chance(value)),
        };
        let played = worth(seen_by(side, Color::Black, self.for_black), name(side));
        let better = worth(best.value, player);
        let line = if best.moves.len() > 1 {
            format!(" ({})", spaced(&best.moves))
        } else {
            String::new()
        };
        let reply =
            self.reply.as_ref().map(|reply| format!(" Punished by {}.", spaced(&reply.moves)));
        format!(
            "{player}'s {} {played}, but {choice} {better}{line}.{}",
            self.action,
            reply.unwrap_or_default()
        )
    }
}
