//! What the player can type.

use std::env;
use std::path::PathBuf;
use std::str::FromStr;

use crate::board::Move;

pub const HELP: &str = "\
c3           put a stone there
swap         take over the first stone, mirrored in the long diagonal
hint         mark the best moves
undo         take back your last move, and the reply to it
redo         play them again
save [FILE]  save the game as SGF; save! also replaces a file from before
link         give the game as a HexWorld link
board        draw the board again
resign       give up this game
new          start another game
quit         leave; Ctrl-C and Ctrl-D leave too
While the engine thinks, Ctrl-C makes it move at once.";

pub enum Command {
    Play(Move),
    Hint,
    Undo,
    Redo,
    Save { file: Option<PathBuf>, replace: bool },
    Link,
    Board,
    New,
    Help,
    Quit,
}

impl FromStr for Command {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let word = word.to_ascii_lowercase();
        if let "save" | "save!" = word.as_str() {
            return Ok(Self::Save { file: path(rest), replace: word == "save!" });
        }
        Ok(match line.to_ascii_lowercase().as_str() {
            "hint" => Self::Hint,
            "undo" | "u" => Self::Undo,
            "redo" | "r" => Self::Redo,
            "link" => Self::Link,
            "board" | "" => Self::Board,
            "new" => Self::New,
            "help" | "?" => Self::Help,
            "quit" | "exit" | "q" => Self::Quit,
            "swap" | "swap-pieces" => Self::Play(Move::SwapPieces),
            "resign" => Self::Play(Move::Resign),
            cell => Self::Play(Move::Place(cell.parse().map_err(|_| {
                format!("'{}' is not a cell or a command; help lists them", line.escape_debug())
            })?)),
        })
    }
}

/// A file name as people type it to a shell: in quotes or not, and with `~` for the home folder.
fn path(typed: &str) -> Option<PathBuf> {
    let name = typed.trim().trim_matches(['"', '\'']);
    match name.strip_prefix("~/").zip(env::home_dir()) {
        Some((rest, home)) => Some(home.join(rest)),
        None => (!name.is_empty()).then(|| name.into()),
    }
}
