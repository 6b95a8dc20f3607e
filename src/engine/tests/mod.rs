//! The engine as a whole.

mod ponder;
mod proofs;
mod requests;

use super::*;

const EVALUATORS: [&str; 2] = ["evaluator network", "evaluator playouts"];

/// An engine with no book and ample time. `words` are settings, each followed by its value.
fn engine(words: &str) -> Engine {
    let settings = Settings::default().with("max_time 1e3 max_memory 16777216 use_book 0");
    Engine::new(settings.with(words), 1)
}
