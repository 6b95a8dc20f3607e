//! The one wording for a stored file whose version this Toluene cannot read.

/// Why version `found` is refused, when `newest` is the latest that is read. The file may be
/// whole, so nothing here suggests deleting it.
pub fn refusal(found: u32, newest: u32) -> String {
    if found > newest {
        format!(
            "the file has format {found}, and this Toluene reads up to format {newest}; \
             keep the file, and use a newer Toluene"
        )
    } else {
        format!("the file has format {found}, and Toluene's formats begin at 1")
    }
}
