//! Every promise of this module, held against exhaustive search on seeded positions.
//!
//! `TOLUENE_POSITIONS` sets how many positions each test takes, and `TOLUENE_SEED` which ones.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::graph::{Graph, Liveness, with_graph};
use super::{FillIn, FillKind, Inferior, Pruning, Reason};
use crate::board::exhaustive::{Exhaustive, TestRng, random_open_board, seeded, setting};
use crate::board::{Board, CellSet, Color};

/// A board of random stones is mostly settled already. So half of the boards are nearly full ones
/// that are cleared outwards from their empty cells.
fn position(rng: &mut TestRng) -> Board {
    if rng.random() {
        return random_open_board(rng, 6, 11);
    }
    loop {
        let mut board = random_open_board(rng, 6, 2);
        while board.empty_cells().len() < board.size().area().min(11) {
            let beside = board.empty_cells().grown(board.occupied());
            board.erase(beside.iter().choose(rng).unwrap());
        }
        if board.winner().is_none() {
            return board;
        }
    }
}

/// Runs `check`, which counts the claims it tested, and fails if there were few.
pub(super) fn for_positions(
    per_hundred: usize,
    mut check: impl FnMut(&Board, &mut Exhaustive, &mut TestRng) -> usize,
) {
    let mut rng = seeded(setting("TOLUENE_SEED", 1));
    let count = setting("TOLUENE_POSITIONS", 600) as usize;
    let mut claims = 0;
    for _ in 0..count {
        let board = position(&mut rng);
        claims += check(&board, &mut Exhaustive::new(&board), &mut rng);
    }
    assert!(100 * claims >= per_hundred * count, "only {claims} claims were tested");
}

pub(super) fn filled(board: &Board, kind: FillKind) -> FillIn {
    let mut fill = FillIn::new(*board);
    Inferior::builtin().fill(&mut fill, board.size().cells(), kind);
    fill
}

/// Gives `loser` random cells for as long as `still_loses`, and returns the rest.
fn shrunk(
    board: &Board,
    loser: Color,
    rng: &mut TestRng,
    mut still_loses: impl FnMut(&Board) -> bool,
) -> CellSet {
    let (mut board, mut untried) = (*board, board.empty_cells());
    while let Some(cell) = untried.iter().choose(rng) {
        untried.remove(cell);
        if still_loses(&board.with(loser, cell)) {
            board = board.with(loser, cell);
        }
    }
    board.empty_cells()
}

/// Checks the value of a fill, and its support, for both movers.
pub(super) fn check_fill(board: &Board, fill: &FillIn, search: &mut Exhaustive, rng: &mut TestRng) {
    for mover in Color::BOTH {
        let winner = search.winner(board, mover);
        assert_eq!(search.winner(&fill.board, mover), winner, "{mover} {board:?}\n{fill:?}");
        let proof = shrunk(&fill.board, !winner, rng, |b| search.winner(b, mover) == winner);
        let given = board.with(!winner, board.empty_cells() - proof - fill.support[winner]);
        assert_eq!(search.winner(&given, mover), winner, "{mover} {proof:?} {board:?}\n{fill:?}");
    }
}

/// Checks that a winning move is kept, and that the carrier spares the search of pruned moves.
pub(super) fn check_pruning(
    board: &Board,
    mover: Color,
    pruning: &Pruning,
    search: &mut Exhaustive,
    rng: &mut TestRng,
) {
    if search.winner(board, mover) == mover {
        let kept = search.winning_moves(board, mover).intersects(pruning.kept());
        assert!(kept || board.empty_cells().is_empty(), "{mover} {board:?}\n{pruning:?}");
        return;
    }
    // Refute moves as the solver does: each proof set also refutes the moves outside it.
    let pruned: CellSet = pruning.pruned().iter().map(|pruned| pruned.cell).collect();
    let (mut unrefuted, mut proof) = (board.empty_cells(), CellSet::EMPTY);
    while let Some(cell) = (unrefuted - pruned).iter().choose(rng) {
        let child = board.with(mover, cell);
        let refutation = shrunk(&child, mover, rng, |b| search.winner(b, !mover) != mover);
        proof |= refutation;
        unrefuted &= refutation;
    }
    let given = board.with(mover, board.empty_cells() - proof - pruning.carrier(unrefuted));
    assert_eq!(search.winner(&given, mover), !mover, "{mover} {proof:?} {board:?}\n{pruning:?}");
}

#[test]
fn fill_in_keeps_the_winner_and_its_support_completes_a_proof_set() {
    for_positions(300, |board, search, rng| {
        let fill = filled(board, FillKind::All);
        check_fill(board, &fill, search, rng);
        let classes = [fill.captured, fill.permanently_inferior].concat();
        let added = fill.board.occupied() - board.occupied();
        assert_eq!(classes.iter().fold(fill.dead, |all, &class| all | class), added);
        added.len()
    });
}

#[test]
fn lasting_fill_in_keeps_the_winner_after_any_later_moves() {
    for_positions(50, |board, search, rng| {
        let (mut real, mut fill) = (*board, filled(board, FillKind::Lasting));
        let mut moves = 0;
        while let Some(cell) = fill.board.empty_cells().iter().choose(rng) {
            for mover in Color::BOTH {
                let winning = search.winning_moves(&real, mover) & fill.board.empty_cells();
                assert_eq!(search.winning_moves(&fill.board, mover), winning, "{real:?}\n{fill:?}");
            }
            let color = Color::BOTH[rng.random_range(0..2)];
            (real, fill.board) = (real.with(color, cell), fill.board.with(color, cell));
            Inferior::builtin().fill(&mut fill, cell.into(), FillKind::Lasting);
            check_fill(&real, &fill, search, rng);
            moves += 1;
        }
        moves
    });
}

#[test]
fn filling_by_patterns_alone_keeps_the_winning_moves_after_any_later_moves() {
    for_positions(50, |board, search, rng| {
        let (mut real, mut filled, mut changed) = (*board, *board, board.size().cells());
        let mut claims = 0;
        loop {
            filled = Inferior::builtin().filled_by_patterns(&filled, changed);
            for mover in Color::BOTH {
                assert_eq!(search.winner(&filled, mover), search.winner(&real, mover), "{real:?}");
                let winning = search.winning_moves(&real, mover) & filled.empty_cells();
                assert_eq!(search.winning_moves(&filled, mover), winning, "{real:?}\n{filled:?}");
            }
            claims += usize::from(filled != real);
            let Some(cell) = filled.empty_cells().iter().choose(rng) else { return claims };
            let color = Color::BOTH[rng.random_range(0..2)];
            (real, filled, changed) =
                (real.with(color, cell), filled.with(color, cell), cell.into());
        }
    });
}

#[test]
fn filling_after_each_move_reaches_a_fixed_point_on_any_board() {
    let mut rng = seeded(2);
    for size in ["1x7", "8", "9x12", "11", "19"] {
        for kind in [FillKind::Lasting, FillKind::All] {
            let mut fill = filled(&Board::new(size.parse().unwrap()), kind);
            let mut color = Color::Black;
            while let Some(cell) = fill.board.empty_cells().iter().choose(&mut rng) {
                fill.board = fill.board.with(color, cell);
                Inferior::builtin().fill(&mut fill, cell.into(), kind);
                assert_eq!(filled(&fill.board, kind).board, fill.board);
                color = !color;
            }
        }
    }
}

#[test]
fn pruning_keeps_a_winning_move_and_its_carrier_completes_a_proof_set() {
    let mut pruning = Pruning::default();
    for_positions(500, |board, search, rng| {
        let mut claims = 0;
        for board in [*board, filled(board, FillKind::Lasting).board] {
            for mover in Color::BOTH {
                let losing = board.empty_cells() - search.winning_moves(&board, mover);
                let known = losing.iter().filter(|_| rng.random_ratio(1, 3)).collect();
                for candidates in [board.empty_cells(), board.empty_cells() - known] {
                    Inferior::builtin().prune(&board, mover, candidates, &mut pruning);
                    assert_eq!(pruning.kept().len() + pruning.pruned().len(), candidates.len());
                    check_pruning(&board, mover, &pruning, search, rng);
                    claims += pruning.pruned().len();
                }
            }
        }
        claims
    });
}

#[test]
fn a_move_captures_its_cells_whatever_happens_elsewhere() {
    let inferior = Inferior::builtin();
    for_positions(50, |board, search, rng| {
        let mut claims = 0;
        for color in Color::BOTH {
            for (cell, captured) in inferior.captures(board, color).filter(|c| !c.1.is_empty()) {
                let mut later = board.with(color, cell);
                loop {
                    let winner = search.winner(&later.with(color, captured), !color);
                    assert_eq!(search.winner(&later, !color), winner, "{color} {cell} {later:?}");
                    let Some(next) = (later.empty_cells() - captured).iter().choose(rng) else {
                        break;
                    };
                    later = later.with(Color::BOTH[rng.random_range(0..2)], next);
                }
                claims += 1;
            }
        }
        claims
    });
}

/// A wrong joint pruning seldom changes a small board's value, so its conditions are checked too.
#[test]
fn the_reasons_for_pruning_never_rely_on_each_other() {
    let (mut rng, mut pruning, mut reversed) = (seeded(3), Pruning::default(), 0);
    for _ in 0..10_000 {
        let board = filled(&random_open_board(&mut rng, 14, 150), FillKind::Lasting).board;
        Inferior::builtin().prune(&board, Color::Black, board.empty_cells(), &mut pruning);
        let with = |reason| pruning.pruned().iter().filter(move |pruned| pruned.reason == reason);

        let mut reversals: Vec<_> = with(Reason::Reversible).collect();
        reversed += reversals.len();
        while !reversals.is_empty() {
            let is_free =
                |cell| reversals.iter().all(|r| r.by == cell || !r.carrier.contains(cell));
            let first = reversals.iter().position(|reversal| is_free(reversal.by));
            reversals.remove(first.unwrap_or_else(|| panic!("{board:?}\n{reversals:?}")));
        }
        let mut safe = pruning.kept();
        for dominated in with(Reason::Dominated) {
            assert!(safe.contains(dominated.by), "{board:?}\n{dominated:?}");
            safe.insert(dominated.cell);
        }
    }
    assert!(reversed > 100, "{reversed}");
}

/// Exhaustive search reaches only the narrowest graph.
#[test]
fn graphs_of_every_width_agree() {
    fn findings<const W: usize, const N: usize>(graph: &Graph<W, N>) -> Vec<CellSet> {
        let mut sets = Color::BOTH.map(|color| graph.behind_cliques(color)).to_vec();
        sets.extend(graph.passages(Color::White).map(|passage| passage.cells));
        sets.extend(graph.empty.iter().flat_map(|vertex| match graph.liveness(vertex) {
            Liveness::Dead => [graph.empty; 2],
            Liveness::Killers(killers) => killers,
        }));
        sets.into_iter().map(|vertices| graph.cells(vertices)).collect()
    }
    let mut rng = seeded(4);
    for _ in 0..200 {
        let board = random_open_board(&mut rng, 13, 120);
        let widest = Graph::<6, 384>::with(&board, findings);
        assert_eq!(with_graph!(&board, |graph| findings(graph)), widest, "{board:?}");
    }
}
