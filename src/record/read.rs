//! From a file, bytes, text or a command line to a record: which kind it is, and who reads it.

use std::io;
use std::path::{self, Path};
use std::sync::Arc;

use super::fault::Fault;
use super::selection::Selection;
use super::surroundings::Surroundings;
use super::tree::Tree;
use super::words::{ARGUMENT_END, Word, begins_with_move, words};
use super::{
    MAX_BYTES, Record, RecordError, diagram, foreign, link, list, replay, sgf, variations,
};
use crate::board::{Move, Size};
use crate::files::read_bytes;

/// One game of a text, before its moves are checked.
pub(super) struct Parsed<'a> {
    pub tree: Tree,
    /// The moves up to a link's cursor.
    pub cursor: Option<usize>,
    pub is_sgf: bool,
    pub surroundings: Surroundings<'a>,
}

type Reader = for<'a> fn(&'a str, Selection) -> Result<Parsed<'a>, Fault<'a>>;

/// The selected part of a game.
pub(crate) struct Reading {
    pub record: Record,
    /// The number of moves in the whole game.
    pub moves: usize,
    /// What the text has beside the record.
    pub left_out: Option<&'static str>,
}

impl Reading {
    pub fn of_file(path: &Path, selection: Selection) -> Result<Self, RecordError> {
        let bytes = read_bytes(path, MAX_BYTES).map_err(|error| {
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            let advice = foreign::address(&path.to_string_lossy()).filter(|_| is_missing);
            advice.unwrap_or(error.into())
        })?;
        let mut reading = Self::of_bytes(&bytes, selection)?;
        if let (Some(rest), Some(source)) = (reading.left_out, &mut reading.record.source) {
            Arc::make_mut(source).part_of = Some((path::absolute(path)?, rest));
        }
        Ok(reading)
    }

    pub fn of_bytes(bytes: &[u8], selection: Selection) -> Result<Self, RecordError> {
        let (text, encoding, has_errors) = sgf::encoding(bytes).decode(bytes);
        let mut reading = Self::of_text(&text, selection)?;
        if has_errors {
            log::warn!(
                "some characters are not {}, and are replaced; give the record a CA with the \
                 standard name of its encoding, such as CA[windows-1252] or CA[Shift_JIS]",
                encoding.name()
            );
            reading.left_out = Some("characters in another encoding");
        }
        Ok(reading)
    }

    pub fn of_text(text: &str, selection: Selection) -> Result<Self, RecordError> {
        Self::of_any(text, selection, false)
    }

    /// Separate words of a command line, none of which may be skipped as prose.
    pub fn of_arguments(arguments: &[String], selection: Selection) -> Result<Self, RecordError> {
        // Only a list of several moves is a record of its own; single moves make one together.
        if let [first, later @ ..] = arguments
            && selection.after.or(selection.game).is_some()
            && list::has_several_moves(first)
        {
            let mut reading = Self::of_any(first, selection, !later.is_empty())?;
            return reading.play_arguments(later).map(|()| reading);
        }
        Self::of_any(&arguments.join(ARGUMENT_END), selection, arguments.len() > 1)
    }

    pub(super) fn of_sgf(text: &str) -> Result<Self, RecordError> {
        Self::by(sgf::read, text, Selection::default(), false)
    }

    fn of_any(text: &str, selection: Selection, is_strict: bool) -> Result<Self, RecordError> {
        let text = text.trim_start_matches('\u{feff}');
        let has_diagram = diagram::first(text).is_some_and(|it| !list::has_in_comment(text, it));
        if let Some(advice) = foreign::document(text).filter(|_| !has_diagram) {
            return Err(advice);
        }
        // SGF comes first, because its comments may quote anything.
        if sgf::next_game(text).is_some_and(|game| !list::has_in_comment(text, game)) {
            return Self::by(sgf::read, text, selection, is_strict);
        } else if has_diagram {
            return Self::by(diagram::read, text, selection, is_strict);
        }
        let unwrapped = link::unwrapped(text);
        if !link::find(&unwrapped).is_empty() {
            return Self::by(link::read, &unwrapped, selection, is_strict);
        }
        let is_list = begins_with_move(&words(text));
        match text.split_whitespace().find_map(foreign::address) {
            Some(advice) if !is_list => Err(advice),
            _ if !is_list && text.trim_start().starts_with('(') => {
                Self::by(sgf::read, text, selection, is_strict)
            }
            _ => Self::by(list::read, text, selection, is_strict),
        }
    }

    fn by(
        reader: Reader,
        text: &str,
        selection: Selection,
        is_strict: bool,
    ) -> Result<Self, RecordError> {
        let read = || {
            let parsed = reader(text, selection)?;
            let surroundings = parsed.surroundings;
            let later_moves = surroundings.later_moves(selection, is_strict)?;
            let mut reading = replay::main_line(parsed, text, selection.after)?;
            reading.left_out = surroundings.left_out();
            reading.play_words(text, &later_moves)?;
            Ok(reading)
        };
        read().map_err(|fault: Fault<'_>| fault.placed_in(text))
    }

    /// Plays the moves of a command line on the selected position.
    pub fn play_arguments(&mut self, arguments: &[String]) -> Result<(), RecordError> {
        let text = arguments.join(ARGUMENT_END);
        self.play_words(&text, &words(&text)).map_err(|fault| fault.placed_in(&text))
    }

    fn play_words<'a>(&mut self, text: &'a str, words: &[Word<'a>]) -> Result<(), Fault<'a>> {
        if words.is_empty() {
            return Ok(());
        }
        self.take_back_resignation();
        let Record { game, result, .. } = &mut self.record;
        let start = (game.to_move(), game.moves().len());
        let tree = variations::build(text, words, Size::default(), start)?.tree;
        for node in tree.main_line().map(|node| &tree[node]) {
            let Some((color, action)) = node.action else { continue };
            let number = game.moves().len() + 1;
            game.play(color, action).map_err(|why| {
                Fault::at(&text[node.place..], format!("illegal move {number}: {why}"))
            })?;
        }
        *result = tree[Tree::ROOT].text("RE");
        Ok(())
    }

    /// As in play, a resignation is then a result and not a move.
    pub fn without_resignation(mut self) -> Self {
        self.take_back_resignation();
        self
    }

    fn take_back_resignation(&mut self) {
        let Record { game, result, source, .. } = &mut self.record;
        while let Some(&(loser, Move::Resign)) = game.moves().last() {
            game.undo();
            replay::add_reason(result, loser, "Resign");
            if let Some(source) = source {
                Arc::make_mut(source).result.clone_from(result);
            }
        }
    }
}
