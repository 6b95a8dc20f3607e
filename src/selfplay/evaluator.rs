//! Who evaluates the leaves of a thread's games: our own kernels, or the caller, in batches.

use crate::net::{Evaluation, Inference, InputBatch, Inputs, Kernel, Network, OutputBatch};
use crate::search::network::Leaf;

/// Leaves, each with the number of the seat that waits for it.
type Leaves = Vec<(usize, Leaf)>;

pub trait Evaluator {
    /// Takes all of `leaves`, and delivers an evaluation for each, or none if it gives up.
    fn exchange(&mut self, leaves: &mut Leaves, deliver: impl FnMut(usize, Evaluation));
}

/// Evaluates on the games' own thread.
pub struct OwnKernels<'a> {
    pub network: &'a Network,
    pub inference: Inference,
}

impl Evaluator for OwnKernels<'_> {
    fn exchange(&mut self, leaves: &mut Leaves, mut deliver: impl FnMut(usize, Evaluation)) {
        for (seat, leaf) in leaves.drain(..) {
            deliver(seat, leaf.evaluate(self.network, &mut self.inference).clone());
        }
    }
}

/// Makes the inputs of all leaves, and hands them to the caller's function at once.
pub struct Caller<F, E> {
    evaluate: F,
    kernel: Kernel,
    inputs: Inputs,
    /// The error at which it gave up.
    pub outcome: Result<(), E>,
}

impl<F, E> Caller<F, E> {
    pub fn new(evaluate: F, kernel: Kernel) -> Self {
        Self { evaluate, kernel, inputs: Inputs::new(), outcome: Ok(()) }
    }

    /// The mover of each of `leaves` must see the same size.
    fn batch(&mut self, leaves: &[(usize, Leaf)]) -> InputBatch {
        let mut batch = InputBatch::with_capacity(leaves[0].1.size(), leaves.len());
        for (_, leaf) in leaves {
            batch.push(&mut self.inputs, self.kernel, (&leaf.board, leaf.mover), leaf.turned);
        }
        batch
    }
}

impl<F: FnMut(&[InputBatch]) -> Result<OutputBatch, E>, E> Evaluator for Caller<F, E> {
    fn exchange(&mut self, leaves: &mut Leaves, mut deliver: impl FnMut(usize, Evaluation)) {
        if leaves.is_empty() {
            return;
        }
        leaves.sort_by_key(|(_, leaf)| leaf.size());
        let by_size = leaves.chunk_by(|(_, one), (_, next)| one.size() == next.size());
        let batches: Vec<_> = by_size.map(|same| self.batch(same)).collect();
        self.outcome = (self.evaluate)(&batches).map(|outputs| {
            assert!(outputs.fits(&batches), "the outputs do not fit the inputs");
            let mut logits = &outputs.logits[..];
            for ((seat, leaf), &win_rate) in leaves.drain(..).zip(&outputs.win_rates) {
                let own = logits.split_off(..leaf.size().area()).expect("the outputs fit");
                let position = (&leaf.board, leaf.mover);
                deliver(seat, Evaluation::from_outputs(win_rate, own, position, leaf.turned));
            }
        });
    }
}
