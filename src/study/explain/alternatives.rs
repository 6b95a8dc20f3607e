//! The alternatives of a connection, each with the loser's moves that call for it.
//!
//! Two alternatives may begin with the same move and go on differently. Their numbers, and the
//! moves that they answer, tell them apart.

use crate::board::CellSet;
use crate::knowledge::connect::{Link, Rule};

/// Each part of a link made by the OR rule, with the loser's moves in the link that it is the first
/// to survive. Other links have none.
pub fn alternatives(link: &Link) -> impl Iterator<Item = (CellSet, &Link)> {
    let mut unanswered = link.carrier - CellSet::from_iter(link.key);
    opened_parts(link).filter(|_| link.rule == Rule::Or).map(move |part| {
        let answered = unanswered - part.carrier;
        unanswered -= answered;
        (answered, part)
    })
}

/// The alternatives that lie in no other, in the order in which the text numbers them.
pub fn outermost(link: &Link) -> Vec<(CellSet, &Link)> {
    if link.rule == Rule::Or {
        alternatives(link).collect()
    } else {
        opened_parts(link).flat_map(outermost).collect()
    }
}

/// The parts worth showing. A link that needs one pair or none is plain enough without them.
pub fn opened_parts(link: &Link) -> impl Iterator<Item = &Link> {
    let is_plain = link.pairs.as_ref().is_some_and(|pairs| pairs.len() <= 1);
    link.parts.iter().filter(move |part| !is_plain && !part.carrier.is_empty())
}
