//! What a client waits for, measured from outside the process.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Context;

use super::{PATIENCE, median, start};
use crate::tournament::client::Client;

const STARTS: usize = 5;
const SIDES: [usize; 2] = [11, 19];
const LIMITS: [f64; 3] = [0.01, 0.1, 1.0];
/// Moves in a row, so that carrying the tree over is part of the measurement.
const MOVES: usize = 8;

pub fn run(own: &str, peer: Option<&str>) -> anyhow::Result<()> {
    compare("Start to first reply", "ms", start_up_ms, own, peer)?;
    let own = format!("{own} --no-book");
    if cfg!(target_os = "linux") {
        compare("Peak memory after a 0.2 s move", "MB", memory_mb, &own, peer)?;
    }
    for side in SIDES {
        let mut client = start(&own, &[&format!("boardsize {side}")])?;
        for limit in LIMITS {
            client.send(&format!("param_mohex max_time {limit}"), PATIENCE)?;
            let overrun = worst_ms(&mut client, |client, genmove| {
                let started = Instant::now();
                client.send(genmove, PATIENCE)?;
                Ok(started.elapsed().as_secs_f64() - limit)
            })?;
            writeln!(
                io::stdout(),
                "{side}x{side}, limit {limit} s, worst overrun: {overrun:.1} ms"
            )?;
        }
        client.send("param_mohex max_time 60", PATIENCE)?;
        let wait = worst_ms(&mut client, |client, genmove| {
            Ok(client.interrupt(genmove, Duration::from_millis(200), PATIENCE)?.as_secs_f64())
        })?;
        writeln!(io::stdout(), "{side}x{side}, worst wait after an interrupt: {wait:.1} ms")?;
    }
    Ok(())
}

fn compare(
    title: &str,
    unit: &str,
    measure: fn(&str) -> anyhow::Result<f64>,
    own: &str,
    peer: Option<&str>,
) -> anyhow::Result<()> {
    let own = measure(own)?;
    match peer.map(measure).transpose()? {
        Some(peer) => {
            writeln!(
                io::stdout(),
                "{title}: {own:.1} {unit}, peer {peer:.1} {unit}, 1/{:.0} of it",
                peer / own
            )?;
        }
        None => writeln!(io::stdout(), "{title}: {own:.1} {unit}")?,
    }
    Ok(())
}

fn start_up_ms(command_line: &str) -> anyhow::Result<f64> {
    let once = |_| {
        let started = Instant::now();
        let _running = start(command_line, &["name"])?;
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };
    Ok(median((0..STARTS).map(once).collect::<anyhow::Result<_>>()?))
}

fn memory_mb(command_line: &str) -> anyhow::Result<f64> {
    let client = start(command_line, &["boardsize 11", "param_mohex max_time 0.2", "genmove b"])?;
    Ok(client.memory_bytes("VmHWM:").context("the system reports no peak memory")? as f64 / 1e6)
}

/// The largest of `measure`, which gives seconds, over the first moves of a game.
fn worst_ms(
    client: &mut Client,
    measure: impl Fn(&mut Client, &str) -> anyhow::Result<f64>,
) -> anyhow::Result<f64> {
    client.send("clear_board", PATIENCE)?;
    let mut moves = ["genmove b", "genmove w"].into_iter().cycle().take(MOVES);
    moves.try_fold(f64::NEG_INFINITY, |worst, genmove| {
        Ok(worst.max(measure(client, genmove)? * 1e3))
    })
}
