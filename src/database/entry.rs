//! Positions and proofs as bytes. docs/solver.md gives the layout.

use std::cmp::Reverse;

use super::DatabaseFault;
use crate::board::{Board, Cell, Color, Orientation, Size};
use crate::solver::Solved;

/// A position in the form in which it is stored. Black is to move, and of the board and its half
/// turn, it is the one with the smaller key.
pub(super) struct Canonical {
    pub key: Vec<u8>,
    board: Board,
    mover: Color,
    orientation: Orientation,
}

impl Canonical {
    pub fn new(board: &Board, mover: Color) -> Self {
        let turn = |board, orientation| Self { key: key_of(&board), board, mover, orientation };
        let [upright, rotated] = Orientation::for_mover(board.size(), mover);
        let board = if mover == Color::White { board.transposed() } else { *board };
        let (upright, rotated) = (turn(board, upright), turn(board.rotated(), rotated));
        if rotated.key < upright.key { rotated } else { upright }
    }

    /// The value to store for a proof of the original position.
    pub fn encode(&self, solved: Solved) -> Vec<u8> {
        encode(&self.board, self.turn(solved, |cell| self.orientation.apply(cell)))
    }

    /// The proof of the original position in a stored value.
    pub fn decode(&self, value: &[u8]) -> Result<Solved, DatabaseFault> {
        Ok(self.turn(decode(&self.board, value)?, |cell| self.orientation.revert(cell)))
    }

    fn turn(&self, solved: Solved, image: impl Fn(Cell) -> Cell) -> Solved {
        Solved {
            winner: if self.mover == Color::White { !solved.winner } else { solved.winner },
            best_move: solved.best_move.map(&image),
            carrier: solved.carrier.map(&image),
            work: solved.work,
        }
    }
}

/// The position in a key, with Black to move, and the proof in its value.
pub(super) fn read(key: &[u8], value: &[u8]) -> Result<(Board, Solved), DatabaseFault> {
    let board = board_of(key).ok_or_else(|| DatabaseFault::damaged("a key is not a position"))?;
    Ok((board, decode(&board, value)?))
}

/// The more useful of two values for one key: the one with a move, then with the smaller proof set,
/// then with more work. The choice does not depend on their order, so neither does a merge.
pub(super) fn better<'a>(key: &[u8], a: &'a [u8], b: &'a [u8]) -> Result<&'a [u8], DatabaseFault> {
    let (board, first) = read(key, a)?;
    let second = decode(&board, b)?;
    if first.winner != second.winner {
        let [black, white] = Color::BOTH.map(|color| board.stones(color));
        let size = board.size();
        let position = format!("{size} with black {black:?}, white {white:?} and black to move");
        return Err(DatabaseFault::Contradiction(position));
    }
    let rank = |s: Solved| (s.best_move.is_none(), s.carrier.len(), Reverse(s.work));
    Ok(if (rank(first), a) <= (rank(second), b) { a } else { b })
}

/// The byte of a key that holds `cell`, and the shift of its two bits.
fn place_in_key(size: Size, cell: Cell) -> (usize, usize) {
    let number = cell.row() * size.width() + cell.column();
    (2 + number / 4, 6 - number % 4 * 2)
}

fn key_of(board: &Board) -> Vec<u8> {
    let size = board.size();
    let mut key = vec![0; 2 + size.area().div_ceil(4)];
    key[..2].copy_from_slice(&[size.width() as u8, size.height() as u8]);
    for (color, code) in Color::BOTH.into_iter().zip([1, 2]) {
        for cell in board.stones(color) {
            let (byte, shift) = place_in_key(size, cell);
            key[byte] |= code << shift;
        }
    }
    key
}

fn board_of(key: &[u8]) -> Option<Board> {
    let size = Size::new((*key.first()?).into(), (*key.get(1)?).into()).ok()?;
    let mut board = Board::new(size);
    for cell in size.cells() {
        let (byte, shift) = place_in_key(size, cell);
        match key.get(byte)? >> shift & 3 {
            1 => board.place(Color::Black, cell).ok()?,
            2 => board.place(Color::White, cell).ok()?,
            _ => {}
        }
    }
    (key_of(&board) == key).then_some(board)
}

fn encode(board: &Board, solved: Solved) -> Vec<u8> {
    let empty = board.empty_cells();
    let mut head = u16::from(solved.winner == Color::Black);
    let mut value = vec![0; 2 + empty.len().div_ceil(8)];
    for (number, cell) in empty.iter().enumerate() {
        value[2 + number / 8] |= u8::from(solved.carrier.contains(cell)) << (number % 8);
        if solved.best_move == Some(cell) {
            head |= (number as u16 + 1) << 1;
        }
    }
    value[..2].copy_from_slice(&head.to_le_bytes());
    value.extend(&solved.work.to_le_bytes()[..8 - solved.work.leading_zeros() as usize / 8]);
    value
}

fn decode(board: &Board, value: &[u8]) -> Result<Solved, DatabaseFault> {
    let empty = board.empty_cells();
    let solved = || {
        let (head, rest) = value.split_first_chunk()?;
        let head = usize::from(u16::from_le_bytes(*head));
        let (bits, work_bytes) = rest.split_at_checked(empty.len().div_ceil(8))?;
        let mut work = [0; 8];
        work.get_mut(..work_bytes.len())?.copy_from_slice(work_bytes);
        let carrier = empty.iter().enumerate().filter(|(n, _)| bits[n / 8] >> (n % 8) & 1 != 0);
        Some(Solved {
            winner: if head & 1 != 0 { Color::Black } else { Color::White },
            best_move: match head >> 1 {
                0 => None,
                number => Some(empty.iter().nth(number - 1)?),
            },
            carrier: carrier.map(|(_, cell)| cell).collect(),
            work: u64::from_le_bytes(work),
        })
    };
    solved().ok_or_else(|| DatabaseFault::damaged("a proof does not fit its position"))
}
