//! Random batches from shards, with the very inputs that the engine gives its network.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Shard;
use crate::board::{Color, Orientation, Size};
use crate::net::{Inputs, Kernel, PLANES, TensorWriter};

const FORMAT: &str = "toluene-batch 1";

pub struct Batches {
    shards: Vec<Shard>,
    /// The shard and the index in it of every position.
    positions: Vec<(usize, usize)>,
    by_size: HashMap<Size, Vec<(usize, usize)>>,
    inputs: Inputs,
}

impl Batches {
    pub fn new(shards: Vec<Shard>) -> Self {
        let mut positions = Vec::new();
        let mut by_size = HashMap::<_, Vec<_>>::new();
        for (number, shard) in shards.iter().enumerate() {
            for index in 0..shard.len() {
                positions.push((number, index));
                by_size.entry(shard.place(index).0).or_default().push((number, index));
            }
        }
        Self { shards, positions, by_size, inputs: Inputs::new() }
    }

    /// A safetensors file of `count` positions of one size, half of them turned. Every position is
    /// as likely as any other. None if there is none.
    pub fn draw(&mut self, count: usize, rng: &mut impl Rng) -> Option<Vec<u8>> {
        let &(shard, index) = self.positions.choose(rng)?;
        let size = self.shards[shard].place(index).0;
        let (mut planes, mut groups, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let (mut policy, mut action_values) = (Vec::new(), Vec::new());
        let kernel = Kernel::fastest();
        for _ in 0..count {
            let &(shard, index) = self.by_size[&size].choose(rng)?;
            let (shard, turned) = (&self.shards[shard], rng.random::<bool>());
            let orientation = Orientation::for_mover(size, Color::Black)[usize::from(turned)];
            self.inputs.set(kernel, &shard.board(index), Color::Black, orientation);
            planes.extend(self.inputs.planes());
            groups.extend(self.inputs.groups().flatten().map(u16::cast_signed));
            values.push(shard.values[index]);
            let targets =
                [(&mut policy, &shard.policy), (&mut action_values, &shard.action_values)];
            for (batch, stored) in targets {
                let first = batch.len();
                batch.extend_from_slice(&stored[shard.place(index).1..][..size.area()]);
                if turned {
                    batch[first..].reverse();
                }
            }
        }
        let (height, width) = (size.height(), size.width());
        let batch = TensorWriter::default()
            .with("planes", &[count, height, width, PLANES], planes.as_flattened())
            .with("groups", &[count, height, width, 2], &groups)
            .with("values", &[count], &values)
            .with("policy", &[count, size.area()], &policy)
            .with("action_values", &[count, size.area()], &action_values);
        Some(batch.finish(FORMAT))
    }
}
