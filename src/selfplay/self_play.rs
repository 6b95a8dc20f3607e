//! Many games on many threads.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::game::{self, Played};
use super::proofs;
use super::self_player::SelfPlayer;
use crate::board::Size;
use crate::control::StopFlag;
use crate::net::{KernelChoice, Network};

/// A board size and its relative share of the games, written as `11`, `9x10` or `13:0.5`.
#[derive(Clone, Copy, Debug)]
pub struct WeightedSize(Size, f64);

impl FromStr for WeightedSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (size, weight) = text.split_once(':').unwrap_or((text, "1"));
        let number = weight.parse().ok().filter(|weight| (1e-9..=1e9).contains(weight));
        Ok(Self(
            size.parse::<Size>().map_err(|error| error.to_string())?,
            number.ok_or(format!("'{weight}' is not a weight above 0"))?,
        ))
    }
}

/// The games to play.
pub struct SelfPlay {
    pub network: Network,
    pub kernel: KernelChoice,
    /// At least one.
    pub sizes: Vec<WeightedSize>,
    pub games: u64,
    pub simulations: u32,
    /// The positions that the solver gets after each game, to add examples of its own.
    pub proof_budget: u64,
    pub seed: u64,
}

impl SelfPlay {
    /// Hands the games to `take` in order, until all are played or `stop` is raised, which gives up
    /// the games in play.
    pub fn play(&self, threads: usize, stop: &StopFlag, mut take: impl FnMut(Played)) {
        // Relaxed: the counter only keeps the threads' games apart.
        let next = AtomicU64::new(0);
        let (sender, receiver) = crossbeam::channel::unbounded();
        std::thread::scope(|scope| {
            for sender in vec![sender; threads] {
                let (mut player, next) =
                    (SelfPlayer::new(&self.network, self.kernel.kernel()), &next);
                scope.spawn(move || {
                    let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    for number in numbers.take_while(|&number| number < self.games) {
                        let Some(played) = self.play_one(number, &mut player, stop) else { break };
                        sender.send((number, played)).ok();
                    }
                });
            }
            let (mut waiting, mut taken) = (BTreeMap::new(), 0);
            for (number, played) in receiver {
                waiting.insert(number, played);
                while let Some(played) = waiting.remove(&taken) {
                    take(played);
                    taken += 1;
                }
            }
            // These wait behind a game that was given up.
            waiting.into_values().for_each(take);
        });
    }

    fn play_one(
        &self,
        number: u64,
        player: &mut SelfPlayer<'_>,
        stop: &StopFlag,
    ) -> Option<Played> {
        // Scrambled, so that neighbouring seeds share no game.
        let seed = rand::Rng::next_u64(&mut Xoshiro256PlusPlus::seed_from_u64(self.seed));
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(number));
        let size = self.sizes.choose_weighted(rng, |size| size.1).expect("there is a size").0;
        let mut played = game::play(size, self.simulations, player, stop, rng)?;
        if self.proof_budget > 0 {
            let (budget, workspace) = (self.proof_budget, &mut player.workspace);
            played.examples.extend(proofs::examples(
                &played.game,
                budget,
                &self.network,
                workspace,
                rng,
            ));
        }
        Some(played)
    }
}
