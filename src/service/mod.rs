//! Requests and replies in JSON, as `docs/service.md` describes them.
//!
//! A [`Responder`] works out one request after another on the calling thread. It does not know how
//! the lines travel, and no request can name a file.

// `queue` adds the threads and cancelling, for `toluene analyze --jsonl` and the analysis board.

mod answer;
mod query;
#[cfg(feature = "cli")]
mod queue;
mod records;
mod responder;

pub(crate) use query::Defaults;
#[cfg(feature = "cli")]
pub(crate) use queue::{MAX_LINE_BYTES, Service};
pub use responder::Responder;

use query::Query;

/// A reply without its `id`, or the cause of an error.
type Reply = Result<serde_json::Value, Box<dyn std::error::Error + Send + Sync>>;
