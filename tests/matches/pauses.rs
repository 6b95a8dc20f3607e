//! A referee that is stopped and continued, as by Ctrl-Z and `fg`.

use std::thread;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use super::{Scratch, wait_until};

const PAUSE: Duration = Duration::from_secs(4);

#[test]
fn a_pause_longer_than_the_limit_decides_no_game() {
    for (limit, stops_engines) in [("--clock 3", false), ("--clock 3", true), ("--timeout 3", true)]
    {
        let scratch = Scratch::new();
        let flags = format!("--games 2 --json {limit}");
        let referee = scratch.fakes(&["wait"], &flags).spawn().unwrap();
        wait_until(|| scratch.path("waiting").exists());
        let mut stopped = vec![referee.id() as i32];
        stopped.extend(scratch.starts().into_iter().filter(|_| stops_engines));
        let send = |signal: Signal| {
            for &id in &stopped {
                kill(Pid::from_raw(id), signal).unwrap();
            }
        };
        send(Signal::SIGSTOP);
        scratch.write("go", "");
        thread::sleep(PAUSE);
        send(Signal::SIGCONT);

        let output = referee.wait_with_output().unwrap();
        let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(2), &json!([])));
        assert!(summary["engines"][1]["longest_move_seconds"].as_f64() < Some(PAUSE.as_secs_f64()));
        assert!(String::from_utf8_lossy(&output.stderr).contains("game 1 starts again"));
    }
}
