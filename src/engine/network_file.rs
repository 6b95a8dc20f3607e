//! Reads a network from a file.

use std::path::{Path, PathBuf};

use crate::files::read_bytes;
use crate::net::{FileFault, Network};

const MAX_BYTES: u64 = 64 << 20;

/// Why a network could not be loaded.
///
/// ```
/// let error = toluene::engine::Network::load("missing.safetensors").err().unwrap();
/// assert!(error.to_string().starts_with("cannot load the network 'missing.safetensors'"));
/// ```
#[derive(Debug, thiserror::Error)]
#[error("cannot load the network '{}': {fault}", path.display())]
pub struct NetworkError {
    path: PathBuf,
    fault: FileFault,
}

impl Network {
    /// Reads a network that the trainer wrote.
    ///
    /// # Errors
    /// The file cannot be read, is larger than 64 MiB, or is not a network of a known version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, NetworkError> {
        let path = path.as_ref();
        read_bytes(path, MAX_BYTES)
            .map_err(FileFault::from)
            .and_then(|bytes| Self::from_bytes(&bytes))
            .map_err(|fault| NetworkError { path: path.to_owned(), fault })
    }
}
