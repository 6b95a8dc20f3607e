//! The text around a record. Moves right after it are played on it, and prose is skipped, but moves
//! in the prose leave the position in doubt.

use nom::Offset;

use super::fault::Fault;
use super::selection::Selection;
use super::words::{Token, Word, begins_with_move, words};
use crate::board::Move;

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    /// The text above the first record, if that is the chosen one.
    pub before: &'a str,
    /// The text between the chosen record and the next.
    pub after: &'a str,
    pub has_other_games: bool,
}

impl<'a> Surroundings<'a> {
    /// The wanted one of `records`, which are slices of `text`, and what is around it.
    pub fn pick(
        text: &'a str,
        records: &[&'a str],
        selection: Selection,
    ) -> Result<(&'a str, Self), Fault<'a>> {
        let index = selection.index(records.len(), &text[text.len()..])?;
        let (record, start) = (records[index], text.offset(records[index]));
        let next = records.get(index + 1).map_or(text.len(), |next| text.offset(next));
        let before = &text[..if index == 0 { start } else { 0 }];
        let after = &text[start + record.len()..next];
        Ok((record, Self { before, after, has_other_games: records.len() > 1 }))
    }

    /// The words to play on the record. With `is_strict`, there may be no prose at all.
    pub fn later_moves(
        self,
        selection: Selection,
        is_strict: bool,
    ) -> Result<Vec<Word<'a>>, Fault<'a>> {
        if self.has_other_games && selection.game.is_none() {
            if is_strict {
                return Err(Fault::at(self.after, "another record follows; give one"));
            }
            log::warn!("there are several games, and the first is taken");
        }
        let (before, mut after) = (words(self.before), words(self.after));
        let later = if is_strict || begins_with_move(&after) { after.split_off(0) } else { vec![] };
        let mut prose = before.iter().chain(&after).filter(|word| word.is_content());
        if let Some(word) = listed_move(&before).or(listed_move(&after)) {
            let cause = "these moves stand apart from the record; put them right after it, or \
                         after a '#' if they are a comment";
            return Err(Fault::at(word.text, cause));
        } else if is_strict && let Some(word) = prose.next() {
            return Err(word.not_a_move());
        } else if prose.any(|word| word.text.chars().filter(|c| c.is_alphabetic()).count() > 1) {
            log::warn!("the text around the record is skipped");
        }
        Ok(later)
    }

    /// What a file would lose if only this record were saved in its place.
    pub fn left_out(self) -> Option<&'static str> {
        let has_text =
            [self.before, self.after].iter().any(|it| it.contains(char::is_alphanumeric));
        let other_text = has_text.then_some("text outside the record");
        self.has_other_games.then_some("other games").or(other_text)
    }
}

/// The first of two cells in a row, or a cell that has a line to itself. One cell in a sentence is
/// only mentioned.
fn listed_move<'a, 'w>(words: &'w [Word<'a>]) -> Option<&'w Word<'a>> {
    let is_cell = |word: &Word<'_>| matches!(word.token, Token::Move(_, Move::Place(_)));
    words.split(|word| word.token == Token::LineEnd).find_map(|line| {
        let is_read = |word: &&Word<'_>| matches!(word.token, Token::Move(..) | Token::Unknown);
        match &line.iter().filter(is_read).collect::<Vec<_>>()[..] {
            [only] => is_cell(only).then_some(*only),
            line => {
                line.windows(2).find(|two| is_cell(two[0]) && is_cell(two[1])).map(|two| two[0])
            }
        }
    })
}
