use std::fmt;
use std::str::FromStr;

use super::{Cell, CellSet, Color, ParseError};

/// The columns and rows of a board, each from 1 to 19.
///
/// ```
/// use toluene::board::Size;
///
/// let size: Size = "7x5".parse()?;
/// assert_eq!((size.width(), size.height(), size.area()), (7, 5, 35));
/// assert!(!size.is_square());
/// assert_eq!(Size::default().to_string(), "11x11");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    width: u8,
    height: u8,
}

const EXPECTED: &str = "a board size from 1x1 to 19x19";

/// The first `n` columns of the largest board, and its first `n` rows.
static BANDS: [[CellSet; 2]; Size::MAX_SIDE + 1] = {
    let mut bands = [[CellSet::EMPTY; 2]; Size::MAX_SIDE + 1];
    let mut index = 0;
    while index < bands.len() * Size::MAX_SIDE {
        let (count, row) = (index / Size::MAX_SIDE, index % Size::MAX_SIDE);
        bands[count][0].insert_row_bits(row, (1 << count) - 1);
        if row < count {
            bands[count][1].insert_row_bits(row, (1 << Size::MAX_SIDE) - 1);
        }
        index += 1;
    }
    bands
};

fn rectangle(width: usize, height: usize) -> CellSet {
    BANDS[width][0] & BANDS[height][1]
}

impl Size {
    /// The longest side of any board.
    pub const MAX_SIDE: usize = 19;
    /// The cells of the largest board.
    pub(crate) const MAX_AREA: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A board of `width` columns and `height` rows.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// assert_eq!(Size::new(7, 5)?.to_string(), "7x5");
    /// assert!(Size::new(Size::MAX_SIDE + 1, 5).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A side is outside 1 to 19.
    pub fn new(width: usize, height: usize) -> Result<Self, ParseError> {
        if [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(ParseError::new(&format!("{width}x{height}"), EXPECTED))
        }
    }

    /// A board with equal sides.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// assert_eq!(Size::square(13)?, Size::new(13, 13)?);
    /// assert!(Size::square(0).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// `side` is outside 1 to 19.
    pub fn square(side: usize) -> Result<Self, ParseError> {
        Self::new(side, side)
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// Whether the sides are equal.
    pub const fn is_square(self) -> bool {
        self.width == self.height
    }

    /// The size with columns and rows exchanged.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// assert_eq!(Size::new(7, 5)?.transposed(), Size::new(5, 7)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }

    /// Whether `cell` is on the board.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// let size = Size::new(7, 5)?;
    /// assert!(size.contains("g5".parse()?));
    /// assert!(!size.contains("e7".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn contains(self, cell: Cell) -> bool {
        cell.column() < self.width() && cell.row() < self.height()
    }

    /// Every cell of the board.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// assert_eq!(Size::new(3, 2)?.cells().to_string(), "a1 b1 c1 a2 b2 c2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cells(self) -> CellSet {
        rectangle(self.width(), self.height())
    }

    /// The cells along each edge of `color`: north and south, or west and east.
    ///
    /// ```
    /// use toluene::board::{Color, Size};
    ///
    /// let [west, east] = Size::square(3)?.edges(Color::White);
    /// assert_eq!(west.to_string(), "a1 a2 a3");
    /// assert_eq!(east.to_string(), "c1 c2 c3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn edges(self, color: Color) -> [CellSet; 2] {
        let (width, height) = (self.width(), self.height());
        match color {
            Color::Black => [rectangle(width, 1), self.cells() - rectangle(width, height - 1)],
            Color::White => [rectangle(1, height), self.cells() - rectangle(width - 1, height)],
        }
    }

    /// The cells of the board beside `cell`.
    ///
    /// ```
    /// use toluene::board::Size;
    ///
    /// let size = Size::square(3)?;
    /// assert_eq!(size.neighbours("b2".parse()?).to_string(), "b1 c1 a2 c2 a3 b3");
    /// assert_eq!(size.neighbours("a1".parse()?).to_string(), "b1 a2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn neighbours(self, cell: Cell) -> CellSet {
        CellSet::from(cell).grown(self.cells()) - cell.into()
    }

    /// Where `cell`, which must be on the board, lies after a half turn.
    pub(crate) const fn rotate(self, cell: Cell) -> Cell {
        Cell::from_index(Cell::at(self.width() - 1, self.height() - 1).index() - cell.index())
    }

    /// The first moves that differ by more than a half turn of the board.
    ///
    /// ```
    /// assert_eq!(toluene::board::Size::square(3)?.distinct_openings().count(), 5);
    /// # Ok::<(), toluene::board::ParseError>(())
    /// ```
    pub fn distinct_openings(self) -> impl Iterator<Item = Cell> {
        self.cells().iter().filter(move |&cell| cell <= self.rotate(cell))
    }

    /// Where `cells`, which must be on the board, lie after a half turn.
    pub(crate) fn rotate_set(self, cells: CellSet) -> CellSet {
        let mut rotated = CellSet::EMPTY;
        for row in 0..self.height() {
            let bits = cells.row_bits(row).reverse_bits() >> (32 - self.width());
            rotated.insert_row_bits(self.height() - 1 - row, bits);
        }
        rotated
    }
}

/// The standard board, 11x11.
impl Default for Size {
    fn default() -> Self {
        Self { width: 11, height: 11 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

/// Reads `11` or `7x5`, columns first.
impl FromStr for Size {
    type Err = ParseError;

    fn from_str(word: &str) -> Result<Self, ParseError> {
        let (width, height) = word.split_once(['x', 'X']).unwrap_or((word, word));
        let size = || Self::new(width.parse().ok()?, height.parse().ok()?).ok();
        size().ok_or_else(|| ParseError::new(word, EXPECTED))
    }
}
