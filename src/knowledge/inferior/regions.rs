//! The regions into which one player's groups divide the empty cells.
//!
//! A shortest winning path never goes behind a clique, so what lies there is dead. And two cells
//! that touch the same group gain nothing from touching each other. With such contacts cut, a path
//! can leave a region only through a group, so a region between exactly two groups is a game of
//! its own: a *passage*.

use std::iter;

use super::graph::Graph;
use crate::board::{Bits, Color};

/// A region whose only use to a player is to join two groups.
pub struct Passage<const W: usize> {
    pub groups: [usize; 2],
    pub cells: Bits<W>,
}

impl<const W: usize, const N: usize> Graph<W, N> {
    /// The cells that the clique around one of `color`'s groups hides from both edges.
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
