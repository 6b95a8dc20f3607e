//! The reference that tests hold connections to. It uses neither the AND rule nor the OR rule, and
//! is quick up to about 25 empty cells.

use std::collections::HashMap;

use rand::RngExt;

use crate::board::exhaustive::{TestRng, seeded};
use crate::board::{Board, CellSet, Color, Size};

/// The game of joining two ends inside a carrier, when the opponent has every other empty cell.
///
/// The search is exhaustive, with two shortcuts. If the refutation of one move does not use some
/// cell, it refutes a move on that cell too. And positions with the same [`Graph`] are the same game.
pub struct LinkGame {
    carrier: CellSet,
    stones: CellSet,
    size: Size,
    start: Graph,
    known: HashMap<(Graph, bool), (bool, Vertices)>,
    rng: TestRng,
}

/// One bit for each cell of the carrier, and the two highest for the ends.
type Vertices = u32;

const ENDS: [usize; 2] = [30, 31];

fn each(mut vertices: Vertices) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let vertex = (vertices != 0).then(|| vertices.trailing_zeros() as usize);
        vertices &= vertices.wrapping_sub(1);
        vertex
    })
}

/// For each free cell and each end, the others that it touches directly or through stones.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Graph([Vertices; 32]);

impl Graph {
    fn link(&mut self, vertices: Vertices) {
        each(vertices).for_each(|vertex| self.0[vertex] |= vertices & !(1 << vertex));
    }

    fn remove(&mut self, cell: usize) {
        each(std::mem::take(&mut self.0[cell])).for_each(|other| self.0[other] &= !(1 << cell));
    }

    fn after(&self, cell: usize, is_owners: bool) -> Self {
        let mut graph = self.clone();
        if is_owners {
            graph.link(self.0[cell]);
        }
        graph.remove(cell);
        graph.simplified()
    }

    /// Links the cells around each end, and drops each cell whose neighbours all touch each other.
    /// Neither changes whether a path exists.
    fn simplified(mut self) -> Self {
        for end in ENDS {
            self.link(self.0[end]);
        }
        let is_needless = |graph: &Self, cell: usize| {
            each(graph.0[cell]).all(|other| graph.0[cell] & !graph.0[other] == 1 << other)
        };
        while let Some(cell) = each(self.free()).find(|&cell| is_needless(&self, cell)) {
            self.remove(cell);
        }
        self
    }

    fn free(&self) -> Vertices {
        self.0.iter().fold(0, |all, touched| all | touched) & !(0b11 << ENDS[0])
    }

    /// Whether the ends are joined once the owner has `cells`.
    fn joins(&self, cells: Vertices) -> bool {
        let (mut reached, mut done) = (self.0[ENDS[0]], 0);
        while let Some(cell) = each(reached & cells & !done).next() {
            done |= 1 << cell;
            reached |= self.0[cell];
        }
        reached >> ENDS[1] != 0
    }
}

impl LinkGame {
    /// `ends` hold the cells that touch each end. The owner's `stones` link cells.
    pub fn new(size: Size, carrier: CellSet, stones: CellSet, ends: [CellSet; 2]) -> Self {
        assert!(carrier.len() <= ENDS[0], "too large a carrier to search");
        let (start, known) = (Graph([0; 32]), HashMap::new());
        let mut game = Self { carrier, stones, size, start, known, rng: seeded(0) };
        let cells = carrier.iter().map(|cell| size.neighbours(cell)).enumerate();
        for (vertex, reach) in cells.chain(ENDS.into_iter().zip(ends)) {
            for other in each(game.touched_from(reach)) {
                game.start.link(1 << vertex | 1 << other);
            }
        }
        game
    }

    /// Who wins a whole board.
    pub fn winner(board: &Board, mover: Color) -> Color {
        let (size, black) = (board.size(), board.stones(Color::Black));
        let mut game = Self::new(size, board.empty_cells(), black, size.edges(Color::Black));
        let black_wins = board.connects(Color::Black) || game.owner_wins(mover == Color::Black);
        if black_wins { Color::Black } else { Color::White }
    }

    /// Lets paths run through an edge.
    pub fn link_along(&mut self, edge: CellSet) {
        self.start.link(self.touched_from(edge));
    }

    pub fn owner_wins(&mut self, moving_first: bool) -> bool {
        self.search(self.start.clone().simplified(), moving_first).0
    }

    fn touched_from(&self, cells: CellSet) -> Vertices {
        let reach = cells | cells.flooded(self.stones).grown(self.size.cells());
        let touched = self.carrier.iter().enumerate().filter(|&(_, cell)| reach.contains(cell));
        touched.fold(0, |bits, (bit, _)| bits | 1 << bit)
    }

    /// Whether the owner joins the ends, and the free cells that the winner needs.
    fn search(&mut self, graph: Graph, owner_moves: bool) -> (bool, Vertices) {
        let free = graph.free();
        if graph.joins(0) || !graph.joins(free) {
            return (graph.joins(0), 0);
        }
        let position = (graph, owner_moves);
        if let Some(&result) = self.known.get(&position) {
            return result;
        }
        let (mut untried, mut result) = (free, (!owner_moves, 0));
        for cell in self.most_critical_first(&position.0) {
            if untried >> cell & 1 != 0 {
                let (joined, needed) =
                    self.search(position.0.after(cell, owner_moves), !owner_moves);
                if joined == owner_moves {
                    result = (joined, needed | 1 << cell);
                    break;
                }
                untried &= needed;
                result.1 |= needed;
            }
        }
        self.known.insert(position, result);
        result
    }

    fn most_critical_first(&mut self, graph: &Graph) -> Vec<usize> {
        let free = graph.free();
        let mut cells: Vec<_> = each(free).collect();
        let mut with_winner = || {
            let taken = self.rng.random::<Vertices>() & free;
            if graph.joins(taken) { taken } else { !taken }
        };
        let samples: Vec<_> = (0..cells.len().pow(2)).map(|_| with_winner()).collect();
        cells.sort_by_cached_key(|cell| samples.iter().filter(|&won| won >> cell & 1 == 0).count());
        cells
    }
}

#[test]
fn agrees_with_plain_exhaustive_search() {
    use crate::board::exhaustive::{Exhaustive, random_open_board};
    let mut rng = seeded(1);
    for _ in 0..200 {
        let board = random_open_board(&mut rng, 5, 10);
        let mut plain = Exhaustive::new(&board);
        for mover in Color::BOTH {
            assert_eq!(LinkGame::winner(&board, mover), plain.winner(&board, mover), "{board:?}");
        }
    }
}

#[test]
fn agrees_with_plain_minimax_for_any_ends() {
    use crate::board::exhaustive::random_board;
    fn wins(joins: &impl Fn(CellSet) -> bool, own: CellSet, free: CellSet, moves: bool) -> bool {
        let gains = |cell: crate::board::Cell| if moves { cell.into() } else { CellSet::EMPTY };
        let mut results =
            free.iter().map(|cell| wins(joins, own | gains(cell), free - cell.into(), !moves));
        if free.is_empty() { joins(own) } else { results.any(|won| won == moves) == moves }
    }
    let (mut rng, size, mut won) = (seeded(2), Size::square(4).unwrap(), 0);
    for _ in 0..400 {
        let board = random_board(&mut rng, size, 6);
        let (carrier, stones) = (board.empty_cells(), board.stones(Color::Black));
        let mut some =
            || size.cells().iter().filter(|_| rng.random_bool(0.15)).collect::<CellSet>();
        let [start, end, edge] = [some(), some(), some()];
        // The caller sees to the ends that are joined, or that reach the edge, by stones alone.
        if start.flooded(stones).intersects(end) || edge.flooded(stones).intersects(start | end) {
            continue;
        }
        let joins = |own: CellSet| {
            let reached = start.flooded(own);
            let start = if reached.intersects(edge) { start | edge } else { start };
            start.flooded(own).intersects(end)
        };
        let mut game = LinkGame::new(size, carrier, stones, [start, end]);
        game.link_along(edge);
        for moves in [false, true] {
            let expected = wins(&joins, stones, carrier, moves);
            assert_eq!(game.owner_wins(moves), expected, "{board:?} {start:?} {end:?} {edge:?}");
            won += usize::from(expected);
        }
    }
    assert!(won > 30, "{won}");
}
