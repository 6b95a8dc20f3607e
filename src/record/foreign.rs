//! What people bring that is not a record, and what they should bring in its place.

use super::RecordError;

const READ: &str = "Toluene reads SGF, HexWorld links and lists of moves";

/// Sites whose addresses name a game that only the site holds.
const SITES: [(&str, &str); 4] = [
    ("littlegolem.", "download its .hsgf file from the game's page on Little Golem"),
    ("playhex.org", "download its SGF file from the game's page on PlayHex"),
    ("boardgamearena.com", "make a HexWorld link of it, since Board Game Arena has no download"),
    ("abstractplay.com", "download or copy its list of moves"),
];

/// Advice, if `word` is a web address.
pub fn address(word: &str) -> Option<RecordError> {
    let word = word.to_ascii_lowercase();
    let is_on = |host: &str| word.split_once(host).is_some_and(|(_, rest)| rest.contains('/'));
    let site = SITES.iter().find(|(host, _)| is_on(host)).map(|site| site.1);
    let is_address = word.contains("://") || word.starts_with("www.");
    let advice = site.or(is_address.then_some("download the game as SGF"))?;
    Some(RecordError::Foreign(format!("this web address does not hold the game; {advice}. {READ}")))
}

/// Advice, if `text` is a web page or a site's JSON. An array of moves is a list, and is read.
pub fn document(text: &str) -> Option<RecordError> {
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(16).collect();
    let begins = |starts: &[&str]| starts.iter().any(|it| start.to_lowercase().starts_with(it));
    let kind = if begins(&["{\"", "[{"]) {
        "JSON"
    } else if begins(&["<!doctype", "<html"]) {
        "a web page"
    } else {
        return None;
    };
    Some(RecordError::Foreign(format!("this is {kind}; download the game as SGF. {READ}")))
}
