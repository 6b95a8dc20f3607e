//! One number that sums up fixed searches and solves, each on one thread and with no time limit.
//!
//! A change that leaves the number alone has almost certainly not changed how the engine plays,
//! solves or trains.

use std::fmt::Display;

use crate::board::{Board, Color, Game, Size};
use crate::engine::{Engine, Report, Request, Settings};
use crate::net::KernelChoice;
use crate::selfplay::{SelfPlay, Shard};
use crate::solver::{SolveRequest, Solver};

/// Low thresholds, so that short searches call knowledge and the solver inside the tree.
const NETWORK: &str =
    "max_games 250 analysis_threshold 12 solver_threshold 30 solver_share_in_play 0.5";
const PLAYOUTS: &str =
    "evaluator playouts max_games 8000 solver_threshold 400 solver_share_in_play 0.5";

/// The settings of `param_mohex`, the side of the board, the opening, and the most moves to play.
const GAMES: [(&str, usize, &str, usize); 6] = [
    (NETWORK, 9, "a2 e5 c6", 4),
    (NETWORK, 7, "b2 c5", 49),
    (PLAYOUTS, 9, "a2 e5 c6", 4),
    (PLAYOUTS, 7, "b2 c5", 49),
    ("max_games 200 knowledge_threshold 0", 5, "a2 c3 d2", 25),
    ("level 8", 7, "a2", 6),
];

/// The settings of `param_dfpn`, the side of the board, the opening, and the most nodes.
const SOLVES: [(&str, usize, &str, u64); 4] = [
    ("", 7, "c3", u64::MAX),
    ("", 8, "a2", 150),
    ("move_order resistance", 6, "a3", u64::MAX),
    ("tt_size 16 lemmas 0", 6, "b2", u64::MAX),
];

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// The number that `toluene bench signature` prints. It takes a few seconds, and is the same on every
/// system, so it shows whether a port or a compiler has changed the engine.
///
/// ```no_run
/// println!("{}", toluene::signature());
/// ```
pub fn signature() -> u32 {
    signature_on(KernelChoice::NoAmx)
}

pub(crate) fn signature_on(kernel: KernelChoice) -> u32 {
    sum_up(kernel).expect("the fixed settings and moves are legal")
}

fn sum_up(kernel: KernelChoice) -> Fallible<u32> {
    let mut signature = Signature { kernel, hasher: crc32fast::Hasher::new() };
    let settings = |group, words| settings(kernel, group, words);
    for (words, side, moves, length) in GAMES {
        signature.play(settings("param_mohex", words)?, opening(side, moves)?, length)?;
    }
    for words in [NETWORK, PLAYOUTS] {
        let mut settings = settings("param_mohex", words)?;
        settings.set("param_game", "allow_swap", "1")?;
        signature.play(settings, opening(6, "")?, 2)?;
    }
    for (words, side, moves, nodes) in SOLVES {
        signature.solve(&settings("param_dfpn", words)?, &opening(side, moves)?, nodes);
    }
    signature.find_winning_moves(&settings("param_dfpn", "")?, &Board::new(Size::square(5)?));
    signature.self_play()?;
    Ok(signature.hasher.finalize())
}

/// `words` are keys of `group`, each followed by its value.
fn settings(kernel: KernelChoice, group: &str, words: &str) -> Fallible<Settings> {
    let mut settings = Settings::default();
    settings.search.cpu.kernel = kernel;
    settings.set("param_book", "use_book", "0")?;
    settings.set("param_mohex", "max_time", "1e9")?;
    for [key, value] in words.split_whitespace().collect::<Vec<_>>().as_chunks().0 {
        settings.set(group, key, value)?;
    }
    Ok(settings)
}

fn opening(side: usize, moves: &str) -> Fallible<Game> {
    let mut game = Game::new(Size::square(side)?);
    for word in moves.split_whitespace() {
        game.play(game.to_move(), word.parse()?)?;
    }
    Ok(game)
}

struct Signature {
    kernel: KernelChoice,
    hasher: crc32fast::Hasher,
}

impl Signature {
    fn add(&mut self, item: impl Display) {
        self.hasher.update(format!("{item} ").as_bytes());
    }

    /// One engine plays both sides, so that each search reuses the tree of the one before.
    fn play(&mut self, settings: Settings, mut game: Game, length: usize) -> Fallible<()> {
        let mut engine = Engine::new(settings, 1);
        for _ in 0..length {
            let decision = engine.choose_move(&game, game.to_move(), Request::new());
            self.add(decision.action);
            self.add_report(&decision.report);
            game.play(game.to_move(), decision.action)?;
            if game.board().winner().is_some() {
                break;
            }
        }
        self.add(engine.solver_mut().dfpn().nodes());
        Ok(())
    }

    fn add_report(&mut self, report: &Report) {
        self.add(report.simulations);
        for one in &report.candidates {
            let (win_rate, proved) = (one.value.win_rate(), one.value.is_proved());
            self.add(format_args!("{} {win_rate:.3} {proved} {:.3}", one.visits, one.prior));
            one.line.iter().for_each(|cell| self.add(cell));
        }
    }

    fn solve(&mut self, settings: &Settings, game: &Game, nodes: u64) {
        let request = SolveRequest::new().nodes(nodes);
        let solution = Solver::new(settings).solve(game.board(), game.to_move(), request);
        self.add(solution.nodes);
        solution.winner.iter().for_each(|winner| self.add(winner));
        solution.main_line.iter().for_each(|cell| self.add(cell));
    }

    fn find_winning_moves(&mut self, settings: &Settings, board: &Board) {
        let moves = Solver::new(settings).winning_moves(board, Color::Black, SolveRequest::new());
        self.add(format_args!("{} {}", moves.nodes, moves.winning));
    }

    fn self_play(&mut self) -> Fallible<()> {
        let games = SelfPlay {
            kernel: self.kernel,
            games: 3,
            simulations: 32,
            proof_budget: 40,
            seed: 1,
            ..SelfPlay::new("8".parse()?)
        };
        let mut shard = Shard::default();
        games.play_on_this_thread().for_each(|played| shard.add(&played));
        self.hasher.update(&shard.to_bytes());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    /// Change the file only in a commit that means to change play, solving or self-play.
    #[test]
    fn the_signature_is_unchanged() {
        let found = super::signature_on(super::KernelChoice::Fastest);
        assert_eq!(found.to_string(), include_str!("../tests/fixtures/signature.txt").trim());
    }
}
