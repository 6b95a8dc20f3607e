//! A shape of empty cells, and what can be proved about it for each *border*: each way to put
//! stones on the cells around it.

use std::collections::{BTreeSet, HashMap};

use crate::board::{Cell, Color};
use crate::knowledge::inferior::proof::{Comparer, LocalBoard, Order, Statement};
use crate::knowledge::pattern::{Claim, Grid, Mark, Offset, Pattern};

/// The stones around a shape, with a bit for each neighbouring cell. A cell in neither set is
/// unknown.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Border {
    black: u32,
    white: u32,
}

impl Border {
    /// Whether there are too few stones for any claim.
    pub fn is_bare(self) -> bool {
        (self.black | self.white).count_ones() < 2
    }

    fn without(self, cell: u32) -> Self {
        Self { black: self.black & !cell, white: self.white & !cell }
    }
}

pub struct Shape {
    /// The cells of the shape. The first is at the origin.
    pub empty: Vec<Offset>,
    border: Vec<Offset>,
    local_board: LocalBoard,
    /// Many borders give the same [`Order`], and so make the same statements true. This field and
    /// the next two hold indices into `truths`. This one is for borders with no unknown cell, and
    /// is indexed by their Black stones.
    complete: Vec<Option<usize>>,
    partial: HashMap<Border, usize>,
    numbers: HashMap<Order, usize>,
    truths: Vec<Truths>,
}

/// The statements that have been tried under one order, and those that were proved.
struct Truths {
    order: Order,
    /// For each claim, a bit for each combination of a first subject and a reply.
    tried: [u64; Claim::ALL.len()],
    proved: [u64; Claim::ALL.len()],
}

impl Truths {
    const MAX_EMPTY: usize = 8;

    fn retain_true(&mut self, statements: &mut Vec<Statement>) {
        let mut comparer = Comparer::new(&self.order);
        statements.retain(|&statement| {
            let [subject, reply] = [statement.subjects, statement.reply]
                .map(|cells| cells.trailing_zeros() as usize % Self::MAX_EMPTY);
            let (claim, bit) = (statement.claim as usize, 1 << (Self::MAX_EMPTY * subject + reply));
            if self.tried[claim] & bit == 0 && statement.prove(&mut comparer).is_ok() {
                self.proved[claim] |= bit;
            }
            self.tried[claim] |= bit;
            self.proved[claim] & bit != 0
        });
    }
}

impl Shape {
    /// Every connected shape of `size` cells, up to symmetry.
    pub fn all(size: usize) -> Vec<Self> {
        let shape = |cells: Vec<Offset>| {
            Pattern::new(Claim::Dead, cells.into_iter().map(|at| (at, Mark::Subject))).canonical()
        };
        let mut shapes = BTreeSet::from([shape(vec![Offset::ORIGIN])]);
        for _ in 1..size {
            let grown = shapes.iter().flat_map(|smaller| {
                let with = |extra| shape(smaller.empty_cells().chain([extra]).collect());
                smaller.unknown_cells().into_iter().map(with)
            });
            shapes = grown.collect();
        }
        shapes.iter().map(|shape| Self::new(shape.empty_cells().collect())).collect()
    }

    pub fn new(empty: Vec<Offset>) -> Self {
        assert!(empty.len() <= Truths::MAX_EMPTY);
        let border =
            Pattern::new(Claim::Dead, empty.iter().map(|&at| (at, Mark::Subject))).unknown_cells();
        Self {
            local_board: LocalBoard::new(&empty, &border),
            complete: vec![None; 1 << border.len()],
            partial: HashMap::new(),
            numbers: HashMap::new(),
            truths: Vec::new(),
            empty,
            border,
        }
    }

    /// Every possible border. There are too many unless the shape is small.
    pub fn borders(&self) -> Vec<Border> {
        let subsets = || 0..1 << self.border.len();
        let pairs = subsets().flat_map(|black| subsets().map(move |white| Border { black, white }));
        pairs.filter(|border| border.black & border.white == 0).collect()
    }

    /// The empty cells and the border cells, in each distinct orientation of the shape.
    pub fn orientations(&self) -> Vec<[Vec<Offset>; 2]> {
        let turned = |symmetry| {
            [&self.empty, &self.border]
                .map(|cells| cells.iter().map(|at| at.turned(symmetry)).collect::<Vec<_>>())
        };
        let mut seen = BTreeSet::new();
        let all = (0..Pattern::SYMMETRIES).map(turned);
        all.filter(|[empty, _]| {
            let first = empty.iter().copied().min().unwrap_or(Offset::ORIGIN);
            seen.insert(empty.iter().map(|&at| at - first).collect::<BTreeSet<_>>())
        })
        .collect()
    }

    /// Lays one orientation of a shape at `origin`, and reads its border from the board, with
    /// `color` as Black. Returns None unless all the shape's cells are empty there.
    pub fn read(
        cells: &[Vec<Offset>; 2],
        grid: &Grid,
        origin: Cell,
        color: Color,
    ) -> Option<Border> {
        let [empty, border] = cells;
        let stones = |mark| {
            let has = border.iter().rev().map(|&at| grid.has(origin, color, (at, mark)));
            has.fold(0, |bits, has| bits << 1 | u32::from(has))
        };
        empty.iter().all(|&at| grid.has(origin, color, (at, Mark::Carrier))).then(|| {
            let black = stones(Mark::Black);
            Border { black, white: stones(Mark::White) & !black }
        })
    }

    /// Keeps the `statements` that are true in `border`.
    pub fn retain_true(&mut self, border: Border, statements: &mut Vec<Statement>) {
        // Most statements already fail when the unknown cells are all White or all Black, which is
        // much cheaper to test.
        let (all, Border { black, white }) = (self.all_border_cells(), border);
        let extremes =
            [Border { black, white: all & !black }, Border { black: all & !white, white }];
        for border in extremes.into_iter().chain([border]) {
            if statements.is_empty() {
                return;
            }
            let number = self.order_number(border);
            self.truths[number].retain_true(statements);
        }
    }

    pub fn holds(&mut self, border: Border, statement: Statement) -> bool {
        let mut statements = vec![statement];
        self.retain_true(border, &mut statements);
        !statements.is_empty()
    }

    fn all_border_cells(&self) -> u32 {
        (1 << self.border.len()) - 1
    }

    fn order_number(&mut self, border: Border) -> usize {
        let unknown = self.all_border_cells() & !(border.black | border.white);
        if unknown == 0 {
            let known = self.complete[border.black as usize];
            let number =
                known.unwrap_or_else(|| self.number(self.local_board.order(border.black.into())));
            return *self.complete[border.black as usize].insert(number);
        }
        if let Some(&number) = self.partial.get(&border) {
            return number;
        }
        let cell = 1 << unknown.trailing_zeros();
        let black = self.order_number(Border { black: border.black | cell, ..border });
        let white = self.order_number(Border { white: border.white | cell, ..border });
        let number = if black == white {
            black
        } else {
            let mut order = self.truths[black].order.clone();
            order.restrict(&self.truths[white].order);
            self.number(order)
        };
        self.partial.insert(border, number);
        number
    }

    fn number(&mut self, order: Order) -> usize {
        *self.numbers.entry(order).or_insert_with_key(|order| {
            self.truths.push(Truths { order: order.clone(), tried: [0; _], proved: [0; _] });
            self.truths.len() - 1
        })
    }

    /// Removes from `border`, one at a time, each stone that the true `statement` does not need.
    pub fn loosened(&mut self, border: Border, statement: Statement) -> Border {
        (0..self.border.len()).fold(border, |border, index| {
            let looser = border.without(1 << index);
            if looser != border && self.holds(looser, statement) { looser } else { border }
        })
    }

    pub fn pattern(&self, border: Border, statement: Statement) -> Pattern {
        let empty = self.empty.iter().enumerate().map(|(index, &at)| match 1 << index {
            bit if statement.subjects & bit != 0 => (at, Mark::Subject),
            bit if statement.reply == bit => (at, Mark::Reply),
            _ => (at, Mark::Carrier),
        });
        let stones =
            [(border.black, Mark::Black), (border.white, Mark::White)].map(|(bits, mark)| {
                let cells = self.border.iter().enumerate();
                cells
                    .filter(move |(index, _)| bits >> index & 1 != 0)
                    .map(move |(_, &at)| (at, mark))
            });
        Pattern::new(statement.claim, empty.chain(stones.into_iter().flatten())).canonical()
    }
}
