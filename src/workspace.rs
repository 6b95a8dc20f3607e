//! The memory that one thread reuses from position to position, in the search and in the solver.

use crate::knowledge::Analyzer;
use crate::knowledge::inferior::Inferior;
use crate::net::{Inference, Kernel};

/// It carries no result from one call of the search or the solver to the next.
pub struct Workspace {
    pub analyzer: Analyzer,
    pub inference: Inference,
}

impl Workspace {
    pub fn new(inferior: Inferior, kernel: Kernel) -> Self {
        Self { analyzer: Analyzer::new(inferior), inference: Inference::new(kernel) }
    }
}
