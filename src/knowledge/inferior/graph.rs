//! Each player's view of the board as a graph.
//!
//! The vertices are the empty cells and two *terminals*, which stand for the player's edges. Two
//! vertices are adjacent if they touch each other, or touch the same group of the player. So each
//! group becomes a *clique*, a set of vertices that are all adjacent, and the opponent's stones do
//! not appear.
//!
//! If all the neighbours of a vertex are adjacent to each other, a winning path can always skip it.
//! The colour of that cell can never matter, so it is dead for both players.

use crate::board::{Bits, Board, Cell, CellSet, Color};

pub const TERMINALS: usize = 2;
/// The edges, and as many groups of one colour as fit on the largest board.
const MAX_GROUPS: usize = 136;

/// Runs `$body` with the narrowest graph that holds the board's empty cells.
macro_rules! with_graph {
    ($board:expr, |$graph:ident| $body:expr) => {
        match $board.empty_cells().len() {
            0..=62 => {
                $crate::knowledge::inferior::graph::Graph::<1, 64>::with($board, |$graph| $body)
            }
            63..=126 => {
                $crate::knowledge::inferior::graph::Graph::<2, 128>::with($board, |$graph| $body)
            }
            127..=190 => {
                $crate::knowledge::inferior::graph::Graph::<3, 192>::with($board, |$graph| $body)
            }
            _ => $crate::knowledge::inferior::graph::Graph::<6, 384>::with($board, |$graph| $body),
        }
    };
}
pub(super) use with_graph;

/// Both graphs, for at most `N` vertices in `W` words.
pub struct Graph<const W: usize, const N: usize> {
    cells: [Cell; N],
    vertices: VertexMap<W>,
    /// The vertices that are cells.
    pub empty: Bits<W>,
    /// The vertices that touch a stone or an edge. Only these are examined, because a single stone
    /// can hardly ever kill any other cell.
    pub bordering: Bits<W>,
    /// For each cell, the cell itself and the empty cells that touch it.
    pub beside: [Bits<W>; N],
    pub players: [PlayerGraph<W, N>; 2],
}

/// What one player's groups add to the graph.
pub struct PlayerGraph<const W: usize, const N: usize> {
    /// The vertices that share a group with each vertex.
    pub through_groups: [Bits<W>; N],
    /// The clique around each group. The two edges come first.
    cliques: [Bits<W>; MAX_GROUPS],
    /// One stone of each group but the edges.
    pub stones: [Cell; MAX_GROUPS],
    group_count: usize,
    /// The edges, and the groups of more than one stone.
    walls: Bits<3>,
}

/// Whether a cell is dead, or else which single stones would kill it.
#[derive(Clone, Copy)]
pub enum Liveness<const W: usize> {
    Dead,
    /// For each colour, the vertices where its stone would leave this one dead.
    Killers([Bits<W>; 2]),
}

impl<const W: usize, const N: usize> Graph<W, N> {
    /// Builds the graphs and calls `work` with them. They are too large to return by value cheaply.
    #[inline(never)]
    pub fn with<T>(board: &Board, work: impl FnOnce(&Self) -> T) -> T {
        let mut graph = Self {
            cells: [Cell::at(0, 0); N],
            vertices: VertexMap([Bits::EMPTY; _]),
            empty: Bits::EMPTY,
            bordering: Bits::EMPTY,
            beside: [Bits::EMPTY; N],
            players: [PlayerGraph::BLANK; 2],
        };
        graph.build(board);
        work(&graph)
    }

    fn build(&mut self, board: &Board) {
        let vertices = &mut self.vertices;
        let empty = board.empty_cells();
        let mut count = TERMINALS;
        for cell in empty {
            self.cells[count] = cell;
            self.empty |= Bits::single(count);
            vertices.0[cell.index() + Cell::STRIDE] = Bits::single(count);
            count += 1;
        }
        for vertex in TERMINALS..count {
            self.beside[vertex] = vertices.around(self.cells[vertex]) | Bits::single(vertex);
        }
        for color in Color::BOTH {
            let (player, mut stones) = (&mut self.players[color], board.stones(color));
            for (terminal, edge) in board.size().edges(color).into_iter().enumerate() {
                let group = edge.flooded(board.stones(color));
                let shore = (edge & empty).iter().map(|cell| vertices.at(cell));
                let mut clique = shore.fold(Bits::single(terminal), |all, vertex| all | vertex);
                if !group.is_subset(stones) {
                    // The player has connected, so the two edges are one group.
                    clique |= player.cliques[0];
                }
                player.join(clique | vertices.liberties(group), true);
                stones -= group;
            }
            while let Some(stone) = stones.first() {
                let group = CellSet::from(stone).flooded(stones);
                let liberties = vertices.liberties(group);
                if liberties != liberties.if_single() {
                    player.stones[player.group_count] = stone;
                    player.join(liberties, group.iter().nth(1).is_some());
                }
                stones -= group;
            }
            self.bordering =
                player.cliques().iter().fold(self.bordering, |all, &clique| all | clique);
        }
    }

    pub fn cell(&self, vertex: usize) -> Cell {
        self.cells[vertex]
    }

    /// The vertices of those `cells` that are empty.
    pub fn vertices(&self, cells: impl IntoIterator<Item = Cell>) -> Bits<W> {
        cells.into_iter().fold(Bits::EMPTY, |all, cell| all | self.vertices.at(cell))
    }

    pub fn cells(&self, vertices: Bits<W>) -> CellSet {
        vertices.iter().map(|vertex| self.cells[vertex]).collect()
    }

    /// Whether `vertex` is dead, and otherwise its *killers*: the cells where one stone would make
    /// it dead.
    ///
    /// ```text
    ///  B B B       B k B
    /// B W W B     B W W B
    ///  a * b       a * b
    ///   W W         W W
    /// ```
    ///
    /// On the left, `*` is dead. Its only neighbours in Black's graph are `a` and `b`, and the
    /// Black group already joins them. On the right, a Black stone on `k` kills `*`, and so does a
    /// White stone on `a` or `b`.
    ///
    /// So on the right, White's move at `*` is vulnerable to `k`. Black's move at `*` is vulnerable
    /// to `a`, and is also dominated by `k`.
    #[inline]
    pub fn liveness(&self, vertex: usize) -> Liveness<W> {
        let mut killers = [Bits::EMPTY; 2];
        if !self.bordering.contains(vertex) {
            return Liveness::Killers(killers);
        }
        for color in Color::BOTH {
            let closed = |v: usize| self.beside[v] | self.players[color].through_groups[v];
            let around = closed(vertex);
            // The vertex dies once no two of its neighbours are apart. One stone must deal with
            // every such pair. The player's own stone does so by touching both cells, and `joins`
            // keeps the places for that. The opponent's does so by taking one of the two, and
            // `parts` keeps those. If no pair is apart, `parts` keeps even the vertex itself.
            let (mut joins, mut parts) = (self.empty, self.empty);
            // The cells that touch it come first, because they mostly rule out every killer.
            let beside = self.beside[vertex] - Bits::single(vertex);
            for neighbour in beside.iter().chain((around - self.beside[vertex]).iter()) {
                let apart = around - closed(neighbour);
                let exempt = self.empty.only_if(apart.is_empty());
                joins &= exempt | closed(neighbour);
                parts &= exempt | Bits::single(neighbour) | apart.if_single();
                if W > 1 && parts.is_empty() && joins == Bits::single(vertex) {
                    break;
                }
            }
            if parts.contains(vertex) {
                return Liveness::Dead;
            }
            killers[color] |= joins - Bits::single(vertex);
            killers[!color] |= parts;
        }
        Liveness::Killers(killers)
    }
}

impl<const W: usize, const N: usize> PlayerGraph<W, N> {
    const BLANK: Self = Self {
        through_groups: [Bits::EMPTY; N],
        cliques: [Bits::EMPTY; _],
        stones: [Cell::at(0, 0); _],
        group_count: 0,
        walls: Bits::EMPTY,
    };

    pub fn cliques(&self) -> &[Bits<W>] {
        &self.cliques[..self.group_count]
    }

    /// The cliques that are worth testing for a dead region behind them. Those around single stones
    /// are skipped.
    pub fn cutsets(&self) -> impl Iterator<Item = Bits<W>> {
        self.walls.iter().map(|group| self.cliques[group])
    }

    #[inline]
    fn join(&mut self, clique: Bits<W>, is_wall: bool) {
        if is_wall {
            self.walls |= Bits::single(self.group_count);
        }
        for vertex in clique.iter() {
            self.through_groups[vertex] |= clique;
        }
        self.cliques[self.group_count] = clique;
        self.group_count += 1;
    }
}

/// The vertex of each empty cell, with a blank row above and below.
struct VertexMap<const W: usize>([Bits<W>; Cell::INDICES + 2 * Cell::STRIDE]);

impl<const W: usize> VertexMap<W> {
    #[inline]
    fn at(&self, cell: Cell) -> Bits<W> {
        self.0[cell.index() + Cell::STRIDE]
    }

    #[inline]
    fn around(&self, cell: Cell) -> Bits<W> {
        const ROW: usize = Cell::STRIDE;
        let near = &self.0[cell.index()..][..=2 * ROW];
        near[0] | near[1] | near[ROW - 1] | near[ROW + 1] | near[2 * ROW - 1] | near[2 * ROW]
    }

    #[inline]
    fn liberties(&self, group: CellSet) -> Bits<W> {
        group.iter().fold(Bits::EMPTY, |all, stone| all | self.around(stone))
    }
}
