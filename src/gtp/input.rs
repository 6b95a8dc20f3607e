//! Reads ahead of the running command, so that `# interrupt` is heard while it runs.
//!
//! Each command has flags of its own, so an interrupt never reaches a command sent after it.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, Sender};

use super::call::Signals;
use super::commands;
use super::framing::{Line, MAX_LINE_BYTES, is_space};
use crate::control::StopFlag;
use crate::lines::read_line;

const MAX_QUEUED: usize = 1024;
/// An interrupt that follows a pause this long was sent by someone who is watching the search.
const PAUSE: Duration = Duration::from_millis(50);

/// The commands of `input`, in order. Raise `interrupted` on each once it is answered.
pub fn read_ahead(input: impl Read + Send + 'static) -> Receiver<(Line, Signals)> {
    let (sender, receiver) = channel::bounded(MAX_QUEUED);
    thread::spawn(move || forward(BufReader::new(input), &sender));
    receiver
}

fn forward(mut input: impl BufRead, queue: &Sender<(Line, Signals)>) {
    let mut latest = Signals::default();
    let mut searches = VecDeque::<StopFlag>::new();
    loop {
        let waiting_since = Instant::now();
        let Ok(Some(text)) = read_line(&mut input, MAX_LINE_BYTES)
            .inspect_err(|error| log::error!("input: {error}"))
        else {
            break;
        };
        searches.retain(|flag| !flag.is_raised());
        if text.trim_matches(is_space) == "# interrupt" {
            // A person means the search that is running; a script, the one on the line above.
            let is_live = waiting_since.elapsed() >= PAUSE;
            if is_live { searches.front() } else { searches.back() }.inspect(|flag| flag.raise());
            latest.superseded.raise();
        } else if let Some(line) = Line::parse(&text) {
            std::mem::take(&mut latest).superseded.raise();
            let name = line.words.iter().flatten().next();
            if name
                .and_then(|name| commands::find(name).ok())
                .is_some_and(|command| command.searches)
            {
                searches.push_back(latest.interrupted.clone());
            }
            if queue.send((line, latest.clone())).is_err() {
                break;
            }
        }
    }
    latest.superseded.raise();
}
