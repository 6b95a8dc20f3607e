//! Which of the root's moves is the best so far, and whether another can still catch up.

use std::cmp::Reverse;
use std::iter::successors;

use super::node::{Node, PRIOR_SCALE};
use super::tree::Tree;
use super::{Candidate, Goal, Value};
use crate::board::Color;

/// How hard the search for an even opening explores.
const EVEN_EXPLORATION: f32 = 0.15;

/// What moves are compared by: first any proof, then the search's trust in the move, and then its
/// prior. Higher is better.
type Merit = (i8, u64, u16);

/// A way to order the moves of `mover`.
#[derive(Clone, Copy)]
pub struct MeritOrder {
    pub mover: Color,
    pub goal: Goal,
}

impl MeritOrder {
    /// The root's moves, best first.
    pub fn candidates<N: Node>(self, tree: &Tree<N>) -> Vec<Candidate> {
        let mut moves: Vec<_> = tree.moves().iter().collect();
        // Each merit is read once, because other threads go on changing them.
        moves.sort_by_cached_key(|&child| Reverse(self.merit(child)));
        let candidate = |child: &N| {
            let next = |&(node, by): &(_, Color)| Some((best_reply(tree, node, !by)?, !by));
            let line = successors(Some((child, self.mover)), next);
            let proved = child.winner().map(|winner| Value::proved(winner, self.mover));
            Candidate {
                cell: child.cell(),
                value: proved.unwrap_or(Value::Estimate(child.win_rate())),
                visits: child.visits().into(),
                prior: f32::from(child.prior()) / PRIOR_SCALE,
                line: line.map(|(node, _)| node.cell()).collect(),
            }
        };
        moves.into_iter().map(candidate).collect()
    }

    /// The best of the moves that are not proved.
    pub fn leader<N: Node>(self, tree: &Tree<N>) -> Option<&N> {
        open_moves(tree).max_by_key(|&child| self.merit(child))
    }

    /// Whether no rival can catch the leader. The leader must stay both the best and the most
    /// visited of the open moves, even if one rival gets `more` visits at its present win rate.
    pub fn is_out_of_reach<N: Node>(self, tree: &Tree<N>, leader: &N, more: u32) -> bool {
        rivals(tree, leader).all(|rival| {
            let visits = rival.visits().saturating_add(more);
            let merit = self.merit_at(rival, visits);
            visits < leader.visits() && (rival.visits() == 0 || merit < self.merit(leader))
        })
    }

    fn merit(self, node: &impl Node) -> Merit {
        self.merit_at(node, node.visits())
    }

    fn merit_at(self, node: &impl Node, visits: u32) -> Merit {
        let (class, trust) = match (node.winner(), self.goal) {
            (None, Goal::Win) => (0, node.trust(visits)),
            (None, Goal::EvenOpening) => (0, visits.into()),
            (Some(winner), Goal::Win) if winner == self.mover => (1, visits.into()),
            // Under the swap rule a winning opening is taken over, so it loses as well.
            (Some(_), _) => (-1, visits.into()),
        };
        (class, trust, node.prior())
    }
}

fn best_reply<'a, N: Node>(tree: &'a Tree<N>, node: &N, mover: Color) -> Option<&'a N> {
    let merit_order = MeritOrder { mover, goal: Goal::Win };
    let best = tree.children(node).iter().max_by_key(|&child| merit_order.merit(child))?;
    (best.visits() > 0 || best.winner().is_some()).then_some(best)
}

fn open_moves<N: Node>(tree: &Tree<N>) -> impl Iterator<Item = &N> {
    tree.moves().iter().filter(|child| child.winner().is_none())
}

/// The root's moves that are not proved, other than `leader`.
pub fn rivals<'a, N: Node>(tree: &'a Tree<N>, leader: &'a N) -> impl Iterator<Item = &'a N> {
    open_moves(tree).filter(|child| child.spot() != leader.spot())
}

/// The index of the opening to search next under the swap rule: the one most likely to be even.
/// None once every opening is proved.
pub fn select_even<N: Node>(tree: &Tree<N>) -> Option<usize> {
    let exploration = EVEN_EXPLORATION * libm::logf(tree.root.visits() as f32 + 1.0).sqrt();
    let urgency = |child: &N| {
        exploration / (child.visits() as f32 + 1.0).sqrt() - (child.win_rate() - 0.5).abs()
    };
    let open = tree.moves().iter().enumerate().filter(|(_, child)| child.winner().is_none());
    let scored = open.map(|(index, child)| (urgency(child), index));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::search::network::NetworkNode;

    /// A race between a1, with 100 visits and an even game, and b1.
    fn race(visits: u32, win_rate: f32) -> Tree<NetworkNode> {
        let mut tree = Tree::<NetworkNode>::new(1 << 12);
        tree.plant(&Size::square(2).unwrap().cells().iter().map(|cell| (cell, 0.25)).collect());
        (0..100).for_each(|_| tree.moves()[0].record(0.5));
        (0..visits).for_each(|_| tree.moves()[1].record(win_rate));
        tree
    }

    fn best(goal: Goal, visits: u32, win_rate: f32) -> String {
        let merit_order = MeritOrder { mover: Color::Black, goal };
        merit_order.candidates(&race(visits, win_rate))[0].cell.to_string()
    }

    #[test]
    fn a_rival_with_a_better_win_rate_stays_in_reach() {
        let settled = |win_rate, more| {
            let tree = race(30, win_rate);
            let merit_order = MeritOrder { mover: Color::Black, goal: Goal::Win };
            merit_order.is_out_of_reach(&tree, &tree.moves()[0], more)
        };
        assert!(settled(0.45, 69) && !settled(0.45, 70));
        assert!(settled(0.55, 5) && !settled(0.55, 10));
    }

    #[test]
    fn a_better_win_rate_makes_up_for_some_visits() {
        assert_eq!(best(Goal::Win, 50, 0.55), "b1");
        assert_eq!(best(Goal::Win, 50, 0.52), "a1");
        assert_eq!(best(Goal::Win, 2, 0.6), "a1");
        assert_eq!(best(Goal::EvenOpening, 50, 0.55), "a1");
    }
}
