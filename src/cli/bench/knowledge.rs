//! `toluene bench knowledge`: the speed and reach of the analysis, beside another engine's.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{PATIENCE, place_stones, start};
use crate::board::{Board, Cell, CellSet, Color, Size};
use crate::knowledge::inferior::{FillKind, Inferior};
use crate::knowledge::{Analyzer, Verdict};
use crate::stop::Never;
use crate::tournament::client::Client;

/// A name, the side of the board, and the fewest and most stones.
const SETS: [(&str, usize, usize, usize); 4] = [
    ("8x8 middle", 8, 6, 14),
    ("8x8 late", 8, 15, 24),
    ("11x11 middle", 11, 14, 30),
    ("11x11 late", 11, 31, 50),
];
/// Each position counts with its best time, which hides the other load on the machine.
const PASSES: usize = 3;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Positions in each of the four sets
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    positions: u32,
    /// Chooses the positions
    #[arg(long, default_value_t = 2)]
    seed: u64,
}

type Position = (Board, Color);

#[derive(Clone, Copy)]
struct Sample {
    time: Duration,
    /// The number of moves to consider; 0 if the position is decided.
    moves: usize,
}

pub(super) fn run(args: &Args, peer: Option<&str>) -> anyhow::Result<()> {
    let mut peer = peer.map(|command_line| start(command_line, &[])).transpose()?;
    let mut analyzer = Analyzer::new(Inferior::builtin());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(args.seed);
    writeln!(io::stdout(), "positions     engine   microseconds  decided  mean moves  speed-up")?;
    for (name, side, fewest, most) in SETS {
        let size = Size::square(side)?;
        let play = |_| play_opening(&mut analyzer, size, rng.random_range(fewest..=most), &mut rng);
        let positions: Vec<_> = (0..args.positions).map(play).collect();
        let ours = best_of_passes(&positions, |position| Ok(analyze(&mut analyzer, position)))?;
        let Some(peer) = &mut peer else {
            writeln!(io::stdout(), "{name:<14}toluene{}", summary(&ours))?;
            continue;
        };
        let theirs = best_of_passes(&positions, |position| ask(peer, position))?;
        let speed_up = mean_time(&theirs).div_duration_f64(mean_time(&ours));
        writeln!(io::stdout(), "{name:<14}toluene{}{speed_up:>9.1}x", summary(&ours))?;
        writeln!(io::stdout(), "{name:<14}peer   {}", summary(&theirs))?;
    }
    Ok(())
}

/// A game of `stones` moves: a random one, then mostly one of the best by resistance.
fn play_opening(
    analyzer: &mut Analyzer,
    size: Size,
    stones: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Position {
    let (mut board, mut mover, mut ranked) = (Board::new(size), Color::Black, Vec::new());
    for played in 0..stones {
        analyzer.survey(&board, &Never);
        let must_play = analyzer.connections(!mover).threats(board.empty_cells()).must_play;
        let choices = if must_play.is_empty() { board.empty_cells() } else { must_play };
        analyzer.rank(choices, &mut ranked);
        let width = if played == 0 { size.area() } else { rng.random_range(1..=3) };
        board = board.with(mover, ranked[rng.random_range(0..width.min(ranked.len()))].0);
        mover = !mover;
    }
    (board, mover)
}

fn best_of_passes(
    positions: &[Position],
    mut measure: impl FnMut(&Position) -> anyhow::Result<Sample>,
) -> anyhow::Result<Vec<Sample>> {
    let mut best = positions.iter().map(&mut measure).collect::<anyhow::Result<Vec<_>>>()?;
    for _ in 1..PASSES {
        for (best, position) in best.iter_mut().zip(positions) {
            best.time = best.time.min(measure(position)?.time);
        }
    }
    Ok(best)
}

fn analyze(analyzer: &mut Analyzer, (board, mover): &Position) -> Sample {
    let started = Instant::now();
    let analysis = analyzer.analyze_board(board, *mover, FillKind::All, &Never);
    let left = match analysis.expect("nothing stops the analysis").verdict {
        Verdict::Proved(_) => 0,
        Verdict::Open(choices) => choices.consider.len(),
    };
    Sample { time: started.elapsed(), moves: left }
}

fn ask(peer: &mut Client, &(board, mover): &Position) -> anyhow::Result<Sample> {
    peer.send(&format!("boardsize {}", board.size().width()), PATIENCE)?;
    place_stones(peer, &board)?;
    let mut send = |command: String| {
        let started = Instant::now();
        peer.send(&command, PATIENCE).map(|reply| (reply, started.elapsed()))
    };
    let (_, round_trip) = send("name".into())?;
    let (reply, time) = send(format!("vc-build {mover}"))?;
    let ruled_out: CellSet = reply.split_whitespace().flat_map(str::parse::<Cell>).collect();
    let mut left = (board.empty_cells() - ruled_out).len();
    for (kind, color) in [("full", !mover), ("full", mover), ("semi", mover)] {
        let edges = color.edge_names().join(" ");
        if !send(format!("vc-between-cells-{kind} {color} {edges}"))?.0.is_empty() {
            left = 0;
        }
    }
    // A peer lists no connection between edges that its fill-in has joined.
    let words: Vec<_> = reply.split_whitespace().collect();
    let filled = words.chunks_exact(2).filter(|pair| pair[1].starts_with('f'));
    let mut filled_board = board;
    for pair in filled {
        let color = if pair[1].ends_with('b') { Color::Black } else { Color::White };
        filled_board.place(color, pair[0].parse()?)?;
    }
    if filled_board.winner().is_some() {
        left = 0;
    }
    Ok(Sample { time: time.saturating_sub(round_trip), moves: left })
}

fn mean_time(samples: &[Sample]) -> Duration {
    samples.iter().map(|sample| sample.time).sum::<Duration>() / samples.len() as u32
}

fn summary(samples: &[Sample]) -> String {
    let micros = mean_time(samples).as_secs_f64() * 1e6;
    let decided = samples.iter().filter(|sample| sample.moves == 0).count();
    let moves = samples.iter().map(|sample| sample.moves).sum::<usize>() as f64;
    format!("{micros:>14.1}{decided:>9}{:>12.2}", moves / samples.len() as f64)
}
