//! The kinds of value that a parameter can have.

use std::ops::RangeInclusive;

pub trait ParamValue: Sized {
    type Range;
    const WIDGET: &'static str = "string";

    fn read(word: &str, range: &Self::Range) -> Option<Self>;
    fn show(&self) -> String;
    fn expected(range: &Self::Range) -> String;
}

impl ParamValue for bool {
    type Range = ();
    const WIDGET: &'static str = "bool";

    fn read(word: &str, (): &()) -> Option<Self> {
        match word {
            "0" | "false" => Some(false),
            "1" | "true" => Some(true),
            _ => None,
        }
    }

    fn show(&self) -> String {
        u8::from(*self).to_string()
    }

    fn expected((): &()) -> String {
        "0 or 1".to_owned()
    }
}

impl ParamValue for u64 {
    type Range = RangeInclusive<Self>;

    fn read(word: &str, range: &Self::Range) -> Option<Self> {
        word.parse().ok().filter(|value| range.contains(value))
    }

    fn show(&self) -> String {
        self.to_string()
    }

    fn expected(range: &Self::Range) -> String {
        match *range.end() {
            Self::MAX => format!("a whole number of at least {}", range.start()),
            end => format!("a whole number from {} to {end}", range.start()),
        }
    }
}

impl ParamValue for f64 {
    type Range = RangeInclusive<Self>;

    fn read(word: &str, range: &Self::Range) -> Option<Self> {
        word.parse().ok().filter(|value| range.contains(value))
    }

    fn show(&self) -> String {
        self.to_string()
    }

    fn expected(range: &Self::Range) -> String {
        format!("a number from {} to {}", range.start(), range.end())
    }
}
