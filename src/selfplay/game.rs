//! One game of self-play, and its targets.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::player::SelfPlayer;
use super::shard::Example;
use super::{SelfPlay, opening};
use crate::board::{Board, Cell, CellSet, Color, Game, Size};
use crate::control::Control;
use crate::knowledge::inferior::{FillIn, FillKind};
use crate::knowledge::{Immediate, Verdict};
use crate::record::Record;
use crate::search::network::Targets;
use crate::stop::Never;

/// The value needs many games, and the policy needs deep searches. So only this share of the moves
/// gets all the simulations, and the others a quarter (Wu, 2019: playout cap randomisation).
const FULL_SEARCH_SHARE: f64 = 0.25;
/// Beyond this lead, searches are halved and knowledge is asked for a proof.
const CLEAR_LEAD: f32 = 0.93;
/// Most games end once both sides have agreed on this lead for some plies.
const WINNING_LEAD: f32 = 0.965;
const WINNING_PLIES: usize = 4;
const RESIGNING_SHARE: f64 = 0.8;
/// A game goes on a little past its first proof, because searches meet such positions too.
const STOP_AT_PROOF: f64 = 0.5;
/// The share of moves that are picked for variety, not by their value.
const STRAY_SHARE: f64 = 0.02;

/// One game of self-play, which [`Shard::add`](super::Shard::add) turns into training data.
pub struct PlayedGame {
    /// The stones of the opening as its set-up, and the moves until the result was clear.
    pub game: Game,
    /// The player who was proved to win, or whom both sides expected to.
    pub winner: Color,
    pub(super) examples: Vec<Example>,
}

impl PlayedGame {
    /// The game with its result.
    pub fn to_record(&self) -> Record {
        let mut record = Record::new(self.game.clone());
        record.result = format!("{}+", self.winner.letter());
        record
    }
}

/// Gives the game up between two moves once `control` says so.
pub async fn play(
    size: Size,
    &SelfPlay { simulations, value_horizon, .. }: &SelfPlay,
    player: &mut SelfPlayer<'_>,
    control: &Control,
    rng: &mut impl Rng,
) -> Option<PlayedGame> {
    let (mut board, mut mover) = opening::draw(size, player, rng).await;
    let mut game = Game::from_setup(board, mover);
    let (salt, resigns) = (rng.random(), rng.random_bool(RESIGNING_SHARE));
    // With each example, whether its target looks ahead to the next.
    let mut plies: Vec<(Example, bool)> = Vec::new();
    let mut changed = size.cells();
    let winner = loop {
        if control.should_stop() {
            return None;
        }
        let fill =
            player.workspace().analyzer.inferior().filled_near(&board, changed, FillKind::Lasting);
        board = fill.board;
        let moves = match Immediate::of(&board, mover) {
            Immediate::Proved(proof) => break proof.winner(),
            Immediate::Choices(moves) => moves,
        };
        let simulations =
            if rng.random_bool(FULL_SEARCH_SHARE) { simulations } else { simulations.div_ceil(4) };
        let targets = if leader(&plies, CLEAR_LEAD, 1).is_some() {
            search_or_prove((&board, mover, moves), simulations / 2, salt, player, rng).await
        } else {
            player.search((&board, mover, moves), simulations, salt, rng).await
        };
        let Targets { best, win_rate, winner, policy, tried } = targets;
        let cell = stray_move(&policy, rng).unwrap_or(best);
        let example =
            Example { board, mover, win_rate, policy, action_values: tried, plies_left: None };
        plies.push((example, winner.is_none() && cell == best));
        if let Some(winner) = winner
            && rng.random_bool(STOP_AT_PROOF)
        {
            break winner;
        } else if resigns && let Some(leader) = leader(&plies, WINNING_LEAD, WINNING_PLIES) {
            break leader;
        }
        game.play(mover, cell.into()).expect("a cell that is empty after fill-in is empty");
        (board, mover, changed) = (board.with(mover, cell), !mover, cell.into());
    };
    let mut black_wins = f32::from(winner == Color::Black);
    for (plies_left, (example, looks_ahead)) in plies.iter_mut().rev().enumerate() {
        example.plies_left = Some(plies_left);
        let weight = if *looks_ahead { value_horizon } else { 0.0 };
        let ahead = for_color(example.mover, black_wins);
        example.win_rate = (example.win_rate + weight * (ahead - example.win_rate)).clamp(0.0, 1.0);
        black_wins = for_color(example.mover, example.win_rate);
    }
    Some(PlayedGame {
        game,
        winner,
        examples: plies.into_iter().map(|(example, _)| example).collect(),
    })
}

/// A search that knowledge narrows, and whose targets it corrects if it has a proof.
async fn search_or_prove(
    (board, mover, moves): (&Board, Color, CellSet),
    simulations: u32,
    salt: u64,
    player: &mut SelfPlayer<'_>,
    rng: &mut impl Rng,
) -> Targets {
    let analysis = player.workspace().analyzer.analyze(&FillIn::new(*board), mover, &Never);
    match analysis.expect("nothing stops it").verdict {
        Verdict::Open(choices) => {
            player.search((board, mover, choices.must_play), simulations, salt, rng).await
        }
        Verdict::Proved(proof) => {
            let wins = proof.winner() == mover;
            let mut targets =
                player.search((board, mover, moves), simulations / 2, salt, rng).await;
            if let Some(key) = proof.key() {
                (targets.best, targets.policy, targets.tried) =
                    (key, vec![(key, 1.0)], vec![(key, 1.0)]);
            } else if !wins {
                targets.tried.iter_mut().for_each(|(_, win_rate)| *win_rate = 0.0);
            }
            Targets { win_rate: wins.into(), winner: Some(proof.winner()), ..targets }
        }
    }
}

/// Now and then, a move from a much flatter policy.
fn stray_move(policy: &[(Cell, f32)], rng: &mut impl Rng) -> Option<Cell> {
    let strays = rng.random_bool(STRAY_SHARE);
    strays
        .then(|| Some(policy.choose_weighted(rng, |(_, share)| libm::powf(*share, 0.3)).ok()?.0))?
}

/// The player whose chances were above `lead` in each of the last `count` searches.
fn leader(plies: &[(Example, bool)], lead: f32, count: usize) -> Option<Color> {
    let last = plies.get(plies.len().checked_sub(count)?..)?;
    Color::BOTH.into_iter().find(|&color| {
        let chances = |ply: &Example| for_color(color, for_color(ply.mover, ply.win_rate));
        last.iter().all(|(ply, _)| chances(ply) > lead)
    })
}

/// Turns Black's chances into those of `color`, and back.
fn for_color(color: Color, win_rate: f32) -> f32 {
    if color == Color::Black { win_rate } else { 1.0 - win_rate }
}
