//! The requests that wait or run, and the threads that answer them.
//!
//! Invariant: each request gets exactly one final reply, even if its thread panics.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{Receiver, Sender, unbounded};
use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};

use super::query::Action;
use super::responder::{final_reply, partial_reply};
use super::{Defaults, Query, Reply, Responder, records};
use crate::control::StopFlag;
use crate::engine::Engine;

pub const MAX_LINE_BYTES: usize = 1 << 20;
/// Once the unanswered lines have this many bytes, the next waits until one has been answered.
const MAX_OPEN_BYTES: usize = 16 << 20;
/// What a line counts for beyond its text.
const TICKET_BYTES: usize = 1 << 10;

/// Engines that answer lines of JSON.
pub struct Service {
    queue: Option<Sender<(Ticket, Work)>>,
    workers: Vec<JoinHandle<()>>,
    shared: Arc<Shared>,
    is_in_order: bool,
    lines: u64,
}

struct Shared {
    send: Box<dyn Fn(&Value) + Send + Sync>,
    /// The requests that are not answered yet, by their line: the id, and the flag that cancels.
    open: Mutex<BTreeMap<u64, (String, StopFlag)>>,
    open_bytes: Mutex<usize>,
    has_room: Condvar,
}

enum Work {
    /// A line waits as text, and so does its id, because parsed JSON can be thirty times as large.
    Ask(String),
    /// A reply that only waits for its turn.
    Known(Reply),
}

/// The duty to answer one line.
struct Ticket {
    shared: Arc<Shared>,
    line: u64,
    bytes: usize,
    id: String,
    stop: StopFlag,
    is_answered: bool,
}

impl Service {
    /// Starts a thread for each engine. With `is_in_order`, there must be only one, and replies come
    /// in the order of the requests. `send` takes each reply, and may block to slow the work down.
    pub fn start(
        engines: Vec<Engine>,
        defaults: Defaults,
        is_in_order: bool,
        send: impl Fn(&Value) + Send + Sync + 'static,
    ) -> Self {
        assert!(!is_in_order || engines.len() == 1);
        let (queue, waiting) = unbounded();
        let start = |engine| {
            let waiting = waiting.clone();
            thread::spawn(move || work(Responder { engine, defaults }, &waiting))
        };
        let workers = engines.into_iter().map(start).collect();
        let (open, open_bytes, has_room) = Default::default();
        let shared = Arc::new(Shared { send: Box::new(send), open, open_bytes, has_room });
        Self { queue: Some(queue), workers, shared, is_in_order, lines: 0 }
    }

    /// Takes the next line, which may have `max_bytes`. Returns false once no engine is left.
    pub fn submit(&mut self, line: &str, max_bytes: usize) -> bool {
        self.lines += 1;
        let (text, mut id) = (line.trim_start_matches('\u{feff}').trim(), Value::Null);
        let query = if line.trim_end_matches('\n').len() > max_bytes {
            Err(format!("the line is longer than {max_bytes} bytes").into())
        } else if text.is_empty() {
            return true;
        } else {
            Query::parse(text, &mut id)
        };
        let work = match query {
            Err(error) => Work::Known(Err(error)),
            Ok(query) => match query.action {
                Action::Cancel => Work::Known(self.cancel(query.target.as_ref())),
                Action::Read if !self.is_in_order => Work::Known(records::read(&query)),
                Action::Write if !self.is_in_order => Work::Known(records::write(&query)),
                _ => Work::Ask(text.to_owned()),
            },
        };
        let (shared, stop) = (self.shared.clone(), StopFlag::new());
        let bytes = text.len() + TICKET_BYTES;
        *shared.open_bytes.lock() += bytes;
        let ticket = Ticket {
            shared,
            line: self.lines,
            bytes,
            id: id.to_string(),
            stop,
            is_answered: false,
        };
        match work {
            Work::Known(reply) if !self.is_in_order => {
                ticket.answer(reply);
                return true;
            }
            Work::Known(_) => {}
            Work::Ask(_) => {
                self.shared
                    .open
                    .lock()
                    .insert(ticket.line, (ticket.id.clone(), ticket.stop.clone()));
            }
        }
        let is_taken = self.queue.as_ref().is_some_and(|queue| queue.send((ticket, work)).is_ok());
        let Shared { open_bytes, has_room, .. } = &*self.shared;
        has_room.wait_while(&mut open_bytes.lock(), |bytes| *bytes > MAX_OPEN_BYTES + max_bytes);
        is_taken
    }

    fn cancel(&self, target: Option<&Value>) -> Reply {
        let (target, open) =
            (target.ok_or("missing field `target`")?.to_string(), self.shared.open.lock());
        let found = open.values().filter(|(id, _)| *id == target).map(|(_, stop)| stop.raise());
        Ok(json!({ "found": found.count() }))
    }

    /// Cancels every request, for a caller who has gone.
    pub fn cancel_all(&self) {
        self.shared.open.lock().values().for_each(|(_, stop)| stop.raise());
    }

    /// Waits until every request is answered.
    pub fn finish(mut self) {
        self.queue = None;
        for worker in self.workers {
            worker.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    }
}

fn work(mut responder: Responder, waiting: &Receiver<(Ticket, Work)>) {
    for (ticket, work) in waiting {
        let reply = match work {
            Work::Known(reply) => reply,
            Work::Ask(_) if ticket.stop.is_raised() => Ok(json!({})),
            Work::Ask(text) => Query::parse(&text, &mut Value::Null).and_then(|query| {
                let report =
                    &mut |partial| (ticket.shared.send)(&partial_reply(partial, ticket.id()));
                responder.reply(&query, &ticket.stop, report)
            }),
        };
        ticket.answer(reply);
    }
}

impl Ticket {
    fn answer(mut self, reply: Reply) {
        self.close(reply);
    }

    fn close(&mut self, reply: Reply) {
        self.is_answered = true;
        // After this no cancel can find the request, so each that did is seen below.
        self.shared.open.lock().remove(&self.line);
        let mut reply = final_reply(reply, self.id(), &self.stop);
        if reply.get("error").is_some() {
            reply["line"] = self.line.into();
        }
        (self.shared.send)(&reply);
        *self.shared.open_bytes.lock() -= self.bytes;
        self.shared.has_room.notify_one();
    }

    fn id(&self) -> Value {
        self.id.parse().expect("it was written as JSON")
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if !self.is_answered {
            self.close(Err("the engine has failed".into()));
        }
    }
}
