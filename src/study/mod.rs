//! Studying a game: the best moves of a position, the review of a game and the explanation of a
//! win, each as text, pictures and files for other programs.
//!
//! Invariant: whatever is worded as a proof or a strategy is true, and an estimate never looks like
//! a proof. Text from a record is escaped for whichever format it is written into.

mod analysis;
mod every_win;
mod explain;
mod page;
mod position_study;
mod review;
mod svg_board;
mod swap;
mod text_board;
mod wording;

pub use analysis::BestMoves;
pub(crate) use every_win::find_every_win;
pub use explain::{ExplainError, ExplainRequest, Explanation, Strategy};
pub(crate) use position_study::PositionStudy;
pub use review::{Line, Review, ReviewError, ReviewRequest, ReviewedMove};
pub use svg_board::board_svg;
pub(crate) use text_board::TextBoard;
pub(crate) use wording::{chance, rounded, spaced, strings};
