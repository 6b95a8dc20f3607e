//! KataGo's and Leela Zero's streams of analysis.
//!
//! Such a command answers `=` at once. Lines of `info move ...` follow, and an empty line ends them.

use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use super::search::{Watch, genmove_with};
use crate::board::{Board, CellSet, Color, Move};
use crate::control::Control;
use crate::engine::{Candidate, Report, Request};
use crate::gtp::Session;
use crate::gtp::call::{Call, DONE, Reply, list};
use crate::gtp::coordinates::Coordinates;
use crate::study::find_every_win;

/// How often a stream that has nothing more to say looks whether it is to end.
const IDLE: Duration = Duration::from_millis(2);
/// What a wide root noise of 1 adds to the root's temperature, in times that temperature.
const WIDENING: f64 = 5.0;

/// What one command asks for, and how its lines are written.
struct Stream {
    mover: Color,
    board: Board,
    interval: Option<Duration>,
    min_moves: usize,
    max_moves: usize,
    /// The moves to search, or none for all.
    moves: CellSet,
    has_root_info: bool,
    /// Leela Zero gives shares as whole ten-thousandths.
    is_leela: bool,
    coordinates: Coordinates,
    line_length: usize,
}

impl Stream {
    /// Reads `[COLOR] [INTERVAL] [KEY VALUE...]`.
    fn parse(session: &Session, call: &Call<'_>) -> Reply<Self> {
        let color = call.optional::<Color>(0).ok().flatten();
        let mover = color.unwrap_or(session.game().to_move());
        let board = session.game().board_for(mover);
        let mut stream = Self {
            mover,
            board,
            interval: None,
            min_moves: 0,
            max_moves: usize::MAX,
            moves: board.empty_cells(),
            has_root_info: false,
            is_leela: call.name.starts_with("lz"),
            coordinates: session.coordinates,
            line_length: session.kata.line_length,
        };
        let mut next = usize::from(color.is_some());
        if call.args.get(next).is_some_and(|word| word.parse::<f64>().is_ok()) {
            stream.interval = interval(call, next)?;
            next += 1;
        }
        while next < call.args.len() {
            next += stream.read_option(call, next)?;
        }
        if stream.moves == board.empty_cells() {
            stream.moves = CellSet::EMPTY;
        } else if stream.moves.is_empty() {
            return Err("allow and avoid leave no empty cell".into());
        }
        Ok(stream)
    }

    /// Returns the number of words that the option at `at` has.
    fn read_option(&mut self, call: &Call<'_>, at: usize) -> Reply<usize> {
        let key = call.args[at].as_str();
        let length = if matches!(key, "allow" | "avoid") { 4 } else { 2 };
        let words =
            call.args.get(at + 1..at + length).ok_or(format!("too few words follow '{key}'"))?;
        let count =
            || Reply::Ok(call.number(at + 1, "a number of moves", 0..=usize::MAX)?.unwrap_or(0));
        let flag = || {
            words[0]
                .parse::<bool>()
                .map_err(|_| format!("{key} is true or false, not '{}'", words[0]))
        };
        match key {
            "interval" => self.interval = interval(call, at + 1)?,
            "minmoves" => self.min_moves = count()?,
            "maxmoves" => self.max_moves = count()?,
            "rootInfo" => self.has_root_info = flag()?,
            // Hex has no territory, and the others are details that a client can do without.
            "ownership"
            | "ownershipStdev"
            | "movesOwnership"
            | "movesOwnershipStdev"
            | "pvVisits"
            | "pvEdgeVisits"
            | "noResultValue" => _ = flag()?,
            "allow" | "avoid" => {
                let (color, cells) = (call.arg::<Color>(at + 1)?, self.cells(&words[1])?);
                call.number(at + 3, "a depth", 1..=u32::MAX)?;
                if color == self.mover {
                    self.moves =
                        if key == "allow" { self.moves & cells } else { self.moves - cells };
                }
            }
            _ => return Err(format!("unknown option '{key}'").into()),
        }
        Ok(length)
    }

    fn cells(&self, list: &str) -> Reply<CellSet> {
        let (mut cells, mut depth) = (CellSet::EMPTY, 0);
        // A doubled coordinate has a comma of its own.
        let is_gap = |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            character == ',' && depth == 0
        };
        for word in list.split(is_gap).filter(|word| !word.is_empty()) {
            if let Move::Place(cell) = self.coordinates.read(word, self.board.size())? {
                cells.insert(cell);
            }
        }
        Ok(cells)
    }

    fn share(&self, share: f32) -> String {
        if self.is_leela { format!("{:.0}", share * 1e4) } else { format!("{share:.6}") }
    }

    fn record(&self, order: usize, one: &Candidate) -> String {
        let name = |cell| self.coordinates.cell(cell, self.board.size());
        let line = list(one.line.iter().take(self.line_length.max(1)).map(|&cell| name(cell)));
        // Clients pass over a move without a visit, even the best or a proved one.
        let visits = one.visits.max((order == 0 || one.value.is_proved()).into());
        let (rate, prior) = (self.share(one.value.win_rate()), self.share(one.prior));
        let score = if self.is_leela { "" } else { " scoreMean 0 scoreStdev 0 scoreLead 0" };
        format!(
            "info move {} visits {visits} winrate {rate}{score} prior {prior} lcb {rate} order {order} pv{line}",
            name(one.cell)
        )
    }

    /// A broken pipe is left for the end of the reply to find.
    fn send(&self, output: &mut dyn Write, report: &Report) {
        let is_shown = |(rank, one): &(usize, &Candidate)| {
            *rank < self.min_moves.max(1) || one.visits > 0 || one.value.is_proved()
        };
        let shown = report.candidates.iter().enumerate().filter(is_shown).take(self.max_moves);
        let mut text = list(shown.enumerate().map(|(order, (_, one))| self.record(order, one)));
        if self.has_root_info {
            let visits: u64 = report.candidates.iter().map(|one| one.visits).sum();
            text += &list([format!(
                "rootInfo visits {visits} winrate {}",
                self.share(report.value.win_rate())
            )]);
        }
        if !text.is_empty() {
            let line = format!("{}\n", text.trim_start());
            let _ = output.write_all(line.as_bytes()).and_then(|()| output.flush());
        }
    }
}

/// In hundredths of a second. With 0 there is no report.
fn interval(call: &Call<'_>, index: usize) -> Reply<Option<Duration>> {
    let hundredths = call.number(index, "an interval", 0.0..=1e9)?.filter(|&it: &f64| it > 0.0);
    Ok(hundredths.map(|hundredths| Duration::from_secs_f64(hundredths.max(1.0) / 100.0)))
}

pub fn analyze(session: &mut Session, call: &Call<'_>) -> Reply {
    let stream = Stream::parse(session, call)?;
    session.open_stream(call)?;
    let Session { engine, output, kata, .. } = session;
    let (mut params, ended) = (engine.settings().search, &call.signals.superseded);
    params.network.root_temperature *= 1.0 + WIDENING * kata.wide_root_noise;
    let mut send =
        |report: &Report| stream.interval.iter().for_each(|_| stream.send(output, report));
    let request = Request::new().open_ended().stop_on(ended).moves(stream.moves);
    let request = request.progress_interval(stream.interval.unwrap_or(Duration::MAX));
    let mut report =
        engine.analyze_with(&params, &stream.board, stream.mover, request.on_progress(&mut send));
    if !ended.is_raised() {
        send(&report);
        if stream.moves.is_empty() {
            let control = Control::default().or_flag(ended);
            report = find_every_win(engine, &stream.board, report, &control, &mut send);
        }
    }
    session.last_search = Some(report);
    while !ended.is_raised() {
        sleep(IDLE);
    }
    DONE
}

pub fn genmove(session: &mut Session, call: &Call<'_>) -> Reply {
    let stream = Stream::parse(session, call)?;
    session.open_stream(call)?;
    let interval = stream.interval.unwrap_or(Duration::MAX);
    let show = &|output: &mut dyn Write, report: &Report| stream.send(output, report);
    let watch = Watch { moves: stream.moves, interval, show };
    let action = genmove_with(session, call, stream.mover, &watch)?;
    if let Some(report) = &session.last_search {
        stream.send(&mut session.output, report);
    }
    Ok(format!("play {action}"))
}
