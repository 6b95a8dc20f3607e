//! Random batches from shards, with the very inputs that the engine gives its network.

use std::collections::HashMap;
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
    /// The shard and the index in it of every position.
    positions: Vec<(usize, usize)>,
    by_size: HashMap<Size, Vec<(usize, usize)>>,
    inputs: Inputs,
    rng: Xoshiro256PlusPlus,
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
        let mut positions = Vec::new();
        let mut by_size = HashMap::<_, Vec<_>>::new();
        for (number, shard) in shards.iter().enumerate() {
            for index in 0..shard.len() {
                positions.push((number, index));
                by_size.entry(shard.place(index).0).or_default().push((number, index));
            }
        }
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { shards, positions, by_size, inputs: Inputs::new(), rng }
    }

    /// `count` positions of one size, of which about half are turned. Every position is as likely
    /// as any other. None if the shards are empty.
    pub fn draw(&mut self, count: usize) -> Option<TrainingBatch> {
        let Self { shards, positions, by_size, inputs, rng } = self;
        let &(shard, index) = positions.choose(rng)?;
        let (size, kernel) = (shards[shard].place(index).0, KernelChoice::NoAmx.kernel());
        let [values, policy, action_values, outlook] = Default::default();
        let mut batch = TrainingBatch {
            inputs: InputBatch::empty(size),
            values,
            policy,
            action_values,
            outlook,
        };
        for _ in 0..count {
            let &(shard, index) = by_size[&size].choose(rng)?;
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
