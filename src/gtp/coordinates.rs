//! How cells are spelled: as in MoHex, or in the doubled coordinates of KataHex's upstream.
//!
//! Doubled coordinates put the hexagons on a square grid of twice the size. With column and row from
//! 0, a cell lies at `x = 2 * column + row + 1` and `y = 2 * row + 1`. It is written as `(x,y)`, or as
//! Go writes a point of that grid: `x` in letters without I, and the row doubled, from the bottom.

use crate::board::{Cell, Move, Size};
use crate::params::choice;

const GO_LETTERS: &[u8] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

choice! {
    /// How cells are spelled.
    Coordinates {
        /// a1 is the top-left corner
        Plain = "plain",
        /// As KataHex's upstream and Hexata spell them
        Doubled = "doubled",
    }
}

impl Coordinates {
    pub fn read(self, word: &str, size: Size) -> Result<Move, String> {
        match (self, word.parse::<Move>()) {
            (Self::Plain, Err(_)) if word.starts_with('(') => {
                Err(format!("'{word}' is a doubled coordinate; start with --coordinates doubled"))
            }
            (Self::Plain, plain) => plain.map_err(|error| error.to_string()),
            (Self::Doubled, Ok(action)) if !matches!(action, Move::Place(_)) => Ok(action),
            (Self::Doubled, _) => {
                let is_named = |&cell: &Cell| {
                    word == pair(cell) || word.eq_ignore_ascii_case(&self.cell(cell, size))
                };
                let cell = size.cells().iter().find(is_named).map(Move::Place);
                cell.ok_or(format!("'{word}' is no cell of {size} in doubled coordinates"))
            }
        }
    }

    pub fn cell(self, cell: Cell, size: Size) -> String {
        if self == Self::Plain {
            return cell.to_string();
        }
        let (x, letters) = (2 * cell.column() + cell.row() + 1, GO_LETTERS.len());
        let first = (x / letters).checked_sub(1).map(|index| char::from(GO_LETTERS[index]));
        let name =
            first.into_iter().chain([char::from(GO_LETTERS[x % letters])]).collect::<String>();
        format!("{name}{}", 2 * (size.height() - cell.row()))
    }
}

fn pair(cell: Cell) -> String {
    format!("({},{})", 2 * cell.column() + cell.row() + 1, 2 * cell.row() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubled_cells_are_spelled_both_ways() {
        for (side, cell, request, reply) in [
            (3, "a1", "(1,1)", "B6"),
            (3, "a3", "(3,5)", "D2"),
            (11, "d2", "(8,3)", "J20"),
            (19, "m1", "(25,1)", "AA38"),
            (19, "s19", "(55,37)", "BF2"),
        ] {
            let (size, cell) = (Size::square(side).unwrap(), cell.parse().unwrap());
            assert_eq!(Coordinates::Doubled.cell(cell, size), reply);
            for word in [request, reply] {
                assert_eq!(Coordinates::Doubled.read(word, size), Ok(Move::Place(cell)));
            }
        }
        assert!(Coordinates::Doubled.read("(2,1)", Size::default()).is_err());
    }
}
