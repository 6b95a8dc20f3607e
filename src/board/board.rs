use std::fmt;

use super::{Cell, CellSet, Color, IllegalMove, Size};

/// The stones on a board, with no history and no side to move.
///
/// ```
/// use toluene::board::{Board, Color, Size};
///
/// let mut board = Board::new(Size::square(3)?);
/// board.place(Color::Black, "b2".parse()?)?;
/// assert_eq!(board.size(), Size::square(3)?);
/// assert_eq!(board.to_string().lines().nth(2), Some(r"  2\.  B  .\2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    stones: [CellSet; 2],
}

impl Board {
    /// An empty board.
    ///
    /// ```
    /// use toluene::board::{Board, Size};
    ///
    /// let board = Board::new(Size::new(7, 5)?);
    /// assert_eq!(board.empty_cells().len(), 35);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn new(size: Size) -> Self {
        Self { size, stones: [CellSet::EMPTY; 2] }
    }

    /// The board's columns and rows.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The stones of one colour.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let mut board = Board::new(Size::default());
    /// board.place(Color::Black, "f6".parse()?)?;
    /// assert_eq!(board.stones(Color::Black).to_string(), "f6");
    /// assert!(board.stones(Color::White).is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stones(&self, color: Color) -> CellSet {
        self.stones[color]
    }

    /// The stones of both colours.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let mut board = Board::new(Size::default());
    /// board.place(Color::Black, "f6".parse()?)?;
    /// board.place(Color::White, "c2".parse()?)?;
    /// assert_eq!(board.occupied().to_string(), "c2 f6");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn occupied(&self) -> CellSet {
        self.stones[0] | self.stones[1]
    }

    /// The cells with no stone.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let mut board = Board::new(Size::square(2)?);
    /// board.place(Color::Black, "b1".parse()?)?;
    /// assert_eq!(board.empty_cells().to_string(), "a1 a2 b2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn empty_cells(&self) -> CellSet {
        self.size.cells() - self.occupied()
    }

    /// The colour of the stone on `cell`.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let mut board = Board::new(Size::default());
    /// board.place(Color::White, "c2".parse()?)?;
    /// assert_eq!(board.color_at("c2".parse()?), Some(Color::White));
    /// assert_eq!(board.color_at("c3".parse()?), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn color_at(&self, cell: Cell) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.stones[color].contains(cell))
    }

    /// Puts a stone on an empty cell.
    ///
    /// ```
    /// use toluene::board::{Board, Color, IllegalMove, Size};
    ///
    /// let mut board = Board::new(Size::default());
    /// let cell = "f6".parse()?;
    /// board.place(Color::Black, cell)?;
    /// assert_eq!(board.place(Color::White, cell), Err(IllegalMove::Occupied(cell)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The cell is occupied or off the board.
    pub fn place(&mut self, color: Color, cell: Cell) -> Result<(), IllegalMove> {
        if !self.size.contains(cell) {
            return Err(IllegalMove::OffBoard(cell, self.size));
        }
        if self.color_at(cell).is_some() {
            return Err(IllegalMove::Occupied(cell));
        }
        self.stones[color].insert(cell);
        Ok(())
    }

    /// Takes away any stone on `cell`.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let mut board = Board::new(Size::default());
    /// board.place(Color::Black, "f6".parse()?)?;
    /// board.erase("f6".parse()?);
    /// assert!(board.occupied().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn erase(&mut self, cell: Cell) {
        self.stones.iter_mut().for_each(|stones| stones.remove(cell));
    }

    /// The board with stones of `color` on `cells`, which must be empty.
    pub(crate) fn with(mut self, color: Color, cells: impl Into<CellSet>) -> Self {
        let cells = cells.into();
        debug_assert!(cells.is_subset(self.empty_cells()), "{cells:?} on {self:?}");
        self.stones[color] |= cells;
        self
    }

    /// The player whose stones join that player's edges.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let mut board = Board::new(Size::square(2)?);
    /// board.place(Color::White, "a2".parse()?)?;
    /// assert_eq!(board.winner(), None);
    /// board.place(Color::White, "b1".parse()?)?;
    /// assert_eq!(board.winner(), Some(Color::White));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn winner(&self) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.connects(color))
    }

    /// The player to move if nothing else says so: White if Black has more stones.
    pub(crate) fn next_by_count(&self) -> Color {
        if self.stones[0].len() > self.stones[1].len() { Color::White } else { Color::Black }
    }

    pub(crate) fn connects(&self, color: Color) -> bool {
        let [start, end] = self.size.edges(color);
        end.intersects(self.stones[color]) && start.flooded(self.stones[color]).intersects(end)
    }

    /// The same game after a half turn of the board.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let mut board = Board::new(Size::square(5)?);
    /// board.place(Color::Black, "b1".parse()?)?;
    /// assert_eq!(board.rotated().stones(Color::Black).to_string(), "d5");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rotated(&self) -> Self {
        Self { size: self.size, stones: self.stones.map(|stones| self.size.rotate_set(stones)) }
    }

    /// The same game with the players' roles exchanged: every stone is transposed and recoloured.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let mut board = Board::new(Size::square(5)?);
    /// board.place(Color::Black, "b1".parse()?)?;
    /// assert_eq!(board.transposed().stones(Color::White).to_string(), "a2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn transposed(&self) -> Self {
        let [black, white] = self.stones.map(|stones| stones.map(Cell::transposed));
        Self { size: self.size.transposed(), stones: [white, black] }
    }

    /// A hash of the size and stones that is the same in every run. It is too narrow for proofs.
    pub(crate) fn fingerprint(&self) -> u64 {
        let size = (self.size.width() << 8 | self.size.height()) as u64;
        self.stones.iter().flat_map(CellSet::words).fold(size, |hash, word| {
            let mixed = (hash ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mixed ^ mixed >> 29
        })
    }
}

/// Draws the board as a rhombus with its coordinates; stones are `B` and `W`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.size.width(), self.size.height());
        let letters: String = ('a'..).take(width).flat_map(|letter| [letter, ' ', ' ']).collect();
        writeln!(f, "  {letters}")?;
        for row in 0..height {
            let stone = |column| self.color_at(Cell::at(column, row)).map_or('.', Color::letter);
            let stones: Vec<_> = (0..width).map(|column| stone(column).to_string()).collect();
            writeln!(f, "{0:>1$}\\{2}\\{0}", row + 1, row + 2, stones.join("  "))?;
        }
        write!(f, "{:1$}{letters}", "", height + 3)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} black {:?} white {:?}\n{self}", self.size, self.stones[0], self.stones[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::{random_board, seeded};
    use rand::RngExt;

    #[test]
    fn a_full_board_has_one_winner_under_every_symmetry() {
        let mut rng = seeded(1);
        for _ in 0..500 {
            let size = Size::new(rng.random_range(1..=19), rng.random_range(1..=19)).unwrap();
            let board = random_board(&mut rng, size, 0);
            assert_ne!(board.connects(Color::Black), board.connects(Color::White), "{board:?}");
            assert_eq!(board.rotated().winner(), board.winner());
            assert_eq!(board.transposed().winner(), board.winner().map(|winner| !winner));
            let rotated = board.stones(Color::Black).map(|cell| size.rotate(cell));
            assert_eq!(board.rotated().stones(Color::Black), rotated);
        }
    }
}
