//! The processor time that proofs take, and whether a peer finds the same winners.
//!
//! Both engines are driven alike over GTP. Each position starts from an empty table, and only the
//! solve command is timed.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::middle_games::middle_games;
use super::{PATIENCE, place_stones, start};
use crate::board::{Cell, Color, Size};
use crate::cli::flags::seconds;
use crate::cli::solve::suite::{self, Case, Filter};
use crate::tournament::client::Client;

#[derive(clap::Args)]
#[command(after_help = "With no positions named, it runs --openings 7 --centre 8.")]
pub struct Args {
    /// Every distinct first move on this board
    #[arg(long, value_name = "SIZE")]
    openings: Option<Size>,
    /// The first move in the centre of this board
    #[arg(long, value_name = "SIZE")]
    centre: Option<Size>,
    /// The rows of a suite, as for `toluene solve`
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Keep the suite's rows that have one of these values, as in size=6,7; may be repeated
    #[arg(long, value_name = "COLUMN=VALUES", requires = "suite")]
    filter: Vec<Filter>,
    /// This many random positions on 6x6 to 8x8, to compare winners with the peer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    cross_check: Option<u32>,
    /// The seed of the random positions
    #[arg(long, value_name = "N", default_value_t = 1, requires = "cross_check")]
    seed: u64,
    /// Give up on a position after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// A `param_dfpn` setting for Toluene; may be repeated
    #[arg(long, num_args = 2, value_names = ["KEY", "VALUE"])]
    set: Vec<String>,
}

impl Args {
    /// The chosen lists of positions, each with its title.
    fn workloads(&self) -> anyhow::Result<Vec<(String, Vec<Case>)>> {
        let (mut openings, mut centre) = (self.openings, self.centre);
        if openings.or(centre).is_none() && self.suite.is_none() && self.cross_check.is_none() {
            (openings, centre) = (Some(Size::square(7)?), Some(Size::square(8)?));
        }
        let mut workloads = Vec::new();
        if let Some(size) = openings {
            let cases = size.distinct_openings().map(|cell| Case::opening(size, cell));
            workloads.push((format!("{size} openings"), cases.collect()));
        }
        if let Some(size) = centre {
            let cell = Cell::at(size.width() / 2, (size.height() - 1) / 2);
            workloads.push((format!("{size} centre"), vec![Case::opening(size, cell)]));
        }
        if let Some(path) = &self.suite {
            workloads.push((path.display().to_string(), suite::read(path, &self.filter)?));
        }
        if let Some(count) = self.cross_check {
            workloads.push(("Cross-check".to_owned(), middle_games(count, self.seed)?));
        }
        Ok(workloads)
    }
}

pub fn run(args: &Args, own: String, peer: Option<&str>) -> anyhow::Result<()> {
    ensure!(args.cross_check.is_none() || peer.is_some(), "--cross-check needs a --peer");
    let limit = format!("param_dfpn timelimit {}", args.time.unwrap_or_default().as_secs_f64());
    let settings = args.set.as_chunks().0.iter();
    let settings = settings.map(|[key, value]| format!("param_dfpn {key} {value}"));
    let mut provers = vec![Prover::new(own, [limit.clone()].into_iter().chain(settings).collect())];
    provers.extend(peer.map(|peer| Prover::new(peer.to_owned(), vec![limit])));

    let mut disputes = 0;
    for (title, cases) in args.workloads()? {
        disputes += compare(&title, &cases, &mut provers)?;
    }
    ensure!(disputes == 0, "the winners of {disputes} positions are disputed");
    Ok(())
}

/// Returns the number of positions on which the engines and the suite do not all agree.
fn compare(title: &str, cases: &[Case], provers: &mut [Prover]) -> anyhow::Result<usize> {
    let (mut totals, mut disputes) = (vec![(0, 0.0); provers.len()], 0);
    for case in cases {
        let mut winners = Vec::from_iter(case.winner);
        let mut columns = Vec::new();
        for (prover, (solved, total)) in provers.iter_mut().zip(&mut totals) {
            let (winner, seconds) = prover.solve(case).with_context(|| case.name.clone())?;
            *solved += usize::from(winner.is_some());
            *total += seconds;
            winners.extend(winner);
            let winner = winner.map_or("unknown".to_owned(), |winner| winner.to_string());
            columns.push(format!("{winner:<7} {seconds:>8.3} s"));
        }
        writeln!(io::stdout(), "{:<24} {}", case.name, columns.join("   peer "))?;
        if Color::BOTH.iter().all(|color| winners.contains(color)) {
            disputes += 1;
            let [black, white] = Color::BOTH.map(|color| case.board.stones(color));
            let (size, mover) = (case.board.size(), case.mover);
            writeln!(
                io::stdout(),
                "DISPUTED: --size {size} --black '{black}' --white '{white}' --to-move {mover}"
            )?;
        }
    }
    let total = |(solved, seconds): (usize, f64)| {
        format!("{solved} of {} solved in {seconds:.3} s of CPU time", cases.len())
    };
    let beside = totals.get(1).map_or(String::new(), |&peer| {
        format!("; peer {}, {:.1}x as long", total(peer), peer.1 / totals[0].1)
    });
    writeln!(io::stdout(), "{title}: {}{beside}; {disputes} disputed\n", total(totals[0]))?;
    Ok(disputes)
}

/// An engine that is restarted for each board size, since MoHex can keep parts of the old board.
struct Prover {
    command_line: String,
    setup: Vec<String>,
    running: Option<(Size, Client)>,
}

impl Prover {
    fn new(command_line: String, setup: Vec<String>) -> Self {
        Self { command_line, setup, running: None }
    }

    /// The winner, unless time ran out, and the seconds of processor time.
    fn solve(&mut self, case: &Case) -> anyhow::Result<(Option<Color>, f64)> {
        let size = case.board.size();
        let mut client = if let Some((_, client)) = self.running.take().filter(|old| old.0 == size)
        {
            client
        } else {
            let boardsize = format!("boardsize {} {}", size.width(), size.height());
            let setup: Vec<_> = self.setup.iter().chain([&boardsize]).map(String::as_str).collect();
            start(&self.command_line, &setup)?
        };
        client.send("clear_board", PATIENCE)?;
        client.send("dfpn-clear-tt", PATIENCE)?;
        place_stones(&mut client, &case.board)?;
        let before = cpu_time(&client)?;
        let reply = client.send(&format!("dfpn-solve-state {}", case.mover), Duration::MAX)?;
        let seconds = cpu_time(&client)?.saturating_sub(before).as_secs_f64();
        self.running = Some((size, client));
        Ok(((reply != "empty").then(|| reply.parse()).transpose()?, seconds))
    }
}

/// User and system time, over all threads of the engine's own process.
#[cfg(target_os = "linux")]
fn cpu_time(client: &Client) -> anyhow::Result<Duration> {
    let clock = nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(client.id() as i32))?;
    Ok(clock.now()?.into())
}

#[cfg(not(target_os = "linux"))]
fn cpu_time(_: &Client) -> anyhow::Result<Duration> {
    anyhow::bail!("the processor time of another process can be read only on Linux")
}
