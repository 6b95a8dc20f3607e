//! The encoding that an SGF file names.

use std::io;

use encoding_rs::{Encoding, UTF_8};

/// The longest name of an encoding is half of this.
const MAX_NAME_BYTES: usize = 40;

/// That of the first `CA` property, or UTF-8. Decoding obeys a byte-order mark before either.
pub fn encoding(bytes: &[u8]) -> io::Result<&'static Encoding> {
    let name = (0..bytes.len()).find_map(|at| name_at(bytes, at));
    // Plain ASCII reads alike under every name, so its name need not be known.
    let Some(name) = name.filter(|_| !bytes.is_ascii()) else { return Ok(UTF_8) };
    // A file in which `CA[UTF-16]` can be found as single bytes is not in UTF-16.
    Encoding::for_label_no_replacement(name).map(Encoding::output_encoding).ok_or_else(|| {
        let name = name.escape_ascii();
        io::Error::other(format!(
            "CA[{name}] names no known encoding; try UTF-8, windows-1252, Shift_JIS or GBK"
        ))
    })
}

/// The value of a `CA` that starts here. In a comment, its closing bracket would be escaped.
fn name_at(bytes: &[u8], at: usize) -> Option<&[u8]> {
    let value = bytes[at..].strip_prefix(b"CA")?.trim_ascii_start().strip_prefix(b"[")?;
    let name = &value[..value.iter().take(MAX_NAME_BYTES).position(|&byte| byte == b']')?];
    let starts_property = matches!(bytes[..at].trim_ascii_end(), [.., b';' | b']']);
    (starts_property && !name.is_empty() && !name.ends_with(b"\\")).then_some(name)
}
