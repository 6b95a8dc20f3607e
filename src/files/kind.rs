//! What a file holds, told from its first bytes and never from its name.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::decode;

/// Enough for a safetensors file's metadata, and for the comments above a text file's header.
const HEAD_BYTES: u64 = 64 << 10;
const ERROR_LOCK_VIOLATION: i32 = 33;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Missing,
    Empty,
    Database,
    Export,
    Network,
    Shard,
    Book,
    Patterns,
    Certificate,
    /// Records, pictures, pages, and whatever Toluene does not know.
    Other,
}

impl FileKind {
    /// The first bytes of an export of proofs.
    pub const EXPORT_MAGIC: &[u8] = b"toluene proofs\n\0";

    pub fn of(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::Missing),
            Err(error) => return Err(error),
            Ok(metadata) if !metadata.is_file() => return Ok(Self::Other),
            Ok(_) => {}
        }
        let mut head = Vec::new();
        match File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head) {
            // Windows lets nobody read a database while its writer has it locked.
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(ERROR_LOCK_VIOLATION) => {
                Ok(Self::Database)
            }
            read => read.map(|_| Self::of_head(&head)),
        }
    }

    fn of_head(head: &[u8]) -> Self {
        let text = decode(head).to_ascii_lowercase();
        let lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
        let mut words = lines.flat_map(str::split_whitespace);
        match (head, words.next(), words.next()) {
            ([], ..) => Self::Empty,
            ([b'r', b'e', b'd', b'b', ..], ..) => Self::Database,
            _ if head.starts_with(Self::EXPORT_MAGIC) => Self::Export,
            // A safetensors file opens with the length of its JSON header, in eight bytes.
            ([_, _, _, _, 0, 0, 0, 0, b'{', ..], ..) if text.contains("toluene-shard") => {
                Self::Shard
            }
            ([_, _, _, _, 0, 0, 0, 0, b'{', ..], ..) => Self::Network,
            (_, Some("toluene-book"), _) => Self::Book,
            (_, Some("toluene-certificate"), _) => Self::Certificate,
            (_, Some("toluene"), Some("patterns")) => Self::Patterns,
            _ => Self::Other,
        }
    }

    /// The name of a kind that only its own kind may replace, since it took long to make.
    pub(super) fn protected_name(self) -> Option<&'static str> {
        match self {
            Self::Missing | Self::Empty | Self::Other => None,
            Self::Database => Some("a database"),
            Self::Export => Some("an export of proofs"),
            Self::Network => Some("a network"),
            Self::Shard => Some("a shard"),
            Self::Book => Some("a book"),
            Self::Patterns => Some("a file of patterns"),
            Self::Certificate => Some("a certificate"),
        }
    }
}
