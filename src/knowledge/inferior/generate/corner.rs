//! Larger shapes in an empty acute corner, where the two edges leave few cells unknown.

use super::candidates::is_minimal;
use super::sample::Sample;
use crate::board::{Board, Cell, Color, Size};
use crate::knowledge::inferior::proof::prove;
use crate::knowledge::inferior::{Inferior, Pruning};
use crate::knowledge::pattern::{Claim, Mark, Offset, Pattern};

/// No row or column of a shape is longer.
const MAX_SIDE: i8 = 4;

/// The true patterns of `size` cells in which a move that `inferior` keeps is dominated by a
/// neighbour.
pub fn candidates(inferior: &Inferior, size: i8) -> Vec<Pattern> {
    let sample = Sample::new(inferior, &Board::new(Size::default()), &mut Pruning::default());
    let mut found = Vec::new();
    for rows in staircases(size, MAX_SIDE).iter().filter(|rows| rows.len() <= MAX_SIDE as usize) {
        let row = |(row, &length)| (0..length).map(move |column| Offset::new(column, row));
        let empty: Vec<_> = (0..).zip(rows).flat_map(row).collect();
        let cells: Vec<_> = empty.iter().map(|at| at.cell(Cell::at(0, 0))).collect();
        for statement in sample.wanted(Color::Black, &[Claim::Dominated], &cells) {
            let [subject, reply] = [statement.subjects, statement.reply]
                .map(|bit| empty[bit.trailing_zeros() as usize]);
            if (subject - reply).length() == 1 {
                found.push(domination(&empty, subject, reply));
            }
        }
    }
    found.retain(|pattern| prove(pattern).is_ok() && is_minimal(pattern));
    found.iter().map(Pattern::canonical).collect()
}

fn domination(empty: &[Offset], subject: Offset, reply: Offset) -> Pattern {
    let marked = empty.iter().map(|&at| match at {
        _ if at == subject => (at, Mark::Subject),
        _ if at == reply => (at, Mark::Reply),
        _ => (at, Mark::Carrier),
    });
    let border = Pattern::new(Claim::Dominated, marked.clone()).unknown_cells().into_iter();
    let edges = border.filter_map(|at| match (at.column, at.row) {
        (_, -1) => Some((at, Mark::Black)),
        (-1, _) => Some((at, Mark::White)),
        _ => None,
    });
    Pattern::new(Claim::Dominated, marked.chain(edges))
}

/// The ways to lay `cells` in rows of at most `longest`, none longer than the one before.
fn staircases(cells: i8, longest: i8) -> Vec<Vec<i8>> {
    if cells == 0 {
        return vec![Vec::new()];
    }
    let starting = |first| {
        let rests = staircases(cells - first, first).into_iter();
        rests.map(move |rest| [vec![first], rest].concat())
    };
    (1..=longest.min(cells)).flat_map(starting).collect()
}
