//! A first guess at a node's best moves, before it has statistics of its own.
//!
//! The weights were tuned by SPSA in self-play.

use super::PlayoutNode;
use crate::board::{Cell, CellSet, Color, Size};
use crate::knowledge::Analyzer;
use crate::knowledge::playout::{PlayoutBoard, Spot};
use crate::search::{Node, Priors};

const BRIDGE_REPLY: f32 = 23.0;
const BESIDE_LAST_MOVE: f32 = 2.8;
const BRIDGE_FROM_LAST_MOVE: f32 = 2.1;
/// How steeply a weight grows with a cell's AMAF advantage at an ancestor.
const AMAF_GAIN: f32 = 30.0;
/// The advantage is averaged with this many imagined playouts that show none, so that a small
/// sample counts for little.
const AMAF_DOUBT: f32 = 50.0;

/// The current through each cell, summed over both players' circuits of virtual connections.
pub struct Currents([f32; Cell::INDICES]);

impl Currents {
    /// For `moves` of the position that `analyzer` has just found open. `buffer` is overwritten.
    pub fn new(analyzer: &mut Analyzer, moves: CellSet, buffer: &mut Priors) -> Self {
        analyzer.rank(moves, buffer);
        let mut currents = [0.0; _];
        for &(cell, current) in &*buffer {
            currents[cell.index()] = current + 1e-3;
        }
        Self(currents)
    }
}

/// What is known about a position when its moves are weighed.
pub struct Hints<'a> {
    pub board: &'a PlayoutBoard,
    pub mover: Color,
    /// The opponent's last move.
    pub last: Option<Spot>,
    /// The children of a well-visited ancestor. Their AMAF values are a good guide here, because a
    /// cell that decides playouts matters to both players, and still does a few moves later.
    pub ancestor: &'a [PlayoutNode],
    /// None until the position is analysed.
    pub currents: Option<&'a Currents>,
}

impl Hints<'_> {
    /// Replaces `priors` by those of `moves`.
    pub fn weigh(&self, moves: CellSet, priors: &mut Priors) {
        let advantages = amaf_advantages(self.ancestor);
        let replies =
            self.last.map_or([None; 2], |last| self.board.bridge_replies(self.mover, last));
        let weight = |cell| {
            let spot = Spot::from(cell);
            let global = if self.ancestor.is_empty() {
                centrality(self.board.size(), cell)
            } else {
                // A cheap stand-in for the exponential.
                (1.0 + AMAF_GAIN / 4.0 * advantages[spot.index()]).max(0.3).powi(4)
            };
            let local = match self.last.map(|last| distance_squared(spot, last)) {
                _ if replies.contains(&Some(spot)) => BRIDGE_REPLY,
                Some(1) => BESIDE_LAST_MOVE,
                Some(3) => BRIDGE_FROM_LAST_MOVE,
                _ => 1.0,
            };
            (cell, global * local)
        };
        priors.clear();
        priors.extend(moves.iter().map(weight));
        normalise(priors);
        if let Some(Currents(currents)) = self.currents {
            for (cell, weight) in &mut *priors {
                *weight = (weight.sqrt() * currents[cell.index()]).powi(3);
            }
            normalise(priors);
        }
    }
}

/// For each spot, how much more often than average the playouts were won by the player who held it.
fn amaf_advantages(nodes: &[PlayoutNode]) -> [f32; Spot::INDICES] {
    let (visits, wins) = nodes
        .iter()
        .map(PlayoutNode::amaf)
        .fold((1, 0), |sum, amaf| (sum.0 + amaf.visits, sum.1 + amaf.wins));
    let mean = wins as f32 / visits as f32;
    // Differences shrink in lopsided positions, and are scaled back up.
    let spread = (4.0 * mean * (1.0 - mean)).max(0.3);
    let mut advantages = [0.0; _];
    for node in nodes {
        let amaf = node.amaf();
        let (visits, wins) = (amaf.visits as f32, amaf.wins as f32);
        advantages[node.spot().index()] = (wins - mean * visits) / (spread * (visits + AMAF_DOUBT));
    }
    advantages
}

fn normalise(priors: &mut Priors) {
    let total: f32 = priors.iter().map(|(_, weight)| weight).sum();
    for (_, weight) in priors {
        *weight /= total;
    }
}

fn centrality(size: Size, cell: Cell) -> f32 {
    let arch = |at: usize, side: usize| ((at + 1) * (side - at)) as f32;
    arch(cell.column(), size.width()) * arch(cell.row(), size.height())
}

/// 1 between neighbours, and 3 across a bridge.
fn distance_squared(a: Spot, b: Spot) -> i32 {
    let (x, y) = (a.column() as i32 - b.column() as i32, a.row() as i32 - b.row() as i32);
    x * x + x * y + y * y
}
