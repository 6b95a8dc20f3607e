//! Plays twenty games on 9x9 between two GTP engines. Running it again resumes the match.
//!
//! `cargo run --example play_match -- games 'toluene --level 6' 'toluene --level 5'`

use std::error::Error;

use toluene::board::Size;
use toluene::tournament::{Entrant, Event, Match, MatchRequest};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or("give a folder, and two command lines")?;
    let mut event = Event::new(arguments.map(Entrant::new));
    (event.sizes, event.games) = (vec![Size::square(9)?], Some(20));

    let mut games = Match::open(folder, &event)?;
    games.play(MatchRequest::new().concurrency(2).on_game(&mut |game, _| println!("{game}")))?;
    print!("{}", games.summary());
    Ok(())
}
