//! The pairing that wins a rectangle for the player between the nearer edges, whoever moves first
//! (Shannon, in Gardner, "Hexaflexagons and other mathematical diversions", 1959).
//!
//! It needs one column more than there are rows. Each cell of one triangle is paired with its mirror
//! image in the other. Here Black joins top and bottom by answering each letter on its twin:
//!
//! ```text
//! =======
//! a b c c
//!  d e e b
//!   f f d a
//!   =======
//! ```

use super::Proof;
use crate::board::{Board, Cell, CellSet, Color};

/// That pairing, as far as it is still to be played.
pub struct Mirror {
    pub winner: Color,
    /// The answer that the winner owes to the loser's last stone.
    pub key: Option<Cell>,
    /// The pairs of which both cells are empty.
    pub pairs: Vec<[Cell; 2]>,
}

impl Mirror {
    /// None on a square, or if the loser has broken the pairing wherever it could lie.
    pub fn of(board: &Board, mover: Color) -> Option<Self> {
        let size = board.size();
        let winner = if size.width() > size.height() { Color::Black } else { Color::White };
        let (rows, columns) = (size.width().min(size.height()), size.width().max(size.height()));
        let placed = |first: usize| {
            let at = move |column, row| match winner {
                Color::Black => Cell::at(first + column, row),
                Color::White => Cell::at(row, first + column),
            };
            let triangle = (0..rows).flat_map(|row| (0..rows - row).map(move |it| (it, row)));
            let pairs =
                triangle.map(|(column, row)| [at(column, row), at(rows - row, rows - 1 - column)]);
            Self::on(board, mover, winner, pairs)
        };
        (0..columns - rows).filter_map(placed).min_by_key(|mirror| mirror.pairs.len())
    }

    fn on(
        board: &Board,
        mover: Color,
        winner: Color,
        pairs: impl Iterator<Item = [Cell; 2]>,
    ) -> Option<Self> {
        let mut mirror = Self { winner, key: None, pairs: Vec::new() };
        for pair in
            pairs.filter(|&pair| !board.stones(winner).intersects(pair.into_iter().collect()))
        {
            let empty = board.empty_cells() & pair.into_iter().collect();
            match empty.len() {
                2 => mirror.pairs.push(pair),
                1 if mover == winner && mirror.key.is_none() => mirror.key = empty.first(),
                _ => return None,
            }
        }
        Some(mirror)
    }

    /// The same, but None where a search is about as quick and has more to say.
    pub fn of_large(board: &Board, mover: Color) -> Option<Self> {
        (board.empty_cells().len() > 36).then(|| Self::of(board, mover))?
    }

    pub fn proof(&self) -> Proof {
        let carrier: CellSet = self.pairs.iter().flatten().copied().chain(self.key).collect();
        Proof::by_search(self.winner, carrier, self.key)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::board::Size;
    use crate::board::exhaustive::{Exhaustive, random_open_board, seeded};

    #[test]
    fn agrees_with_exhaustive_search_inside_its_proof_set() {
        let (mut rng, mut keys) = (seeded(1), 0);
        for _ in 0..3000 {
            let board = random_open_board(&mut rng, 5, 10);
            for mover in Color::BOTH {
                let Some(proof) = Mirror::of(&board, mover).map(|it| it.proof()) else { continue };
                let (winner, key) = (proof.winner(), CellSet::from_iter(proof.key()));
                let rest =
                    board.with(!winner, board.empty_cells() - proof.carrier()).with(winner, key);
                assert!(key.is_empty() || mover == winner);
                assert_eq!(Exhaustive::new(&rest).winner(&rest, !winner), winner, "{board:?}");
                keys += key.len();
            }
        }
        assert!(keys > 100, "{keys}");
    }

    #[test]
    fn either_cell_of_every_pair_joins_the_edges_of_every_rectangle() {
        let mut rng = seeded(2);
        for (width, height) in (1..=19).flat_map(|width| (1..=19).map(move |it| (width, it))) {
            let board = Board::new(Size::new(width, height).unwrap());
            let mirror = Mirror::of(&board, Color::Black);
            assert_eq!(mirror.is_none(), width == height);
            for Mirror { winner, pairs, .. } in mirror.iter().cycle().take(20) {
                let own: CellSet = pairs.iter().map(|pair| pair[rng.random_range(0..2)]).collect();
                assert!(board.with(*winner, own).connects(*winner), "{width}x{height} {own}");
            }
        }
    }
}
