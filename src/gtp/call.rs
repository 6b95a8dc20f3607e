//! What a handler is given, and what it returns.

use std::error::Error;
use std::fmt::{Display, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::board::ParseError;
use crate::control::StopFlag;

/// The body of a success, or the cause of a failure.
pub type Reply<T = String> = Result<T, Box<dyn Error>>;

/// The success of a command that has nothing to say.
pub const DONE: Reply = Ok(String::new());

/// What the input that follows a command has said to it.
#[derive(Clone, Default)]
pub struct Signals {
    /// Raised by an `# interrupt` that is meant for this command.
    pub interrupted: StopFlag,
    /// Raised by any interrupt, the next command or the end of input. It ends open-ended work.
    pub superseded: StopFlag,
}

/// One use of a command. It has as many arguments as the command's usage allows.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The number to repeat in the reply, or nothing.
    pub id: &'a str,
    pub name: &'a str,
    pub args: &'a [String],
    pub signals: &'a Signals,
}

impl Call<'_> {
    /// A required colour, cell or move.
    pub fn arg<T: FromStr<Err = ParseError>>(&self, index: usize) -> Reply<T> {
        Ok(self.args[index].parse()?)
    }

    /// An optional colour, cell or move.
    pub fn optional<T: FromStr<Err = ParseError>>(&self, index: usize) -> Reply<Option<T>> {
        Ok(self.args.get(index).map(|word| word.parse()).transpose()?)
    }

    /// A number, if it was given. `what` names its kind, as in "a number of moves".
    pub fn number<T>(&self, index: usize, what: &str, range: RangeInclusive<T>) -> Reply<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(word) = self.args.get(index) else { return Ok(None) };
        match word.parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => {
                Err(format!("'{word}' is not {what} from {} to {}", range.start(), range.end())
                    .into())
            }
        }
    }
}

/// The items with a space before each, as clients expect a list.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().fold(String::new(), |mut text, item| {
        let _ = write!(text, " {item}");
        text
    })
}
