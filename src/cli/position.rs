//! The game or position that a command line names. Every subcommand that takes one flattens
//! [`PositionArgs`].

use std::fs::File;
use std::io::{self, BufRead, IsTerminal};
use std::num::NonZero;
use std::path::Path;

use anyhow::{Context, ensure};

use crate::board::{Board, Color, Game, Move, Size};
use crate::record::{Reading, Record, RecordError, Selection};

#[derive(clap::Args)]
pub struct PositionArgs {
    /// A game: a file, a HexWorld link, SGF text or the moves played; - is standard input
    #[arg(value_name = "RECORD|MOVE")]
    input: Vec<String>,
    /// Take this game of a file that has several, from 1 [default: the first]
    #[arg(long, value_name = "N", conflicts_with_all = ["black", "white"])]
    game: Option<NonZero<usize>>,
    /// Take the position after this many moves [default: all, or up to a link's cursor]
    #[arg(long, value_name = "N", conflicts_with_all = ["black", "white"])]
    after: Option<usize>,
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
    /// result and not among its moves. With no record and no size, it is read from standard input.
    pub fn record(&self) -> anyhow::Result<Record> {
        let mut record = if self.black.is_empty() && self.white.is_empty() {
            let Reading { record, moves, .. } = self.read()?;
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

    /// The same game; but with no record, an empty board, and standard input is left alone.
    pub fn game_or_new(&self) -> anyhow::Result<Game> {
        if self.input.is_empty() && self.size.is_none() {
            let board = Board::new(Size::default());
            return Ok(Game::from_setup(board, self.to_move.unwrap_or(Color::Black)));
        }
        Ok(self.record()?.game)
    }

    /// The file that the record comes from, if it does.
    pub fn file(&self) -> Option<&Path> {
        let [word] = &self.input[..] else { return None };
        let path = Path::new(word);
        let is_text = word == "-" || self.size.is_some() && word.parse::<Move>().is_ok();
        // A missing file is named as such, though `a1.sgf` begins like a list of moves.
        let is_name = !word.contains(['#', '(', '[', ' ']) && word.contains(['.', '/', '\\'])
            || [".sgf", ".hsgf", ".txt"].iter().any(|ending| word.ends_with(ending));
        (!is_text && (is_name || path.exists())).then_some(path)
    }

    /// Whether each argument is one move, on a board that is left to the default.
    pub fn is_moves_without_size(&self) -> bool {
        let all_moves = self.input.iter().all(|word| word.parse::<Move>().is_ok());
        all_moves && !self.input.is_empty() && self.size.is_none() && self.file().is_none()
    }

    fn read(&self) -> anyhow::Result<Reading> {
        let selection =
            Selection { game: self.game.map(NonZero::get), after: self.after, size: self.size };
        if let Some(path) = self.file() {
            let file = File::open(path).map_err(RecordError::from);
            let reading = file.and_then(|file| Record::select_from(file, selection));
            reading.with_context(|| format!("cannot load '{}'", path.display()))
        } else if self.input == ["-"] || self.input.is_empty() && self.size.is_none() {
            let mut stdin = io::stdin().lock();
            let is_meant = !self.input.is_empty() || !stdin.is_terminal();
            ensure!(
                is_meant && !stdin.fill_buf()?.is_empty(),
                "give one record (a file, a link, or text on standard input), or --size and moves"
            );
            Record::select_from(stdin, selection).context("cannot read standard input")
        } else {
            Record::select(&self.input.join(" "), selection)
                .context("the argument is neither a file nor a legal game")
        }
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
