//! The flags that describe the engines of a match. Most belong to the `--engine` before them, so
//! their order matters, which clap's derive does not keep.

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum};

use crate::tournament::{ClockCommands, Entrant, Event, read_text};

/// Each flag, its value and its help.
const FLAGS: [[&str; 3]; 7] = [
    ["engine", "COMMAND_LINE", "An engine to run; give two. Scores are the first one's"],
    ["name", "NAME", "The name of the engine before this flag [default: its program's]"],
    ["setup", "GTP", "A set-up command for the engine before this flag"],
    ["setup-file", "FILE", "A file of set-up commands for the engine before this flag"],
    [
        "clock-commands",
        "all|time-left|none",
        "What the engine before this flag is told of its clock",
    ],
    ["each", "GTP", "A set-up command for both engines, sent before their own"],
    ["each-file", "FILE", "A file of set-up commands for both engines"],
];

/// The flags with their values, in the order given.
pub(super) struct EntrantArgs(Vec<(&'static str, String)>);

impl clap::Args for EntrantArgs {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|[flag, value, help]| {
            let arg = Arg::new(flag).long(flag).value_name(value).help(help);
            arg.action(ArgAction::Append)
                .help_heading("Engines")
                .conflicts_with_all(["report", "event", "resume"])
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for EntrantArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for [flag, ..] in FLAGS {
            let places = matches.indices_of(flag).into_iter().flatten();
            let values = matches.get_many::<String>(flag).into_iter().flatten();
            given.extend(places.zip(values).map(|(place, value)| (place, (flag, value.clone()))));
        }
        given.sort();
        Ok(Self(given.into_iter().map(|(_, flag)| flag).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl EntrantArgs {
    /// An event of these engines, with nothing else set.
    pub fn event(&self) -> anyhow::Result<Event> {
        let mut event = Event::default();
        for (flag, value) in &self.0 {
            let text =
                if flag.ends_with("-file") { read_text(Path::new(value))? } else { value.clone() };
            let misplaced = || format!("--{flag} must come after the --engine that it is for");
            let entrant = event.engines.last_mut().with_context(misplaced);
            match *flag {
                "engine" => event.engines.push(Entrant::new(text)),
                "each" | "each-file" => event.setup.push(text),
                "name" => entrant?.name = text,
                "clock-commands" => {
                    entrant?.clock_commands = ClockCommands::from_str(&text, true)
                        .map_err(|_| anyhow!("--{flag} is all, time-left or none, not '{text}'"))?;
                }
                _ => entrant?.setup.push(text),
            }
        }
        let count = event.engines.len();
        ensure!(count == 2, "a match needs two --engine flags, not {count}; --event takes more");
        Ok(event)
    }
}
