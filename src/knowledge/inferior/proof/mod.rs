//! Proves a pattern by exhaustive search of its empty cells, for every board around it.
//!
//! The empty cells affect the rest of the board in only one way: by which of the surrounding Black
//! stones they join. So one way to fill them is at least as good for Black as another if it joins
//! all that the other does. The recursion of Selinger, "On the combinatorial value of Hex
//! positions", extends that order from filled cells to unfinished local games. Each kind of claim
//! then says that one local position is at most as good for Black as another.

mod game;
mod order;

pub(super) use game::{Comparer, LocalGame};
pub(super) use order::{LocalBoard, Order};

use crate::knowledge::pattern::{Claim, Mark, Pattern};

pub const MAX_EMPTY: usize = 10;
/// The most empty and unknown cells together. The prover visits every colouring of them.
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

/// A claim about the empty cells of a pattern, which are given as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Statement {
    pub claim: Claim,
    /// The cells that the claim is about. A fill may have several, and a pruning has one.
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
        // `game` takes Black's stones and then White's. The claim holds if the first position is no
        // better for Black than the second.
        let (lower, upper) = match claim {
            Claim::Dead => (game(subjects, 0), game(0, subjects)),
            Claim::Captured | Claim::PermanentlyInferior => (game(subjects, 0), game(0, 0)),
            // The comparison is with White owning every cell. That is stronger than reversibility,
            // and stays true when White gets further stones there, as pruning requires.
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
