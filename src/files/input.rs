//! Reading files of bounded length.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    check_length(file.metadata()?.len(), max_bytes)?;
    read_stream(file, max_bytes)
}

pub fn read_text(path: &Path, max_bytes: u64) -> io::Result<String> {
    Ok(decode(&read_bytes(path, max_bytes)?))
}

pub fn read_stream(source: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_length(source.take(max_bytes + 1).read_to_end(&mut bytes)? as u64, max_bytes)?;
    Ok(bytes)
}

/// UTF-8, or the encoding that a byte-order mark names.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn check_length(length: u64, max_bytes: u64) -> io::Result<()> {
    if length > max_bytes {
        return Err(io::Error::other(format!("the file is larger than {max_bytes} bytes")));
    }
    Ok(())
}
