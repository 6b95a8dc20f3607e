//! An entrant's process, kept alive from game to game and replaced after a fault.

use std::time::Duration;

use super::clock::{Clock, Overtime, TimeControl};
use super::config::Pairing;
use super::{ArenaError, ClockCommands, Entrant};
use crate::board::{Cell, Color, Size};
use crate::control::Control;
use crate::gtp::client::{Client, ClientError};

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
}

impl<'a> Player<'a> {
    /// Starts no process yet.
    pub fn new(entrant: &'a Entrant, control: &'a Control, timeout: Duration) -> Self {
        Self { entrant, control, timeout, client: None }
    }

    pub fn name(&self) -> &str {
        &self.entrant.name
    }

    /// Readies the engine on an empty board, starting it if need be. Only a fault in a game is a
    /// forfeit, so those on the way are merely returned.
    pub fn new_game(&mut self, pairing: &Pairing<'_>) -> Result<Vec<String>, ArenaError> {
        let mut faults = Vec::new();
        let readied = self.ready(pairing, &mut faults);
        for fault in &faults {
            log::warn!("restarting {} {fault}", self.name());
        }
        readied.map_err(|cause| ArenaError::SetUp { name: self.entrant.name.clone(), cause })?;
        Ok(faults)
    }

    fn ready(
        &mut self,
        pairing: &Pairing<'_>,
        faults: &mut Vec<String>,
    ) -> Result<(), ClientError> {
        if self.client.is_some() {
            match self.begin(pairing.size, pairing.clock) {
                done @ (Ok(()) | Err(ClientError::Interrupted)) => return done,
                Err(error) => faults.push(format!("between games: {error}")),
            }
        }
        self.start(pairing)?;
        match self.warm_up(pairing) {
            Ok(()) | Err(ClientError::Refused { .. }) => {}
            Err(ClientError::Interrupted) => return Err(ClientError::Interrupted),
            Err(error) => {
                faults.push(format!("without a warm-up: {error}"));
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
        if pairing.clock.is_some() {
            let commands = self.entrant.clock_commands;
            self.offer(&commands.settings(WARM_UP_CLOCK))?;
            if !self.tell_time(Color::White, &Clock::new(WARM_UP_CLOCK))?
                && commands != ClockCommands::None
            {
                log::warn!("{} has no time_left, but its clock runs all the same", self.name());
            }
        }
        self.genmove(Color::White, None).map(drop)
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
        self.client.as_mut().expect("a game has begun").send(command, limit.unwrap_or(self.timeout))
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
