//! Plays one game. The referee keeps its own board and clocks, and never asks an engine who won.
//!
//! Engines disagree about what a swap does to the board, but every meaning leads to the same game.
//! So any word for a swap is played as a swap of pieces, and none is ever sent: both engines get an
//! empty board and the one white stone. No engine swaps that, and each keeps its colour and clock.
//!
//! A pause of the referee is charged to no clock. It still gives one engine time to ponder, or cuts
//! a search short, so after a long one the game starts again.

use std::time::Duration;

use super::clock::{Clock, seconds};
use super::config::Pairing;
use super::player::Player;
use super::result::{Ending, GameResult, Side};
use super::sequence::Sequence;
use super::{MatchError, folder};
use crate::board::{Color, Game, Move};
use crate::tournament::client::ClientError;

const MAX_QUOTED_CHARS: usize = 80;
/// A machine that is merely overloaded stays below this.
const LONG_PAUSE: Duration = Duration::from_secs(2);
/// Under a scheduler that keeps pausing the referee, a game must still come to an end.
const MAX_REPLAYS: usize = 2;

/// How a game was lost.
struct Loss {
    loser: Color,
    ending: Ending,
    cause: Option<String>,
}

/// What breaks off the play.
enum Halt {
    Lost(Loss),
    Interrupted,
}

impl Halt {
    fn forfeit(loser: Color, ending: Ending, cause: String) -> Self {
        Self::Lost(Loss { loser, ending, cause: Some(cause) })
    }
}

struct Referee<'a, 'p> {
    players: &'a mut [Player<'p>],
    pairing: &'a Pairing<'a>,
    game: Game,
    clocks: [Option<Clock>; 2],
    /// What each colour has left of the margin.
    margins: [Duration; 2],
    sides: [Side; 2],
}

/// Plays `pairing` to its end, or returns `None` if it is interrupted.
pub(super) fn play_game(
    pairing: &Pairing<'_>,
    players: &mut [Player<'_>],
) -> Result<Option<GameResult>, MatchError> {
    // An engine that sat by would hold memory, and might ponder.
    for (seat, player) in players.iter_mut().enumerate() {
        if !pairing.seats.contains(&seat) {
            player.dismiss();
        }
    }
    let mut replays = 0;
    let mut referee = Referee::begin(pairing, players)?;
    loop {
        match referee.play_turn() {
            Err(Halt::Interrupted) => return Ok(None),
            turn if replays < MAX_REPLAYS && referee.was_paused_long() => {
                log::warn!("game {} starts again, because the match was paused", pairing.game);
                if let Err(Halt::Lost(loss)) = turn {
                    referee.dismiss_if_forfeited(&loss);
                }
                replays += 1;
                referee = Referee::begin(pairing, referee.players)?;
            }
            Ok(()) => {}
            Err(Halt::Lost(loss)) => return Ok(Some(referee.finish(loss))),
        }
    }
}

impl<'a, 'p> Referee<'a, 'p> {
    fn begin(pairing: &'a Pairing<'a>, players: &'a mut [Player<'p>]) -> Result<Self, MatchError> {
        pairing.seats.iter().try_for_each(|&seat| players[seat].new_game(pairing))?;
        let side = |seat: usize| Side { name: players[seat].name().to_owned(), ..Side::default() };
        Ok(Self {
            sides: pairing.seats.map(side),
            players,
            pairing,
            game: Game::new(pairing.size),
            clocks: [pairing.clock.map(Clock::new); 2],
            margins: [pairing.margin; 2],
        })
    }

    fn was_paused_long(&self) -> bool {
        self.pairing.seats.iter().any(|&seat| self.players[seat].longest_pause() >= LONG_PAUSE)
    }

    /// Every turn but a swap fills a cell or halts, so every game ends.
    fn play_turn(&mut self) -> Result<(), Halt> {
        let mover = self.game.to_move();
        let prescribed = self.pairing.opening.0.get(self.game.moves().len());
        let action =
            prescribed.map_or_else(|| self.ask_for_move(mover), |&cell| Ok(cell.into()))?;
        self.game
            .play(mover, action)
            .map_err(|error| Halt::forfeit(mover, Ending::IllegalMove, error.to_string()))?;
        if self.game.board().connects(mover) {
            return Err(Halt::Lost(Loss { loser: !mover, ending: Ending::Chain, cause: None }));
        }
        let Move::Place(cell) = action else { return self.show_swap() };
        if prescribed.is_some() {
            self.player(mover).play(mover, cell).map_err(fault_of(mover))?;
        }
        self.player(!mover).play(mover, cell).map_err(fault_of(!mover))
    }

    fn show_swap(&mut self) -> Result<(), Halt> {
        let board = *self.game.board();
        for color in Color::BOTH {
            let player = self.player(color);
            player.clear(board.size()).map_err(fault_of(color))?;
            for cell in board.stones(Color::White) {
                player.play(Color::White, cell).map_err(fault_of(color))?;
            }
        }
        Ok(())
    }

    fn ask_for_move(&mut self, mover: Color) -> Result<Move, Halt> {
        let reply = self.timed_reply(mover)?;
        let (ending, cause) = match reply.parse() {
            Ok(Move::Place(cell)) => return Ok(cell.into()),
            Ok(action) if action.is_swap() && self.pairing.swap => return Ok(Move::SwapPieces),
            Ok(Move::Resign) => (Ending::Resignation, None),
            Ok(_) => (Ending::IllegalMove, Some(format!("{reply} is not allowed in this match"))),
            Err(_) => (Ending::Nonsense, Some(format!("{} is no move", quoted(&reply)))),
        };
        Err(Halt::Lost(Loss { loser: mover, ending, cause }))
    }

    fn timed_reply(&mut self, mover: Color) -> Result<String, Halt> {
        let clock = self.clocks[mover];
        if let Some(clock) = &clock {
            self.player(mover).tell_time(mover, clock).map_err(fault_of(mover))?;
        }
        let limit = clock.map(|clock| clock.allowance() + self.margins[mover]);
        let reply = self.player(mover).genmove(mover, limit);
        let spent = self.player(mover).last_wait();
        let side = &mut self.sides[mover];
        if reply.is_ok() {
            side.move_microseconds.push(spent.as_micros() as u64);
        }
        if let Some(clock) = &mut self.clocks[mover]
            && matches!(reply, Ok(_) | Err(ClientError::TimedOut { .. }))
        {
            let left = clock.allowance();
            let spare = left.saturating_sub(spent).as_micros() as u64;
            let least = side.least_spare_microseconds.get_or_insert(spare);
            *least = spare.min(*least);
            if Some(spent) >= limit {
                let number = self.game.moves().len() + 1;
                let cause = format!("move {number} overran the {} s that were left", seconds(left));
                return Err(Halt::forfeit(mover, Ending::Time, cause));
            }
            self.margins[mover] -= spent.saturating_sub(left);
            clock.charge(spent);
        }
        reply.map_err(fault_of(mover))
    }

    fn player(&mut self, color: Color) -> &mut Player<'p> {
        &mut self.players[self.pairing.seats[color]]
    }

    fn dismiss_if_forfeited(&mut self, loss: &Loss) {
        if loss.ending.is_forfeit() {
            self.player(loss.loser).dismiss();
        }
    }

    fn finish(mut self, loss: Loss) -> GameResult {
        for color in Color::BOTH {
            self.sides[color].resident_bytes = self.player(color).resident_bytes();
            self.sides[color].restarts = self.player(color).take_restarts();
        }
        self.dismiss_if_forfeited(&loss);
        let Self { pairing, game, sides: [black, white], .. } = self;
        GameResult {
            version: folder::VERSION,
            game: pairing.game,
            size: pairing.size.to_string(),
            clock: pairing.clock,
            winner: !loss.loser,
            ending: loss.ending,
            cause: loss.cause,
            opening: pairing.opening.clone(),
            moves: Sequence(game.moves().iter().map(|&(_, action)| action).collect()),
            black,
            white,
        }
    }
}

/// The start of an engine's reply, for a message.
pub(super) fn quoted(reply: &str) -> String {
    format!("'{reply:.MAX_QUOTED_CHARS$}'")
}

fn fault_of(color: Color) -> impl Fn(ClientError) -> Halt {
    move |error| {
        let ending = match error {
            ClientError::Interrupted => return Halt::Interrupted,
            ClientError::Spawn { .. } | ClientError::Exited { .. } => Ending::Crash,
            ClientError::TimedOut { .. } => Ending::Timeout,
            ClientError::Refused { .. } => Ending::Refusal,
            ClientError::Flooded { .. } => Ending::Nonsense,
        };
        Halt::forfeit(color, ending, error.to_string())
    }
}
