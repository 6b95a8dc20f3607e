//! An engine's command line as words. The rule is the same on every system.
//!
//! Quotes group words as in a POSIX shell. A shell would also drop every backslash of a Windows
//! path, so here one escapes only a character that needs it, and none inside such a path.

use std::iter::Peekable;
use std::str::Chars;

/// What a backslash may escape, besides a space.
const SPECIAL: &str = "\"'`$&;|<>()[]{}*?!#";
const SPECIAL_IN_DOUBLE_QUOTES: &str = "\"`$";

/// The words of `line`, or none if a quote is not closed.
pub(crate) fn split(line: &str) -> Option<Vec<String>> {
    let mut rest = line.chars().peekable();
    let mut words = Vec::new();
    while let Some(&next) = rest.peek() {
        match next {
            '#' => drop(rest.find(|&character| character == '\n')),
            _ if next.is_ascii_whitespace() => drop(rest.next()),
            _ => words.extend(Some(word(&mut rest)?).filter(|it| next != '\\' || !it.is_empty())),
        }
    }
    Some(words)
}

/// `word`, written so that [`split`] gives it back.
pub(crate) fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r#"'"'"'"#))
}

fn word(rest: &mut Peekable<Chars<'_>>) -> Option<String> {
    let mut word = String::new();
    let (mut open_quote, mut has_bare_path) = (None, false);
    while let Some(character) = rest.next() {
        match (character, open_quote) {
            (_, Some(quote)) if character == quote => open_quote = None,
            (_, Some('\'')) => word.push(character),
            ('\\', _) => {
                let is_special = |&next: &char| match open_quote {
                    None => next.is_ascii_whitespace() || SPECIAL.contains(next),
                    Some(_) => SPECIAL_IN_DOUBLE_QUOTES.contains(next),
                };
                let is_path = ends_in_windows_path(&word, open_quote.is_some());
                match rest.next_if(|next| !is_path && is_special(next)) {
                    Some('\n') => {}
                    Some(escaped) => word.push(escaped),
                    None => {
                        has_bare_path |= open_quote.is_none();
                        word.push(character);
                    }
                }
            }
            // The apostrophe of `C:\Users\O'Brien`.
            ('\'', None) if has_bare_path && !word.ends_with('\\') => word.push(character),
            ('\'' | '"', None) => open_quote = Some(character),
            (_, None) if character.is_ascii_whitespace() => break,
            _ => word.push(character),
        }
    }
    open_quote.is_none().then_some(word)
}

/// Whether a backslash after `start` separates folders. A quoted script may hold backslashes of its
/// own, so there the path must begin the word, or a flag's value.
fn ends_in_windows_path(start: &str, is_quoted: bool) -> bool {
    let value = start.strip_prefix('-').and_then(|flag| flag.split_once('='));
    let path = value.map_or(start, |(_, value)| value);
    let has_drive = matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic());
    let first_part = path.split_once('\\').map(|(first, _)| first);
    has_drive || first_part.is_some_and(|first| !is_quoted || !first.contains(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        for (line, words) in [
            (r"C:\hex\mohex.exe --config=.\new.gtp", [r"C:\hex\mohex.exe", r"--config=.\new.gtp"]),
            (r#""C:\Program Files\a.exe" "D:\""#, [r"C:\Program Files\a.exe", r"D:\"]),
            (r#"\\host\hex$\a.exe "\\host\my nets\""#, [r"\\host\hex$\a.exe", r"\\host\my nets\"]),
            (r"C:\Users\O'Brien\a.exe C:\(old)\#1", [r"C:\Users\O'Brien\a.exe", r"C:\(old)\#1"]),
            (r"--dir=C:\nets\ bin\a.exe", [r"--dir=C:\nets\", r"bin\a.exe"]),
        ] {
            assert_eq!(split(line).unwrap(), words);
        }
    }

    #[test]
    fn other_lines_are_split_as_by_a_shell() {
        for line in [
            r"  ./my\ engine\ \(2\) it\'s '' a#b # note",
            r#"sh -c "exec \$HOME/a \"b c\"" 'd\ "e'"#,
            "open 'quote",
        ] {
            assert_eq!(split(line), shlex::split(line), "{line}");
        }
        assert_eq!(split("engine \\\n  --flag").unwrap(), ["engine", "--flag"]);
    }

    #[test]
    fn a_quoted_word_comes_back() {
        for word in ["", r"C:\O'Brien\a b\", "\"$x\" #"] {
            assert_eq!(split(&quote(word)).unwrap(), [word]);
        }
    }
}
