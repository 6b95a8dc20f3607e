//! Random batches from shards, with the very inputs that the engine gives its network.

use std::collections::BTreeMap;
use std::sync::Arc;

use half::f16;
use half::slice::HalfFloatSliceExt;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{InputBatch, Shard};
use crate::board::{Color, Orientation, Size};
use crate::net::{CONTROL_PLANES, Inputs, KernelChoice, TensorWriter};

const FORMAT: &str = "toluene-batch 1";
/// How far ahead the outlook looks.
const OUTLOOK_PLIES: usize = 16;
/// The weight of a position that is not known to come from a game, such as the solver's.
const USUAL_WEIGHT: usize = 5;

/// An endless source of training batches.
///
/// ```
/// use toluene::selfplay::{Batches, Shard};
///
/// let shard = Shard::load("tests/fixtures/shard-v1.safetensors")?;
/// let batch = Batches::new(vec![shard.into()], 1).draw(16).expect("the shard has positions");
/// assert_eq!((batch.inputs.len(), batch.values.len()), (16, 16));
/// # Ok::<(), toluene::selfplay::ShardError>(())
/// ```
pub struct Batches {
    shards: Vec<Arc<Shard>>,
    by_size: Arc<BTreeMap<Size, Vec<Drawable>>>,
    inputs: Inputs,
    rng: Xoshiro256PlusPlus,
}

#[derive(Clone, Copy)]
struct Drawable {
    shard: usize,
    index: usize,
    /// Its weight, and that of the positions before it in its list.
    weight_so_far: u64,
}

fn total_weight(positions: &[Drawable]) -> u64 {
    positions.last().map_or(0, |last| last.weight_so_far)
}

/// Positions of one size with their targets, from the mover's view. See [`Batches`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrainingBatch {
    /// What the network sees.
    pub inputs: InputBatch,
    /// For each position, its win rate.
    pub values: Vec<f32>,
    /// For each cell, its share of the policy. A position in which every move loses has only zeros.
    pub policy: Vec<f32>,
    /// For each cell, the win rate of a move there, or -1 if none was searched.
    pub action_values: Vec<f32>,
    /// For each cell, [`TrainingBatch::OUTLOOK_PLANES`] shares from later in the game: who has the
    /// cell by then, and to which edges it leads in playouts. They are -1 if there was no game.
    pub outlook: Vec<f32>,
}

impl Batches {
    /// The same shards and `seed` give the same batches.
    pub fn new(shards: Vec<Arc<Shard>>, seed: u64) -> Self {
        let mut by_size = BTreeMap::<_, Vec<Drawable>>::new();
        for (number, shard) in shards.iter().enumerate() {
            for index in 0..shard.len() {
                let positions = by_size.entry(shard.place(index).0).or_default();
                let weight = shard.searched_moves(index).map_or(USUAL_WEIGHT, |moves| moves.max(1));
                let weight_so_far = total_weight(positions) + weight as u64;
                positions.push(Drawable { shard: number, index, weight_so_far });
            }
        }
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { shards, by_size: by_size.into(), inputs: Inputs::new(), rng }
    }

    /// A source of other batches from the same shards, for another thread. It costs next to nothing.
    pub fn fork(&mut self) -> Self {
        let (shards, by_size) = (self.shards.clone(), self.by_size.clone());
        let rng = Xoshiro256PlusPlus::from_rng(&mut self.rng);
        Self { shards, by_size, inputs: Inputs::new(), rng }
    }

    /// `count` positions of one size, of which about half are turned. A position is as likely as it
    /// has searched moves, so that the longer searches count for more. None if the shards are empty.
    pub fn draw(&mut self, count: usize) -> Option<TrainingBatch> {
        let Self { shards, by_size, inputs, rng } = self;
        let sizes: Vec<_> = by_size.iter().collect();
        let &(&size, positions) = sizes.choose_weighted(rng, |it| total_weight(it.1)).ok()?;
        let kernel = KernelChoice::NoAmx.kernel();
        let [values, policy, action_values, outlook] = Default::default();
        let mut batch = TrainingBatch {
            inputs: InputBatch::with_capacity(size, count),
            values,
            policy,
            action_values,
            outlook,
        };
        for _ in 0..count {
            let drawn = rng.random_range(0..total_weight(positions));
            let Drawable { shard, index, .. } =
                positions[positions.partition_point(|it| it.weight_so_far <= drawn)];
            let (shard, turned) = (&shards[shard], rng.random::<bool>());
            batch.inputs.push(inputs, kernel, (&shard.board(index), Color::Black), turned);
            batch.values.push(shard.values[index].to_f32());
            let targets = [
                (&mut batch.policy, &shard.policy),
                (&mut batch.action_values, &shard.action_values),
            ];
            for (batch, stored) in targets {
                let first = batch.len();
                batch.extend(stored[shard.place(index).1..][..size.area()].to_f32_vec());
                if turned {
                    batch[first..].reverse();
                }
            }
            if let Some((board, color)) = shard.later(index, OUTLOOK_PLIES) {
                let orientation = Orientation::for_mover(board.size(), color)[usize::from(turned)];
                inputs.set(kernel, &board, color, orientation);
                let share = |input: u8| f32::from(input) / f32::from(InputBatch::MAX_INPUT);
                let shares = inputs.planes().flat_map(|it| CONTROL_PLANES.map(|at| share(it[at])));
                batch.outlook.extend(shares);
            }
            batch.outlook.resize(batch.policy.len() * TrainingBatch::OUTLOOK_PLANES, -1.0);
        }
        Some(batch)
    }
}

impl TrainingBatch {
    /// The numbers of the outlook for each cell.
    pub const OUTLOOK_PLANES: usize = CONTROL_PLANES.len();

    /// A safetensors file, with the targets in 16 bits.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let InputBatch { size, planes, groups } = &self.inputs;
        let (count, height, width) = (self.values.len(), size.height(), size.width());
        let [values, policy, action_values] = [&self.values, &self.policy, &self.action_values]
            .map(|floats| floats.iter().copied().map(f16::from_f32).collect::<Vec<_>>());
        TensorWriter::default()
            .with("planes", &[count, height, width, InputBatch::PLANES], planes)
            .with("groups", &[count, height, width, 2], groups)
            .with("values", &[count], &values)
            .with("policy", &[count, size.area()], &policy)
            .with("action_values", &[count, size.area()], &action_values)
            .finish(FORMAT)
    }
}
