//! Commands about the protocol itself.

use crate::engine::{Setting, Settings};
use crate::gtp::Session;
use crate::gtp::call::{Call, DONE, Reply};
use crate::gtp::commands::{self, COMMANDS, Command};

pub fn list_commands(_: &mut Session, _: &Call<'_>) -> Reply {
    let mut names: Vec<_> = COMMANDS.iter().map(Command::name).collect();
    names.sort_unstable();
    Ok(names.join("\n"))
}

pub fn known_command(_: &mut Session, call: &Call<'_>) -> Reply {
    Ok(commands::find(&call.args[0]).is_ok().to_string())
}

pub fn help(_: &mut Session, call: &Call<'_>) -> Reply {
    let describe = |command: &Command| format!("{}: {}", command.usage, command.doc);
    let lines: Vec<_> = match call.args.first() {
        None => COMMANDS.iter().map(describe).collect(),
        Some(name) => {
            let settings = Settings::default();
            let params = settings.list().filter(|setting| setting.group == name);
            let keys = params.map(|Setting { param, .. }| {
                format!("  {} ({}): {}", param.key, (param.expected)(), param.doc)
            });
            [describe(commands::find(name)?)].into_iter().chain(keys).collect()
        }
    };
    Ok(lines.join("\n"))
}

pub fn analyze_commands(session: &mut Session, _: &Call<'_>) -> Reply {
    session.client_is_hexgui = true;
    let entries: Vec<_> =
        COMMANDS.iter().filter_map(|command| command.analyze_entry.as_deref()).collect();
    Ok(entries.join("\n"))
}

pub fn komi(_: &mut Session, call: &Call<'_>) -> Reply {
    let word = &call.args[0];
    match word.parse::<f64>() {
        Ok(points) if points.is_finite() => DONE,
        _ => Err(format!("'{word}' is not a number of points").into()),
    }
}

pub fn quit(session: &mut Session, _: &Call<'_>) -> Reply {
    session.has_quit = true;
    DONE
}
