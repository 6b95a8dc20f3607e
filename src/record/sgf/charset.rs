//! The encoding that an SGF file names.

use encoding_rs::{Encoding, UTF_8};

/// The longest name of an encoding is half of this.
const MAX_NAME_BYTES: usize = 40;

/// That of the first `CA` property, or UTF-8. Decoding obeys a byte-order mark before either.
pub fn encoding(bytes: &[u8]) -> &'static Encoding {
    let name = (0..bytes.len()).find_map(|at| name_at(bytes, at));
    // A file in which `CA[UTF-16]` can be found as single bytes is not in UTF-16.
    name.and_then(Encoding::for_label).map_or(UTF_8, Encoding::output_encoding)
}

/// The value of a `CA` that starts here. In a comment, its closing bracket would be escaped.
fn name_at(bytes: &[u8], at: usize) -> Option<&[u8]> {
    let value = bytes[at..].strip_prefix(b"CA")?.trim_ascii_start().strip_prefix(b"[")?;
    let name = &value[..value.iter().take(MAX_NAME_BYTES).position(|&byte| byte == b']')?];
    let starts_property = matches!(bytes[..at].trim_ascii_end(), [.., b';' | b']']);
    (starts_property && !name.is_empty() && !name.ends_with(b"\\")).then_some(name)
}
