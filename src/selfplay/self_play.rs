//! Many games on many threads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use crossbeam::channel::{Sender, bounded, unbounded};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::evaluator::{Caller, Evaluator, OwnKernels};
use super::player::SelfPlayer;
use super::table::{Seat, play_together};
use super::{InputBatch, OutputBatch, PlayedGame, SizeMix, game, proofs};
use crate::control::{Control, StopFlag};
use crate::knowledge::inferior::Inferior;
use crate::net::{Inference, KernelChoice, Network};
use crate::workspace::Workspace;

/// Play pauses when so many finished games wait for a slow taker.
const MAX_UNTAKEN_GAMES: usize = 256;

/// The games to play. See the [module](super) for an example.
#[derive(Clone)]
pub struct SelfPlay {
    /// The network that plays both sides.
    pub network: Network,
    /// The boards.
    pub sizes: SizeMix,
    /// The number of games.
    pub games: u64,
    /// The simulations of a full search. Three moves in four get a quarter of them.
    pub simulations: u32,
    /// A value target is the mean of the searches to come, each weighing this much of the one before.
    /// More carries a result back to the opening sooner, but only many games average out its luck.
    pub value_horizon: f32,
    /// The positions that the solver gets after each game, to add examples of its own.
    pub proof_budget: u64,
    /// The same seed gives the same games.
    pub seed: u64,
    /// The threads that play. 0 counts as 1.
    pub threads: usize,
    /// The games that advance together, over all threads. Each thread has at least one, which is
    /// fastest for our own kernels. A GPU needs thousands.
    pub games_at_once: usize,
    /// False hands each game over as it ends, so that none waits behind a long one. Their order
    /// then varies from run to run.
    pub in_order: bool,
    pub(crate) kernel: KernelChoice,
}

/// One thread's share of the games, which [`SelfPlay::play_with`] hands to its caller.
pub struct Share<'a> {
    plan: &'a SelfPlay,
    /// The number of the next game. Relaxed, because it only keeps the games apart.
    next: &'a AtomicU64,
    control: &'a Control,
    /// Takes each finished game with its number.
    played: Sender<(u64, PlayedGame)>,
}

impl SelfPlay {
    /// With more simulations for a move, a search would outgrow its tree.
    pub const MAX_SIMULATIONS: u32 = 10_000;

    /// A hundred games of the embedded network, with full searches of 48 simulations and on one thread.
    pub fn new(sizes: SizeMix) -> Self {
        Self {
            network: Network::builtin(),
            sizes,
            games: 100,
            simulations: 48,
            value_horizon: 0.86,
            proof_budget: 0,
            seed: 0,
            threads: 1,
            games_at_once: 1,
            in_order: true,
            kernel: KernelChoice::Fastest,
        }
    }

    /// Keeps to the kernels that leave the state of the process alone, as `kernel no-amx` does.
    pub fn without_amx(self) -> Self {
        Self { kernel: KernelChoice::NoAmx, ..self }
    }

    /// Hands the games to `take` until all are played or `stop` is raised, which gives up the games
    /// in play.
    pub fn play(&self, stop: &StopFlag, take: impl FnMut(PlayedGame)) {
        let own_kernels = |share: Share<'_>| {
            share.play_by_kernels();
            Ok::<_, Infallible>(())
        };
        let Ok(()) = self.play_with(own_kernels, stop, take);
    }

    /// The same games, for a system without threads. They are all played before the first comes.
    pub(crate) fn play_on_this_thread(&self) -> impl Iterator<Item = PlayedGame> {
        let (played, receiver) = unbounded();
        let (next, control) = (&AtomicU64::new(0), &Control::default());
        Share { plan: self, next, control, played }.play_by_kernels();
        receiver.into_iter().map(|(_, game)| game)
    }

    /// The same as [`SelfPlay::play`], but with your own evaluations in the network's place.
    /// `work` runs once on each playing thread, and calls [`Share::play`] there. Only the solver of
    /// `proof_budget` still uses `network`.
    ///
    /// ```
    /// use toluene::engine::StopFlag;
    /// use toluene::selfplay::{InputBatch, OutputBatch, SelfPlay};
    ///
    /// let mut games = SelfPlay::new("5".parse()?);
    /// (games.games, games.games_at_once, games.simulations) = (8, 8, 4);
    /// let clueless = |inputs: &[InputBatch]| {
    ///     let count = inputs[0].len();
    ///     let (win_rates, logits) = (vec![0.5; count], vec![0.0; count * 25]);
    ///     Ok::<_, std::io::Error>(OutputBatch { win_rates, logits })
    /// };
    /// let mut played = 0;
    /// games.play_with(|share| share.play(clueless), &StopFlag::new(), |_| played += 1)?;
    /// assert_eq!(played, 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// An error of `work`, which ends all games, after `take` has had those that were finished.
    pub fn play_with<E: Send>(
        &self,
        work: impl Fn(Share<'_>) -> Result<(), E> + Sync,
        stop: &StopFlag,
        mut take: impl FnMut(PlayedGame),
    ) -> Result<(), E> {
        let ended = StopFlag::new();
        let (next, control) =
            (&AtomicU64::new(0), &Control::default().or_flag(stop).or_flag(&ended));
        let work = |played| {
            let _ends_the_others = ended.raise_on_panic();
            work(Share { plan: self, next, control, played }).inspect_err(|_| ended.raise())
        };
        thread::scope(|scope| {
            let _ends_the_threads = ended.raise_on_drop();
            let (sender, receiver) = bounded(MAX_UNTAKEN_GAMES);
            let senders = vec![sender; self.threads.max(1)].into_iter();
            let threads: Vec<_> = senders.map(|played| scope.spawn(|| work(played))).collect();
            let (mut waiting, mut taken) = (BTreeMap::new(), 0);
            for (number, game) in receiver {
                waiting.insert(if self.in_order { number } else { taken }, game);
                while let Some(game) = waiting.remove(&taken) {
                    take(game);
                    taken += 1;
                }
            }
            // These wait behind a game that was given up.
            waiting.into_values().for_each(take);
            threads.into_iter().try_for_each(|it| it.join().unwrap_or_else(|it| resume_unwind(it)))
        })
    }

    async fn play_one(
        &self,
        number: u64,
        player: &mut SelfPlayer<'_>,
        control: &Control,
    ) -> Option<PlayedGame> {
        // Scrambled, so that neighbouring seeds share no game.
        let seed = Xoshiro256PlusPlus::seed_from_u64(self.seed).next_u64();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(number));
        let size = self.sizes.draw(rng);
        let mut played = game::play(size, self, player, control, rng).await?;
        if self.proof_budget > 0 {
            let (budget, workspace) = (self.proof_budget, &mut player.workspace());
            let examples = proofs::examples(&played.game, budget, &self.network, workspace, rng);
            played.examples.extend(examples);
        }
        Some(played)
    }
}

impl Share<'_> {
    /// Plays until no game is left. `evaluate` gets a leaf from each of this thread's games, in one
    /// batch for each size. The thread waits meanwhile, so a GPU needs more threads than cores.
    ///
    /// # Errors
    /// The first error of `evaluate`.
    ///
    /// # Panics
    /// The outputs do not [fit](OutputBatch::fits) the inputs.
    pub fn play<E>(
        self,
        evaluate: impl FnMut(&[InputBatch]) -> Result<OutputBatch, E>,
    ) -> Result<(), E> {
        let mut caller = Caller::new(evaluate, self.plan.kernel.kernel());
        self.play_by(&mut caller);
        caller.outcome
    }

    fn play_by_kernels(self) {
        let (network, kernel) = (&self.plan.network, self.plan.kernel.kernel());
        self.play_by(&mut OwnKernels { network, inference: Inference::new(kernel) });
    }

    fn play_by(&self, evaluator: &mut impl Evaluator) {
        let Self { plan, next, control, played } = self;
        let workspace = &RefCell::new(Workspace::new(Inferior::builtin(), plan.kernel.kernel()));
        let at_once = (plan.games_at_once as u64).min(plan.games) as usize;
        let seats = (0..at_once.div_ceil(plan.threads.max(1)).max(1)).map(|_| Seat::default());
        let play = |seat| async move {
            let mut player = SelfPlayer::new(seat, workspace);
            while let number = next.fetch_add(1, Ordering::Relaxed)
                && number < plan.games
                && let Some(game) = plan.play_one(number, &mut player, control).await
            {
                played.send((number, game)).ok();
            }
        };
        let seats: Vec<_> = seats.collect();
        play_together(&seats, play, evaluator);
    }
}
