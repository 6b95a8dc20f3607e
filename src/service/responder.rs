//! One engine that answers lines of JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::answer::Answer;
use super::{Defaults, Query, Reply};
use crate::control::StopFlag;
use crate::engine::Engine;

/// An engine that answers requests in JSON, and keeps its tree and its proofs between them.
///
/// ```
/// use toluene::engine::{Engine, Settings, StopFlag};
/// use toluene::service::Responder;
///
/// let mut responder = Responder::new(Engine::new(Settings::default(), 1));
/// let request = r#"{"action": "solve", "position": "b1", "size": 6}"#;
/// let reply = responder.answer(request, &StopFlag::new(), |_| ());
/// assert_eq!(reply["winner"], "white");
/// ```
pub struct Responder {
    pub(super) engine: Engine,
    pub(super) defaults: Defaults,
}

impl Responder {
    /// A request that says nothing else gets five seconds, and the engine's threads and rules.
    pub fn new(engine: Engine) -> Self {
        let settings = engine.settings();
        let defaults = Defaults {
            time: Duration::from_secs(5),
            moves: 5,
            swap: settings.game.allow_swap,
            threads: settings.search.cpu.num_threads,
            threads_when_counted: 1,
        };
        Self { engine, defaults }
    }

    /// The final reply to `line`, which has an `error` if the request is bad. `report` takes the
    /// partial replies. Raising `stop` takes the place of the action `cancel`.
    pub fn answer(&mut self, line: &str, stop: &StopFlag, mut report: impl FnMut(Value)) -> Value {
        let mut id = Value::Null;
        let reply = Query::parse(line, &mut id).and_then(|query| {
            self.reply(&query, stop, &mut |partial| report(partial_reply(partial, id.clone())))
        });
        final_reply(reply, id, stop)
    }

    pub(super) fn reply(
        &mut self,
        query: &Query,
        stop: &StopFlag,
        report: &mut dyn FnMut(Value),
    ) -> Reply {
        Answer { query, engine: &mut self.engine, defaults: &self.defaults, stop, report }.reply()
    }
}

pub(super) fn partial_reply(mut report: Value, id: Value) -> Value {
    report["partial"] = true.into();
    addressed(report, id)
}

pub(super) fn final_reply(reply: Reply, id: Value, stop: &StopFlag) -> Value {
    let reply = if stop.is_raised() {
        let mut reply = reply.unwrap_or(json!({}));
        reply["cancelled"] = true.into();
        reply
    } else {
        reply.unwrap_or_else(|error| json!({ "error": error.to_string() }))
    };
    addressed(reply, id)
}

fn addressed(mut reply: Value, id: Value) -> Value {
    (reply["version"], reply["id"]) = (1.into(), id);
    reply
}
