//! Reading and writing whole files. Every file that Toluene writes goes through [`output`], which
//! holds the one rule about what may be replaced.

mod input;
mod kind;
#[cfg(feature = "save")]
mod lock;
#[cfg(feature = "save")]
mod output;

pub use input::{decode, read_bytes, read_stream, read_text};
pub use kind::FileKind;
#[cfg(feature = "save")]
pub use lock::WriteLock;
#[cfg(feature = "save")]
pub use output::{
    Draft, check_output, check_replaceable, is_same_file, temporary_beside, without_links,
    write_as, write_atomically,
};
