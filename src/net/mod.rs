//! A small policy and value network, fully convolutional on the hex grid, run in 8-bit integers.
//!
//! The heads follow Silver et al., "Mastering the game of Go without human knowledge" (2017), and
//! the global pooling Wu, "Accelerating self-play learning in Go" (2019). Playout statistics among
//! the inputs, and pooling over groups of stones, give a shallow network whole-board connectivity.
//!
//! Invariant: an evaluation depends on nothing but the position and its orientation. It is the same
//! to the bit on every kernel, and it is only ever an estimate.

mod batch;
mod embedded;
mod file;
mod frame;
mod inference;
mod kernels;
mod layers;
mod network;
mod planes;
mod playouts;
#[cfg(test)]
mod tests;

pub use batch::{InputBatch, OutputBatch};
pub use embedded::Embedded;
pub use file::{FileFault, TensorFile, TensorWriter};
pub use inference::{Evaluation, Inference};
pub use kernels::{Kernel, KernelChoice};
pub use network::Network;
pub use planes::{CONTROL_PLANES, Inputs};
