//! `toluene match`: plays a match or an event between GTP engines, or reports on a saved one.

mod engines;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressStyle};

use self::engines::EntrantArgs;
use super::flags::seconds;
use super::signals::interrupt_flag;
use crate::board::Size;
use crate::tournament::{
    Event, GameResult, Match, MatchLength, MatchRequest, Sprt, Summary, TimeControl,
};

/// The flags whose values an event file or a saved match holds.
const RULES: [&str; 7] = ["size", "openings", "own_first_move", "swap", "clock", "margin", "sprt"];

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
#[command(after_help = "Examples:
  toluene match --dir results --games 100 --each 'param_mohex max_time 0.1' \\
      --engine toluene --engine 'mohex --use-logfile=0'
  toluene match --dir timed --swap --clock 60+1 --engine toluene --engine wolve
  toluene match --dir event --event gtp-scripts/events/round-robin.toml

Run the same command again to resume, or with more --games to extend the match.")]
pub(super) struct Args {
    /// The folder for the results and the games
    #[arg(long, value_name = "FOLDER", required_unless_present = "report")]
    dir: Option<PathBuf>,
    /// Report on the match in this folder, and play nothing
    #[arg(long, value_name = "FOLDER", conflicts_with_all = RULES)]
    #[arg(conflicts_with_all = ["dir", "event", "games"])]
    report: Option<PathBuf>,
    /// Play the round robin, gauntlet or ladder in this TOML file
    #[arg(long, value_name = "FILE", conflicts_with_all = RULES)]
    event: Option<PathBuf>,
    /// Go on with the match in --dir, by the engines and rules that it holds
    #[arg(long, conflicts_with_all = RULES, conflicts_with_all = ["report", "event", "games"])]
    resume: bool,
    /// Play only the games with these numbers, such as 21-40
    #[arg(long, value_name = "FIRST-LAST", value_parser = game_range, conflicts_with = "report")]
    only: Option<RangeInclusive<usize>>,
    /// Add the games of the same match in other folders, if any, and play nothing
    #[arg(long, value_name = "FOLDER", num_args = 0.., conflicts_with_all = ["report", "only"])]
    merge: Option<Vec<PathBuf>>,
    /// The board, such as 13 or 7x5
    #[arg(long, default_value = "11")]
    size: Size,
    /// A file with one opening a line [default: every distinct first move]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Let Black choose the first move
    #[arg(long, conflicts_with = "openings")]
    own_first_move: bool,
    /// Play by the swap rule: White may swap after a first move, given or chosen
    #[arg(long)]
    swap: bool,
    /// Each side's seconds: 60, 60+1 with an increment, or 60+10/5 with byo-yomi of 5 stones
    #[arg(long, value_name = "SECONDS")]
    clock: Option<TimeControl>,
    /// How far each side may overrun its clock, in all of a game
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, requires = "clock")]
    margin: f64,
    /// The games between each two engines, an even number [default: two an opening; 1000000 with --sprt]
    #[arg(long, value_name = "N", value_parser = game_count)]
    games: Option<usize>,
    /// The games played at once
    #[arg(long, short = 'j', value_name = "N", default_value_t = 1)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    concurrency: usize,
    /// An engine that takes longer over a command forfeits; a clock governs genmove instead
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    timeout: Duration,
    /// Stop once the first engine's lead is known to be nearer one of these, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = elo_bounds)]
    sprt: Option<(f64, f64)>,
    /// The SPRT's chance to accept ELO1 when ELO0 is true
    #[arg(long, default_value_t = 0.05, requires = "sprt", value_parser = error_rate)]
    alpha: f64,
    /// The SPRT's chance to accept ELO0 when ELO1 is true
    #[arg(long, default_value_t = 0.05, requires = "sprt", value_parser = error_rate)]
    beta: f64,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Print the cross-table as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    engines: EntrantArgs,
}

fn game_count(word: &str) -> Result<usize, String> {
    let count = word
        .parse()
        .ok()
        .filter(|count| (2..=MatchLength::MAX_GAMES).contains(count) && count % 2 == 0);
    count.ok_or(format!(
        "games come in pairs: give an even number from 2 to {}",
        MatchLength::MAX_GAMES
    ))
}

fn game_range(word: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let range = |(first, last): (&str, &str)| Some(first.parse().ok()?..=last.parse().ok()?);
    let range = word.split_once('-').and_then(range);
    range
        .filter(|range| !range.is_empty() && !range.contains(&0))
        .ok_or("give the first and the last game, counted from 1, such as 21-40")
}

fn elo_bounds(word: &str) -> Result<(f64, f64), &'static str> {
    let elo = |word: &str| word.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
    let bounds = word.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high)));
    bounds
        .filter(|(low, high)| low < high)
        .ok_or("give two rising numbers from -1000 to 1000, such as 0,20")
}

fn error_rate(word: &str) -> Result<f64, &'static str> {
    let rate = word.parse().ok().filter(|&rate| rate > 0.0 && rate < 0.5);
    rate.ok_or("give a chance above 0 and below 0.5")
}

impl Args {
    fn event(&self) -> anyhow::Result<Event> {
        let mut event;
        if let Some(path) = &self.event {
            event = Event::read(path)?;
        } else {
            event = self.engines.event()?;
            (event.sizes, event.clocks) = (vec![self.size], self.clock.into_iter().collect());
            (event.margin, event.swap) = (self.margin, self.swap);
            (event.openings, event.own_first_move) = (self.openings.clone(), self.own_first_move);
        }
        let (alpha, beta) = (self.alpha, self.beta);
        event.sprt = self.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha, beta });
        event.games = self.games.or(event.games);
        Ok(event)
    }

    fn print(&self, summary: &Summary) -> anyhow::Result<()> {
        let text = match (self.json, self.csv) {
            (true, _) => summary.to_json(),
            (_, true) => summary.to_csv(),
            _ => summary.to_string(),
        };
        Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(path) = &args.report {
        return args.print(&Summary::read(path)?);
    }
    let path = args.dir.as_ref().context("--dir is missing")?;
    let event = (!args.resume).then(|| args.event()).transpose()?;
    let interrupt = interrupt_flag()?;
    let mut games = event.map_or_else(|| Match::resume(path), |event| Match::open(path, &event))?;
    if let Some(folders) = &args.merge {
        games.merge(folders)?;
        return args.print(&games.summary());
    }
    let progress = (!args.quiet).then(|| Progress::new(&games.summary()));
    let mut show = |game: &GameResult, summary: &Summary| {
        if let Some(progress) = &progress {
            progress.show(game, summary);
        }
    };
    let request = MatchRequest::new().concurrency(args.concurrency).timeout(args.timeout);
    let request = request.only(args.only.clone().unwrap_or(1..=MatchLength::MAX_GAMES));
    let outcome = games.play(request.stop_on(&interrupt).on_game(&mut show));
    drop(progress);
    let summary = games.summary();
    if summary.games > 0 {
        args.print(&summary)?;
    }
    Ok(outcome?)
}

/// A bar on a terminal, and a line for each game elsewhere. Both go to stderr.
struct Progress(ProgressBar);

impl Progress {
    fn new(summary: &Summary) -> Self {
        // Nobody can tell when an SPRT will end.
        let template = match summary.sprt {
            Some(_) => "{spinner} {pos} games, {elapsed}  {wide_msg}",
            None => "{bar:16} {pos}/{len}, {eta} left  {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(summary.planned_games as u64).with_style(style);
        let progress =
            Self(bar.with_position(summary.games as u64).with_message(summary.score_line()));
        if summary.games > 0 {
            progress.line(&format!(
                "Resuming after {} games: {}",
                summary.games,
                summary.score_line()
            ));
        }
        progress.0.reset_eta();
        progress.0.enable_steady_tick(Duration::from_millis(500));
        progress
    }

    fn show(&self, game: &GameResult, summary: &Summary) {
        self.0.set_message(summary.score_line());
        self.0.inc(1);
        if game.ending.is_forfeit() || self.0.is_hidden() {
            self.line(&format!("{game} | {}", summary.score_line()));
        }
    }

    fn line(&self, text: &str) {
        // A closed stderr is no reason to stop playing.
        let _ = self.0.suspend(|| writeln!(io::stderr(), "{text}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
