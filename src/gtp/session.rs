//! The state that commands share, and the loop that runs them.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::call::{Call, DONE, Reply, Signals};
use super::clocks::Clocks;
use super::framing::{self, Line};
use super::handlers::kata::KataParams;
use super::handlers::solver::use_database;
use super::{Coordinates, commands, input};
use crate::board::{Board, Color, Game, Size};
use crate::book::Source;
use crate::engine::{Engine, Overtime, Report, Settings};
use crate::files::read_text;
use crate::knowledge::inferior::{Inferior, LoadError};
use crate::record::Record;
use crate::solver::Database;

const MAX_SCRIPT_BYTES: u64 = 1 << 20;
const MAX_SCRIPT_DEPTH: usize = 8;

/// An engine, and the game that one client plays with it.
pub struct Session {
    pub(super) name: String,
    pub(super) engine: Engine,
    pub(super) seed: u64,
    /// The game, with the names and result that `savesgf` will write.
    pub(super) record: Record,
    pub(super) clocks: Clocks,
    pub(super) last_search: Option<Report>,
    /// The position after the engine's last move, if it is still to be decided.
    pub(super) awaits_reply: Option<(Board, Color)>,
    /// The solved positions, which the engine's solver shares.
    pub(super) database: Option<Arc<Database>>,
    /// Is told of each database that is opened.
    pub on_database: fn(&Arc<Database>),
    /// The scripts, records and log that have been used, which `savesgf` must not replace.
    pub(super) files_in_use: HashSet<PathBuf>,
    /// The session's own records. Loading one does not protect it, so a client can keep a scratch
    /// file.
    pub(super) saved_to: HashSet<PathBuf>,
    /// The file that the game came from. Saving there loses nothing, so it is allowed.
    pub(super) loaded_from: Option<PathBuf>,
    /// HexGui is the only client that asks for its analyze list.
    pub(super) client_is_hexgui: bool,
    /// The ignored settings that have had their warning.
    pub(super) warned: HashSet<String>,
    pub(super) has_quit: bool,
    /// Where replies and live graphics go. It is a sink until a client is served.
    pub(super) output: Box<dyn Write>,
    pub coordinates: Coordinates,
    pub(super) kata: KataParams,
    /// Whether the reply to the running command has begun.
    is_streaming: bool,
    script_depth: usize,
}

impl Session {
    pub fn new(name: &str, size: Size, settings: Settings, seed: u64) -> Self {
        Self {
            name: name.to_owned(),
            clocks: Clocks::new(&settings, Overtime::None),
            engine: Engine::new(settings, seed),
            seed,
            record: Record::new(Game::new(size)),
            last_search: None,
            awaits_reply: None,
            database: None,
            on_database: |_| {},
            files_in_use: HashSet::new(),
            saved_to: HashSet::new(),
            loaded_from: None,
            client_is_hexgui: false,
            warned: HashSet::new(),
            has_quit: false,
            output: Box::new(io::sink()),
            coordinates: Coordinates::Plain,
            kata: KataParams::default(),
            is_streaming: false,
            script_depth: 0,
        }
    }

    pub fn engine_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }

    pub fn set_book(&mut self, book: Source) {
        *self.engine.book_mut() = book;
    }

    /// Adds the inferior-cell patterns of a file, if they all prove.
    pub fn load_patterns(&mut self, path: &Path) -> Result<(), LoadError> {
        Inferior::with_file(path).map(|inferior| self.engine.set_inferior(inferior))
    }

    /// Keeps `savesgf` from replacing a file.
    pub fn protect(&mut self, path: &Path) {
        self.files_in_use.insert(path.to_owned());
    }

    /// Runs a file of commands before any client is served.
    pub fn configure(&mut self, path: &Path) -> Result<(), String> {
        let signals = Signals::default();
        signals.superseded.raise();
        self.run_script(path, &signals).map(drop).map_err(|error| error.to_string())
    }

    /// Saves and closes any database of solved positions, and opens the one at `path`.
    pub fn use_database(&mut self, path: Option<&Path>) -> Result<(), String> {
        use_database(self, path).map(drop).map_err(|error| error.to_string())
    }

    /// Answers commands until `quit` or the end of `input`.
    pub fn serve(
        &mut self,
        input: impl Read + Send + 'static,
        output: impl Write + 'static,
    ) -> io::Result<()> {
        self.output = Box::new(output);
        let queue = input::read_ahead(input);
        while !self.has_quit
            && let Ok((line, signals)) = queue.recv()
        {
            let reply = self.run(&line, &signals);
            signals.interrupted.raise();
            // One write, because PlayHex takes a pause for the end of the reply.
            let is_streaming = std::mem::take(&mut self.is_streaming);
            let text = if is_streaming {
                framing::end_stream(&reply)
            } else {
                framing::frame(&line.id, &reply)
            };
            self.output.write_all(text.as_bytes())?;
            self.output.flush()?;
            let game = &self.record.game;
            if !self.has_quit && self.awaits_reply == Some((*game.board(), game.to_move())) {
                self.engine.ponder(game, &signals.superseded);
            }
        }
        Ok(())
    }

    /// The reply to a line, with every search interrupted. Commands that name a file are skipped.
    #[cfg(any(test, fuzzing))]
    pub fn answer_at_once(&mut self, text: &str) -> Option<String> {
        let line = Line::parse(text)?;
        let name = line.words.iter().flatten().next();
        if name.is_some_and(|name| commands::find(name).is_ok_and(|it| it.usage.contains("FILE"))) {
            return None;
        }
        let signals = Signals::default();
        signals.interrupted.raise();
        signals.superseded.raise();
        Some(framing::frame(&line.id, &self.run(&line, &signals)))
    }

    fn run(&mut self, line: &Line, signals: &Signals) -> Reply {
        let words = line.words.as_ref().map_err(String::as_str)?;
        let (name, args) = words.split_first().ok_or("no command follows the id")?;
        let reply = commands::find(name)?.run(self, &Call { id: &line.id, name, args, signals });
        log::debug!("{} {}", words.join(" "), framing::frame("", &reply).trim_end());
        reply
    }

    /// Runs a file of commands. If one fails, the game, clocks, settings, book and database are put back.
    pub(super) fn run_script(&mut self, path: &Path, signals: &Signals) -> Reply {
        let file = path.display();
        if self.script_depth == MAX_SCRIPT_DEPTH {
            return Err(format!("scripts nest more than {MAX_SCRIPT_DEPTH} deep").into());
        }
        let text = read_text(path, MAX_SCRIPT_BYTES)
            .map_err(|error| format!("cannot read '{file}': {error}"))?;
        self.protect(path);
        let before = (
            (self.record.clone(), self.loaded_from.clone()),
            self.clocks,
            (self.engine.settings().clone(), self.kata),
            self.last_search.clone(),
        );
        let book = self.engine.book_mut().clone();
        let database = self.database.as_ref().map(|database| database.path().to_owned());
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let Some(line) = Line::parse(line).filter(|_| !self.has_quit) else { continue };
            self.script_depth += 1;
            let reply = self.run(&line, signals);
            self.script_depth -= 1;
            if let Err(error) = reply {
                (
                    (self.record, self.loaded_from),
                    self.clocks,
                    (*self.engine.settings_mut(), self.kata),
                    self.last_search,
                ) = before;
                self.set_book(book);
                if let Err(error) = self.use_database(database.as_deref()) {
                    log::error!("{error}");
                }
                return Err(format!("{file}, line {number}: {error}").into());
            }
        }
        DONE
    }

    /// Begins the reply before the work, so that lines can follow as they come.
    pub(super) fn open_stream(&mut self, call: &Call<'_>) -> Reply<()> {
        if self.script_depth > 0 {
            return Err(format!(
                "{} answers in a stream, which a script has no place for",
                call.name
            )
            .into());
        }
        self.is_streaming = true;
        self.output.write_all(format!("={}\n", call.id).as_bytes())?;
        Ok(self.output.flush()?)
    }

    pub(super) fn game(&self) -> &Game {
        &self.record.game
    }

    /// Starts another game, with full clocks.
    pub(super) fn begin(&mut self, record: Record) {
        (self.record, self.loaded_from) = (record, None);
        self.clocks.restart(self.engine.settings());
        (self.last_search, self.awaits_reply) = (None, None);
    }
}
