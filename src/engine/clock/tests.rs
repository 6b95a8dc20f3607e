//! Whole games on each kind of clock, without a search.

use std::iter::successors;

use super::*;
use crate::board::{Color, Size};

const SECOND: Duration = Duration::from_secs(1);

/// The boards that one player moves on, if the game goes on until the board is full.
fn turns(side: usize) -> impl Iterator<Item = Board> {
    let fill = |board: &Board| Some(board.with(Color::Black, board.empty_cells().first()?));
    let boards = successors(Some(Board::new(Size::square(side).unwrap())), fill);
    boards.take(side * side).step_by(2)
}

fn fischer(increment: Duration) -> Overtime {
    Overtime::Fischer { increment, max_main: Duration::MAX, max_move: Duration::MAX }
}

#[test]
fn a_player_who_takes_every_limit_and_lags_still_fills_the_board_in_time() {
    let capped =
        Overtime::Fischer { increment: SECOND * 9, max_main: SECOND * 60, max_move: SECOND * 2 };
    for (main, overtime, lag) in [
        (1, Overtime::None, 0.005),
        (1800, Overtime::None, 2.0),
        (0, Overtime::Japanese(SECOND), 0.3),
        (3, Overtime::Canadian(Period { time: SECOND, stones: 10 }), 0.005),
        (1, fischer(SECOND / 20), 0.005),
        (1, fischer(SECOND * 5), 0.3),
        (60, capped, 0.3),
    ] {
        for (side, split_time_evenly) in [(5, false), (19, false), (5, true), (19, true)] {
            let params = ClockParams { lag, split_time_evenly, ..ClockParams::default() };
            let mut clock = Clock::new(SECOND * main, overtime);
            for board in turns(side) {
                let Budget { target, limit } = clock.budget(&board, &params, &Overhead::default());
                let spent = limit.unwrap_or(target) + Duration::from_secs_f64(lag);
                let allowed = clock.main + clock.period.map_or(Duration::ZERO, |it| it.time);
                assert!(target < spent && spent < allowed, "{spent:?} of {clock:?}");
                assert!(overtime != capped || spent < SECOND * 2);
                clock.charge(spent);
            }
        }
    }
}

/// The seconds that each move gets on 11x11, for a player who keeps to the targets.
fn targets(overtime: Overtime, split_time_evenly: bool) -> Vec<f64> {
    let params = ClockParams { split_time_evenly, ..ClockParams::default() };
    let mut clock = Clock::new(SECOND * 600, overtime);
    let spend = |board| {
        let target = clock.budget(&board, &params, &Overhead::default()).target;
        clock.charge(target);
        target.as_secs_f64()
    };
    turns(11).map(spend).collect()
}

#[test]
fn most_of_the_time_goes_into_the_first_third_of_the_board_unless_it_is_split_evenly() {
    let early: f64 = targets(Overtime::None, false)[..20].iter().sum();
    assert!((420.0..540.0).contains(&early), "{early}");
    let even = targets(Overtime::None, true);
    assert!(even[..50].iter().all(|time| (9.0..11.0).contains(time)), "{even:?}");
}

#[test]
fn an_increment_is_spent_as_it_comes() {
    assert!(targets(fischer(SECOND * 10), false).iter().all(|&time| time > 9.9));
}

#[test]
fn each_kind_of_overtime_runs_by_its_rule() {
    let left_after = |overtime, moves: [u32; 2]| {
        let mut clock = Clock::new(SECOND * 5, overtime);
        moves.map(|spent| {
            clock.charge(SECOND * spent);
            clock.left().as_secs()
        })
    };
    let capped =
        Overtime::Fischer { increment: SECOND * 3, max_main: SECOND * 8, max_move: Duration::MAX };
    assert_eq!(left_after(capped, [1, 0]), [7, 8]);
    assert_eq!(left_after(Overtime::Japanese(SECOND * 10), [8, 4]), [10, 10]);
    let canadian = Overtime::Canadian(Period { time: SECOND * 10, stones: 2 });
    assert_eq!(left_after(canadian, [8, 4]), [7, 10]);
}

#[test]
fn a_move_in_haste_completes_a_chain_or_stops_one() {
    let position = crate::board::exhaustive::board("3", "c1 c2", "b3");
    for mover in Color::BOTH {
        assert_eq!(move_in_haste(&position, mover).unwrap().action.to_string(), "c3");
    }
}

#[test]
fn under_japanese_byo_yomi_the_controller_counts_periods() {
    let mut clock = Clock::new(Duration::ZERO, Overtime::Japanese(SECOND * 30));
    let fresh = clock;
    clock.set(SECOND * 30, 5);
    assert_eq!(clock, fresh);
}
