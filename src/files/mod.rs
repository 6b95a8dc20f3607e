//! Reading and writing whole files. Every file that Toluene writes goes through [`output`], which
//! holds the one rule about what may be replaced.

mod input;
mod kind;
mod lock;
mod output;

pub use input::{decode, read_bytes, read_stream, read_text};
pub use kind::FileKind;
pub use lock::WriteLock;
pub use output::{
    Draft, check_output, check_replaceable, is_same_file, temporary_beside, without_links,
    write_as, write_atomically,
};
