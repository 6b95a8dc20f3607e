//! How the core learns that it must stop, without knowing why.

/// Work that may take long asks this often, and returns early once the answer is yes.
///
/// A driver answers from its flags and its clock, as `Control` does.
pub trait Stop: Sync {
    fn should_stop(&self) -> bool;
}

/// Lets work run to its end.
pub struct Never;

impl Stop for Never {
    fn should_stop(&self) -> bool {
        false
    }
}
