//! Links in HexWorld's notation: `#`, the size and display options, a comma, and the moves with a
//! comma at the cursor. Hexplorer and Trmph share it, and Hexata adds variations in round brackets.

mod find;
mod read;
mod unwrap;
mod write;

pub use find::find;
pub use read::read;
pub use unwrap::unwrapped;
