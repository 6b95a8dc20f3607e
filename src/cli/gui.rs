//! `toluene gui`: the analysis board, in the browser.

use std::io::{self, Write};
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Context;
use serde_json::json;

use super::position::PositionArgs;
use super::study_args::StudyArgs;
use crate::gui::{Server, Site};
use crate::record::Outline;

/// A browser keeps the page's state by its address, so the port should stay the same.
const USUAL_PORT: u16 = 7654;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene gui
  toluene gui game.sgf --after 12
  toluene gui --size 19 --port 0 --no-open")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The port on this machine; 0 takes a free one [default: 7654, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    engine: StudyArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let record = args.position.record_if_any()?;
    let tree = record.as_ref().map(Outline::of).transpose().map_err(anyhow::Error::msg)?;
    let start = record.map(
        |it| json!({ "tree": tree, "black": it.black, "white": it.white, "result": it.result }),
    );
    // By this the page tells a reload from a new start with a record.
    let run = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string();
    let site = Site {
        start: json!({ "run": run, "record": start }),
        new_engine: Box::new(args.engine.engines(1)?),
        defaults: args.engine.defaults(Duration::from_secs(5), 1),
    };
    let server = match args.port {
        Some(port) => Server::bind(port).with_context(|| format!("cannot listen on port {port}")),
        None => Server::bind(USUAL_PORT).or_else(|_| Server::bind(0)).context("cannot listen"),
    }?;
    let address = server.address();
    writeln!(io::stdout(), "{address}")?;
    if !args.no_open {
        // Some browsers do not return until they are closed.
        thread::spawn(move || {
            if let Err(error) = open::that(&address) {
                log::warn!("cannot open a browser, so open the address yourself: {error}");
            }
        });
    }
    Ok(server.serve(site)?)
}
