//! The game between the player and the engine, turn by turn.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use super::command::{Command, HELP};
use super::console::Console;
use crate::board::{Color, Game, Move};
use crate::engine::{Candidate, Engine, FULL_STRENGTH, Player, Value};
use crate::files::{FileKind, check_replaceable};
use crate::record::Record;
use crate::study::{TextBoard, chance};

const HINTS: usize = 3;
const DEFAULT_FILE: &str = "game.sgf";

/// What to tell the player, or why a command was refused.
type Answer = Result<String, String>;

pub struct Table {
    pub game: Game,
    /// The record that the game goes on from, with its names, comments and variations.
    pub loaded: Record,
    pub human: Color,
    pub opponent: Engine,
    /// At full strength, whoever the opponent is.
    pub adviser: Engine,
    /// The flags that the opponent's settings do not tell.
    pub other_flags: String,
    pub console: Console,
    /// The game as it was last loaded or saved, and the file that it was saved in.
    pub saved: Game,
    pub file: Option<PathBuf>,
    /// The game as it was before each `undo` since the last new move.
    pub undone: Vec<Game>,
}

impl Table {
    pub fn play(mut self) -> io::Result<()> {
        let edges = ["top to bottom (the letters)", "left to right (the numbers)"][self.human];
        say(format!("You are {}, and join {edges}. Type a cell, or help.", self.human))?;
        say(self.advance())?;
        loop {
            let prompt = self.winner().map_or(self.human.to_string(), |_| "game over".to_owned());
            let Some(line) = self.console.ask(prompt)? else { break };
            let answer = match line.parse() {
                Ok(Command::Play(action)) => {
                    let played = self.take_turn(action);
                    // The stone is shown while the engine thinks about it.
                    if played.is_ok() && self.winner().is_none() {
                        say(self.draw(&[]))?;
                    }
                    played.map(|()| self.advance())
                }
                Ok(Command::Hint) => self.hint(),
                Ok(Command::Undo) => self.undo(),
                Ok(Command::Redo) => self.redo(),
                Ok(Command::Save { file, replace }) => self.save(file, replace),
                Ok(Command::Link) => Ok(Record::new(self.game.clone()).to_link()),
                Ok(Command::Board) => Ok(self.advance()),
                Ok(Command::New) => Ok(self.start_again()),
                Ok(Command::Help) => Ok(HELP.to_owned()),
                Ok(Command::Quit) => break,
                Err(why) => Err(why),
            };
            say(answer.unwrap_or_else(|why| format!("Sorry, {why}.")))?;
        }
        self.unsaved_link().map_or(Ok(()), say)
    }

    fn winner(&self) -> Option<Color> {
        match self.game.moves().last() {
            Some(&(loser, Move::Resign)) => Some(!loser),
            _ => self.game.board().winner(),
        }
    }

    fn may_swap(&self) -> bool {
        self.opponent.settings().game.allow_swap && self.game.can_swap(self.human)
    }

    fn still_open(&self) -> Result<(), String> {
        self.winner().map_or(Ok(()), |_| Err("the game is over; try undo, save or new".to_owned()))
    }

    fn take_turn(&mut self, action: Move) -> Result<(), String> {
        self.still_open()?;
        if action.is_swap() && !self.opponent.settings().game.allow_swap {
            return Err("this game has no swap rule".to_owned());
        }
        self.game.play(self.human, action).map_err(|why| why.to_string())?;
        self.undone.clear();
        Ok(())
    }

    /// Lets the engine move if it is its turn, and describes the game.
    fn advance(&mut self) -> String {
        let (color, mut notes) = (!self.human, Vec::new());
        if self.winner().is_none() && self.game.to_move() == color {
            let Self { console, opponent, game, .. } = self;
            let decision = console.think(|request| opponent.choose_move(game, color, request));
            game.play(color, decision.action).expect("the engine's move is legal");
            notes.push(match decision.action {
                Move::SwapPieces => {
                    format!("Toluene swaps: your stone is mirrored, and turns {color}.")
                }
                Move::Resign => "Toluene resigns.".to_owned(),
                action => format!("Toluene plays {action}."),
            });
        }
        notes.extend(match self.winner() {
            Some(winner) if winner == self.human => Some("You win.".to_owned()),
            Some(_) => Some("Toluene wins.".to_owned()),
            None => self.may_swap().then(|| "You may swap.".to_owned()),
        });
        self.draw(&[]) + &notes.join(" ")
    }

    fn draw(&self, hints: &[Candidate]) -> String {
        let last_move = match self.game.moves() {
            [.., (_, Move::Place(cell))] => Some(*cell),
            [(_, Move::Place(cell)), (_, Move::SwapPieces)] => Some(cell.transposed()),
            _ => None,
        };
        let board = TextBoard::new(self.game.board()).colored(self.console.colored);
        let marked = (1..).zip(hints).fold(board, |board, (rank, one)| board.mark(one.cell, rank));
        format!("\n{}\n", marked.last_move(last_move))
    }

    fn hint(&mut self) -> Answer {
        self.still_open()?;
        let Self { console, adviser, game, human, .. } = self;
        let decision = console.think(|request| adviser.choose_move(game, *human, request));
        if decision.action.is_swap() {
            return Ok("Swap: the first stone is too good to leave.".to_owned());
        }
        let mut candidates = decision.report.candidates.into_iter();
        if adviser.settings().game.allow_swap && game.can_be_swapped(*human) {
            let even = Vec::from_iter(candidates.next());
            let advice = "1 is the most even first stone; a stronger one would be swapped.";
            return Ok(self.draw(&even) + advice);
        }
        let mut hints: Vec<_> = candidates.next().into_iter().collect();
        let is_weighed = |one: &Candidate| one.visits > 0 && one.value != Value::Loss;
        hints.extend(candidates.filter(is_weighed).take(HINTS - 1));
        let describe = |(rank, one): (usize, &Candidate)| match one.value {
            Value::Win => format!("{rank}: {} wins", one.cell),
            Value::Loss => {
                format!("{rank}: {} holds out longest, but the game is lost to best play", one.cell)
            }
            Value::Estimate(_) => format!("{rank}: {} {}", one.cell, chance(one.value)),
        };
        Ok(self.draw(&hints) + &(1..).zip(&hints).map(describe).collect::<Vec<_>>().join("   "))
    }

    fn undo(&mut self) -> Answer {
        let is_own =
            |&(color, action): &(Color, Move)| color == self.human && action != Move::SwapSides;
        let own =
            self.game.moves().iter().rposition(is_own).ok_or("you have no move to take back")?;
        self.undone.push(self.game.clone());
        while self.game.moves().len() > own {
            self.game.undo();
        }
        Ok(self.advance())
    }

    fn redo(&mut self) -> Answer {
        self.game = self.undone.pop().ok_or("nothing was taken back")?;
        Ok(self.advance())
    }

    fn start_again(&mut self) -> String {
        let link = self.unsaved_link().map(|link| link + "\n").unwrap_or_default();
        self.game = Game::new(self.game.setup().size());
        self.loaded = Record::new(self.game.clone());
        (self.saved, self.file) = (self.game.clone(), None);
        self.undone.clear();
        link + &self.advance()
    }

    fn save(&mut self, file: Option<PathBuf>, replace: bool) -> Answer {
        let file = file.or(self.file.clone()).unwrap_or(DEFAULT_FILE.into());
        let name = file.display().to_string();
        if file.exists() && !replace && self.file.as_ref() != Some(&file) {
            return Err(format!("'{name}' exists; give another name, or replace it with save!"));
        }
        let mut record = self.loaded.clone();
        if record.game != self.game {
            (record.game, record.result) = (self.game.clone(), String::new());
        }
        if record.black.is_empty() && record.white.is_empty() {
            let mut names = ["Toluene"; 2];
            names[self.human] = "Human";
            [record.black, record.white] = names.map(String::from);
        }
        if let Some(winner) = self.winner().filter(|_| record.result.is_empty()) {
            let reason = if self.game.board().winner().is_none() { "Resign" } else { "" };
            record.result = format!("{}+{reason}", winner.letter());
        }
        check_replaceable(&file, FileKind::Other, &[])
            .and_then(|()| record.save(&file))
            .map_err(|error| format!("cannot save '{name}': {error}"))?;
        (self.saved, self.file) = (self.game.clone(), Some(file));
        Ok(format!("Saved '{name}'."))
    }

    /// A way back to a game that is about to be left.
    fn unsaved_link(&self) -> Option<String> {
        let is_at_risk = self.game != self.saved && !self.game.moves().is_empty();
        let (link, human) = (Record::new(self.game.clone()).to_link(), self.human);
        let flags = self.flags();
        is_at_risk
            .then(|| format!("To return to that game: toluene play --as {human}{flags} '{link}'"))
    }

    /// The flags for this opponent and swap rule.
    fn flags(&self) -> String {
        let settings = self.opponent.settings();
        let flags = [
            (settings.play.level != FULL_STRENGTH, format!(" --level {}", settings.play.level)),
            (settings.game.player == Player::AlphaBeta, " --player alphabeta".to_owned()),
            (!settings.game.allow_swap, " --no-swap".to_owned()),
            (true, self.other_flags.clone()),
        ];
        flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect()
    }
}

fn say(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", text.to_string().trim_end())
}
