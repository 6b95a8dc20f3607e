//! The two players' clocks in a session, and what the client's reports teach about a move's cost.

use std::time::Duration;

use crate::board::{Board, Color};
use crate::engine::{Budget, Clock, Overhead, Overtime, Settings};

/// How a clock stands to the client's last report of it.
#[derive(Clone, Copy)]
enum Agreement {
    Unknown,
    Reported,
    /// One move has been charged since, with this lag. The next report shows the true one.
    OneMoveLater(Duration),
}

#[derive(Clone, Copy)]
pub struct Clocks {
    players: [Clock; 2],
    agreements: [Agreement; 2],
    overtime: Overtime,
    overhead: Overhead,
    /// Whether the client has reported a time in this game, and so is watching the clock.
    are_watched: bool,
    /// Whether it has done so since the last move.
    are_fresh: bool,
}

impl Clocks {
    pub fn new(settings: &Settings, overtime: Overtime) -> Self {
        Self {
            players: [Clock::new(Duration::from_secs_f64(settings.game.game_time), overtime); 2],
            agreements: [Agreement::Unknown; 2],
            overtime,
            overhead: Overhead::default(),
            are_watched: false,
            are_fresh: false,
        }
    }

    /// Refills the clocks under a new rule. What has been learned is kept.
    pub fn restart_with(&mut self, settings: &Settings, overtime: Overtime) {
        *self = Self { overhead: self.overhead, ..Self::new(settings, overtime) };
    }

    pub fn restart(&mut self, settings: &Settings) {
        self.restart_with(settings, self.overtime);
    }

    /// Lets each clock follow its player to the other colour.
    pub fn exchange(&mut self) {
        self.players.reverse();
        self.agreements.reverse();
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
        let expected = self.players[color];
        self.players[color].set(time, stones);
        if let Agreement::OneMoveLater(charged) = self.agreements[color]
            && let Some(missing) = expected.seconds_ahead_of(&self.players[color])
        {
            self.overhead.note_lag(charged.as_secs_f64() + missing);
        }
        self.agreements[color] = Agreement::Reported;
        (self.are_watched, self.are_fresh) = (true, true);
    }

    pub fn note_move(&mut self) {
        self.are_fresh = false;
    }

    /// Learns from a search that had `budget` and took `spent`.
    pub fn note_search(&mut self, budget: Budget, spent: Duration) {
        self.overhead.note_search(budget.limit.unwrap_or(budget.target), spent);
    }

    /// Charges a move that took the engine `spent`, and its lag.
    pub fn charge(&mut self, color: Color, spent: Duration, settings: &Settings) {
        let lag = self.overhead.lag(Duration::from_secs_f64(settings.clock.lag));
        self.players[color].charge(spent + lag);
        self.agreements[color] = match self.agreements[color] {
            Agreement::Reported => Agreement::OneMoveLater(lag),
            _ => Agreement::Unknown,
        };
    }

    /// The time for a move, or none if the clock cannot pay for any search.
    pub fn budget(&self, color: Color, board: &Board, settings: &Settings) -> Option<Budget> {
        let clock = &self.players[color];
        let budget = clock.budget(board, &settings.clock, &self.overhead);
        let max_time = Duration::from_secs_f64(settings.limits.max_time);
        match (settings.clock.use_time_management, self.are_watched) {
            (false, false) => Some(Budget::fixed(max_time)),
            _ if clock.calls_for_haste(board, &self.overhead) => None,
            (true, _) => Some(budget),
            (false, true) => Some(Budget::fixed(budget.target.min(max_time))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;

    /// The moves that Black searches in a game of 280 stones on 19x19, where each costs `overrun` in the engine
    /// and `lag` outside. The client reports its clock to `resolution`. All are in milliseconds.
    fn searched_moves(clock: u64, [overrun, lag]: [u64; 2], resolution: u64) -> usize {
        let game_time = clock as f64 / 1e3;
        let mut settings = Settings::default();
        (settings.game.game_time, settings.clock.use_time_management) = (game_time, true);
        let mut clocks = Clocks::new(&settings, Overtime::None);
        let [mut left, overrun, lag] = [clock, overrun, lag].map(Duration::from_millis);
        let mut board = Board::new(Size::square(19).unwrap());
        let mut searched = 0;
        while board.occupied().len() < 280 {
            let reported = left.as_millis() as u64 / resolution * resolution;
            clocks.correct(Color::Black, Duration::from_millis(reported), 0);
            let mut spent = overrun / 8;
            if let Some(budget) = clocks.budget(Color::Black, &board, &settings) {
                spent = budget.limit.unwrap() + overrun;
                clocks.note_search(budget, spent);
                searched += 1;
            }
            clocks.charge(Color::Black, spent, &settings);
            left = left.checked_sub(spent + lag).expect("the flag has not fallen");
            for cell in board.empty_cells().iter().take(2) {
                board = board.with(Color::Black, cell);
            }
        }
        searched
    }

    #[test]
    fn learned_costs_keep_a_player_who_takes_every_limit_in_time() {
        assert_eq!(searched_moves(10_000, [20, 5], 1), 140);
        assert_eq!(searched_moves(300_000, [2, 500], 1), 140);
        assert_eq!(searched_moves(300_000, [2, 500], 1000), 140);
    }

    #[test]
    fn haste_begins_only_where_the_clock_cannot_pay_for_searches() {
        assert_eq!(searched_moves(1000, [2, 0], 1), 140);
        assert!((20..100).contains(&searched_moves(1000, [9, 2], 1)));
    }

    #[test]
    fn a_clock_that_is_set_by_hand_is_not_taken_for_a_lag() {
        let settings = Settings::default();
        let mut clocks = Clocks::new(&settings, Overtime::None);
        for reported in [600, 600, 600, 60, 60] {
            clocks.correct(Color::White, Duration::from_secs(reported), 0);
            clocks.charge(Color::White, Duration::ZERO, &settings);
        }
        assert_eq!(clocks.left(Color::White).as_millis(), 59_995);
    }
}
