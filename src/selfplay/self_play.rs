//! Many games on many threads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::iter::once;
use std::sync::atomic::{AtomicU64, Ordering};

use crossbeam::channel::{Sender, unbounded};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::evaluator::{Caller, Evaluator, Order, OwnKernels, serve};
use super::player::SelfPlayer;
use super::table::{Seat, play_together};
use super::{InputBatch, OutputBatch, PlayedGame, SizeMix, game, proofs};
use crate::control::{Control, StopFlag};
use crate::knowledge::inferior::Inferior;
use crate::net::{Inference, KernelChoice, Network};
use crate::workspace::Workspace;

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
    /// The positions that the solver gets after each game, to add examples of its own.
    pub proof_budget: u64,
    /// The same seed gives the same games.
    pub seed: u64,
    /// The threads that play. 0 counts as 1.
    pub threads: usize,
    /// The games that advance together, over all threads. Each thread has at least one, which is
    /// fastest for our own kernels. A GPU needs thousands.
    pub games_at_once: usize,
    pub(crate) kernel: KernelChoice,
}

/// What the playing threads tell the calling one.
enum Message {
    Played(u64, Box<PlayedGame>),
    Evaluate(Order),
}

/// What the playing threads share.
struct Shared {
    /// The number of the next game. Relaxed, because it only keeps the games apart.
    next: AtomicU64,
    control: Control,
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
            proof_budget: 0,
            seed: 0,
            threads: 1,
            games_at_once: 1,
            kernel: KernelChoice::Fastest,
        }
    }

    /// Keeps to the kernels that leave the state of the process alone, as `kernel no-amx` does.
    pub fn without_amx(self) -> Self {
        Self { kernel: KernelChoice::NoAmx, ..self }
    }

    /// Hands the games to `take` in order, until all are played or `stop` is raised, which gives up
    /// the games in play.
    pub fn play(&self, stop: &StopFlag, take: impl FnMut(PlayedGame)) {
        let own_kernels = |shared: &Shared, sender: &Sender<Message>| {
            let inference = Inference::new(self.kernel.kernel());
            self.work(shared, sender, &mut OwnKernels { network: &self.network, inference });
        };
        let no_orders = |_| Ok::<_, Infallible>(());
        let Ok(()) = self.run(stop, own_kernels, no_orders, take);
    }

    /// The same games, for a system without threads. They are all played before the first comes.
    pub(crate) fn play_on_this_thread(&self) -> impl Iterator<Item = PlayedGame> {
        let (sender, receiver) = unbounded();
        let shared = Shared { next: AtomicU64::new(0), control: Control::default() };
        let inference = Inference::new(self.kernel.kernel());
        self.work(&shared, &sender, &mut OwnKernels { network: &self.network, inference });
        drop(sender);
        receiver.into_iter().filter_map(|message| match message {
            Message::Played(_, game) => Some(*game),
            Message::Evaluate(_) => None,
        })
    }

    /// The same as [`SelfPlay::play`], but `evaluate` takes the network's place, on the calling thread. The playing
    /// threads make its inputs meanwhile. Only the solver of `proof_budget` still uses `network`.
    ///
    /// ```
    /// use toluene::engine::StopFlag;
    /// use toluene::selfplay::{InputBatch, OutputBatch, SelfPlay};
    ///
    /// let mut games = SelfPlay::new("5".parse()?);
    /// (games.games, games.games_at_once, games.simulations) = (8, 8, 4);
    /// let clueless = |inputs: &InputBatch| {
    ///     let (win_rates, logits) = (vec![0.5; inputs.len()], vec![0.0; inputs.len() * 25]);
    ///     Ok::<_, std::io::Error>(OutputBatch { win_rates, logits })
    /// };
    /// let mut played = 0;
    /// games.play_with(clueless, &StopFlag::new(), |_| played += 1)?;
    /// assert_eq!(played, 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `evaluate`, after `take` has had the games that were finished.
    ///
    /// # Panics
    /// The outputs do not [fit](OutputBatch::fits) the inputs.
    pub fn play_with<E>(
        &self,
        mut evaluate: impl FnMut(&InputBatch) -> Result<OutputBatch, E>,
        stop: &StopFlag,
        take: impl FnMut(PlayedGame),
    ) -> Result<(), E> {
        let ask_caller = |shared: &Shared, sender: &Sender<Message>| {
            let send = |order| drop(sender.send(Message::Evaluate(order)));
            self.work(shared, sender, &mut Caller::new(send, self.kernel.kernel()));
        };
        self.run(stop, ask_caller, |orders| serve(orders, &mut evaluate), take)
    }

    /// Runs `work` on each playing thread, and meanwhile attends to their messages.
    fn run<E>(
        &self,
        stop: &StopFlag,
        work: impl Fn(&Shared, &Sender<Message>) + Sync,
        mut serve: impl FnMut(Vec<Order>) -> Result<(), E>,
        mut take: impl FnMut(PlayedGame),
    ) -> Result<(), E> {
        let ended = StopFlag::new();
        let control = Control::default().or_flag(stop).or_flag(&ended);
        let (shared, work) = (&Shared { next: AtomicU64::new(0), control }, &work);
        std::thread::scope(|scope| {
            let _ends_the_others = ended.raise_on_drop();
            let (sender, receiver) = unbounded();
            for sender in vec![sender; self.threads.max(1)] {
                scope.spawn(move || work(shared, &sender));
            }
            let (mut waiting, mut taken, mut outcome) = (BTreeMap::new(), 0, Ok(()));
            while let Ok(first) = receiver.recv() {
                let mut orders = Vec::new();
                for message in once(first).chain(receiver.try_iter()) {
                    match message {
                        Message::Played(number, game) => drop(waiting.insert(number, *game)),
                        Message::Evaluate(order) => orders.push(order),
                    }
                }
                outcome = outcome.and_then(|()| serve(orders));
                while let Some(game) = waiting.remove(&taken) {
                    take(game);
                    taken += 1;
                }
            }
            // These wait behind a game that was given up.
            waiting.into_values().for_each(take);
            outcome
        })
    }

    /// Plays one thread's share of the games.
    fn work(&self, shared: &Shared, sender: &Sender<Message>, evaluator: &mut impl Evaluator) {
        let workspace = &RefCell::new(Workspace::new(Inferior::builtin(), self.kernel.kernel()));
        let at_once = (self.games_at_once as u64).min(self.games) as usize;
        let seats = (0..at_once.div_ceil(self.threads.max(1)).max(1)).map(|_| Seat::default());
        let play = |seat| async move {
            let mut player = SelfPlayer::new(seat, workspace);
            while let number = shared.next.fetch_add(1, Ordering::Relaxed)
                && number < self.games
                && let Some(game) = self.play_one(number, &mut player, &shared.control).await
            {
                sender.send(Message::Played(number, Box::new(game))).ok();
            }
        };
        let seats: Vec<_> = seats.collect();
        play_together(&seats, play, evaluator);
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
        let mut played = game::play(size, self.simulations, player, control, rng).await?;
        if self.proof_budget > 0 {
            let (budget, workspace) = (self.proof_budget, &mut player.workspace());
            let examples = proofs::examples(&played.game, budget, &self.network, workspace, rng);
            played.examples.extend(examples);
        }
        Some(played)
    }
}
