//! Commands that set the clocks.

use std::time::Duration;

use crate::board::Color;
use crate::engine::{Overtime, Period, Settings};
use crate::gtp::Session;
use crate::gtp::call::{Call, DONE, Reply};

/// The kinds of clock in `kata-time_settings`, and the arguments of each.
const KINDS: [(&str, &[&str]); 6] = [
    ("none", &[]),
    ("absolute", &["MAIN"]),
    ("byoyomi", &["MAIN", "PERIOD", "PERIODS"]),
    ("canadian", &["MAIN", "PERIOD", "STONES"]),
    ("fischer", &["MAIN", "INCREMENT"]),
    ("fischer-capped", &["MAIN", "INCREMENT", "MAX_MAIN", "MAX_MOVE"]),
];

fn seconds(call: &Call<'_>, index: usize) -> Reply<Option<Duration>> {
    Ok(call.number(index, "a number of seconds", 0.0..=1e9)?.map(Duration::from_secs_f64))
}

fn signed_seconds(call: &Call<'_>, index: usize) -> Reply<Option<f64>> {
    call.number(index, "a number of seconds", -1e9..=1e9)
}

fn stones(call: &Call<'_>, index: usize) -> Reply<u32> {
    Ok(call.number(index, "a number of stones", 0..=1_000_000)?.unwrap_or(0))
}

/// Sets both clocks. With no `main` time they stop governing.
fn start(session: &mut Session, main: Option<Duration>, overtime: Overtime) -> Reply {
    let settings = session.engine.settings_mut();
    settings.clock.use_time_management = main.is_some();
    settings.game.game_time =
        main.map_or(Settings::default().game.game_time, |main| main.as_secs_f64());
    session.clocks.restart_with(settings, overtime);
    DONE
}

pub fn time_settings(session: &mut Session, call: &Call<'_>) -> Reply {
    let main = seconds(call, 0)?.unwrap_or_default();
    let period = Period { time: seconds(call, 1)?.unwrap_or_default(), stones: stones(call, 2)? };
    match (period.time.is_zero(), period.stones) {
        (true, _) => start(session, Some(main).filter(|main| !main.is_zero()), Overtime::None),
        (false, 0) => start(session, None, Overtime::None),
        (false, _) => start(session, Some(main), Overtime::Canadian(period)),
    }
}

pub fn kinds(_: &mut Session, _: &Call<'_>) -> Reply {
    Ok(KINDS.map(|(kind, _)| kind).join(" "))
}

pub fn kata_time_settings(session: &mut Session, call: &Call<'_>) -> Reply {
    let word = &call.args[0];
    let Some((kind, args)) = KINDS.into_iter().find(|(kind, _)| word.eq_ignore_ascii_case(kind))
    else {
        return Err(format!("'{word}' is not one of: {}", kinds(session, call)?).into());
    };
    if call.args.len() != 1 + args.len() {
        return Err(format!("usage: {}", [&[call.name, kind], args].concat().join(" ")).into());
    }
    let (main, extra) = (seconds(call, 1)?, seconds(call, 2)?.unwrap_or_default());
    // A cap that is negative or left out is no cap.
    let cap = |index| -> Reply<Duration> {
        let cap = signed_seconds(call, index)?;
        Ok(cap.and_then(|cap| Duration::try_from_secs_f64(cap).ok()).unwrap_or(Duration::MAX))
    };
    let overtime = match kind {
        "byoyomi" if stones(call, 3)? > 0 => Overtime::Japanese(extra),
        "canadian" if stones(call, 3)? > 0 => {
            Overtime::Canadian(Period { time: extra, stones: stones(call, 3)? })
        }
        "fischer" | "fischer-capped" => {
            Overtime::Fischer { increment: extra, max_main: cap(3)?, max_move: cap(4)? }
        }
        _ => Overtime::None,
    };
    start(session, main, overtime)
}

pub fn time_left(session: &mut Session, call: &Call<'_>) -> Reply {
    let clocks = &mut session.clocks;
    let left = |color: Color| clocks.left(color).as_millis() as f64 / 1e3;
    match (call.optional(0)?, signed_seconds(call, 1)?) {
        (None, _) => Ok(format!("Black: {}, White: {}", left(Color::Black), left(Color::White))),
        (Some(color), None) => Ok(left(color).to_string()),
        (Some(color), Some(seconds)) => {
            let stones = stones(call, 2)?;
            match Duration::try_from_secs_f64(seconds) {
                Ok(time) => clocks.correct(color, time, stones),
                // A negative time is an overrun, which leaves no fresh period either.
                Err(_) => clocks.correct(color, Duration::ZERO, stones.max(1)),
            }
            DONE
        }
    }
}
