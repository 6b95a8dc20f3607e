//! The network's inputs and outputs for many positions, as a trainer or a GPU takes them.

use super::planes::{Inputs, PLANES};
use super::{Evaluation, Kernel, KernelChoice};
use crate::board::{Board, Color, Orientation, Size};

/// The inputs of positions of one size, position after position and then row by row.
///
/// The network sees each position with the mover joining the top to the bottom, so White's are
/// transposed.
///
/// ```
/// use toluene::board::{Board, Color};
/// use toluene::selfplay::InputBatch;
///
/// let batch = InputBatch::of(&Board::new("7x5".parse()?), Color::White);
/// assert_eq!((batch.len(), batch.size.to_string()), (1, "5x7".into()));
/// assert_eq!(batch.planes.len(), 35 * InputBatch::PLANES);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputBatch {
    /// The board as the network sees it.
    pub size: Size,
    /// For each cell, [`InputBatch::PLANES`] numbers from 0 to [`InputBatch::MAX_INPUT`].
    pub planes: Vec<u8>,
    /// For each cell, a number for its chain and one for its group of bridged chains. Both are 0 if
    /// it is empty.
    pub groups: Vec<i16>,
}

impl InputBatch {
    /// The numbers for each cell.
    pub const PLANES: usize = PLANES;
    /// The plane that marks the empty cells. The two before it mark the mover's stones and the
    /// opponent's.
    pub const EMPTY_PLANE: usize = 2;
    /// The number that stands for 1.
    pub const MAX_INPUT: u8 = super::kernels::MAX_ACTIVATION;

    /// The inputs of one position.
    pub fn of(board: &Board, mover: Color) -> Self {
        let mut batch = Self::with_capacity(board.size().seen_by(mover), 1);
        batch.push(&mut Inputs::new(), KernelChoice::NoAmx.kernel(), (board, mover), false);
        batch
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.groups.len() / 2 / self.size.area()
    }

    /// Whether there is no position.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub(crate) fn with_capacity(size: Size, positions: usize) -> Self {
        let cells = positions * size.area();
        Self {
            size,
            planes: Vec::with_capacity(cells * PLANES),
            groups: Vec::with_capacity(cells * 2),
        }
    }

    /// Adds a position, which the mover must see at this batch's size.
    pub(crate) fn push(
        &mut self,
        inputs: &mut Inputs,
        kernel: Kernel,
        (board, mover): (&Board, Color),
        turned: bool,
    ) {
        assert_eq!(board.size().seen_by(mover), self.size);
        let orientation = Orientation::for_mover(board.size(), mover)[usize::from(turned)];
        inputs.set(kernel, board, mover, orientation);
        inputs.planes().for_each(|planes| self.planes.extend_from_slice(&planes));
        self.groups.extend(inputs.groups().flatten().map(u16::cast_signed));
    }
}

/// What a network makes of one or more [`InputBatch`]es, in the same order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OutputBatch {
    /// For each position, the mover's chance of winning.
    pub win_rates: Vec<f32>,
    /// For each cell, the policy's logit. Those of occupied cells are not read.
    pub logits: Vec<f32>,
}

impl OutputBatch {
    /// Whether there is a win rate from 0 to 1 for each position, and a finite logit for each cell.
    pub fn fits(&self, inputs: &[InputBatch]) -> bool {
        let positions: usize = inputs.iter().map(InputBatch::len).sum();
        let cells: usize = inputs.iter().map(|batch| batch.len() * batch.size.area()).sum();
        (self.win_rates.len(), self.logits.len()) == (positions, cells)
            && self.win_rates.iter().all(|win_rate| (0.0..=1.0).contains(win_rate))
            && self.logits.iter().fold(true, |all, logit| all & logit.is_finite())
    }
}

impl Evaluation {
    /// From the outputs for one position of an [`InputBatch`].
    pub(crate) fn from_outputs(
        win_rate: f32,
        logits: &[f32],
        (board, mover): (&Board, Color),
        turned: bool,
    ) -> Self {
        let size = board.size().seen_by(mover);
        let orientation = Orientation::for_mover(board.size(), mover)[usize::from(turned)];
        let mut evaluation = Self::new(win_rate);
        for cell in board.empty_cells() {
            let seen = orientation.apply(cell);
            evaluation.logits[cell.index()] = logits[seen.row() * size.width() + seen.column()];
        }
        evaluation
    }
}

impl Size {
    /// The size on which `mover` joins the top to the bottom.
    pub(crate) fn seen_by(self, mover: Color) -> Self {
        if mover == Color::White { self.transposed() } else { self }
    }
}
