//! The `param_*` commands.

use std::collections::BTreeMap;

use crate::engine::{Setting, Settings};
use crate::gtp::Session;
use crate::gtp::call::{Call, DONE, Reply};
use crate::gtp::mohex_settings::{IGNORED, is_ignored, max_memory};

/// Every group, and whether any of its keys has an effect.
pub fn groups() -> BTreeMap<&'static str, bool> {
    let ignored = IGNORED.iter().map(|&(group, _)| (group, false));
    ignored.chain(Settings::default().list().map(|setting| (setting.group, true))).collect()
}

pub fn param(session: &mut Session, call: &Call<'_>) -> Reply {
    let group = call.name;
    let has_begun = !session.game().moves().is_empty();
    let settings = session.engine.settings_mut();
    let (key, value) = match call.args {
        [key, value] => (key.as_str(), value),
        [key] => return Err(format!("no value follows '{key}'").into()),
        _ => {
            let listed = settings.list().filter(|setting| setting.group == group);
            let lines = listed.map(|Setting { param, value, .. }| {
                format!("[{}] {} {value}", param.widget, param.key)
            });
            return Ok([String::new()].into_iter().chain(lines).collect::<Vec<_>>().join("\n"));
        }
    };
    match (group, key) {
        ("param_game", "game_time") if has_begun => {
            return Err("game_time cannot change once a move is played; use time_left".into());
        }
        ("param_game", "game_time") => {
            settings.set(group, key, value)?;
            session.clocks.restart(settings);
        }
        ("param_mohex", "max_nodes") => {
            let nodes = call.number(1, "a number of nodes", 1..=u64::MAX)?.unwrap_or_default();
            settings.set(group, "max_memory", &max_memory(nodes).to_string())?;
        }
        _ if is_ignored(group, key) => {
            if session.warned.insert(format!("{group} {key}")) {
                log::warn!("{group} {key} is a setting of MoHex that has no effect here");
            }
        }
        _ => settings.set(group, key, value)?,
    }
    DONE
}
