//! The lines of a certificate, read one at a time and within limits.

use std::io::{BufRead, Read};

use crate::rules::require;

const MAX_LINE_BYTES: u64 = 8192;
/// Lines in a row that are blank or a comment. Without a limit, an input could go on for ever.
const MAX_IDLE_LINES: usize = 1000;

pub struct Lines<R> {
    input: R,
    /// The number of the line that was read last.
    pub number: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, number: 0 }
    }

    /// The next line that says something, in lower case. None at the end of the input.
    pub fn next(&mut self) -> Result<Option<String>, String> {
        for _ in 0..=MAX_IDLE_LINES {
            let mut line = String::new();
            self.number += 1;
            let read = self.input.by_ref().take(MAX_LINE_BYTES + 1).read_line(&mut line);
            let bytes = read.map_err(|error| error.to_string())? as u64;
            require(bytes <= MAX_LINE_BYTES, || format!("it has over {MAX_LINE_BYTES} bytes"))?;
            let text = line.trim_start_matches('\u{feff}').trim();
            if bytes == 0 {
                return Ok(None);
            } else if !text.is_empty() && !text.starts_with('#') {
                return Ok(Some(text.to_ascii_lowercase()));
            }
        }
        Err(format!("over {MAX_IDLE_LINES} lines in a row say nothing"))
    }

    /// The rest of the next line, which must start with the word `name`.
    pub fn field(&mut self, name: &str) -> Result<String, String> {
        let line = self.next()?.unwrap_or_default();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        require(word == name, || format!("a line that starts with '{name}' was expected"))?;
        Ok(rest.trim().to_owned())
    }
}
