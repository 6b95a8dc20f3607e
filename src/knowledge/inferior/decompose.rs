//! Decompositions: regions that matter to a player only for whether they join two groups.
//!
//! Such a region is a small game of its own. If the groups are fully connected inside it, the
//! connection can be filled in. If one move connects them, the region is a *star*, and that move
//! dominates its other cells (Henderson and Hayward). The caller supplies the connections, because
//! H-search depends on this module.

use super::graph::{TERMINALS, with_graph};
use super::{FillIn, FillKind, Inferior, Pruned, Reason};
use crate::board::{Board, Cell, CellSet, Color};

/// A group at one end of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// An index into `Size::edges`, with the stones that touch that edge.
    Edge(usize),
    /// The group that holds this stone.
    Stone(Cell),
}

/// Empty cells whose only use to `color` is to join the two ends.
#[derive(Clone, Copy, Debug)]
pub struct Decomposition {
    pub color: Color,
    pub ends: [End; 2],
    pub region: CellSet,
}

impl Inferior {
    /// Fills in each decomposition whose ends are fully connected inside it, and then fills on to a
    /// fixed point. Returns whether anything was filled.
    ///
    /// ```text
    ///  B B B B
    /// W . . . W
    ///  W . . . W
    ///   B B B B
    /// ```
    ///
    /// These six cells can do nothing for Black but join the two groups, and Black joins them even
    /// if White moves first. So Black may as well have the connection's carrier now.
    ///
    /// `connection` gives the carrier of a full between the ends that lies inside the region, if
    /// there is one. It is asked only about the board as it was passed in.
    pub fn fill_decompositions(
        &self,
        fill: &mut FillIn,
        kind: FillKind,
        mut connection: impl FnMut(&Decomposition) -> Option<CellSet>,
    ) -> bool {
        let board = fill.board;
        for color in Color::BOTH {
            each_decomposition(&board, color, |decomposition| {
                // The decomposition was found before this loop filled anything. It still holds if
                // its own cells are all empty, because stones outside a region do not affect it.
                let untouched = decomposition.region.is_subset(fill.board.empty_cells());
                if let Some(carrier) = untouched.then(|| connection(&decomposition)).flatten() {
                    assert!(carrier.is_subset(decomposition.region));
                    fill.capture(color, carrier);
                }
            });
        }
        let filled = fill.board.occupied() - board.occupied();
        self.fill(fill, filled, kind);
        !filled.is_empty()
    }
}

/// Replaces `dominations` by those that the mover's stars give, for [`Inferior::prune_with`].
///
/// ```text
///  B B B
/// W * ! W
///  W * * W
///   B B B
/// ```
///
/// These four cells can do nothing for Black but join the two groups, and the move `!` joins them
/// for certain. No other move there can do more, so `!` dominates each `*`.
///
/// `semi` gives the key and the carrier of a semi between the ends that lies inside the region, if
/// there is one.
pub fn star_dominations(
    board: &Board,
    mover: Color,
    mut semi: impl FnMut(&Decomposition) -> Option<(Cell, CellSet)>,
    dominations: &mut Vec<Pruned>,
) {
    dominations.clear();
    each_decomposition(board, mover, |star| {
        if let Some((key, carrier)) = semi(&star) {
            assert!(carrier.is_subset(star.region));
            dominations.extend((star.region - key.into()).iter().map(|cell| {
                let carrier = carrier | [cell, key].into_iter().collect();
                Pruned { cell, reason: Reason::Dominated, by: key, carrier }
            }));
        }
    });
}

fn each_decomposition(board: &Board, color: Color, mut visit: impl FnMut(Decomposition)) {
    with_graph!(board, |graph| {
        for passage in graph.passages(color) {
            let stones = &graph.players[color].stones;
            let end = |group| {
                if group < TERMINALS { End::Edge(group) } else { End::Stone(stones[group]) }
            };
            let (ends, region) = (passage.groups.map(end), graph.cells(passage.cells));
            visit(Decomposition { color, ends, region });
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::board;
    use crate::knowledge::inferior::Pruning;
    use crate::knowledge::inferior::tests::{check_fill, check_pruning, for_positions};

    /// Plain search for a connection, which names the whole region as its carrier.
    fn connects(board: &Board, link: &Decomposition, mover: Color) -> bool {
        let (color, free) = (link.color, link.region & board.empty_cells());
        let joins = |stones: CellSet| {
            let [from, to] = link.ends.map(|end| match end {
                End::Edge(edge) => board.size().edges(color)[edge],
                End::Stone(stone) => stone.into(),
            });
            from.flooded(stones).intersects(to)
        };
        let outcome = |cell| connects(&board.with(mover, cell), link, !mover);
        let stones = board.stones(color);
        joins(stones)
            || joins(stones | free)
                && if mover == color { free.iter().any(outcome) } else { free.iter().all(outcome) }
    }

    #[test]
    fn filling_decompositions_keeps_the_winner() {
        let bare = Inferior::new(Vec::new());
        for_positions(10, |board, search, rng| {
            let mut fill = FillIn::new(*board);
            let filled = bare.fill_decompositions(&mut fill, FillKind::Lasting, |link| {
                (link.region.len() <= 7 && connects(board, link, !link.color))
                    .then_some(link.region)
            });
            check_fill(board, &fill, search, rng);
            filled.into()
        });
    }

    #[test]
    fn pruning_with_stars_keeps_a_winning_move() {
        let (mut pruning, mut stars) = (Pruning::default(), Vec::new());
        for_positions(50, |board, search, rng| {
            let mover = Color::White;
            let semi = |link: &Decomposition| {
                let wins = |&key: &Cell| connects(&board.with(mover, key), link, !mover);
                let key = link.region.iter().filter(|_| link.region.len() <= 7).find(wins)?;
                Some((key, link.region))
            };
            star_dominations(board, mover, semi, &mut stars);
            Inferior::builtin().prune_with(board, mover, board.empty_cells(), &stars, &mut pruning);
            check_pruning(board, mover, &pruning, search, rng);
            stars.len()
        });
    }

    #[test]
    fn a_bridge_to_the_enemy_edge_closes_a_region() {
        let board = board("7", "b3 c3 d3 e3 f3", "");
        let mut found = Vec::new();
        each_decomposition(&board, Color::Black, |link| found.push((link.ends, link.region.len())));
        let wall = End::Stone("b3".parse().unwrap());
        assert_eq!(found, [([End::Edge(0), wall], 15), ([End::Edge(1), wall], 29)]);
    }
}
