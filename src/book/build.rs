//! Grows a book in rounds. In each round `frontier.rs` chooses some positions, and each thread's
//! [`Judge`] searches or solves one of them at a time.
//!
//! The book is the whole state of a build, so a saved book resumes it.

use std::collections::HashSet;

use crossbeam::channel::{RecvTimeoutError, unbounded};

use super::entry::BookEntry;
use super::judge::Judge;
use super::key::Key;
use super::{Book, BookError};
use crate::board::{Board, Color, Size};
use crate::control::{Control, PROGRESS_INTERVAL, StopFlag};
use crate::engine::Settings;
use crate::net::Network;
use crate::solver::Solver;

pub struct BuildParams {
    pub size: Size,
    /// The positions to grow from, each unfinished and with at least one stone. If there are none,
    /// the book grows from every first move.
    pub starts: Vec<(Board, Color)>,
    /// Whether the book is for the swap rule. The most even first moves then get the deepest lines,
    /// in place of the strongest.
    pub swap: bool,
    /// Whether to solve each position, in place of searching it.
    pub prove: bool,
    /// A proof is hard if a solver with an empty table needs more positions than this.
    pub easy_nodes: u64,
    /// The build ends when the book has this many positions. The starting positions are added in
    /// any case.
    pub positions: usize,
    /// The most stones in any position but a starting one.
    pub depth: usize,
    /// The most moves that one search adds to an entry.
    pub width: usize,
    pub threads: usize,
    pub seed: u64,
    /// The settings of each search. Its length is set by `max_games`.
    pub settings: Settings,
    pub network: Network,
}

pub struct Builder<'a> {
    params: &'a BuildParams,
    book: Book,
    /// The positions whose last search found no more moves.
    exhausted: HashSet<Key>,
    /// The positions of this round that are not yet judged.
    pending: usize,
    judged: usize,
}

impl<'a> Builder<'a> {
    pub fn new(params: &'a BuildParams, book: Book) -> Self {
        Self { params, book, exhausted: HashSet::new(), pending: 0, judged: 0 }
    }

    /// The book so far, with its values backed up.
    pub fn book(&mut self) -> Result<&Book, BookError> {
        self.book.back_up()?;
        Ok(&self.book)
    }

    /// The searches and proofs that have been added.
    pub fn judged(&self) -> usize {
        self.judged
    }

    /// The number of positions in the book, and the number that it is expected to reach.
    pub fn progress(&self) -> (usize, usize) {
        let done = self.book.positions();
        let planned = if self.params.positions == usize::MAX { 0 } else { self.params.positions };
        (done, planned.max(done + self.pending))
    }

    /// Builds until the book is as large as the parameters ask, nothing is left to add, or
    /// `control` says stop. `observe` is called after each position, and four times a second; an
    /// error from it ends the build.
    pub fn run<E: From<BookError>>(
        &mut self,
        solver: &Solver,
        control: &Control,
        mut observe: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let (params, done) = (self.params, StopFlag::new());
        let control = &control.or_flag(&done);
        std::thread::scope(|scope| {
            let (job_sender, jobs) = unbounded::<(Key, BookEntry)>();
            let (entry_sender, entries) = unbounded();
            for (jobs, entries) in std::iter::repeat_n((jobs, entry_sender), params.threads) {
                let done = &done;
                scope.spawn(move || {
                    let _ends_the_others = done.raise_on_drop();
                    let mut judge = Judge::new(params, solver, control);
                    for (key, known) in jobs {
                        let Some(entry) = judge.judge(&key, &known) else { break };
                        if entries.send((key, entry)).is_err() || control.should_stop() {
                            break;
                        }
                    }
                });
            }
            let _ends_the_judges = done.raise_on_drop();
            while !control.should_stop() {
                if self.pending == 0 {
                    for key in self.next_round()? {
                        let known = self.book.entries.get(&key).cloned().unwrap_or_default();
                        self.pending += usize::from(job_sender.send((key, known)).is_ok());
                    }
                }
                if self.pending == 0 {
                    break;
                }
                match entries.recv_timeout(PROGRESS_INTERVAL) {
                    Ok((key, entry)) => self.add(key, &entry)?,
                    Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {}
                }
                observe(self)?;
            }
            Ok(entries.try_iter().try_for_each(|(key, entry)| self.add(key, &entry))?)
        })
    }

    fn add(&mut self, key: Key, entry: &BookEntry) -> Result<(), BookError> {
        self.pending -= 1;
        self.judged += 1;
        if entry.moves.is_empty() {
            self.exhausted.insert(key);
        }
        self.book.add(key, entry)
    }

    fn next_round(&mut self) -> Result<Vec<Key>, BookError> {
        self.book.back_up()?;
        let (params, book) = (self.params, &self.book);
        let mut round = params.roots();
        round.retain(|root| {
            book.entries.get(root).is_none_or(|entry| params.prove && !entry.worth().is_proved())
        });
        if round.is_empty() {
            let room = params.positions.saturating_sub(book.positions());
            // Short rounds let new values steer the next choice. But choosing walks the whole book,
            // so rounds get longer as the book grows.
            let count = room.min(2 * params.threads + book.positions() / 100);
            round = if params.prove {
                book.to_prove(params)
            } else {
                book.to_search(params, &self.exhausted, count)
            };
            round.truncate(room);
        }
        Ok(round)
    }
}
