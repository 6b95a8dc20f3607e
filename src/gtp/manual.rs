//! Holds the tables in `docs/gtp.md` to the code. `UPDATE_DOCS=1 cargo test --lib manual` rewrites them.

use std::{env, fs};

use super::commands::COMMANDS;
use crate::engine::{Setting, Settings};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/gtp.md");

/// `manual` with `rows` as the body of the table that `header` opens.
fn with_table(manual: &str, header: &str, rows: impl Iterator<Item = String>) -> String {
    let (before, rest) = manual.split_once(header).expect("the table's header");
    let (_, after) = rest.split_once("\n\n").expect("a blank line after the table");
    let rule = "---|".repeat(header.matches('|').count() - 1);
    format!("{before}{header}\n|{rule}\n{}\n{after}", rows.collect::<String>())
}

#[test]
fn the_manual_lists_every_command_and_setting() {
    let commands =
        COMMANDS.iter().map(|command| format!("| `{}` | {} |\n", command.usage, command.doc));
    let defaults = Settings::default();
    let settings = defaults.list().map(|Setting { group, param, value }| {
        format!("| `{group} {}` | {value} | {} | {} |\n", param.key, (param.expected)(), param.doc)
    });
    let manual = fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    let current = with_table(&manual, "| Command | What it does |", commands);
    let current = with_table(&current, "| Setting | Default | Values | Meaning |", settings);
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, current).unwrap();
    } else {
        assert!(manual == current, "docs/gtp.md is stale: UPDATE_DOCS=1 cargo test --lib manual");
    }
}
