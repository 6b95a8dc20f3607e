//! A position as the network sees it: the mover joins top and bottom, inside a ring of edge cells.

use crate::board::{Board, Cell, Color, Orientation, Size};

/// The slots of the largest frame.
pub const SLOTS: usize = (Size::MAX_SIDE + 2) * (Size::MAX_SIDE + 2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stone {
    Own = 1,
    Enemy = 2,
    None = 4,
}

/// Two empty slots that both touch the same two stones, or a stone and its edge.
#[derive(Clone, Copy)]
pub struct Bridge {
    pub owner: Stone,
    pub carrier: [usize; 2],
}

pub struct Frame {
    pub size: Size,
    /// The slots of the board's cells, row by row.
    pub slots: Vec<u16>,
    /// By slot. The ring holds stones of the player whose edge it is.
    pub stones: [Stone; SLOTS],
    /// The bridges between different chains.
    pub bridges: Vec<Bridge>,
    /// Each stone's slot with one slot that stands for its group: first by chains, then by chains
    /// joined through bridges. An edge joins the chains that touch it.
    pub groups: [Vec<(u16, u16)>; 2],
}

impl Frame {
    pub fn new() -> Self {
        let (slots, bridges, groups) = Default::default();
        Self { size: Size::default(), slots, stones: [Stone::None; _], bridges, groups }
    }

    pub fn stride(&self) -> usize {
        self.size.width() + 2
    }

    /// The slot of a cell that is already oriented.
    pub fn slot(&self, cell: Cell) -> usize {
        (cell.row() + 1) * self.stride() + cell.column() + 1
    }

    /// The ring's slots beside the top, bottom, left and right of the board.
    pub fn edges(&self) -> [impl Iterator<Item = usize> + use<>; 4] {
        let (width, height, stride) = (self.size.width(), self.size.height(), self.stride());
        let runs = [
            (1, 1, width),
            ((height + 1) * stride + 1, 1, width),
            (stride, stride, height),
            (2 * stride - 1, stride, height),
        ];
        runs.map(|(first, step, count)| (0..count).map(move |index| first + index * step))
    }

    pub fn set(&mut self, board: &Board, mover: Color, orientation: Orientation) {
        self.size = board.size().seen_by(mover);
        let (width, stride) = (self.size.width() as u16, self.stride() as u16);
        self.slots.clear();
        for row in 1..=self.size.height() as u16 {
            self.slots.extend(row * stride + 1..row * stride + 1 + width);
        }
        self.stones.fill(Stone::None);
        let mut sets = DisjointSets(std::array::from_fn(|slot| slot as u16));
        for (index, edge) in self.edges().into_iter().enumerate() {
            let mut first = None;
            for slot in edge {
                self.stones[slot] = if index < 2 { Stone::Own } else { Stone::Enemy };
                sets.0[slot] = *first.get_or_insert(slot as u16);
            }
        }
        self.groups[0].clear();
        for (color, stone) in [(mover, Stone::Own), (!mover, Stone::Enemy)] {
            for cell in board.stones(color) {
                let slot = self.slot(orientation.apply(cell));
                self.stones[slot] = stone;
                self.groups[0].push((slot as u16, 0));
                for neighbour in neighbours(slot, stride.into()) {
                    if self.stones[neighbour] == stone {
                        sets.join(slot, neighbour);
                    }
                }
            }
        }
        self.find_groups(sets);
    }

    fn find_groups(&mut self, mut chains: DisjointSets) {
        let stride = self.stride();
        let mut bridged = chains.clone();
        self.bridges.clear();
        for slot in self.slots.iter().map(|&slot| usize::from(slot)) {
            let ring = neighbours(slot, stride);
            // The other three directions are met from the carrier's other cell.
            for across in 2..5 {
                let (ends, carrier) = ([ring[across - 1], ring[across + 1]], [slot, ring[across]]);
                let stone = |slot: usize| self.stones[slot] as u8;
                // One test of bits, because a branch for each stone would be mispredicted.
                let empty = stone(slot) & stone(carrier[1]) & Stone::None as u8;
                let alike = stone(ends[0]) & stone(ends[1]) & !(Stone::None as u8);
                if empty * alike != 0 && chains.root(ends[0]) != chains.root(ends[1]) {
                    self.bridges.push(Bridge { owner: self.stones[ends[0]], carrier });
                    bridged.join(ends[0], ends[1]);
                }
            }
        }
        let [by_chain, by_bridge] = &mut self.groups;
        by_bridge.clear();
        for (slot, group) in by_chain {
            *group = chains.root((*slot).into());
            by_bridge.push((*slot, bridged.root((*slot).into())));
        }
    }
}

/// Clockwise, from the one above.
#[inline]
pub fn neighbours(slot: usize, stride: usize) -> [usize; 6] {
    [slot - stride, slot - stride + 1, slot + 1, slot + stride, slot + stride - 1, slot - 1]
}

#[derive(Clone)]
struct DisjointSets([u16; SLOTS]);

impl DisjointSets {
    fn root(&mut self, slot: usize) -> u16 {
        let mut root = self.0[slot];
        while self.0[usize::from(root)] != root {
            root = self.0[usize::from(root)];
        }
        self.0[slot] = root;
        root
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[usize::from(a.max(b))] = a.min(b);
    }
}
