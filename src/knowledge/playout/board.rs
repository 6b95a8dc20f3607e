//! The board that a search thread walks down the tree and plays out.

use std::hint::select_unpredictable;

use rand::Rng;

use super::rows::{Rows, Spot};
use super::{Tally, bridge};
use crate::board::{Board, Color, Size};

/// The stones, and a list of the empty cells from which a random one can be drawn in constant time.
///
/// A cell that gets a stone is swapped to just past the end of the list. So making the list longer
/// again takes the latest moves back.
pub struct PlayoutBoard {
    size: Size,
    rows: Rows,
    empty: usize,
    spots: [Spot; Spot::INDICES],
    positions: [u16; Spot::INDICES],
}

/// A state of a [`PlayoutBoard`] to return to.
#[derive(Clone, Copy)]
pub struct Checkpoint(usize);

impl PlayoutBoard {
    pub fn new(board: &Board) -> Self {
        let (mut spots, mut positions) = ([Spot(0); _], [0; _]);
        for (position, spot) in board.empty_cells().iter().map(Spot::from).enumerate() {
            spots[position] = spot;
            positions[spot.index()] = position as u16;
        }
        let empty = board.empty_cells().len();
        Self { size: board.size(), rows: Rows::new(board), empty, spots, positions }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn board(&self) -> Board {
        self.rows.board(self.size)
    }

    pub fn place(&mut self, color: Color, spot: Spot) {
        debug_assert!(self.spots[..self.empty].contains(&spot));
        self.empty -= 1;
        self.move_in_list(spot, self.empty);
        self.rows.place(color, spot);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.empty)
    }

    pub fn rewind(&mut self, Checkpoint(empty): Checkpoint) {
        for &spot in &self.spots[self.empty..empty] {
            self.rows.erase(spot);
        }
        self.empty = empty;
    }

    /// The cells that save a bridge of `defender` from the stone on `intrusion`. If only one bridge
    /// is attacked, both entries are the same.
    pub fn bridge_replies(&self, defender: Color, intrusion: Spot) -> [Option<Spot>; 2] {
        [false, true].map(|coin| {
            let step = bridge::saving_step(self.rows.ring(intrusion), defender, coin);
            (step != 0).then(|| Spot(intrusion.0.wrapping_add_signed(step)))
        })
    }

    /// Plays one game to a full board and records it. The position is left as it was.
    ///
    /// `last` is the opponent's last move. With `BRIDGES` off every move is uniformly random.
    pub fn play_out<const BRIDGES: bool>(
        &mut self,
        mut mover: Color,
        mut last: Spot,
        rng: &mut impl Rng,
        tally: &mut Tally,
    ) {
        let mut rows = self.rows;
        let mut ring = rows.ring(last);
        let mut random = 0;
        // No branch in this loop depends on the game, because a mispredicted branch costs as much
        // as a whole move.
        for (turn, remaining) in (0..self.empty).rev().enumerate() {
            random = if turn % 2 == 0 { rng.next_u64() } else { random >> 32 };
            let drawn = (u64::from(random as u32) * (remaining as u64 + 1)) >> 32;
            let mut spot = self.spots[drawn as usize % Spot::INDICES];
            if BRIDGES {
                let step = bridge::saving_step(ring, mover, random & 1 != 0);
                spot =
                    select_unpredictable(step != 0, Spot(last.0.wrapping_add_signed(step)), spot);
            }
            self.move_in_list(spot, remaining);
            // The ring does not include its centre, so it can be read before the stone is placed,
            // and the processor need not wait for that write.
            ring = rows.ring(spot);
            rows.place(mover, spot);
            (mover, last) = (!mover, spot);
        }
        let black_won = rows.black_connects(self.size.height());
        tally.record(&rows, if black_won { Color::Black } else { Color::White });
    }

    #[inline]
    fn move_in_list(&mut self, spot: Spot, to: usize) {
        let from = self.positions[spot.index()];
        let displaced = std::mem::replace(&mut self.spots[to % Spot::INDICES], spot);
        self.spots[usize::from(from) % Spot::INDICES] = displaced;
        self.positions[displaced.index()] = from;
        self.positions[spot.index()] = to as u16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Cell;
    use crate::board::exhaustive::{board, seeded};
    use Color::{Black, White};

    fn spot(name: &str) -> Spot {
        name.parse::<Cell>().unwrap().into()
    }

    fn tally<const BRIDGES: bool>(board: &Board, mover: Color, last: &str) -> Tally {
        let (mut playout, mut tally) = (PlayoutBoard::new(board), Tally::new(board.size()));
        let mut rng = seeded(3);
        for _ in 0..Tally::CAPACITY {
            playout.play_out::<BRIDGES>(mover, spot(last), &mut rng, &mut tally);
        }
        assert_eq!(playout.board(), *board);
        tally
    }

    #[test]
    fn a_chain_of_bridges_holds_only_with_the_reply() {
        let black = board("5", "d2 c4", "a1");
        for (board, owner) in [(black, Black), (black.transposed(), White)] {
            // A stone that intrudes into two bridges at once can still break it.
            assert!(tally::<true>(&board, owner, "a1").wins(!owner) < 5);
            assert!(tally::<false>(&board, owner, "a1").wins(!owner) > 30);
        }
    }

    #[test]
    fn an_intrusion_into_two_bridges_gets_either_reply() {
        let board = board("7", "d3 e4 c5", "d4");
        let replies = PlayoutBoard::new(&board).bridge_replies(Black, spot("d4"));
        assert!(replies[0] != replies[1]);
        for reply in replies {
            assert!(["e3", "d5", "c4"].map(spot).contains(&reply.unwrap()));
        }
    }

    #[test]
    fn the_tally_credits_a_deciding_cell_to_whoever_held_it() {
        let board = board("3", "b1 b3", "a2 c2 c1 a3");
        let tally = tally::<false>(&board, White, "b3");
        for color in Color::BOTH {
            assert!(tally.wins(color) > 0);
            assert_eq!(tally.held(color, spot("b2")), (tally.wins(color), tally.wins(color)));
        }
    }

    #[test]
    fn rewinding_after_playouts_restores_the_position() {
        let start = board("6x4", "a1", "f4");
        let mut playout = PlayoutBoard::new(&start);
        let checkpoint = playout.checkpoint();
        playout.place(Black, spot("c2"));
        playout.play_out::<true>(White, spot("c2"), &mut seeded(4), &mut Tally::new(start.size()));
        playout.rewind(checkpoint);
        assert_eq!(playout.board(), start);
        let listed = playout.spots[..playout.empty].iter().map(|spot| spot.cell());
        assert_eq!(start.empty_cells(), listed.collect());
    }
}
