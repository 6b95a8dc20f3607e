//! Proves a pattern by exhaustive search of its empty cells, for every board around it.
//!
//! The rest of the board sees those cells only through which of the surrounding Black stones they
//! join. That orders the ways to fill them, and the order extends to unfinished local games by the
//! recursion of Selinger, "On the combinatorial value of Hex positions". Every claim says that one
//! local game is at most another for Black.

mod game;
mod order;

pub(super) use game::{Comparer, LocalGame};
pub(super) use order::{LocalBoard, Order};

use crate::knowledge::pattern::{Claim, Mark, Pattern};

pub const MAX_EMPTY: usize = 10;
/// The most cells that are empty or unknown, since every colouring of them is visited.
pub const MAX_OPEN: usize = 20;
pub const MAX_STONES: usize = 40;

/// Why a pattern cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unproved {
    #[error("does not prove")]
    Fails,
    #[error(
        "is too large to prove: the limits are {MAX_EMPTY} empty cells, {MAX_OPEN} empty and \
         unknown cells together, and {MAX_STONES} stones"
    )]
    TooLarge,
    #[error("is too hard to prove: the limit is {} comparisons", Comparer::BUDGET)]
    TooHard,
}

/// A claim about a region's empty cells, which are given as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Statement {
    pub claim: Claim,
    /// Any cells for a fill, which takes them together; otherwise one.
    pub subjects: u16,
    pub reply: u16,
}

pub fn prove(pattern: &Pattern) -> Result<(), Unproved> {
    let empty: Vec<_> = pattern.empty_cells().collect();
    let unknown = pattern.unknown_cells();
    if empty.len() > MAX_EMPTY
        || empty.len() + unknown.len() > MAX_OPEN
        || pattern.cells().len() - empty.len() > MAX_STONES
    {
        return Err(Unproved::TooLarge);
    }
    let border: Vec<_> = unknown.iter().copied().chain(pattern.marked(Mark::Black)).collect();
    let local_board = LocalBoard::new(&empty, &border);
    let black = (1 << border.len()) - (1 << unknown.len());
    let mut order = Order::indifferent(empty.len());
    for colouring in 0..1 << unknown.len() {
        order.restrict(&local_board.order(black | colouring));
    }

    let bit = |at| 1 << empty.iter().position(|&cell| cell == at).expect("the cell is empty");
    let mut subjects: Vec<u16> = pattern.marked(Mark::Subject).map(bit).collect();
    if pattern.claim().fills() {
        subjects = vec![subjects.iter().sum()];
    }
    let reply = pattern.marked(Mark::Reply).map(bit).sum();
    let mut comparer = Comparer::new(&order);
    subjects.into_iter().try_for_each(|subjects| {
        Statement { claim: pattern.claim(), subjects, reply }.prove(&mut comparer)
    })
}

impl Statement {
    pub fn prove(self, comparer: &mut Comparer<'_>) -> Result<(), Unproved> {
        let Self { claim, subjects, reply } = self;
        let game = |black, white| LocalGame { black, white };
        let (lower, upper) = match claim {
            Claim::Dead => (game(subjects, 0), game(0, subjects)),
            Claim::Captured | Claim::PermanentlyInferior => (game(subjects, 0), game(0, 0)),
            // Against all White, so that further White stones cannot spoil the claim.
            Claim::Vulnerable => (game(subjects, reply), game(0, comparer.cells())),
            Claim::Reversible => (game(subjects, reply), game(0, reply)),
            Claim::Dominated => (game(subjects, 0), game(reply, 0)),
        };
        match comparer.proves_at_most(lower, upper) {
            Some(true) => Ok(()),
            Some(false) => Err(Unproved::Fails),
            None => Err(Unproved::TooHard),
        }
    }
}
