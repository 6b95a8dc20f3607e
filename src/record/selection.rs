//! Which game of a text is wanted, and how much of it. The rest of that game is checked too.

use super::fault::Fault;
use crate::board::Size;

/// The default is the first game, to its end or to a link's cursor.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection {
    /// The game in a collection, from 1.
    pub game: Option<usize>,
    /// The most moves to keep.
    pub after: Option<usize>,
    /// The board, for a record that states none. A record that states another is refused.
    pub size: Option<Size>,
}

impl Selection {
    /// The index of the wanted one among `count` games. It is a fault at `end` if there is none.
    pub(super) fn index(self, count: usize, end: &str) -> Result<usize, Fault<'_>> {
        match self.game.unwrap_or(1) {
            wanted if (1..=count).contains(&wanted) => Ok(wanted - 1),
            wanted => Err(Fault::at(end, format!("no game {wanted}: the last is game {count}"))),
        }
    }

    pub(super) fn agree_on(self, stated: Size, place: &str) -> Result<Size, Fault<'_>> {
        match self.size {
            Some(size) if size != stated => {
                Err(Fault::at(place, format!("the record's board is {stated}, not {size}")))
            }
            _ => Ok(stated),
        }
    }
}
