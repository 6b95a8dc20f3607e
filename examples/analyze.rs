//! Analyses a position, shows the search as it goes, and stops it once the best move is clear.
//!
//! `cargo run --release --example analyze -- 'https://hexworld.org/board/#11c1,a3f6'`

use std::error::Error;

use toluene::engine::{Engine, Report, Request, Settings, StopFlag};
use toluene::record::Record;
use toluene::study::BestMoves;

fn main() -> Result<(), Box<dyn Error>> {
    let game = std::env::args().nth(1).unwrap_or("a3 f6".into()).parse::<Record>()?.game;
    let stop = StopFlag::new();
    let mut watch = |report: &Report| {
        let best = &report.candidates[0];
        println!("{:>6} simulations: {} {:?}", report.simulations, best.cell, best.value);
        if best.visits > 2000 && best.visits * 2 > report.simulations {
            stop.raise();
        }
    };
    let request = Request::new().stop_on(&stop).on_progress(&mut watch);
    let report = Engine::new(Settings::default(), 1).analyze(game.board(), game.to_move(), request);
    print!("{}", BestMoves::new(game.board(), report, 5).text(false));
    Ok(())
}
