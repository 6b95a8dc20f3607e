//! A file of positions with their training targets. Black is to move in each.

use std::path::{Path, PathBuf};

use half::f16;

use super::PlayedGame;
use crate::board::{Board, Cell, Color, Orientation, Size};
use crate::files::read_bytes;
use crate::net::{FileFault, TensorFile, TensorWriter};

const FORMAT: &str = "toluene-shard 1";
pub const MAX_BYTES: u64 = 2 << 30;

/// What there is to learn from one position, from the mover's view.
pub(super) struct Example {
    pub board: Board,
    pub mover: Color,
    pub win_rate: f32,
    /// Sums to 1, or is empty if no move is better than another.
    pub policy: Vec<(Cell, f32)>,
    /// The win rates of some moves.
    pub action_values: Vec<(Cell, f32)>,
    /// How many of the examples after it are the next positions of its game. None outside a game.
    pub plies_left: Option<usize>,
}

/// What made a shard. A run with the same recipe and as many games makes all of it again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    /// A checksum of all that decides the games, except their number.
    pub recipe: u32,
    pub games: u64,
}

/// Why a shard could not be loaded.
#[derive(Debug, thiserror::Error)]
#[error("cannot load the shard '{}': {fault}", path.display())]
pub struct ShardError {
    path: PathBuf,
    fault: FileFault,
}

/// Positions with their training targets.
///
/// ```
/// let shard = toluene::selfplay::Shard::load("tests/fixtures/shard-v1.safetensors")?;
/// assert!(shard.len() > 10);
/// # Ok::<(), toluene::selfplay::ShardError>(())
/// ```
#[derive(Default)]
pub struct Shard {
    /// None if the file does not say.
    pub(crate) origin: Option<Origin>,
    /// Each position's size, and where its cells start in the three lists by cell.
    places: Vec<(Size, usize)>,
    pub(super) values: Vec<f16>,
    /// Negative where it is not known.
    plies_left: Vec<i16>,
    /// 0 for an empty cell, 1 for the mover's stone and 2 for the opponent's.
    stones: Vec<u8>,
    pub(super) policy: Vec<f16>,
    /// Negative where there is none.
    pub(super) action_values: Vec<f16>,
}

impl Shard {
    /// The number of positions.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there is no position.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Adds the positions of a game.
    pub fn add(&mut self, played: &PlayedGame) {
        played.examples.iter().for_each(|example| self.push(example));
    }

    pub(super) fn place(&self, index: usize) -> (Size, usize) {
        self.places[index]
    }

    pub(super) fn board(&self, index: usize) -> Board {
        let (size, start) = self.places[index];
        let stones = size.cells().iter().zip(&self.stones[start..]).filter(|(_, code)| **code > 0);
        stones.fold(Board::new(size), |board, (cell, code)| {
            board.with(Color::BOTH[usize::from(code - 1)], cell)
        })
    }

    /// The moves that were searched at a position of a game. None if it is not known to be one.
    pub(super) fn searched_moves(&self, index: usize) -> Option<usize> {
        let (size, start) = self.places[index];
        let searched = self.action_values[start..][..size.area()].iter();
        (self.plies_left[index] >= 0).then(|| searched.filter(|it| it.is_sign_positive()).count())
    }

    /// The position of the same game after `plies` more moves, or its last one, and the colour that
    /// the present mover has there.
    pub(super) fn later(&self, index: usize, plies: usize) -> Option<(Board, Color)> {
        let plies = plies.min(self.plies_left[index].try_into().ok()?);
        Some((self.board(index + plies), Color::BOTH[plies % 2]))
    }

    fn push(&mut self, example: &Example) {
        let Example { board, mover, .. } = *example;
        let [orientation, _] = Orientation::for_mover(board.size(), mover);
        let size = board.size().seen_by(mover);
        let start = self.stones.len();
        let index = |cell| {
            let cell = orientation.apply(cell);
            start + cell.row() * size.width() + cell.column()
        };
        self.places.push((size, start));
        self.values.push(f16::from_f32(example.win_rate));
        self.plies_left.push(example.plies_left.map_or(-1, |plies| plies as i16));
        self.stones.resize(start + size.area(), 0);
        self.policy.resize(start + size.area(), f16::ZERO);
        self.action_values.resize(start + size.area(), f16::NEG_ONE);
        for (color, code) in [(mover, 1), (!mover, 2)] {
            board.stones(color).iter().for_each(|cell| self.stones[index(cell)] = code);
        }
        for &(cell, share) in &example.policy {
            self.policy[index(cell)] = f16::from_f32(share);
        }
        for &(cell, win_rate) in &example.action_values {
            self.action_values[index(cell)] = f16::from_f32(win_rate);
        }
    }

    /// Whether another game might take the file past what `load` reads.
    pub fn is_full(&self) -> bool {
        (self.stones.len() * 5 + self.len() * 6) as u64 > MAX_BYTES - (32 << 20)
    }

    /// The contents of the shard's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let sides = |(size, _): &(Size, _)| [size.width() as u8, size.height() as u8];
        let sizes: Vec<_> = self.places.iter().flat_map(sides).collect();
        let cells = &[self.stones.len()];
        let origin = self.origin.map(|it| [it.recipe.into(), it.games]);
        let writer = TensorWriter::default();
        origin
            .iter()
            .fold(writer, |writer, origin| writer.with("origin", &[2], origin))
            .with("sizes", &[self.len(), 2], &sizes)
            .with("values", &[self.len()], &self.values)
            .with("plies_left", &[self.len()], &self.plies_left)
            .with("stones", cells, &self.stones)
            .with("policy", cells, &self.policy)
            .with("action_values", cells, &self.action_values)
            .finish(FORMAT)
    }

    /// Reads a shard's file.
    ///
    /// # Errors
    /// The file cannot be read, is larger than 2 GiB, or is not a shard of a known version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ShardError> {
        let path = path.as_ref();
        let bytes = read_bytes(path, MAX_BYTES).map_err(FileFault::from);
        let shard = bytes.and_then(|bytes| Self::from_bytes(&bytes));
        shard.map_err(|fault| ShardError { path: path.to_owned(), fault })
    }

    /// Writes the shard's file, in place of any other shard of that name.
    ///
    /// # Errors
    /// The file cannot be written, or is a database, a network or a book.
    #[cfg(feature = "save")]
    pub fn save(&self, path: impl AsRef<Path>) -> std::io::Result<()> {
        crate::files::write_as(crate::files::FileKind::Shard, path.as_ref(), self.to_bytes())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, FileFault> {
        let file = TensorFile::open(bytes, FORMAT)?;
        let positions = file.rows("sizes").unwrap_or(0);
        let (mut places, mut cells) = (Vec::new(), 0);
        for &[width, height] in file.tensor::<u8>("sizes", &[positions, 2])?.as_chunks().0 {
            let size = Size::new(width.into(), height.into())
                .map_err(|error| FileFault(format!("position {}: {error}", places.len() + 1)))?;
            places.push((size, cells));
            cells += size.area();
        }
        let origin = file.tensor::<u64>("origin", &[2]).ok();
        let shard = Self {
            origin: origin.map(|it| Origin { recipe: it[0] as u32, games: it[1] }),
            places,
            values: file.tensor("values", &[positions])?,
            plies_left: match file.rows("plies_left") {
                Some(_) => file.tensor("plies_left", &[positions])?,
                None => vec![-1; positions],
            },
            stones: file.tensor("stones", &[cells])?,
            policy: file.tensor("policy", &[cells])?,
            action_values: file.tensor("action_values", &[cells])?,
        };
        // Among numbers without a sign, the order of the bits is that of the values.
        let within = |values: &[f16], mask: u16| {
            values.iter().map(|value| value.to_bits() & mask).max() <= Some(f16::ONE.to_bits())
        };
        let goes_on = |(index, &plies): (usize, &i16)| {
            let next = (shard.places.get(index + 1)).map(|it| (it.0, shard.plies_left[index + 1]));
            plies <= 0 || next == Some((shard.places[index].0.transposed(), plies - 1))
        };
        let sound = shard.stones.iter().max() <= Some(&2)
            && shard.plies_left.iter().enumerate().all(goes_on)
            && within(&shard.values, 0xffff)
            && within(&shard.policy, 0xffff)
            && within(&shard.action_values, 0x7fff);
        sound.then_some(shard).ok_or(FileFault("a stone or a target is out of range".to_owned()))
    }
}
