//! A network's weights, and how they are read from the bytes of a file.

use std::sync::Arc;

use super::file::{FileFault, TensorFile};
use super::kernels::GROUP;
use super::layers::{Convolution, Dense, Floats, Rounding, floats, grouped};
use super::planes::PLANES;
use super::{Embedded, Inference, KernelChoice};
use crate::board::{Board, Cell, Color};

const MAX_CHANNELS: usize = 512;

/// A policy and value network for boards of every size. Clones share the weights.
///
/// ```
/// use toluene::engine::{Engine, Network, Settings};
///
/// let mut engine = Engine::new(Settings::default(), 1);
/// engine.set_network(Network::load("nets/levels.safetensors")?);
/// # Ok::<(), toluene::engine::NetworkError>(())
/// ```
#[derive(Clone)]
pub struct Network(pub(super) Arc<Weights>);

pub(super) struct Weights {
    pub channels: usize,
    pub stem: Convolution,
    pub blocks: Vec<Block>,
    pub policy: Vec<Floats>,
    /// Zeros if the file has no optimistic policy.
    pub hope: Vec<Floats>,
    pub value_hidden: Dense,
    pub value: Output,
    pub error: Option<ErrorHead>,
}

/// The last layer of a head that gives one logit.
pub(super) struct Output {
    pub weights: Vec<Floats>,
    pub bias: f32,
}

/// It reads the value's hidden units, and then its own.
pub(super) struct ErrorHead {
    pub hidden: Dense,
    pub output: Output,
}

pub(super) struct Block {
    pub first: Convolution,
    /// In every second block: from the whole board's means and maxima to a bias.
    pub pool: Option<Dense>,
    pub second: Convolution,
}

impl Network {
    /// The `format` in the metadata of a network's file.
    pub const FORMAT: &str = "toluene-network 1";
    /// The hidden units of the value head.
    pub const VALUE_UNITS: usize = 64;
    /// The hidden units of the head that predicts the value's error.
    pub const ERROR_UNITS: usize = 32;
    /// Channels come in multiples of this. The stones of a group share the maxima of the first so many.
    pub const GROUP_CHANNELS: usize = GROUP;

    /// The player's network that is embedded in the program.
    pub fn builtin() -> Self {
        Embedded::Player.network()
    }

    /// The mover's win rate and the policy over the empty cells, with no search and no fill-in.
    ///
    /// ```
    /// use toluene::board::{Board, Color, Size};
    ///
    /// let board = Board::new(Size::square(9)?);
    /// let (win_rate, policy) = toluene::engine::Network::builtin().evaluate(&board, Color::Black);
    /// assert!(win_rate > 0.5 && policy.len() == 81);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&self, board: &Board, mover: Color) -> (f32, Vec<(Cell, f32)>) {
        let (mut inference, mut policy) =
            (Inference::new(KernelChoice::NoAmx.kernel()), Vec::new());
        let evaluation = inference.evaluate(self, board, mover, false);
        evaluation.priors(board.empty_cells(), 1.0, &mut policy);
        (evaluation.win_rate, policy)
    }

    /// The channels, and the residual blocks.
    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.0.channels, self.0.blocks.len())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, FileFault> {
        let file = &TensorFile::open(bytes, Self::FORMAT)?;
        let channels = file.rows("stem.weight").unwrap_or(GROUP);
        if !channels.is_multiple_of(GROUP) || !(1..=MAX_CHANNELS).contains(&channels) {
            let expected = format!("a multiple of {GROUP} up to {MAX_CHANNELS}");
            return Err(FileFault(format!("it has {channels} channels, not {expected}")));
        }
        let block = |index: usize| {
            let name = |layer| format!("blocks.{index}.{layer}");
            let pool = || Dense::read(file, &name("pool"), 2 * channels, channels);
            let convolution = |layer| {
                Convolution::read(file, &name(layer), channels, channels, Rounding::Coupled)
            };
            Ok(Block {
                first: convolution("first")?,
                pool: (index % 2 == 1).then(pool).transpose()?,
                second: convolution("second")?,
            })
        };
        let output = |name: &str, inputs| -> Result<_, FileFault> {
            let weights = grouped(file, &format!("{name}.weight"), &[1, inputs])?;
            Ok(Output { weights, bias: floats(file, &format!("{name}.bias"), &[1])?[0] })
        };
        let error_head = |_| -> Result<_, FileFault> {
            Ok(ErrorHead {
                hidden: Dense::read(file, "error_hidden", 2 * channels, Self::ERROR_UNITS)?,
                output: output("error", Self::VALUE_UNITS + Self::ERROR_UNITS)?,
            })
        };
        let exists = |index: &usize| file.rows(&format!("blocks.{index}.first.weight")).is_some();
        Ok(Self(Arc::new(Weights {
            channels,
            stem: Convolution::read(file, "stem", PLANES, channels, Rounding::Finest)?,
            blocks: (0..).take_while(exists).map(block).collect::<Result<_, FileFault>>()?,
            policy: grouped(file, "policy.weight", &[1, channels])?,
            hope: match file.rows("hope.weight") {
                Some(_) => grouped(file, "hope.weight", &[1, channels])?,
                None => vec![[0.0; _]; channels / GROUP],
            },
            value_hidden: Dense::read(file, "value_hidden", 2 * channels, Self::VALUE_UNITS)?,
            value: output("value", Self::VALUE_UNITS)?,
            error: file.rows("error.weight").map(error_head).transpose()?,
        })))
    }
}
