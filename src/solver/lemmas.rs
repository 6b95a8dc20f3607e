//! Lemmas: recent proofs, kept as patterns that apply to many other positions.
//!
//! A proof needs only its proof set, and those of the winner's stones that link the set together.
//! So it holds in every position where the winner has those stones and the loser has none of those
//! cells. In effect it is a virtual connection between the edges that was found by search. The
//! table, by contrast, helps only when the same position comes up again.

use parking_lot::RwLock;

use super::digest::Digest;
use super::entry::{Entry, Side};
use super::position::Position;
use crate::board::{Board, Cell, CellSet, Color, Size};

#[derive(Clone, Copy)]
struct Lemma {
    size: Size,
    stones: CellSet,
    carrier: CellSet,
    /// The winner's first move, unless the proof holds with the loser moving first.
    key: Option<Cell>,
}

/// One winner's lemmas. A new one replaces the oldest.
#[derive(Default)]
struct RecentLemmas {
    /// The lemmas' digests, kept apart so that they are quick to scan.
    digests: Vec<Digest>,
    lemmas: Vec<Lemma>,
    added: usize,
}

#[derive(Default)]
pub struct Lemmas([RwLock<RecentLemmas>; 2]);

impl Lemmas {
    /// Keeps the proof in `entry`, if it has one, among at most `capacity` for each winner.
    pub fn learn(&self, position: &Position, entry: &Entry, capacity: usize) {
        let Some(winner) = position.winner(entry) else { return };
        let (board, carrier, key) = (&position.board, entry.carrier, entry.winning_move());
        let (size, stones) = (board.size(), linking_stones(board, winner, carrier));
        let (lemma, digest) =
            (Lemma { size, stones, carrier, key }, Digest::new(size, stones, carrier));
        let recent = &mut *self.0[winner].write();
        if recent.lemmas.len() < capacity {
            recent.lemmas.push(lemma);
            recent.digests.push(digest);
        } else if let Some(oldest) = recent.added.checked_rem(recent.lemmas.len()) {
            (recent.lemmas[oldest], recent.digests[oldest]) = (lemma, digest);
        }
        recent.added += 1;
    }

    /// Applies every matching lemma to an open `entry`.
    ///
    /// A lemma of the mover wins, and so does a lemma of the opponent that has no key. A lemma of
    /// the opponent that still needs its key is a threat, so the moves outside its carrier are
    /// refuted.
    pub fn apply(&self, position: &Position, entry: &mut Entry) {
        for winner in [position.mover, !position.mover] {
            let side = position.side(winner);
            if entry.is_solved() {
                return;
            }
            self.each_match(&position.board, winner, |carrier, key| {
                if side == Side::Opponent && key.is_some() {
                    entry.refute_outside(carrier, carrier);
                } else if !entry.is_solved() || carrier.len() < entry.carrier.len() {
                    let best = if side == Side::Mover { key } else { entry.best };
                    *entry = Entry::solved(side, best, carrier, entry.work);
                }
            });
        }
    }

    /// Finds each lemma of `winner` that matches `board`. It calls `visit` with the cells of the
    /// carrier that are still empty, and with the key unless that has been played.
    fn each_match(
        &self,
        board: &Board,
        winner: Color,
        mut visit: impl FnMut(CellSet, Option<Cell>),
    ) {
        let (size, own, enemy) = (board.size(), board.stones(winner), board.stones(!winner));
        let offered = Digest::new(size, own, size.cells() - enemy);
        let recent = self.0[winner].read();
        for (digest, lemma) in recent.digests.iter().zip(&recent.lemmas) {
            if digest.may_fit(offered)
                && lemma.size == size
                && lemma.stones.is_subset(own)
                && !lemma.carrier.intersects(enemy)
            {
                visit(lemma.carrier - own, lemma.key.filter(|&key| !own.contains(key)));
            }
        }
    }
}

/// The winner's stones that the proof needs, given that the loser may have every empty cell outside
/// `carrier`. The fewer they are, the more positions the lemma matches.
fn linking_stones(board: &Board, winner: Color, carrier: CellSet) -> CellSet {
    let size = board.size();
    let mut stones = board.stones(winner);
    let mut unchecked = stones;
    while let Some(cell) = unchecked.first() {
        unchecked.remove(cell);
        let (mut own, mut usable) = (0_u8, 0_u8);
        for (side, step) in Cell::STEPS.into_iter().enumerate() {
            let neighbour = cell.offset(step).filter(|&cell| size.contains(cell));
            let is_own = neighbour
                .map_or_else(|| is_own_edge(size, winner, cell, step), |it| stones.contains(it));
            own |= u8::from(is_own) << side;
            usable |= u8::from(is_own || neighbour.is_some_and(|it| carrier.contains(it))) << side;
        }
        if is_bypassed(own, usable) {
            stones.remove(cell);
            unchecked |= CellSet::from(cell).grown(stones);
        }
    }
    stones
}

fn is_own_edge(size: Size, color: Color, cell: Cell, (columns, rows): (isize, isize)) -> bool {
    match color {
        Color::Black => cell.row().wrapping_add_signed(rows) >= size.height(),
        Color::White => cell.column().wrapping_add_signed(columns) >= size.width(),
    }
}

/// Whether every chain through a stone could go round it. `own` has a bit for each neighbour that
/// is the winner's stone or edge, and `usable` also for each one in the carrier.
///
/// That is so if the usable neighbours form one arc, which is all stones except perhaps at its two
/// ends. Here `s` is a Black stone that can be dropped:
///
/// ```text
///  B B
/// . s .
///  W W
/// ```
fn is_bypassed(own: u8, usable: u8) -> bool {
    let turned = |sides: u8, by: u32| (sides << by | sides >> (6 - by)) & 0b11_1111;
    let arcs = (usable & !turned(usable, 1)).count_ones();
    let inner = usable & turned(usable, 1) & turned(usable, 5);
    arcs <= 1 && inner & !own == 0
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::board::exhaustive::{random_open_board, seeded};

    #[test]
    fn dropping_the_other_stones_changes_no_outcome() {
        let (mut rng, mut dropped) = (seeded(14), 0);
        for _ in 0..2000 {
            let board = random_open_board(&mut rng, 7, 14);
            let mut some_of =
                |cells: CellSet| cells.iter().filter(|_| rng.random_bool(0.7)).collect();
            let carrier = some_of(board.empty_cells());
            for winner in Color::BOTH {
                let stones = linking_stones(&board, winner, carrier);
                dropped += board.stones(winner).len() - stones.len();
                for _ in 0..10 {
                    let gained: CellSet = some_of(carrier);
                    let connects = |stones| {
                        Board::new(board.size()).with(winner, stones | gained).connects(winner)
                    };
                    assert_eq!(connects(stones), connects(board.stones(winner)), "{board:?}");
                }
            }
        }
        assert!(dropped > 2000, "{dropped}");
    }
}
