//! Where the links in a text begin and end.

use nom::Offset;

use crate::record::list::is_in_comment;
use crate::record::words::{begins_with_move, words};

pub(super) const TRMPH: &str = "trmph.com/hex/";
const SITES: [&str; 3] = ["hexworld.org", "playhex.org/hexplorer", TRMPH];

/// The links of a text. Those in the comments of a list of moves are only quoted.
pub fn find(text: &str) -> Vec<&str> {
    let mut links: Vec<_> = text.split(is_boundary).filter_map(link_in).collect();
    // A size and a comma might be prose, unless there is nothing else.
    links.retain(|link| !is_bare(link) || has_moves(link) || *link == text.trim());
    // Markdown shows an address and then links to it.
    links.dedup_by(|next, link| next == link && text_between(text, link, next) == "](");
    if !links.is_empty() {
        let words = words(text);
        let is_quoted = |link: &&str| is_in_comment(&words, link);
        let starts_with_link = text.split(is_boundary).find(|it| !it.is_empty()).and_then(link_in);
        if begins_with_move(&words) && starts_with_link.is_none() {
            // In a list, `2,f7` is a numbered move.
            links.retain(|link| !is_quoted(link) && !is_bare(link));
        } else if !links.iter().all(is_quoted) {
            links.retain(|link| !is_quoted(link));
        }
    }
    links
}

fn text_between<'a>(text: &'a str, first: &str, second: &str) -> &'a str {
    &text[text.offset(first) + first.len()..text.offset(second)]
}

pub(super) fn is_boundary(c: char) -> bool {
    c.is_whitespace() || "<>[]\"'`“”‘’|*".contains(c)
}

/// The link in a word, without the punctuation around it.
pub(super) fn link_in(word: &str) -> Option<&str> {
    let head = &word[..word.find(['#', ',']).unwrap_or(word.len())];
    let link = trimmed(&word[head.rfind('(').map_or(0, |at| at + 1)..], 0);
    let address = link.split('#').next().unwrap_or_default().to_ascii_lowercase();
    let link = if address.contains(TRMPH) { without_winner(link) } else { link };
    (SITES.iter().any(|site| address.contains(site)) || is_bare(link)).then_some(link)
}

/// In a data set, a Trmph link has a field after it with one character for the winner.
fn without_winner(link: &str) -> &str {
    let field = link.rsplit_once([',', ';']);
    let marked = field.filter(|(game, mark)| game.contains(',') && mark.len() == 1);
    marked.map_or(link, |(game, _)| game)
}

/// `word` up to a bracket that it did not open, beyond `depth` earlier ones, and without the end of
/// a sentence.
pub(super) fn trimmed(word: &str, mut depth: isize) -> &str {
    let end = word.find(|c| {
        depth += isize::from(c == '(') - isize::from(c == ')');
        depth < 0
    });
    word[..end.unwrap_or(word.len())].trim_end_matches(['.', ';', '!', '?', '_'])
}

/// Whether a word starts as what follows a link's `#` does. `1,` numbers a move.
pub(super) fn is_bare(word: &str) -> bool {
    word.trim_start_matches('#').split_once(',').is_some_and(|(header, _)| {
        header.starts_with(|c: char| c.is_ascii_digit())
            && header.chars().all(|c| c.is_ascii_digit() || "xrmnc".contains(c))
            && header != "1"
    })
}

fn has_moves(bare: &str) -> bool {
    let is_start = |c: char| c.is_ascii_alphabetic() || c == ':' || c == ',';
    bare.split_once(',').is_some_and(|(header, moves)| {
        moves.starts_with(is_start) || moves.is_empty() && header.contains(['#', 'r', 'c', 'x'])
    })
}
