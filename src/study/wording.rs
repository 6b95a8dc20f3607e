//! The words and numbers that all reports share.

use std::fmt::Display;

use serde_json::json;

use crate::board::Color;
use crate::engine::Value;

pub fn name(color: Color) -> &'static str {
    ["Black", "White"][color]
}

pub fn spaced(words: impl IntoIterator<Item: Display>) -> String {
    strings(words).join(" ")
}

pub fn strings(words: impl IntoIterator<Item: Display>) -> Vec<String> {
    words.into_iter().map(|word| word.to_string()).collect()
}

/// An estimate is never rounded to 0 or 100, which would read as a proof.
pub fn percent(win_rate: f32) -> u8 {
    (win_rate * 100.0).round().clamp(1.0, 99.0) as u8
}

/// `57%`, or for a proof `win` or `loss`.
pub fn chance(value: Value) -> String {
    match value {
        Value::Win => "win".into(),
        Value::Loss => "loss".into(),
        Value::Estimate(win_rate) => format!("{}%", percent(win_rate)),
    }
}

/// A share from 0 to 1, to four places.
pub fn rounded(share: f32) -> serde_json::Value {
    json!((f64::from(share) * 1e4).round() / 1e4)
}
