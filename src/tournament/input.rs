//! The text that users write for a match: one item a line, with `#` comments.

use std::path::Path;

use super::MatchError;
use crate::files;

const MAX_FILE_BYTES: u64 = 4 << 20;

/// Reads an event, an openings file or a set-up script.
pub(crate) fn read_text(path: &Path) -> Result<String, MatchError> {
    let text = files::read_text(path, MAX_FILE_BYTES).map_err(MatchError::file(path))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The lines that hold more than a comment, each with its number.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split(['\n', '\r']).map(|line| without_comment(line).trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// A `#` inside a word or between double quotes belongs to an argument.
fn without_comment(line: &str) -> &str {
    let (mut quoted, mut previous) = (false, ' ');
    let start = line.find(|character| {
        quoted ^= character == '"';
        std::mem::replace(&mut previous, character).is_whitespace() && character == '#' && !quoted
    });
    &line[..start.unwrap_or(line.len())]
}

/// The GTP commands in a script. Engines answer no comment, and some reject a trailing one.
pub(super) fn commands_in(script: &str) -> impl Iterator<Item = String> {
    content_lines(script).map(|(_, line)| line.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_reduced_to_its_commands() {
        let commands: Vec<_> = commands_in("# a\n\n\tname # b\r\nexec \"#1\" #c\rquit").collect();
        assert_eq!(commands, ["name", "exec \"#1\"", "quit"]);
    }
}
