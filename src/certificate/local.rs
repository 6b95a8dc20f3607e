//! The winner's view of the board, and the local arguments that a few cells do not matter.
//!
//! The checker has its own version of these arguments. They must agree, and they share no code.

use crate::board::{Cell, CellSet, Color, Size};

/// The most empty cells in a local game.
pub const MAX_LOCAL_CELLS: usize = 5;

/// An end of a link: one of the winner's edges, or a cell that counts as a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum End {
    Edge(u8),
    Cell(Cell),
}

impl End {
    pub const EDGES: [Self; 2] = [Self::Edge(0), Self::Edge(1)];

    pub fn cell(self) -> CellSet {
        match self {
            Self::Edge(_) => CellSet::EMPTY,
            Self::Cell(cell) => cell.into(),
        }
    }
}

/// What the winner has: the loser is given every other cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Holding {
    pub stones: CellSet,
    pub carrier: CellSet,
}

#[derive(Clone, Copy)]
pub struct View {
    pub size: Size,
    pub winner: Color,
    pub cells: CellSet,
    edges: [CellSet; 2],
}

impl View {
    pub fn new(size: Size, winner: Color) -> Self {
        Self { size, winner, cells: size.cells(), edges: size.edges(winner) }
    }

    /// The stones of a shortest chain between two ends, without the ends themselves.
    pub fn path(&self, [start, end]: [End; 2], stones: CellSet) -> Option<CellSet> {
        let beside = |end| match end {
            End::Edge(edge) => self.edges[usize::from(edge)],
            End::Cell(cell) => CellSet::from(cell).grown(self.cells),
        };
        if beside(start).intersects(end.cell()) || beside(end).intersects(start.cell()) {
            return Some(CellSet::EMPTY);
        }
        let (mut layers, mut reached) = (Vec::new(), beside(start) & stones);
        while !reached.intersects(beside(end)) {
            layers.push(reached);
            reached = Some(reached.grown(stones)).filter(|&next| next != reached)?;
        }
        let mut last = (reached & beside(end)).first()?;
        let mut path = CellSet::from(last);
        for &layer in layers.iter().rev() {
            last = CellSet::from(last).grown(layer).first()?;
            path.insert(last);
        }
        Some(path)
    }

    /// Whether the winner, moving second among `cells`, does as well as with stones on all of them.
    pub fn captures(&self, cells: CellSet, Holding { stones, carrier }: Holding) -> bool {
        let (stones, carrier) = (stones | cells, carrier - cells);
        let is_harmless = |lost| self.is_useless(lost, Holding { stones: stones - lost, carrier });
        second_player_holds(CellSet::EMPTY, cells, &is_harmless)
    }

    /// Whether the winner does as well without `cells`.
    pub fn can_spare(&self, cells: CellSet, Holding { stones, carrier }: Holding) -> bool {
        let rest = Holding { stones: stones - cells, carrier: carrier - cells };
        second_player_holds(cells & stones, cells & carrier, &|kept| self.is_useless(kept, rest))
    }

    /// Whether each chain through `cells` could go round them, by the stones of `rest`.
    fn is_useless(&self, mut cells: CellSet, rest: Holding) -> bool {
        while let Some(first) = cells.first() {
            let part = CellSet::from(first).flooded(cells);
            cells -= part;
            let neighbours = part.grown(rest.stones | rest.carrier);
            let edges = self.edges.map(|edge| edge.intersects(part));
            let mut unchecked = neighbours;
            while let Some(from) = unchecked.first() {
                let (group, reach, reached_edges) = self.reach(from, rest.stones);
                if !neighbours.is_subset(reach) || (0..2).any(|it| edges[it] && !reached_edges[it])
                {
                    return false;
                }
                unchecked -= if rest.stones.contains(from) { group } else { from.into() };
            }
            if edges == [true; 2] && !self.edges[0].flooded(rest.stones).intersects(self.edges[1]) {
                return false;
            }
        }
        true
    }

    /// The group that a stone on `from` would belong to, the cells that it touches, and its edges.
    fn reach(&self, from: Cell, stones: CellSet) -> (CellSet, CellSet, [bool; 2]) {
        let within = stones | from.into();
        let (mut group, mut along, mut edges) =
            (CellSet::from(from).flooded(within), CellSet::EMPTY, [false; 2]);
        while let Some(edge) = (0..2).find(|&it| !edges[it] && group.intersects(self.edges[it])) {
            edges[edge] = true;
            along |= self.edges[edge];
            group |= self.edges[edge].flooded(within);
        }
        (group, group.grown(self.cells) | along, edges)
    }
}

/// Whether the second player on the `open` cells can see to it that all the first player gets,
/// with what is `taken` already, `is_harmless`.
fn second_player_holds(
    taken: CellSet,
    open: CellSet,
    is_harmless: &dyn Fn(CellSet) -> bool,
) -> bool {
    let has_answer = |first: Cell| {
        let (taken, open) = (taken | first.into(), open - first.into());
        open.iter().any(|answer| second_player_holds(taken, open - answer.into(), is_harmless))
    };
    is_harmless(taken | open)
        || (2..=MAX_LOCAL_CELLS).contains(&open.len()) && open.iter().all(has_answer)
}
