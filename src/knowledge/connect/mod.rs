//! Virtual connections: proofs that one colour can join two points inside a set of empty cells.
//!
//! A *full* connection holds even if the opponent moves first. A *semi* connection needs the first
//! move, at its *key*. The empty cells that a connection needs are its *carrier*.
//!
//! H-search starts from adjacent points and edge templates, and combines them by the AND and OR
//! rules of `rules.rs` (Anshelevich, "A hierarchical approach to computer Hex", 2002). This is the
//! limited form of Pawlewicz, Hayward, Henderson and Arneson ("Stronger virtual connections in
//! Hex", 2015).
//!
//! Invariant: if the owner has stones on both ends, a connection can be made inside its carrier,
//! whoever gets the other empty cells. The chain may pass through the owner's edges. Each
//! connection is true by itself, so a search that ends early, or that drops some, is still sound.

mod arms;
mod combine;
mod link;
#[cfg(test)]
pub mod link_game;
mod pairs;
mod points;
mod rules;
mod search;
mod templates;
#[cfg(test)]
mod tests;

pub use link::{Link, Rule};
pub use points::{Point, Points};
use rules::HSearch;
pub use templates::{Placement, TEMPLATES};

use crate::board::{Bits, Board, Cell, CellSet, Color};
use crate::knowledge::inferior::Inferior;
use crate::stop::Stop;

/// A set of empty cells, numbered as [`Points`] numbers them.
type Carrier<const WORDS: usize> = Bits<WORDS>;

/// A connection that holds even if the opponent moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Full {
    pub carrier: CellSet,
    /// Its place in the order in which the fulls were found. It was made from older ones only.
    pub age: u32,
}

/// A connection that its owner completes by playing `key`, a cell of the carrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Semi {
    pub carrier: CellSet,
    pub key: Cell,
}

/// The connection at which H-search may stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// Any connection between the edges, which wins for the player to move.
    Semi,
    /// A full between the edges, which wins for either player.
    Full,
    /// Nothing stops the search until no more connections follow.
    Everything,
}

/// From which points H-search looks for ladders along an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Only from points that have no full to that edge. This solves positions soonest.
    #[default]
    Quick,
    /// From every point. This decides more positions, in about 1.6 times as long.
    Thorough,
}

/// Where the opponent must play to stop every semi between the edges.
///
/// Here Black threatens to win at `k`, so White must play at `k` or at one of the cells `c`, which
/// are the rest of that semi's carrier. With several semis, White must play in a cell that they all
/// share.
///
/// ```text
/// =====
/// . c c
///  . B .
///   W k .
///   =====
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Threats {
    pub must_play: CellSet,
    /// The union of the carriers of enough semis to rule out every cell outside the must-play.
    pub carrier: CellSet,
}

/// The connections that H-search starts from, and what else it needs to know of the position.
#[derive(Default)]
struct Seeds {
    effort: Effort,
    adjacent: Vec<(Point, Point)>,
    /// The apex, the edge and the carrier of each template that fits.
    templates: Vec<(Point, Point, CellSet, Placement)>,
    /// For each empty cell, what a stone there would capture.
    captured: Vec<CellSet>,
}

/// H-search behind an interface that hides how many words a carrier takes.
trait Search: Send + Sync {
    fn run(&mut self, points: &Points, seeds: &Seeds, until: Until, stop: &dyn Stop) -> Option<()>;
    fn each_full(&self, points: &Points, ends: [Point; 2], visit: &mut dyn FnMut(Full));
    fn each_semi(&self, points: &Points, ends: [Point; 2], visit: &mut dyn FnMut(Semi));
    fn each_connected_pair(&self, visit: &mut dyn FnMut([Point; 2], usize));
}

/// One colour's connections in the position last built. The memory is reused.
pub struct Connections {
    color: Color,
    points: Points,
    seeds: Seeds,
    /// How many of the templates it uses, from the smallest.
    templates: usize,
    /// One search each for carriers of 1, 2, 3 and 6 words. The narrowest that fits is used.
    searches: [Box<dyn Search>; 4],
}

impl Connections {
    pub fn new(color: Color, templates: usize) -> Self {
        Self {
            color,
            templates,
            points: Points::default(),
            seeds: Seeds::default(),
            searches: [
                Box::<HSearch<1>>::default(),
                Box::<HSearch<2>>::default(),
                Box::<HSearch<3>>::default(),
                Box::<HSearch<6>>::default(),
            ],
        }
    }

    /// Finds connections until `until` is reached or no more follow. None if `stop` stopped it.
    pub fn build(
        &mut self,
        board: &Board,
        inferior: &Inferior,
        until: Until,
        effort: Effort,
        stop: &dyn Stop,
    ) -> Option<()> {
        self.seeds.effort = effort;
        self.points.number(board, self.color);
        self.seed(board, inferior);
        self.searches[self.width()].run(&self.points, &self.seeds, until, stop)
    }

    fn width(&self) -> usize {
        (self.points.empty_cells().len().saturating_sub(1) / 64).min(self.searches.len() - 1)
    }

    fn seed(&mut self, board: &Board, inferior: &Inferior) {
        let Self { color, points, seeds, .. } = self;
        let (empty, edges) = (board.empty_cells(), points.edges());
        seeds.adjacent.clear();
        seeds.templates.clear();
        seeds.captured.clear();
        if points.cells(edges[0]).intersects(points.cells(edges[1])) {
            seeds.adjacent.push((edges[0], edges[1]));
        }
        for (point, group) in points.groups() {
            let liberties = group.liberties.iter().filter_map(|cell| points.at(cell));
            seeds.adjacent.extend(liberties.map(|liberty| (point, liberty)));
        }
        for (point, &cell) in points.empty_cells().iter().enumerate() {
            let later = Cell::STEPS[2..5].iter().filter_map(|&step| cell.offset(step));
            let later =
                later.filter(|&cell| empty.contains(cell)).filter_map(|cell| points.at(cell));
            seeds.adjacent.extend(later.map(|neighbour| (point, neighbour)));
        }
        seeds.captured.extend(inferior.captures(board, *color).map(|(_, cells)| cells));
        templates::each_match(self.templates, board, *color, |place| {
            let (apex, carrier) = place.apex_and_carrier();
            if let Some(point) = points.at(apex) {
                seeds.templates.push((point, edges[place.edge()], carrier & empty, place));
            }
        });
    }

    pub fn points(&self) -> &Points {
        &self.points
    }

    /// Visits the carrier of each full between `ends`.
    pub fn each_full(&self, ends: [Point; 2], mut visit: impl FnMut(CellSet)) {
        self.searches[self.width()].each_full(&self.points, ends, &mut |it| visit(it.carrier));
    }

    /// The fulls between `ends` that are older than `age`.
    pub fn fulls_before(&self, ends: [Point; 2], age: u32) -> Vec<Full> {
        let mut fulls = Vec::new();
        let mut keep = |full: Full| fulls.extend((full.age < age).then_some(full));
        self.searches[self.width()].each_full(&self.points, ends, &mut keep);
        fulls
    }

    /// The template that gave the full between `ends` with this `carrier`, and its apex's point.
    pub fn template_of(&self, ends: [Point; 2], carrier: CellSet) -> Option<(Point, Placement)> {
        self.seeds.templates.iter().find_map(|&(apex, edge, cells, place)| {
            let fits = cells == carrier && (ends == [apex, edge] || ends == [edge, apex]);
            fits.then_some((apex, place))
        })
    }

    /// Visits the semis between `ends`. The list is neither minimal nor complete: one carrier may
    /// contain another, and semis that could not improve on the known fulls were dropped.
    pub fn each_semi(&self, ends: [Point; 2], mut visit: impl FnMut(Semi)) {
        self.searches[self.width()].each_semi(&self.points, ends, &mut visit);
    }

    /// Visits each pair that has a full, with the number of cells common to all its fulls.
    pub fn each_connected_pair(&self, mut visit: impl FnMut([Point; 2], usize)) {
        self.searches[self.width()].each_connected_pair(&mut visit);
    }

    /// The smallest carrier of a full between `ends` that lies in `region`.
    pub fn smallest_full(&self, ends: [Point; 2], region: CellSet) -> Option<CellSet> {
        let mut best: Option<CellSet> = None;
        self.each_full(ends, |full| {
            if full.is_subset(region) && best.is_none_or(|best| full.len() <= best.len()) {
                best = Some(full);
            }
        });
        best
    }

    /// The smallest semi between `ends` that lies in `region`.
    pub fn smallest_semi(&self, ends: [Point; 2], region: CellSet) -> Option<Semi> {
        let mut best: Option<Semi> = None;
        self.each_semi(ends, |semi| {
            let is_smaller = |best: Semi| semi.carrier.len() <= best.carrier.len();
            if semi.carrier.is_subset(region) && best.is_none_or(is_smaller) {
                best = Some(semi);
            }
        });
        best
    }

    /// The smallest carrier of a full between the edges.
    pub fn winning_full(&self) -> Option<CellSet> {
        self.smallest_full(self.points.edges(), self.points.covered())
    }

    /// The smallest semi between the edges.
    pub fn winning_semi(&self) -> Option<Semi> {
        self.smallest_semi(self.points.edges(), self.points.covered())
    }

    /// The must-play that the semis between the edges force on the opponent, among the `empty`
    /// cells.
    pub fn threats(&self, empty: CellSet) -> Threats {
        let mut threats = Threats { must_play: empty, carrier: CellSet::EMPTY };
        // Take one semi at a time. Of those that narrow the must-play, choose the one that adds the
        // fewest cells to the carrier, since a small proof set refutes more moves.
        loop {
            let mut best: Option<(usize, CellSet)> = None;
            self.each_semi(self.points.edges(), |Semi { carrier, .. }| {
                if threats.carrier.is_empty() || !threats.must_play.is_subset(carrier) {
                    best = best
                        .into_iter()
                        .chain([((carrier - threats.carrier).len(), carrier)])
                        .min();
                }
            });
            let Some((_, carrier)) = best else { return threats };
            threats.must_play &= carrier;
            threats.carrier |= carrier;
        }
    }
}
