//! The two players' clocks in a session.

use std::time::Duration;

use crate::board::{Board, Color};
use crate::engine::{Budget, Clock, Overtime, Settings};

#[derive(Clone, Copy)]
pub struct Clocks {
    players: [Clock; 2],
    overtime: Overtime,
    /// Whether the client has reported a time in this game, and so is watching the clock.
    are_watched: bool,
    /// Whether it has done so since the last move.
    are_fresh: bool,
}

impl Clocks {
    pub fn new(settings: &Settings, overtime: Overtime) -> Self {
        let clock = Clock::new(Duration::from_secs_f64(settings.game_time), overtime);
        Self { players: [clock; 2], overtime, are_watched: false, are_fresh: false }
    }

    pub fn restart(&mut self, settings: &Settings) {
        *self = Self::new(settings, self.overtime);
    }

    /// Lets each clock follow its player to the other colour.
    pub fn exchange(&mut self) {
        self.players.reverse();
    }

    /// The same for a swap that is only now known to be of sides. Times that the client has
    /// reported since are for the new colours already.
    pub fn exchange_late(&mut self) {
        if !self.are_fresh {
            self.exchange();
        }
    }

    pub fn left(&self, color: Color) -> Duration {
        self.players[color].left()
    }

    /// Takes the client's word for what is left.
    pub fn correct(&mut self, color: Color, time: Duration, stones: u32) {
        self.players[color].set(time, stones);
        (self.are_watched, self.are_fresh) = (true, true);
    }

    pub fn note_move(&mut self) {
        self.are_fresh = false;
    }

    pub fn charge(&mut self, color: Color, spent: Duration) {
        self.players[color].charge(spent);
    }

    pub fn budget(&self, color: Color, board: &Board, settings: &Settings) -> Budget {
        let budget = self.players[color].budget(board, settings);
        let max_time = Duration::from_secs_f64(settings.max_time);
        match (settings.use_time_management, self.are_watched) {
            (true, _) => budget,
            (false, true) => Budget::fixed(budget.target.min(max_time)),
            (false, false) => Budget::fixed(max_time),
        }
    }
}
