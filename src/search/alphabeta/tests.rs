//! The search against plain exhaustive search, and against plain minimax.

use super::evaluate::evaluate;
use super::negamax::Negamax;
use super::*;
use crate::board::exhaustive::{Exhaustive, board, random_board, random_open_board, seeded};
use crate::board::{Board, Color, Size};
use crate::knowledge::inferior::{FillKind, Inferior};
use crate::knowledge::{Analyzer, Verdict};
use crate::search::{Goal, Value};
use crate::stop::{Never, Stop};

const EVALUATIONS: [Evaluation; 2] = [Evaluation::Resistance, Evaluation::TwoDistance];

fn task(board: Board, mover: Color, params: &AlphaBetaParams) -> Task<'_> {
    let (moves, goal, max_positions) = (board.empty_cells(), Goal::Win, u64::MAX);
    Task {
        board,
        mover,
        moves,
        goal,
        params,
        stop: &Never,
        max_positions,
        max_memory: 2_000_000_000,
        only_best_move: false,
    }
}

#[test]
fn even_the_narrowest_search_proves_only_what_is_true() {
    let mut rng = seeded(3);
    let mut analyzer = Analyzer::new(Inferior::builtin());
    let random = (0..100).map(|_| random_open_board(&mut rng, 5, 12));
    for (round, board) in random.chain([board("4", "a1", "d4")]).enumerate() {
        let mut exhaustive = Exhaustive::new(&board);
        let params = AlphaBetaParams {
            evaluation: EVALUATIONS[round % 2],
            ply_width: 1,
            ..AlphaBetaParams::default()
        };
        for mover in Color::BOTH {
            let report = search(&task(board, mover, &params), &mut analyzer, &mut |_| ());
            let winning = exhaustive.winning_moves(&board, mover);
            assert_eq!(
                report.value,
                if winning.is_empty() { Value::Loss } else { Value::Win },
                "{mover} on {board:?}"
            );
            for one in report.candidates {
                let wrong = if winning.contains(one.cell) { Value::Loss } else { Value::Win };
                assert_ne!(one.value, wrong, "{board:?}");
            }
        }
    }
}

#[test]
fn the_narrowest_search_finds_the_known_winning_openings() {
    let params = AlphaBetaParams { ply_width: 1, ..AlphaBetaParams::default() };
    let mut analyzer = Analyzer::new(Inferior::builtin());
    let empty = board("5", "", "");
    let task = task(empty, Color::Black, &params);
    let mut negamax = Negamax::new(&task, &mut analyzer);
    let map = empty.empty_cells().iter().map(|cell| {
        match negamax.score(&(empty.with(Color::Black, cell), Color::White), 25, LOSS, WIN) {
            Some(LOSS) => 'B',
            Some(WIN) => 'W',
            _ => '?',
        }
    });
    assert_eq!(map.collect::<String>(), ["WWWWB", "WBBBB", "WBBBW", "BBBBW", "BWWWW"].concat());
}

#[test]
fn with_no_time_at_all_the_move_is_where_the_chains_cross() {
    struct Always;
    impl Stop for Always {
        fn should_stop(&self) -> bool {
            true
        }
    }
    let params = AlphaBetaParams::default();
    let mut analyzer = Analyzer::new(Inferior::builtin());
    // Two walls that lack only j10 and its neighbours.
    let outer = |&place: &u8| !(8..=10).contains(&place);
    let black: Vec<_> = (0..19).filter(outer).map(|row| format!("j{}", row + 1)).collect();
    let white: Vec<_> =
        (0..19).filter(outer).map(|column| format!("{}10", char::from(b'a' + column))).collect();
    let walls = board("19", &black.join(" "), &white.join(" "));
    for mover in Color::BOTH {
        let report = search(
            &Task { stop: &Always, ..task(walls, mover, &params) },
            &mut analyzer,
            &mut |_| (),
        );
        let best = report.candidates[0].cell;
        assert!((8..=10).contains(&best.column()) && (8..=10).contains(&best.row()), "{best}");
    }
}

fn minimax(analyzer: &mut Analyzer, board: Board, mover: Color, depth: u64) -> Score {
    let fill = analyzer.inferior().filled(&board, FillKind::Lasting);
    match analyzer.analyze(&fill, mover, &Never).unwrap().verdict {
        Verdict::Proved(proof) if proof.winner() == mover => WIN,
        Verdict::Proved(_) => LOSS,
        Verdict::Open(choices) if depth == 0 => {
            evaluate(Evaluation::Resistance, analyzer, &fill.board, mover, choices.consider).0
        }
        Verdict::Open(choices) => {
            let score = |cell| -minimax(analyzer, fill.board.with(mover, cell), !mover, depth - 1);
            choices.consider.iter().map(score).fold(LOSS, Score::max)
        }
    }
}

#[test]
fn at_full_width_the_cuts_and_the_table_change_no_score() {
    let mut rng = seeded(4);
    let params = AlphaBetaParams { ply_width: 361, ..AlphaBetaParams::default() };
    let [mut analyzer, mut reference] = [(); 2].map(|()| Analyzer::new(Inferior::builtin()));
    let mut estimates = 0;
    while estimates < 3 {
        let board = random_board(&mut rng, Size::square(7).unwrap(), 39);
        let task = task(board, Color::Black, &params);
        let mut negamax = Negamax::new(&task, &mut analyzer);
        let scores = [1, 2, 3].map(|depth| negamax.score(&(board, Color::Black), depth, LOSS, WIN));
        if let Some(score) = scores[2].filter(|score| score.is_finite()) {
            let expected = minimax(&mut reference, board, Color::Black, 3);
            assert!((score - expected).abs() < 1e-4, "{score} for {expected} on {board:?}");
            estimates += 1;
        }
    }
}
