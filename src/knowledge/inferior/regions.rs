//! The regions into which one player's groups divide the empty cells.
//!
//! Two rules come from them. A region that lies behind a clique is dead. A region that lies between
//! exactly two groups is a game of its own, a *passage*, which `decompose.rs` fills or prunes.

use std::iter;

use super::graph::Graph;
use crate::board::{Bits, Color};

/// A region whose only use to a player is to join two groups.
pub struct Passage<const W: usize> {
    pub groups: [usize; 2],
    pub cells: Bits<W>,
}

impl<const W: usize, const N: usize> Graph<W, N> {
    /// The cells that the clique around one of `color`'s groups cuts off from both edges. They are
    /// dead.
    ///
    /// ```text
    ///  W W W
    /// W * * W
    ///  c c c
    /// B B B B
    /// ```
    ///
    /// A Black path through a cell `*` must come in by one cell `c` and leave by another. The cells
    /// `c` all touch the same Black group, so the path could go through that group instead.
    pub fn behind_cliques(&self, color: Color) -> Bits<W> {
        let player = &self.players[color];
        let mut hidden = Bits::EMPTY;
        for clique in player.cutsets() {
            let terminals = Bits::single(0) | Bits::single(1);
            let (mut reached, mut frontier) = (terminals, terminals - clique);
            while !frontier.is_empty() && !(self.empty - reached).is_empty() {
                let step = |all, v: usize| all | self.beside[v] | player.through_groups[v];
                let next = frontier.iter().fold(reached, step);
                (reached, frontier) = (next, next - reached - clique);
            }
            hidden |= self.empty - reached;
        }
        hidden
    }

    /// The passages of `color` that have more than one cell.
    ///
    /// Two cells that touch the same group gain nothing from also touching each other, so those
    /// contacts are ignored. A path can then leave a region only through a group, and a region that
    /// touches exactly two groups can only serve to join them.
    pub fn passages(&self, color: Color) -> impl Iterator<Item = Passage<W>> {
        let player = &self.players[color];
        let mut rest = self.empty;
        let regions = iter::from_fn(move || {
            let seed = Bits::single(rest.iter().next()?);
            let cells = seed.flooded(rest, |v| self.beside[v] - player.through_groups[v]);
            rest -= cells;
            Some(cells)
        });
        regions.filter(|cells| cells.if_single().is_empty()).filter_map(move |cells| {
            let cliques = player.cliques();
            let mut touched = (0..cliques.len()).filter(|&group| cliques[group].intersects(cells));
            let groups = [touched.next()?, touched.next()?];
            touched.next().is_none().then_some(Passage { groups, cells })
        })
    }
}
