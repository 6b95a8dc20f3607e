//! Verdicts against exhaustive search.
//!
//! `TOLUENE_POSITIONS` and `TOLUENE_SEED` set the size and the seed of the random samples.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::*;
use crate::board::exhaustive::{
    Exhaustive, TestRng, board, cells, random_open_board, seeded, setting,
};
use crate::board::{Board, Cell, CellSet, Color, Size};
use crate::control::{Control, StopFlag};
use crate::knowledge::connect::TEMPLATES;
use crate::knowledge::connect::link_game::LinkGame;
use crate::knowledge::inferior::{FillIn, FillKind, Inferior};
use crate::stop::Never;

/// The winner of a board with a player to move.
type Reference<'a> = dyn FnMut(&Board, Color) -> Color + 'a;

/// Whether `winner` wins `board` when the loser is given the empty cells outside `carrier`.
fn wins_inside(
    reference: &mut Reference<'_>,
    board: &Board,
    mover: Color,
    winner: Color,
    carrier: CellSet,
) -> bool {
    reference(&board.with(!winner, board.empty_cells() - carrier), mover) == winner
}

fn check(
    analyzer: &mut Analyzer,
    reference: &mut Reference<'_>,
    board: &Board,
    mover: Color,
    kind: FillKind,
) -> bool {
    let (control, mut fill) = (Never, FillIn::new(*board));
    // Alternate between the two entry points, so that each is tested with both kinds of fill.
    let analysis = if (kind == FillKind::All) == (mover == Color::Black) {
        analyzer.inferior().fill(&mut fill, board.size().cells(), kind);
        analyzer.analyze(&fill, mover, &control)
    } else {
        analyzer.analyze_board(board, mover, kind, &control)
    };
    check_analysis(analyzer, reference, board, mover, &analysis.unwrap())
}

/// Checks all that the analysis claims, and returns whether it left the position open.
fn check_analysis(
    analyzer: &Analyzer,
    reference: &mut Reference<'_>,
    board: &Board,
    mover: Color,
    &Analysis { fill, verdict }: &Analysis,
) -> bool {
    let context = || format!("{mover} to move, {verdict:?} on {board:?}\nas {:?}", fill.board);
    let winner = reference(board, mover);
    assert_eq!(reference(&fill.board, mover), winner, "{}", context());
    match verdict {
        Verdict::Proved(proof) => {
            assert_eq!(proof.winner(), winner, "{}", context());
            assert!(wins_inside(reference, board, mover, winner, proof.carrier()), "{}", context());
            if let Some(key) = proof.key() {
                let after = fill.board.with(mover, key);
                assert_eq!(reference(&after, !mover), mover, "{}", context());
            }
            false
        }
        Verdict::Open(choices) => {
            let wins = |&cell: &Cell| reference(&fill.board.with(mover, cell), !mover) == mover;
            let winning: CellSet = fill.board.empty_cells().iter().filter(wins).collect();
            assert!(!choices.consider.is_empty() && choices.consider.is_subset(choices.must_play));
            assert!(winning.is_subset(choices.must_play), "{}", context());
            assert_eq!(winning.intersects(choices.consider), winner == mover, "{}", context());
            if winner != mover {
                let carrier = refute(analyzer, reference, &fill.board, mover, &choices);
                let carrier = carrier | fill.support[winner];
                assert!(wins_inside(reference, board, mover, winner, carrier), "{}", context());
            }
            true
        }
    }
}

/// The proof set of a lost position, put together as a solver does from minimal ones of its
/// children.
fn refute(
    analyzer: &Analyzer,
    reference: &mut Reference<'_>,
    board: &Board,
    mover: Color,
    choices: &Choices,
) -> CellSet {
    let (mut carrier, mut unrefuted) = (choices.threat_carrier, choices.must_play);
    while let Some(cell) = (unrefuted & choices.consider).first() {
        let child = board.with(mover, cell);
        let needed = child.empty_cells().iter().fold(child.empty_cells(), |needed, spare| {
            let fewer = needed - spare.into();
            if wins_inside(reference, &child, !mover, !mover, fewer) { fewer } else { needed }
        });
        carrier |= needed;
        unrefuted &= needed;
    }
    carrier | analyzer.pruning_carrier(unrefuted)
}

/// Random stones mostly decide a game. So this position is filled one stone at a time, each given
/// to whoever a few random completions say is behind.
fn balanced_board(rng: &mut TestRng, max_side: usize, empty: usize) -> Board {
    let size = Size::new(rng.random_range(3..=max_side), rng.random_range(3..=max_side)).unwrap();
    let mut board = Board::new(size);
    while board.empty_cells().len() > empty {
        let mut black_wins = || {
            let random = CellSet::from_words(rng.random());
            board.with(Color::Black, board.empty_cells() & random).connects(Color::Black)
        };
        let black_leads = (0..7).filter(|_| black_wins()).count() > 3;
        let cell = board.empty_cells().iter().choose(rng).unwrap();
        board = board.with(if black_leads { Color::White } else { Color::Black }, cell);
    }
    board
}

/// Checks both movers with both kinds of fill, and returns how many analyses were left open.
fn check_all(analyzer: &mut Analyzer, reference: &mut Reference<'_>, board: &Board) -> usize {
    let cases = Color::BOTH.map(|mover| [(mover, FillKind::All), (mover, FillKind::Lasting)]);
    let cases = cases.into_iter().flatten();
    cases.filter(|&(mover, kind)| check(analyzer, reference, board, mover, kind)).count()
}

#[test]
fn verdicts_agree_with_plain_exhaustive_search() {
    let positions = setting("TOLUENE_POSITIONS", 600);
    let mut rng = seeded(setting("TOLUENE_SEED", 1));
    let mut analyzer = Analyzer::new(Inferior::builtin());
    for index in 0..positions {
        let board = match index % 32 {
            0 => balanced_board(&mut rng, 6, 12),
            1..8 => random_open_board(&mut rng, 7, 10),
            _ => balanced_board(&mut rng, 6, 9),
        };
        let mut plain = Exhaustive::new(&board);
        check_all(&mut analyzer, &mut |board, mover| plain.winner(board, mover), &board);
    }
}

/// A colour that is left out still has its connections from the board before. The verdict must not
/// use them.
#[test]
fn one_sided_verdicts_agree_with_plain_exhaustive_search() {
    let positions = setting("TOLUENE_POSITIONS", 600);
    let mut rng = seeded(setting("TOLUENE_SEED", 2));
    let (mut analyzer, control) = (Analyzer::new(Inferior::builtin()), Never);
    let mut open = 0;
    for index in 0..positions as usize {
        let (board, color) = (balanced_board(&mut rng, 6, 10), Color::BOTH[index % 2]);
        let (mut plain, mut fill) = (Exhaustive::new(&board), FillIn::new(board));
        let reference = &mut |board: &Board, mover| plain.winner(board, mover);
        analyzer.inferior().fill(&mut fill, board.size().cells(), FillKind::All);
        for mover in Color::BOTH {
            let analysis = analyzer.analyze_with(&fill, mover, Some(color), &control).unwrap();
            open += u64::from(check_analysis(&analyzer, reference, &board, mover, &analysis));
        }
    }
    assert!(open > positions / 10, "{open}");
}

/// Knowledge decides nearly every position that plain search can reach. So this test takes larger
/// positions, a hundredth as many. Each is open for one mover, or is one stone past an open
/// position.
#[test]
fn hard_verdicts_agree_with_search() {
    let positions = setting("TOLUENE_POSITIONS", 6000) / 100;
    let mut rng = seeded(setting("TOLUENE_SEED", 1));
    let mut analyzer = Analyzer::new(Inferior::builtin());
    let (mut checked, mut open) = (0, 0);
    while checked < positions {
        let empty = rng.random_range(14..=19);
        let (board, mover) = (balanced_board(&mut rng, 6, empty), Color::BOTH[empty % 2]);
        let analysis = analyzer.analyze_board(&board, mover, FillKind::All, &Never);
        if let Verdict::Open(choices) = analysis.unwrap().verdict {
            open += check_all(&mut analyzer, &mut LinkGame::winner, &board);
            let child = board.with(mover, choices.consider.iter().choose(&mut rng).unwrap());
            check_all(&mut analyzer, &mut LinkGame::winner, &child);
            checked += 2;
        }
    }
    assert!(open as u64 >= positions / 4, "too few open positions to test pruning");
}

#[test]
fn symmetric_openings_keep_a_winning_move() {
    let mut analyzer = Analyzer::new(Inferior::builtin());
    for size in ["1", "2", "3", "3x4", "4x3", "1x5", "4"] {
        let empty = board(size, "", "");
        let opened = empty.empty_cells().iter().map(|cell| empty.with(Color::Black, cell));
        for position in opened.chain([empty]) {
            check_all(&mut analyzer, &mut LinkGame::winner, &position);
        }
    }
}

/// Depth-first search over the moves to consider.
fn solve(analyzer: &mut Analyzer, board: &Board, mover: Color) -> Color {
    let analysis = analyzer.analyze_board(board, mover, FillKind::All, &Never).unwrap();
    let mut ranked = Vec::new();
    match analysis.verdict {
        Verdict::Proved(proof) => return proof.winner(),
        Verdict::Open(choices) => analyzer.rank(choices.consider, &mut ranked),
    };
    let wins = |(cell, _)| solve(analyzer, &analysis.fill.board.with(mover, cell), !mover) == mover;
    if ranked.into_iter().any(wins) { mover } else { !mover }
}

#[test]
fn every_template_follows_from_those_before_it() {
    for (index, template) in TEMPLATES.iter().enumerate() {
        let mut analyzer = Analyzer::with_templates(Inferior::builtin(), index);
        let board = template.as_board();
        assert_eq!(solve(&mut analyzer, &board, Color::White), Color::Black, "{board:?}");
    }
}

#[test]
fn a_raised_flag_stops_a_large_analysis() {
    let flag = StopFlag::new();
    flag.raise();
    let (position, control) = (board("19", "j10", ""), Control::default().or_flag(&flag));
    let mut analyzer = Analyzer::new(Inferior::builtin());
    assert!(analyzer.analyze_board(&position, Color::White, FillKind::All, &control).is_none());
}

#[test]
fn resistance_follows_the_laws_of_circuits() {
    let mut analyzer = Analyzer::new(Inferior::builtin());
    let mut resistances = |position: Board| {
        analyzer.survey(&position, &Never).unwrap();
        analyzer.resistances()
    };
    // Wires of 1/2, 1 and 1/2 in series; then two such paths side by side.
    assert!((resistances(board("1x2", "", ""))[0] - 2.0).abs() < 1e-5);
    assert!((resistances(board("3x2", "", "b1 b2"))[0] - 1.0).abs() < 1e-5);
    assert!(resistances(board("1x2", "", "a1"))[0].is_infinite());
}

#[test]
fn the_centre_ranks_first() {
    let (mut analyzer, mut ranked) = (Analyzer::new(Inferior::builtin()), Vec::new());
    analyzer.survey(&board("9", "", ""), &Never).unwrap();
    analyzer.rank(cells("a1 c2 e5"), &mut ranked);
    assert_eq!(
        ranked.iter().map(|(cell, _)| cell.to_string()).collect::<Vec<_>>(),
        ["e5", "c2", "a1"]
    );
}
