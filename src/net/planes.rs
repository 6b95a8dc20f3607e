//! The network's inputs: twenty numbers from 0 to 127 for each cell.

use super::Kernel;
use super::frame::{Frame, SLOTS, Stone};
use super::kernels::MAX_ACTIVATION;
use super::playouts::{PLAYOUTS, Playouts};
use crate::board::{Board, Color, Orientation};

pub const PLANES: usize = 20;
/// The first of the two planes that mark the mover's bridges and the opponent's.
const BRIDGE_PLANE: usize = 5;
/// The planes that tell who controls a cell: the stones, and the chains to the edges.
pub const CONTROL_PLANES: [usize; 8] = [0, 1, 7, 8, 9, 10, 11, 12];

pub struct Inputs {
    pub(super) frame: Frame,
    pub(super) playouts: Playouts,
    /// By slot; zero in the ring.
    pub(super) planes: Vec<[u8; PLANES]>,
}

impl Inputs {
    pub fn new() -> Self {
        Self { frame: Frame::new(), playouts: Playouts::new(), planes: Vec::new() }
    }

    pub fn set(&mut self, kernel: Kernel, board: &Board, mover: Color, orientation: Orientation) {
        self.frame.set(board, mover, orientation);
        kernel.vectorise(
            #[inline(always)]
            || self.playouts.run(&self.frame),
        );
        self.fill_planes();
    }

    /// Cell by cell, row by row.
    pub fn planes(&self) -> impl Iterator<Item = [u8; PLANES]> {
        self.frame.slots.iter().map(|&slot| self.planes[usize::from(slot)])
    }

    /// For each cell, a number for its chain and one for its bridged group; zero if it is empty.
    pub fn groups(&self) -> impl Iterator<Item = [u16; 2]> {
        let mut by_slot = [[0; 2]; SLOTS];
        for (kind, groups) in self.frame.groups.iter().enumerate() {
            for &(slot, group) in groups {
                by_slot[usize::from(slot)][kind] = group;
            }
        }
        self.frame.slots.iter().map(move |&slot| by_slot[usize::from(slot)])
    }

    fn fill_planes(&mut self) {
        let Self { frame, playouts, planes } = self;
        let (width, height) = (frame.size.width(), frame.size.height());
        planes.clear();
        planes.resize(frame.stride() * (height + 2), [0; _]);
        let flag = |set: bool| u8::from(set) * MAX_ACTIVATION;
        let share = |count: u16| (u32::from(count) * u32::from(MAX_ACTIVATION) / PLAYOUTS) as u8;
        let depth = |at: usize, side: usize| (at.min(side - 1 - at) * 14) as u8;
        let most_decisive = playouts.touches.iter().map(|cell| cell.decisive).fold(1, u16::max);
        let relative = f32::from(MAX_ACTIVATION) / f32::from(most_decisive);
        for (row, touches) in playouts.touches.chunks(width).enumerate() {
            for (column, touches) in touches.iter().enumerate() {
                let slot = (row + 1) * frame.stride() + column + 1;
                let stone = frame.stones[slot];
                let decisive = f32::from(touches.decisive);
                planes[slot] = [
                    flag(stone == Stone::Own),
                    flag(stone == Stone::Enemy),
                    flag(stone == Stone::None),
                    flag(depth(row, height) == 0),
                    flag(depth(column, width) == 0),
                    0,
                    0,
                    share(touches.edges[0]),
                    share(touches.edges[1]),
                    share(touches.edges[2]),
                    share(touches.edges[3]),
                    share(touches.sides[0]),
                    share(touches.sides[1]),
                    ((decisive / PLAYOUTS as f32).sqrt() * f32::from(MAX_ACTIVATION)) as u8,
                    (decisive * relative) as u8,
                    share(playouts.wins),
                    depth(row, height),
                    depth(column, width),
                    height as u8 * 6,
                    width as u8 * 6,
                ];
            }
        }
        for bridge in &frame.bridges {
            for slot in bridge.carrier {
                planes[slot][BRIDGE_PLANE + usize::from(bridge.owner == Stone::Enemy)] =
                    MAX_ACTIVATION;
            }
        }
    }
}
