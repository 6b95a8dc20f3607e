//! The game or position that a command line names. Every subcommand that takes one flattens
//! [`PositionArgs`].

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::Path;

use anyhow::{Context, ensure};

use super::piped;
use crate::board::{Board, Color, Game, Move, Size};
use crate::record::{Reading, Record, RecordError, Selection};

const GIVE_A_RECORD: &str =
    "give one record (a file, a link, or text on standard input), or --size and moves";

#[derive(clap::Args)]
pub struct PositionArgs {
    /// A game (a file, a link, SGF text, or - for standard input), then any moves to play on it
    #[arg(value_name = "RECORD|MOVE")]
    input: Vec<String>,
    /// Take this game of a file that has several, from 1 [default: the first]
    #[arg(long, value_name = "N", conflicts_with_all = ["black", "white"])]
    game: Option<NonZero<usize>>,
    /// Take the position after this many moves [default: all, or up to a link's cursor]
    #[arg(long, value_name = "N", conflicts_with_all = ["black", "white"])]
    pub after: Option<usize>,
    /// The board, such as 7 or 7x5, if the record does not state it [default: 11]
    #[arg(long)]
    pub size: Option<Size>,
    /// Black's stones, in place of moves
    #[arg(long, value_name = "CELLS", requires = "size", conflicts_with = "input")]
    black: Vec<String>,
    /// White's stones, in place of moves
    #[arg(long, value_name = "CELLS", requires = "size", conflicts_with = "input")]
    white: Vec<String>,
    /// The player to move [default: next in turn; with stones, White if Black has more]
    #[arg(long, value_name = "COLOR")]
    to_move: Option<Color>,
}

impl PositionArgs {
    /// The game up to the chosen move. Its `to_move` obeys `--to-move`, and a resignation is in its
    /// result and not among its moves. If the arguments name no game, standard input may.
    pub fn record(&self) -> anyhow::Result<Record> {
        if self.size.is_none() && !self.is_named() {
            ensure!(!io::stdin().is_terminal(), GIVE_A_RECORD);
            return self.record_from(Some(piped::read()?));
        }
        self.record_or_new()
    }

    /// The same; but with no record anywhere, the usual empty board.
    pub fn record_or_new(&self) -> anyhow::Result<Record> {
        if !self.is_named() {
            return self.record_from(piped::read_if_any()?);
        } else if !self.is_stdin() {
            piped::refuse_any()?;
        }
        self.record_of_arguments()
    }

    /// The same, but none if neither the arguments nor standard input say anything.
    pub fn record_if_any(&self) -> anyhow::Result<Option<Record>> {
        if self.is_named() || self.size.is_some() || self.to_move.is_some() {
            return self.record_or_new().map(Some);
        }
        piped::read_if_any()?.map(|bytes| self.record_from(Some(bytes))).transpose()
    }

    /// The same, for a command that has another use for standard input.
    pub fn record_of_arguments(&self) -> anyhow::Result<Record> {
        self.record_from(None)
    }

    fn record_from(&self, piped: Option<&[u8]>) -> anyhow::Result<Record> {
        let mut record = if self.black.is_empty() && self.white.is_empty() {
            let Reading { record, moves, .. } = self.read(piped)?.without_resignation();
            let after = self.after.unwrap_or_default();
            ensure!(after <= moves, "--after {after} is past the end: the game has {moves} moves");
            record
        } else {
            let stones = [&self.black, &self.white].map(|cells| cells.join(" "));
            let board = board_with(self.size.unwrap_or_default(), [&stones[0], &stones[1]])?;
            Record::new(Game::from_setup(board, board.next_by_count()))
        };
        if let Some(mover) = self.to_move.filter(|&mover| mover != record.game.to_move()) {
            record.game = Game::from_setup(*record.game.board(), mover);
        }
        Ok(record)
    }

    fn is_named(&self) -> bool {
        !(self.input.is_empty() && self.black.is_empty() && self.white.is_empty())
    }

    fn is_stdin(&self) -> bool {
        self.input.first().is_some_and(|word| ["-", "/dev/stdin", "/dev/fd/0"].contains(&&**word))
    }

    /// The file that the record comes from, if it does.
    pub fn file(&self) -> Option<&Path> {
        let word = self.input.first()?;
        let path = Path::new(word);
        let is_alone = self.size.is_none() && self.input.len() == 1;
        let is_text = self.is_stdin() || !is_alone && word.parse::<Move>().is_ok();
        // A missing file is named as such, though `a1.sgf` begins like a list of moves.
        let is_name = !word.contains(['#', '%', '(', '[', '{', ' ', '\n'])
            && word.contains(['.', '/', '\\'])
            && word.split('.').next().is_none_or(|number| number.parse::<u16>().is_err())
            || [".sgf", ".hsgf", ".txt"].iter().any(|ending| word.ends_with(ending));
        (!is_text && (is_name || path.exists())).then_some(path)
    }

    /// Whether each argument is one move, on a board that is left to the default.
    pub fn is_moves_without_size(&self) -> bool {
        let all_moves = self.input.iter().all(|word| word.parse::<Move>().is_ok());
        all_moves && !self.input.is_empty() && self.size.is_none() && self.file().is_none()
    }

    fn read(&self, piped: Option<&[u8]>) -> anyhow::Result<Reading> {
        let selection =
            Selection { game: self.game.map(NonZero::get), after: self.after, size: self.size };
        let piped = if self.is_stdin() { Some(piped::read()?) } else { piped };
        let mut reading = if let Some(path) = self.file() {
            let reading = if path.exists() && !path.is_file() {
                let bytes = piped::read_named(path).map_err(RecordError::from);
                bytes.and_then(|bytes| Reading::of_bytes(bytes, selection))
            } else {
                Reading::of_file(path, selection)
            };
            reading.with_context(|| format!("cannot load '{}'", path.display()))?
        } else if let Some(bytes) = piped {
            ensure!(!bytes.is_empty(), GIVE_A_RECORD);
            Reading::of_bytes(bytes, selection).context("cannot read standard input")?
        } else {
            let size = self.size.or(self.input.is_empty().then(Size::default));
            return Reading::of_arguments(&self.input, Selection { size, ..selection })
                .context("the argument is neither a file nor a legal game");
        };
        let moves = self.input.get(1..).unwrap_or_default();
        reading.play_arguments(moves).context("cannot play the moves after the record")?;
        Ok(reading)
    }
}

/// The words of a list with spaces or commas between them.
pub fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

/// A board from the lists of Black's and White's stones.
pub fn board_with(size: Size, stones: [&str; 2]) -> anyhow::Result<Board> {
    let mut board = Board::new(size);
    for color in Color::BOTH {
        for word in words(stones[color]) {
            board.place(color, word.parse()?)?;
        }
    }
    Ok(board)
}
