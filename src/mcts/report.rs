//! What a search found.

use std::cmp::Reverse;
use std::iter::successors;
use std::time::Duration;

use super::Goal;
use super::node::Node;
use super::select::PRIOR_SCALE;
use super::tree::Tree;
use crate::board::{Cell, Color};
use crate::params::Evaluator;

/// Under the network, a move that is found late has the better win rate long before it has the most
/// visits. So 3.5 points of win rate count as much as twice the visits.
const LOG_VISITS_PER_WIN: f32 = 20.0;

/// How good a position or a move is for the player to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A proved win.
    Win,
    /// A proved loss.
    Loss,
    /// An estimated chance of winning, from 0 to 1.
    Estimate(f32),
}

impl Value {
    pub(crate) fn proved(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }

    /// Whether it is a proof, and not an estimate.
    pub fn is_proved(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }

    /// The chance of winning, with proofs as 1 and 0.
    pub fn win_rate(self) -> f32 {
        match self {
            Self::Win => 1.0,
            Self::Loss => 0.0,
            Self::Estimate(win_rate) => win_rate,
        }
    }
}

/// One move that the search weighed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub cell: Cell,
    /// Its value for the player who makes it.
    pub value: Value,
    /// The simulations that began with it.
    pub visits: u64,
    /// Its share of the search's attention before any simulation.
    pub prior: f32,
    /// The expected line of play, starting with `cell`.
    pub line: Vec<Cell>,
}

/// The state of a search, during it or at its end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The player to move.
    pub mover: Color,
    /// The value of the position for that player.
    pub value: Value,
    /// The moves, best first. There is none only if the game is over.
    pub candidates: Vec<Candidate>,
    /// The simulations run in this search, without those inherited from the last.
    pub simulations: u64,
    /// The time since the search began.
    pub elapsed: Duration,
}

impl Report {
    /// A report with at most one move, for a position that needed no search.
    pub(crate) fn without_search(mover: Color, value: Value, best: Option<Cell>) -> Self {
        let candidate = |cell| Candidate { cell, value, visits: 0, prior: 1.0, line: vec![cell] };
        let candidates = best.into_iter().map(candidate).collect();
        Self { mover, value, candidates, simulations: 0, elapsed: Duration::ZERO }
    }
}

/// Proofs first, then the search's trust in the move, then the prior.
type Merit = (i8, u64, u16);

impl Tree {
    /// The root's moves, best first for `goal`.
    pub(super) fn candidates(&self, goal: Goal) -> Vec<Candidate> {
        let mut children: Vec<_> = self.children(&self.root).iter().collect();
        // The keys are read once, because other threads go on changing them.
        children.sort_by_cached_key(|child| Reverse(self.merit(child, goal)));
        let candidate = |child: &Node| Candidate {
            cell: child.cell(),
            value: child
                .link()
                .proved()
                .map_or(Value::Estimate(self.win_rate(child)), Value::proved),
            visits: child.visits().into(),
            prior: f32::from(child.label()) / PRIOR_SCALE,
            line: successors(Some(child), |node| self.best_reply(node)).map(Node::cell).collect(),
        };
        children.into_iter().map(candidate).collect()
    }

    fn best_reply(&self, node: &Node) -> Option<&Node> {
        let best = self.children(node).iter().max_by_key(|child| self.merit(child, Goal::Win))?;
        (best.visits() > 0 || best.link().proved().is_some()).then_some(best)
    }

    /// Whether `leader` would still be the best and the most visited of the open moves, if any
    /// other had `more` visits at its present win rate.
    pub(super) fn is_out_of_reach(&self, leader: &Node, goal: Goal, more: u32) -> bool {
        let is_rival =
            |node: &&Node| node.link().proved().is_none() && node.spot() != leader.spot();
        self.children(&self.root).iter().filter(is_rival).all(|rival| {
            let visits = rival.visits().saturating_add(more);
            let merit = self.merit_at(rival, goal, visits);
            visits < leader.visits() && (rival.visits() == 0 || merit < self.merit(leader, goal))
        })
    }

    pub(super) fn merit(&self, node: &Node, goal: Goal) -> Merit {
        self.merit_at(node, goal, node.visits())
    }

    fn merit_at(&self, node: &Node, goal: Goal, visits: u32) -> Merit {
        let class = match (node.link().proved(), goal) {
            (None, _) => 0,
            (Some(true), Goal::Win) => 1,
            // Under the swap rule a winning opening is taken over, so it loses as well.
            (Some(_), _) => -1,
        };
        let trust = if (self.evaluator, goal, class) == (Evaluator::Network, Goal::Win, 0) {
            (visits as f32 * (self.win_rate(node) * LOG_VISITS_PER_WIN).exp()) as u64
        } else {
            visits.into()
        };
        (class, trust, node.label())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::exhaustive::board;

    /// A race between a1, with 100 visits and an even game, and b1.
    fn race(visits: u32, win_rate: f32) -> Tree {
        let (tree, board) = (Tree::new(1 << 12, Evaluator::Network), board("2", "", ""));
        tree.plant(&board.empty_cells().iter().map(|cell| (cell, 0.25)).collect(), &board);
        let moves = tree.children(&tree.root);
        (0..100).for_each(|_| moves[0].record(0.5));
        (0..visits).for_each(|_| moves[1].record(win_rate));
        tree
    }

    fn best(goal: Goal, visits: u32, win_rate: f32) -> String {
        race(visits, win_rate).candidates(goal)[0].cell.to_string()
    }

    #[test]
    fn a_rival_with_a_better_win_rate_stays_in_reach() {
        let settled = |win_rate, more| {
            let tree = race(30, win_rate);
            tree.is_out_of_reach(&tree.children(&tree.root)[0], Goal::Win, more)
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
