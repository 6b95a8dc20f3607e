use super::{Board, Cell, Color, Move, Size};

/// Why a move cannot be made.
///
/// ```
/// use toluene::board::{Color, Game, IllegalMove, Size};
///
/// let mut game = Game::new(Size::square(5)?);
/// let error = game.play(Color::Black, "f1".parse()?).unwrap_err();
/// assert!(matches!(error, IllegalMove::OffBoard(..)));
/// assert_eq!(error.to_string(), "f1 is off the 5x5 board");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The cell holds a stone.
    #[error("{0} is occupied")]
    Occupied(Cell),
    /// The cell is outside the board.
    #[error("{0} is off the {1} board")]
    OffBoard(Cell, Size),
    /// A swap came at another time than right after the first stone.
    #[error("only White can swap, and only right after Black's first stone")]
    SwapOutOfTurn,
}

/// A starting position and the moves made from it.
///
/// Turn order is not enforced and play may go on after a win, because clients load positions as
/// runs of one colour.
///
/// ```
/// use toluene::board::{Color, Game, Size};
///
/// let mut game = Game::new(Size::default());
/// for word in ["c2", "f6", "e7"] {
///     game.play(game.to_move(), word.parse()?)?;
/// }
/// assert_eq!(game.board().stones(Color::Black).to_string(), "c2 e7");
/// assert!(game.setup().occupied().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    setup: Board,
    first_mover: Color,
    moves: Vec<(Color, Move)>,
    board: Board,
}

impl Game {
    /// A game on an empty board.
    ///
    /// ```
    /// use toluene::board::{Color, Game, Size};
    ///
    /// let game = Game::new(Size::square(13)?);
    /// assert_eq!(game.to_move(), Color::Black);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(size: Size) -> Self {
        Self::from_setup(Board::new(size), Color::Black)
    }

    /// A game that starts from a position.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Game, Size};
    ///
    /// let mut board = Board::new(Size::default());
    /// board.place(Color::Black, "f6".parse()?)?;
    /// let game = Game::from_setup(board, Color::White);
    /// assert_eq!((*game.setup(), game.to_move()), (board, Color::White));
    /// assert!(game.moves().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_setup(setup: Board, first_mover: Color) -> Self {
        Self { setup, first_mover, moves: Vec::new(), board: setup }
    }

    /// The position before the first move.
    pub fn setup(&self) -> &Board {
        &self.setup
    }

    /// The colour to move in [`Game::setup`].
    pub(crate) fn first_mover(&self) -> Color {
        self.first_mover
    }

    /// The moves so far, each with the colour that made it.
    ///
    /// ```
    /// use toluene::board::{Color, Game, Move, Size};
    ///
    /// let mut game = Game::new(Size::default());
    /// game.play(Color::Black, Move::Pass)?;
    /// assert_eq!(game.moves(), [(Color::Black, Move::Pass)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn moves(&self) -> &[(Color, Move)] {
        &self.moves
    }

    /// The current position.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The colour whose turn it would be if turns alternated from the last move.
    ///
    /// ```
    /// use toluene::board::{Color, Game, Move, Size};
    ///
    /// let mut game = Game::new(Size::default());
    /// game.play(Color::Black, "c2".parse()?)?;
    /// assert_eq!(game.to_move(), Color::White);
    ///
    /// // The players trade colours, so the opener now plays White.
    /// game.play(Color::White, Move::SwapSides)?;
    /// assert_eq!(game.to_move(), Color::White);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_move(&self) -> Color {
        match self.moves.last() {
            None => self.first_mover,
            Some(&(color, Move::SwapSides | Move::Resign)) => color,
            Some(&(color, _)) => !color,
        }
    }

    /// Whether a stone of `color` would be the one that the opponent can swap.
    pub(crate) fn can_be_swapped(&self, color: Color) -> bool {
        color == Color::Black && self.moves.is_empty() && self.board.occupied().is_empty()
    }

    /// Whether `color` is White and the game so far is one black stone.
    ///
    /// ```
    /// use toluene::board::{Color, Game, Size};
    ///
    /// let mut game = Game::new(Size::default());
    /// assert!(!game.can_swap(Color::White));
    /// game.play(Color::Black, "c2".parse()?)?;
    /// assert!(game.can_swap(Color::White));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn can_swap(&self, color: Color) -> bool {
        color == Color::White
            && matches!(self.moves[..], [(Color::Black, Move::Place(_))])
            && self.setup.occupied().is_empty()
    }

    /// The position in which `color` would [`play`](Self::play).
    pub(crate) fn board_for(&self, color: Color) -> Board {
        if self.swap_meant_sides(color) { self.board.transposed() } else { self.board }
    }

    fn swap_meant_sides(&self, next_mover: Color) -> bool {
        self.moves.last() == Some(&(next_mover, Move::SwapPieces))
    }

    /// Makes a move.
    ///
    /// Clients disagree about the meaning of `swap-pieces`. If White moves again right after it,
    /// the client meant a swap of sides. The first stone then goes back to where Black put it, and
    /// the game records [`Move::SwapSides`].
    ///
    /// ```
    /// use toluene::board::{Color, Game, Move, Size};
    ///
    /// let mut game = Game::new(Size::default());
    /// game.play(Color::Black, "c2".parse()?)?;
    /// game.play(Color::White, Move::SwapPieces)?;
    /// assert_eq!(game.board().stones(Color::White).to_string(), "b3");
    /// assert!(game.play(Color::Black, "b3".parse()?).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The move is illegal; the game is then unchanged.
    pub fn play(&mut self, color: Color, action: Move) -> Result<(), IllegalMove> {
        // Either player may resign at any time, so that says nothing about a swap.
        let meant_sides = action != Move::Resign && self.swap_meant_sides(color);
        let mut board = if meant_sides { self.board.transposed() } else { self.board };
        match action {
            Move::Place(cell) => board.place(color, cell)?,
            _ if action.is_swap() && !self.can_swap(color) => {
                return Err(IllegalMove::SwapOutOfTurn);
            }
            Move::SwapPieces => board = board.transposed(),
            Move::SwapSides | Move::Pass | Move::Resign => {}
        }
        if meant_sides {
            self.moves[1].1 = Move::SwapSides;
        }
        self.moves.push((color, action));
        self.board = board;
        Ok(())
    }

    /// Takes back the last move and returns it.
    ///
    /// ```
    /// use toluene::board::{Color, Game, Move, Size};
    ///
    /// let mut game = Game::new(Size::default());
    /// let opening: Move = "c2".parse()?;
    /// game.play(Color::Black, opening)?;
    /// assert_eq!(game.undo(), Some((Color::Black, opening)));
    /// assert_eq!(game.undo(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Option<(Color, Move)> {
        let (color, action) = self.moves.pop()?;
        match action {
            Move::Place(cell) => self.board.erase(cell),
            Move::SwapPieces => self.board = self.board.transposed(),
            Move::SwapSides | Move::Pass | Move::Resign => {}
        }
        Some((color, action))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::board;
    use Color::{Black, White};

    fn game(size: &str, moves: &[(Color, &str)]) -> Game {
        let mut game = Game::new(size.parse().unwrap());
        for (color, action) in moves {
            game.play(*color, action.parse().unwrap()).unwrap();
        }
        game
    }

    #[test]
    fn the_next_colour_settles_what_a_swap_meant() {
        let pieces = game("4", &[(Black, "b1"), (White, "swap-pieces"), (Black, "c2")]);
        assert_eq!(*pieces.board(), board("4", "c2", "a2"));
        let sides = game("4", &[(Black, "b1"), (White, "swap-pieces"), (White, "c2")]);
        assert_eq!(*sides.board(), board("4", "b1", "c2"));
        assert_eq!(sides.moves()[1], (White, Move::SwapSides));
    }

    #[test]
    fn swapping_pieces_turns_a_rectangle_and_undo_turns_it_back() {
        let mut game = game("5x3", &[(Black, "e1"), (White, "swap-pieces")]);
        assert_eq!(*game.board(), board("3x5", "", "a5"));
        game.undo();
        assert_eq!(*game.board(), board("5x3", "e1", ""));
    }

    #[test]
    fn an_illegal_move_changes_nothing() {
        let mut game = game("4", &[(Black, "b1"), (White, "swap-pieces")]);
        let before = game.clone();
        for (color, action) in [(White, "b1"), (Black, "a2"), (Black, "e1"), (White, "swap")] {
            assert!(game.play(color, action.parse().unwrap()).is_err());
            assert_eq!(game, before);
        }
    }
}
