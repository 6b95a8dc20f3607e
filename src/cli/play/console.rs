//! The terminal: typed lines, Ctrl-C, and whether colour is welcome.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

use crossbeam::channel::{Receiver, bounded, select_biased};
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::lines::Lines;
use crate::cli::signals::on_termination;
use crate::engine::{Report, Request, StopFlag};

pub struct Console {
    pub colored: bool,
    lines: Lines,
    interrupts: Receiver<()>,
    /// The search that Ctrl-C would end. With none, Ctrl-C ends the input.
    search: Arc<Mutex<Option<StopFlag>>>,
}

impl Console {
    pub fn open() -> anyhow::Result<Self> {
        let (lines, (interrupt, interrupts)) = (Lines::start(), bounded(1));
        let search = Arc::new(Mutex::new(None::<StopFlag>));
        let (running, ending, leave) =
            (Arc::clone(&search), Arc::clone(&search), interrupt.clone());
        on_termination(move || {
            leave.try_send(()).unwrap_or_default();
            ending.lock().as_ref().inspect(|flag| flag.raise());
        })?;
        ctrlc::set_handler(move || match running.lock().as_ref() {
            Some(flag) => flag.raise(),
            None => interrupt.try_send(()).unwrap_or_default(),
        })?;
        Ok(Self { colored: crate::cli::is_colored(), lines, interrupts, search })
    }

    /// The next line, or None once the player has left.
    pub fn ask(&self, prompt: impl Display) -> io::Result<Option<String>> {
        let mut stdout = io::stdout();
        self.lines.prompts.send(format!("{prompt}> ")).unwrap_or_default();
        let line = select_biased! {
            recv(self.interrupts) -> _ => None,
            recv(self.lines.typed) -> line => line.ok(),
        };
        // A terminal has shown what was typed; a pipe has not.
        if line.is_none() || !self.lines.is_echoed {
            let typed = line.as_deref().unwrap_or_default().trim();
            writeln!(stdout, "{}", typed.replace(char::is_control, " "))?;
        }
        Ok(line)
    }

    /// Runs a search behind a spinner, with a request that Ctrl-C stops.
    pub fn think<T>(&self, search: impl FnOnce(Request<'_>) -> T) -> T {
        let style = ProgressStyle::with_template("{spinner} thinking").expect("a valid template");
        let spinner = ProgressBar::new_spinner().with_style(style);
        let flag = self.search.lock().insert(StopFlag::new()).clone();
        let mut tick = |_: &Report| spinner.tick();
        let found = search(Request::new().stop_on(&flag).on_progress(&mut tick));
        *self.search.lock() = None;
        spinner.finish_and_clear();
        found
    }
}
