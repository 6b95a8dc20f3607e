//! Lets level 7 play against level 3 on 7x7, and then reviews the game.

use std::error::Error;
use std::time::Duration;

use toluene::board::{Color, Game, Size};
use toluene::engine::{Engine, Request, SettingError, Settings};
use toluene::record::Record;
use toluene::study::{Review, ReviewRequest};

fn player(level: &str) -> Result<Engine, SettingError> {
    let mut settings = Settings::default();
    settings.set("param_mohex", "level", level)?;
    Ok(Engine::new(settings, 1))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut black, mut white) = (player("3")?, player("7")?);
    let mut game = Game::new(Size::square(7)?);
    while game.board().winner().is_none() {
        let mover = game.to_move();
        let engine = if mover == Color::Black { &mut black } else { &mut white };
        game.play(mover, engine.choose_move(&game, mover, Request::new()).action)?;
    }
    let request = ReviewRequest::new().time(Duration::from_secs(3));
    print!("{}", Review::new(Record::new(game), &mut player("10")?, request)?.text(false));
    Ok(())
}
