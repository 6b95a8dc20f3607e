//! A fake engine: this test program, started again to run only [`engine`].
//!
//! It tries the cells row by row, or column by column after `fake columns`. Other `fake` set-up
//! commands choose how it misbehaves: once its warm-up is over, or with `fake always` from the start.
//! The test harness supplies a banner on stdout.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;
use std::{env, fs, process, thread};

const MARKER: &str = "run-as-engine";

pub fn command_line() -> String {
    let program = env::current_exe().unwrap();
    let arguments = ["fake::engine", MARKER, "--exact", "--ignored", "--nocapture", "--quiet"];
    shlex::try_join([program.to_str().unwrap()].into_iter().chain(arguments)).unwrap()
}

#[test]
#[ignore = "not a test: the other tests start it as their engine"]
fn engine() {
    if env::args().any(|argument| argument == MARKER) {
        let mut fake = Fake::default();
        for line in io::stdin().lines() {
            let line = line.unwrap();
            let reply = fake.answer(&line.split(' ').collect::<Vec<_>>());
            print!("{reply}\n\n");
        }
        process::exit(0);
    }
}

#[derive(Default)]
struct Fake {
    habits: HashSet<String>,
    columns: u8,
    rows: u8,
    stones: Vec<String>,
    /// The warm-up is game 1.
    games: usize,
    may_swap: bool,
    hoard: Vec<Vec<u8>>,
}

fn append(file: &str, line: &str) {
    let mut log = fs::File::options().create(true).append(true).open(file).unwrap();
    log.write_all(format!("{line}\n").as_bytes()).unwrap();
}

impl Fake {
    fn answer(&mut self, words: &[&str]) -> String {
        let has = |habit| self.habits.contains(habit);
        if has("transcript") {
            append("transcript", &words.join(" "));
        }
        let takes_numbers =
            has("fractions") || has("whole") && words.iter().all(|word| !word.contains('.'));
        match *words {
            ["time_settings" | "time_left", _, _, _] if takes_numbers => {}
            ["kata-time_settings", ..] if has("kata") => {}
            ["time_left", _, _] | ["param_wolve", ..] if has("wolve") => {}
            ["param_game", "allow_swap", "1"] => self.may_swap = true,
            ["fake", habit] => drop(self.habits.insert(habit.into())),
            ["log-start"] => append("starts", &process::id().to_string()),
            ["boardsize", "4"] if has("small") => return "? unacceptable size".into(),
            ["boardsize", side] => return self.answer(&["boardsize", side, side]),
            ["boardsize", columns, rows] => {
                (self.columns, self.rows) = (columns.parse().unwrap(), rows.parse().unwrap());
            }
            ["clear_board"] if self.games == 2 && self.habits.contains("one-game") => {
                process::exit(0)
            }
            ["clear_board"] => {
                self.stones.clear();
                self.games += 1;
                self.hoard.extend(self.habits.contains("leak").then(|| vec![1; 4 << 20]));
            }
            ["play", ..] if self.misbehaves() && has("refuse") => return "? not today".into(),
            ["play", "w", _] if self.stones.is_empty() && has("black-first") => {
                return "? Black begins".into();
            }
            ["play", _, cell] => self.stones.push(cell.into()),
            ["genmove", color] => return self.generate(color),
            ["quit"] => process::exit(0),
            _ => return "? unknown command".into(),
        }
        "= ".into()
    }

    fn misbehaves(&self) -> bool {
        self.games > 1 || self.habits.contains("always")
    }

    fn generate(&mut self, color: &str) -> String {
        if self.habits.remove("slow-start") {
            thread::sleep(Duration::from_secs(1));
        }
        let has = |habit| self.habits.contains(habit);
        if has("crash") && self.misbehaves() || has("crash-once") && fs::create_dir("once").is_ok()
        {
            eprintln!("out of stones]");
            process::exit(3);
        }
        if has("hang") && self.misbehaves()
            || has("stall") && self.games > 3 && fs::exists("stall").unwrap()
        {
            fs::write("hanging", "").unwrap();
            thread::sleep(Duration::from_mins(1));
        }
        if has("wait") && self.misbehaves() {
            fs::write("waiting", "").unwrap();
            while !fs::exists("go").unwrap() {
                thread::sleep(Duration::from_millis(5));
            }
        }
        if has("think") {
            thread::sleep(Duration::from_millis(20));
        }
        if has("chatty") {
            eprint!("{}", "more than a pipe holds\n".repeat(5000));
            print!("gogui-gfx:\nuct\nVAR B a1\n\n");
        }
        if let Some(word) = self.habits.iter().find_map(|habit| habit.strip_prefix("say="))
            && self.misbehaves()
        {
            return format!("= {word}");
        }
        if let Some(word) = self.habits.iter().find_map(|habit| habit.strip_prefix("swap="))
            && (self.may_swap && color == "w" && self.stones.len() == 1)
        {
            return format!("= {word}");
        }
        let mut cells: Vec<_> = (1..=self.rows)
            .flat_map(|row| (0..self.columns).map(move |column| (column, row)))
            .collect();
        if has("columns") {
            cells.sort_unstable();
        }
        let mut names =
            cells.iter().map(|(column, row)| format!("{}{row}", char::from(b'a' + column)));
        let cell = names.find(|name| !self.stones.contains(name)).unwrap();
        self.stones.push(cell.clone());
        format!("= {}", cell.to_uppercase())
    }
}
