//! A filled-in position and its key in the table.
//!
//! The key is a hash of the mover's graph, and not of the stones. It covers the empty cells, and
//! which of them each of the mover's groups and edges touches. That graph determines the rest of
//! the game, so positions that differ only in dead stones share a key. So do positions that differ
//! by a symmetry of the board.

use super::entry::{Entry, Side};
use crate::board::{Board, Cell, CellSet, Color, Orientation};
use crate::knowledge::Proof;
use crate::knowledge::inferior::{FillKind, Inferior};

/// With 128 bits, a trillion positions collide with a chance below one in 10^14.
pub type Key = u128;

#[derive(Clone, Copy)]
pub struct Position {
    pub board: Board,
    pub mover: Color,
    pub key: Key,
    /// Maps the cells of `board` to the orientation in which the table stores the position.
    pub orientation: Orientation,
    /// The cells that each player's fills rely on. Adding them to that player's proof set on
    /// `board` gives a proof set on the board before the fill.
    pub support: [CellSet; 2],
}

impl Position {
    /// `board` with only lasting fills, so that its winning moves win on `board` itself.
    pub fn root(inferior: &Inferior, board: &Board, mover: Color) -> Self {
        Self::filled(inferior, board, mover, board.size().cells(), FillKind::Lasting)
    }

    /// `board` with every fill, as the search meets it below a root.
    pub fn inner(inferior: &Inferior, board: &Board, mover: Color) -> Self {
        Self::filled(inferior, board, mover, board.size().cells(), FillKind::All)
    }

    /// The winner, if `entry` is a result for this position.
    pub(super) fn winner(&self, entry: &Entry) -> Option<Color> {
        entry.winner().map(|side| if side == Side::Mover { self.mover } else { !self.mover })
    }

    pub(super) fn side(&self, color: Color) -> Side {
        if color == self.mover { Side::Mover } else { Side::Opponent }
    }

    /// The result in `entry`, if it has one, with a proof set for the board before the fill.
    pub(super) fn proof(&self, entry: &Entry) -> Option<Proof> {
        let winner = self.winner(entry)?;
        Some(Proof::by_search(winner, entry.carrier | self.support[winner], entry.winning_move()))
    }

    /// The position after the mover plays on `cell`.
    pub fn after(&self, inferior: &Inferior, cell: Cell) -> Self {
        let board = self.board.with(self.mover, cell);
        Self::filled(inferior, &board, !self.mover, cell.into(), FillKind::All)
    }

    fn filled(
        inferior: &Inferior,
        board: &Board,
        mover: Color,
        changed: CellSet,
        kind: FillKind,
    ) -> Self {
        let fill = inferior.filled_near(board, changed, kind);
        let (key, orientation) = canonical_key(&fill.board, mover);
        Self { board: fill.board, mover, key, orientation, support: fill.support }
    }
}

fn canonical_key(board: &Board, mover: Color) -> (Key, Orientation) {
    let orientations = Orientation::for_mover(board.size(), mover);
    let (size, empty, stones) = (board.size(), board.empty_cells(), board.stones(mover));
    let mut keys: [Key; 2] = [0; 2];
    let mut add = |cells: CellSet, roles: [Role; 2]| {
        for ((key, orientation), role) in keys.iter_mut().zip(orientations).zip(roles) {
            let codes = cells.iter().map(|cell| CELL_CODES[orientation.apply(cell).index()]);
            *key = key.wrapping_add(scramble(codes.fold(scramble(role as Key), Key::wrapping_add)));
        }
    };
    add(empty, [Role::Empty; 2]);

    let edges = size.edges(mover);
    let [start, end] = edges.map(|edge| edge.flooded(stones));
    add(start.grown(empty) | edges[0] & empty, [Role::Start, Role::End]);
    add(end.grown(empty) | edges[1] & empty, [Role::End, Role::Start]);
    if start.intersects(end) {
        add(CellSet::EMPTY, [Role::Connected; 2]);
    }
    let mut loose = stones - start - end;
    while let Some(stone) = loose.first() {
        let group = CellSet::from(stone).flooded(loose);
        loose -= group;
        let liberties = group.grown(empty);
        // A group adds nothing if the cells that it touches already touch each other.
        let touches_all = |cell| CellSet::from(cell).grown(liberties) == liberties;
        if liberties.len() > 3 || !liberties.iter().all(touches_all) {
            add(liberties, [Role::Group; 2]);
        }
    }
    let smaller = usize::from(keys[1] < keys[0]);
    (keys[smaller], orientations[smaller])
}

/// What a set of cells stands for in a key. A half turn exchanges the two edges.
#[derive(Clone, Copy)]
enum Role {
    Empty = Cell::INDICES as isize + 1,
    Start,
    End,
    Group,
    Connected,
}

static CELL_CODES: [Key; Cell::INDICES] = {
    let mut codes = [0; _];
    let mut index = 0;
    while index < codes.len() {
        codes[index] = scramble(index as Key + 1);
        index += 1;
    }
    codes
};

/// A bijection in which every bit of the result depends on every bit of `value`.
const fn scramble(mut value: Key) -> Key {
    const GOLDEN_RATIO: Key = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    value = (value ^ value >> 61).wrapping_mul(GOLDEN_RATIO);
    value = (value ^ value >> 67).wrapping_mul(GOLDEN_RATIO);
    value = (value ^ value >> 59).wrapping_mul(GOLDEN_RATIO);
    value ^ value >> 64
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::board::exhaustive::{Exhaustive, board, random_open_board, seeded};

    #[test]
    fn symmetries_and_dead_stones_leave_the_key_alone() {
        let key = |board: Board, mover| canonical_key(&board, mover).0;
        let walled = board("6x5", "c2 d2 d3", "b3 b4 c4");
        let position = walled.with(Color::Black, "c3".parse::<Cell>().unwrap());
        let expected = key(position, Color::Black);
        assert_eq!(key(position.rotated(), Color::Black), expected);
        assert_eq!(key(position.transposed(), Color::White), expected);
        assert_eq!(
            key(walled.with(Color::White, "c3".parse::<Cell>().unwrap()), Color::Black),
            expected
        );
        assert_ne!(key(position, Color::White), expected);
    }

    #[test]
    fn positions_with_one_key_have_the_same_winning_moves() {
        let (mut rng, mut seen, mut shared) = (seeded(6), HashMap::new(), 0);
        for _ in 0..20_000 {
            let board = random_open_board(&mut rng, 4, 5);
            let mut exhaustive = Exhaustive::new(&board);
            for mover in Color::BOTH {
                let (key, orientation) = canonical_key(&board, mover);
                let moves =
                    exhaustive.winning_moves(&board, mover).map(|cell| orientation.apply(cell));
                let (first, expected) = *seen.entry(key).or_insert((board, moves));
                assert_eq!(moves, expected, "{board:?} and {first:?}");
                shared += usize::from(first != board);
            }
        }
        assert!(shared > 1000, "{shared}");
    }
}
