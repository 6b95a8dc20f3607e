use super::{Cell, Color, Size};

/// One of the four symmetries of Hex. It may transpose the board, which exchanges the colours, and
/// may then give it a half turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orientation {
    transposed: bool,
    /// The size after any transposition, if the board is then turned.
    turned: Option<Size>,
}

impl Orientation {
    /// The two ways to make `mover` join the first row to the last: unturned, then turned.
    pub fn for_mover(size: Size, mover: Color) -> [Self; 2] {
        let transposed = mover == Color::White;
        let size = if transposed { size.transposed() } else { size };
        [None, Some(size)].map(|turned| Self { transposed, turned })
    }

    #[inline]
    pub fn apply(self, cell: Cell) -> Cell {
        let cell = if self.transposed { cell.transposed() } else { cell };
        self.turned.map_or(cell, |size| size.rotate(cell))
    }

    #[inline]
    pub fn revert(self, cell: Cell) -> Cell {
        let cell = self.turned.map_or(cell, |size| size.rotate(cell));
        if self.transposed { cell.transposed() } else { cell }
    }
}
