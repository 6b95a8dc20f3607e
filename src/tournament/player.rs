//! An entrant's process, kept alive from game to game and replaced after a fault.

use std::time::Duration;

use super::clock::{Clock, Overtime, TimeControl};
use super::config::Pairing;
use super::trial::{TrialFault, try_game, try_swap};
use super::{ClockCommands, Entrant, MatchError};
use crate::board::{Cell, Color, Size};
use crate::control::Control;
use crate::tournament::client::{Client, ClientError};

/// Loading and allocating may take longer than any move of a fast match.
const MIN_START_LIMIT: Duration = Duration::from_mins(1);
/// Under a game's own clock, a warm-up could take minutes.
const WARM_UP_CLOCK: TimeControl =
    TimeControl { main: Duration::from_secs(2), overtime: Overtime::None };

pub(super) struct Player<'a> {
    entrant: &'a Entrant,
    control: &'a Control,
    timeout: Duration,
    client: Option<Client>,
    /// Faults outside any game, which the next result will show.
    restarts: Vec<String>,
    /// The referee's longest pause in the current game, while it waited for this engine.
    longest_pause: Duration,
}

impl<'a> Player<'a> {
    /// Starts no process yet.
    pub fn new(entrant: &'a Entrant, control: &'a Control, timeout: Duration) -> Self {
        Self {
            entrant,
            control,
            timeout,
            client: None,
            restarts: Vec::new(),
            longest_pause: Duration::ZERO,
        }
    }

    pub fn name(&self) -> &str {
        &self.entrant.name
    }

    /// Has the engine show that it can play `pairing`, starting it if need be. That warms it up too.
    /// After a fault that may be an accident, a new process gets one more try.
    pub fn prove_fit(&mut self, pairing: &Pairing<'_>) -> Result<(), MatchError> {
        let mut is_last_try = false;
        loop {
            if self.client.is_none() || self.clear(pairing.size).is_err() {
                self.start(pairing).map_err(|cause| self.set_up_error(&cause))?;
            }
            let Err(cause) = self.try_out(pairing) else { return Ok(()) };
            self.dismiss();
            let is_final = matches!(
                cause,
                TrialFault::Client(ClientError::Interrupted | ClientError::TimedOut { .. })
            );
            if is_final || std::mem::replace(&mut is_last_try, true) {
                let (name, cause) = (self.entrant.name.clone(), cause.to_string());
                return Err(MatchError::CannotPlay { name, size: pairing.size, cause });
            }
            self.note_restart(format!("after its warm-up: {cause}"));
        }
    }

    fn try_out(&mut self, pairing: &Pairing<'_>) -> Result<(), TrialFault> {
        self.shorten_clock(pairing)?;
        try_game(self, pairing.size)?;
        if pairing.swap { try_swap(self, pairing.size) } else { Ok(()) }
    }

    /// Readies the engine on an empty board, starting it if need be. Only a fault in a game is a
    /// forfeit, so those on the way are merely noted.
    pub fn new_game(&mut self, pairing: &Pairing<'_>) -> Result<(), MatchError> {
        self.ready(pairing).map_err(|cause| self.set_up_error(&cause))?;
        self.longest_pause = Duration::ZERO;
        Ok(())
    }

    fn set_up_error(&self, cause: &ClientError) -> MatchError {
        MatchError::SetUp { name: self.entrant.name.clone(), cause: cause.to_string() }
    }

    fn note_restart(&mut self, fault: String) {
        log::warn!("restarting {} {fault}", self.name());
        self.restarts.push(fault);
    }

    pub fn take_restarts(&mut self) -> Vec<String> {
        std::mem::take(&mut self.restarts)
    }

    fn ready(&mut self, pairing: &Pairing<'_>) -> Result<(), ClientError> {
        if self.client.is_some() {
            match self.begin(pairing.size, pairing.clock) {
                done @ (Ok(()) | Err(ClientError::Interrupted)) => return done,
                Err(error) => self.note_restart(format!("between games: {error}")),
            }
        }
        self.start(pairing)?;
        match self.warm_up(pairing) {
            Ok(()) | Err(ClientError::Refused { .. }) => {}
            Err(ClientError::Interrupted) => return Err(ClientError::Interrupted),
            Err(error) => {
                self.note_restart(format!("without a warm-up: {error}"));
                self.start(pairing)?;
            }
        }
        self.begin(pairing.size, pairing.clock)
    }

    fn start(&mut self, pairing: &Pairing<'_>) -> Result<(), ClientError> {
        self.dismiss();
        let limit = self.timeout.max(MIN_START_LIMIT);
        let mut client = Client::spawn(&self.entrant.command, self.control.clone())?;
        for command in self.entrant.setup.iter().chain(&clearing(pairing.size)) {
            client.send(command, limit)?;
        }
        self.client = Some(client);
        if pairing.swap && !self.offer(&["param_game allow_swap 1".into()])? {
            log::warn!("{} has no allow_swap, so only its set-up can make it swap", self.name());
        }
        Ok(())
    }

    /// Engines allocate and load during their first search, so one search is thrown away. It is
    /// White's on an empty board, which leaves nothing that a game could reuse.
    fn warm_up(&mut self, pairing: &Pairing<'_>) -> Result<(), ClientError> {
        self.shorten_clock(pairing)?;
        self.genmove(Color::White, None).map(drop)
    }

    fn shorten_clock(&mut self, pairing: &Pairing<'_>) -> Result<(), ClientError> {
        if pairing.clock.is_some() {
            let commands = self.entrant.clock_commands;
            self.offer(&commands.settings(WARM_UP_CLOCK))?;
            self.tell_time(Color::Black, &Clock::new(WARM_UP_CLOCK))?;
            if !self.tell_time(Color::White, &Clock::new(WARM_UP_CLOCK))?
                && commands != ClockCommands::None
            {
                log::warn!("{} has no time_left, but its clock runs all the same", self.name());
            }
        }
        Ok(())
    }

    fn begin(&mut self, size: Size, clock: Option<TimeControl>) -> Result<(), ClientError> {
        self.clear(size)?;
        if let Some(clock) = clock {
            self.offer(&self.entrant.clock_commands.settings(clock))?;
        }
        Ok(())
    }

    pub fn clear(&mut self, size: Size) -> Result<(), ClientError> {
        clearing(size).iter().try_for_each(|command| self.send(command, None).map(drop))
    }

    pub fn play(&mut self, color: Color, cell: Cell) -> Result<(), ClientError> {
        self.send(&format!("play {} {cell}", letter(color)), None).map(drop)
    }

    /// Returns whether the engine understood.
    pub fn tell_time(&mut self, color: Color, clock: &Clock) -> Result<bool, ClientError> {
        self.offer(&self.entrant.clock_commands.time_left(letter(color), clock))
    }

    /// A `limit` takes the place of the usual timeout.
    pub fn genmove(
        &mut self,
        color: Color,
        limit: Option<Duration>,
    ) -> Result<String, ClientError> {
        self.send(&format!("genmove {}", letter(color)), limit)
    }

    /// Sends spellings of one message until the engine accepts one, and returns whether it did.
    fn offer(&mut self, spellings: &[String]) -> Result<bool, ClientError> {
        for command in spellings {
            match self.send(command, None) {
                Err(ClientError::Refused { .. }) => {}
                reply => return reply.map(|_| true),
            }
        }
        Ok(false)
    }

    fn send(&mut self, command: &str, limit: Option<Duration>) -> Result<String, ClientError> {
        let client = self.client.as_mut().expect("a game has begun");
        let reply = client.send(command, limit.unwrap_or(self.timeout));
        self.longest_pause = self.longest_pause.max(client.last_wait().longest_pause);
        reply
    }

    /// The time that the last command took, without any pause of the referee.
    pub fn last_wait(&self) -> Duration {
        self.client.as_ref().map_or(Duration::ZERO, |client| client.last_wait().running)
    }

    pub const fn longest_pause(&self) -> Duration {
        self.longest_pause
    }

    pub fn resident_bytes(&self) -> Option<u64> {
        self.client.as_ref()?.memory_bytes("VmRSS:")
    }

    /// Ends the process, so that its next game gets a fresh one.
    pub fn dismiss(&mut self) {
        self.client = None;
    }
}

fn clearing(size: Size) -> [String; 2] {
    // Some engines take only one number, so the second is sent only when it is needed.
    let height = if size.is_square() { String::new() } else { format!(" {}", size.height()) };
    [format!("boardsize {}{height}", size.width()), "clear_board".into()]
}

fn letter(color: Color) -> char {
    color.letter().to_ascii_lowercase()
}
