//! The `--net` flag.

use std::path::PathBuf;

use crate::engine::{Network, NetworkError};

#[derive(clap::Args)]
pub struct NetworkArg {
    /// Use this network in place of the embedded one
    #[arg(long, value_name = "FILE")]
    pub net: Option<PathBuf>,
}

impl NetworkArg {
    pub fn load(&self) -> Result<Network, NetworkError> {
        self.net.as_ref().map_or_else(|| Ok(Network::builtin()), Network::load)
    }
}
