//! Who evaluates the leaves of a thread's games: our own kernels, or the caller, in large batches.

use std::collections::HashMap;
use std::iter::once;
use std::sync::Arc;

use crossbeam::channel::{Receiver, Sender, unbounded};

use crate::board::Size;
use crate::net::{Evaluation, Inference, InputBatch, Inputs, Kernel, Network, OutputBatch};
use crate::search::network::Leaf;

/// Leaves, each with the number of the seat that waits for it.
type Leaves = Vec<(usize, Leaf)>;

pub trait Evaluator {
    /// Takes all of `leaves`, and delivers at least one evaluation, which may be of an earlier leaf.
    /// It delivers none only if none is owed, or if it has given up.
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

/// One thread's leaves of one size, on their way to the caller.
pub struct Order {
    inputs: InputBatch,
    leaves: Leaves,
    reply_to: Sender<Option<Reply>>,
}

struct Reply {
    leaves: Leaves,
    outputs: Arc<OutputBatch>,
    /// The place of the first leaf among the outputs.
    first: usize,
}

/// Makes the inputs on the games' thread, and has the caller's thread evaluate them.
pub struct Caller<F> {
    send: F,
    kernel: Kernel,
    inputs: Inputs,
    replies: (Sender<Option<Reply>>, Receiver<Option<Reply>>),
    /// The orders that are not answered yet.
    open: usize,
}

impl<F: Fn(Order)> Caller<F> {
    pub fn new(send: F, kernel: Kernel) -> Self {
        Self { send, kernel, inputs: Inputs::new(), replies: unbounded(), open: 0 }
    }
}

impl<F: Fn(Order)> Evaluator for Caller<F> {
    fn exchange(&mut self, leaves: &mut Leaves, mut deliver: impl FnMut(usize, Evaluation)) {
        let mut orders = HashMap::<Size, Order>::new();
        for (seat, leaf) in leaves.drain(..) {
            let size = leaf.board.size().seen_by(leaf.mover);
            let order = orders.entry(size).or_insert_with(|| Order {
                inputs: InputBatch::empty(size),
                leaves: Vec::new(),
                reply_to: self.replies.0.clone(),
            });
            order.inputs.push(
                &mut self.inputs,
                self.kernel,
                (&leaf.board, leaf.mover),
                leaf.turned,
            );
            order.leaves.push((seat, leaf));
        }
        self.open += orders.len();
        orders.into_values().for_each(&self.send);
        if self.open == 0 {
            return;
        }
        let first = self.replies.1.recv().expect("this end holds a sender");
        let replies: Option<Vec<_>> = once(first).chain(self.replies.1.try_iter()).collect();
        for Reply { leaves, outputs, first } in replies.unwrap_or_default() {
            self.open -= 1;
            for ((seat, leaf), index) in leaves.into_iter().zip(first..) {
                deliver(seat, outputs.evaluation(index, (&leaf.board, leaf.mover), leaf.turned));
            }
        }
    }
}

/// An order that is dropped unanswered, after an error or in a panic, tells its thread to give up.
impl Drop for Order {
    fn drop(&mut self) {
        if !self.leaves.is_empty() {
            self.reply_to.send(None).ok();
        }
    }
}

/// Answers `orders` with one call of `evaluate` for each size among them.
///
/// # Panics
/// `evaluate` gave too few or too many numbers, or one that is out of range.
pub fn serve<E>(
    mut orders: Vec<Order>,
    evaluate: &mut impl FnMut(&InputBatch) -> Result<OutputBatch, E>,
) -> Result<(), E> {
    while let Some(size) = orders.first().map(|order| order.inputs.size) {
        let same: Vec<_> = orders.extract_if(.., |order| order.inputs.size == size).collect();
        let mut inputs = InputBatch::empty(size);
        for order in &same {
            inputs.append(&order.inputs);
        }
        let outputs = Arc::new(evaluate(&inputs)?);
        assert!(outputs.fits(&inputs), "the outputs do not fit the inputs");
        let mut first = 0;
        for mut order in same {
            let leaves = std::mem::take(&mut order.leaves);
            let next = first + leaves.len();
            order.reply_to.send(Some(Reply { leaves, outputs: outputs.clone(), first })).ok();
            first = next;
        }
    }
    Ok(())
}
