//! The board as the winner sees it: a graph of cells and the winner's two edges.

use std::ops::{BitAnd, BitOr, Sub};

pub const MAX_SIDE: usize = 19;

/// A cell, numbered row by row, or one of the two edges, which come after the cells.
pub type Vertex = usize;

/// A set of vertices, with a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Set([u64; (MAX_SIDE * MAX_SIDE + 2).div_ceil(64)]);

impl Set {
    pub fn of(vertices: impl IntoIterator<Item = Vertex>) -> Self {
        let mut set = Self::default();
        for vertex in vertices {
            set.0[vertex / 64] |= 1 << (vertex % 64);
        }
        set
    }

    pub fn contains(self, vertex: Vertex) -> bool {
        self.0[vertex / 64] >> (vertex % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn first(self) -> Option<Vertex> {
        let word = self.0.iter().position(|&bits| bits != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    pub fn iter(mut self) -> impl Iterator<Item = Vertex> {
        std::iter::from_fn(move || {
            let vertex = self.first()?;
            self.0[vertex / 64] ^= 1 << (vertex % 64);
            Some(vertex)
        })
    }
}

impl BitOr for Set {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Set {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Sub for Set {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

pub struct Board {
    width: usize,
    height: usize,
    edge_names: [&'static str; 2],
    neighbours: Vec<Set>,
}

impl Board {
    /// Black joins north to south, and White joins west to east.
    pub fn new(width: usize, height: usize, black_wins: bool) -> Self {
        let area = width * height;
        let mut neighbours = vec![Set::default(); area + 2];
        let mut touch = |a: Vertex, b: Vertex| {
            neighbours[a] = neighbours[a] | Set::of([b]);
            neighbours[b] = neighbours[b] | Set::of([a]);
        };
        for cell in 0..area {
            let (column, row) = (cell % width, cell / width);
            let (along, length) = if black_wins { (row, height) } else { (column, width) };
            // As b2 touches c2, b3 and a3. Its other three neighbours are met from their side.
            let others = [
                (column + 1 < width, cell + 1),
                (row + 1 < height, cell + width),
                (row + 1 < height && column > 0, cell + width - 1),
                (along == 0, area),
                (along + 1 == length, area + 1),
            ];
            others.into_iter().filter(|other| other.0).for_each(|other| touch(cell, other.1));
        }
        let edge_names = if black_wins { ["north", "south"] } else { ["west", "east"] };
        Self { width, height, edge_names, neighbours }
    }

    pub fn edges(&self) -> Set {
        Set::of([self.width * self.height, self.width * self.height + 1])
    }

    /// The vertices of `set`, and those beside them.
    pub fn around(&self, set: Set) -> Set {
        set.iter().fold(set, |all, vertex| all | self.neighbours[vertex])
    }

    /// The vertices of `start`, and those that a path from there reaches inside `within`.
    pub fn flood(&self, start: Set, within: Set) -> Set {
        let (mut reached, mut new) = (start, start);
        while !new.is_empty() {
            new = (self.around(new) & within) - reached;
            reached = reached | new;
        }
        reached
    }

    /// The image of `set` under a half turn of the board, which exchanges the edges.
    pub fn turned(&self, set: Set) -> Set {
        let area = self.width * self.height;
        Set::of(set.iter().map(|it| if it < area { area - 1 - it } else { 2 * area + 1 - it }))
    }

    /// Reads a name such as `c12`.
    pub fn cell(&self, name: &str) -> Result<Vertex, String> {
        let read = || {
            let column = usize::from(name.bytes().next()?.checked_sub(b'a')?);
            let row = name.get(1..)?.parse::<usize>().ok()?.checked_sub(1)?;
            (column < self.width && row < self.height).then(|| row * self.width + column)
        };
        read().ok_or_else(|| format!("{name:?} is not a cell of this board"))
    }

    /// Reads the name of a cell, or of one of the winner's edges.
    pub fn vertex(&self, name: &str) -> Result<Vertex, String> {
        match self.edge_names.iter().position(|&edge| edge == name) {
            Some(edge) => Ok(self.width * self.height + edge),
            None => self.cell(name),
        }
    }

    pub fn names(&self, set: Set) -> String {
        let name = |vertex: Vertex| {
            let (letter, row) =
                (char::from(b'a' + (vertex % self.width) as u8), vertex / self.width);
            let edge = vertex.checked_sub(self.width * self.height);
            edge.map_or_else(|| format!("{letter}{}", row + 1), |edge| self.edge_names[edge].into())
        };
        set.iter().map(name).collect::<Vec<_>>().join(" ")
    }
}
