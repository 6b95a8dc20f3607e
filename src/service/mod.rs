//! Requests and replies in JSON, for `toluene analyze --jsonl` and the analysis board.
//!
//! [`Query`] is one request, and `answer` works it out on the calling thread. [`Service`] adds the
//! queue, the threads and cancelling. Neither knows how the lines travel, and no request can name a
//! file.

mod answer;
mod query;
mod queue;
mod records;

pub use query::Defaults;
pub use queue::{MAX_LINE_BYTES, Service};

use query::Query;

/// A reply without its `id`, or the cause of an error.
type Reply = Result<serde_json::Value, Box<dyn std::error::Error + Send + Sync>>;
