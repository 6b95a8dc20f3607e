//! First moves that others have solved, and what their results do to a book's estimates.
//!
//! They apply when a position is looked up, and no file holds them. So no merge or build can lose
//! them, or take them for proofs of ours.

use std::sync::LazyLock;

use super::Worth;
use super::entry::BookEntry;
use super::key::Key;
use crate::board::{Board, Color, Size};

/// The thirteen hardest first moves on 9x9, by their winner. They are from table 1 of Pawlewicz and
/// Hayward, "Scalable parallel DFPN search" (2013).
const SOLVED: [(Color, &str); 2] =
    [(Color::Black, "a2 a4 a5 a6 a8 b2 b4 b6 b7 c2 i1"), (Color::White, "a3 a7")];

/// The position after each of those moves, and whether the player who replies wins it.
static RESULTS: LazyLock<Vec<(Key, bool)>> = LazyLock::new(|| {
    let board = Board::new(Size::square(9).expect("9 is a size"));
    let empty = Key::new(&board, Color::Black);
    let results = SOLVED.into_iter().flat_map(|(winner, cells)| {
        let cells = cells.split(' ').map(|cell| cell.parse().expect("a test reads the cells"));
        cells.map(move |cell| (empty.after(cell), winner == Color::White))
    });
    results.collect()
});

/// Puts the estimate of a position on the published winner's side of one half.
///
/// It keeps its distance from one half. That says how hard the position is to play, so the opener
/// still chooses the first moves for which the builder has made lines. All estimated replies move
/// by the same amount, so they keep their order.
pub fn correct(key: &Key, entry: &mut BookEntry) {
    let Some(&(_, mover_wins)) = RESULTS.iter().find(|(solved, _)| solved == key) else { return };
    let Worth::Estimate(best) = entry.worth() else { return };
    let lead = best.abs_diff(500).max(1);
    let corrected = if mover_wins { 500 + lead } else { 500 - lead };
    for score in &mut entry.moves {
        if let Worth::Estimate(own) = &mut score.worth {
            *own = corrected.saturating_sub(best - *own);
        }
    }
}
