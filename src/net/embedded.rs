//! The networks inside the program. Each is unpacked when it is first needed.

use std::sync::OnceLock;

use super::Network;

#[derive(Clone, Copy)]
pub enum Embedded {
    Player,
    /// The player's, trained further on cheap proofs.
    Solver,
    /// An early network of the player. It is never replaced, so that a level keeps its strength.
    Levels,
}

static FILES: [&[u8]; 3] = [
    include_bytes!("../../nets/default.safetensors"),
    include_bytes!("../../nets/solver.safetensors"),
    include_bytes!("../../nets/levels.safetensors"),
];

impl Embedded {
    pub fn checksum() -> u32 {
        FILES.iter().fold(0, |sum, file| sum ^ crc32fast::hash(file))
    }

    pub fn network(self) -> Network {
        static UNPACKED: [OnceLock<Network>; FILES.len()] = [const { OnceLock::new() }; _];
        let unpack = || Network::from_bytes(FILES[self as usize]).expect("the file is sound");
        UNPACKED[self as usize].get_or_init(unpack).clone()
    }
}
