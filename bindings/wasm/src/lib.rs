//! Toluene for WebAssembly: lines of JSON in, and lines of JSON out.

use std::cell::RefCell;

use toluene::engine::{Engine, Settings, StopFlag};
use toluene::service::Responder;
use wasm_bindgen::prelude::*;

/// A phone has little memory, and WebAssembly never gives any back.
const SMALL: [[&str; 3]; 2] =
    [["param_mohex", "max_memory", "256000000"], ["param_dfpn", "tt_size", "524288"]];

#[wasm_bindgen(typescript_custom_section)]
const CALLER: &str = "export interface Caller { report(line: string): void; isStopped(): boolean }";

#[wasm_bindgen]
extern "C" {
    /// Who waits for an answer.
    #[wasm_bindgen(typescript_type = "Caller")]
    pub type Caller;

    #[wasm_bindgen(method, catch)]
    fn report(this: &Caller, line: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch, js_name = isStopped)]
    fn is_stopped(this: &Caller) -> Result<bool, JsValue>;

    #[wasm_bindgen(js_namespace = console)]
    fn error(message: &str);
}

thread_local! {
    // A stop flag may be sent to another thread, and a JavaScript object may not.
    static ASKING: RefCell<Option<Caller>> = const { RefCell::new(None) };
}

#[wasm_bindgen(start)]
fn log_panics() {
    std::panic::set_hook(Box::new(|panic| error(&panic.to_string())));
}

/// An engine on the calling thread. Each call blocks until it has its answer.
#[wasm_bindgen]
pub struct Core(Responder);

#[wasm_bindgen]
impl Core {
    /// `settings` are lines such as `param_mohex max_memory 100000000`.
    ///
    /// # Errors
    /// A line is not a setting with a value in its range.
    #[wasm_bindgen(constructor)]
    pub fn new(seed: u32, settings: Vec<String>) -> Result<Core, JsError> {
        let mut all = Settings::default();
        for [group, key, value] in SMALL {
            all.set(group, key, value)?;
        }
        for line in settings {
            let [group, key, value] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                return Err(JsError::new(&format!("'{line}' is not a group, a key and a value")));
            };
            all.set(group, key, value)?;
        }
        Ok(Self(Responder::new(Engine::new(all, seed.into()))))
    }

    /// The final reply to a request. `caller` gets the partial ones, and can stop the work.
    /// So does an exception in either of its methods.
    pub fn answer(&mut self, line: &str, caller: Option<Caller>) -> String {
        ASKING.set(caller);
        let stop = StopFlag::asking(|| {
            ASKING.with_borrow(|caller| caller.iter().any(|it| it.is_stopped().unwrap_or(true)))
        });
        let reply = self.0.answer(line, &stop, |partial| {
            let line = partial.to_string();
            if ASKING.with_borrow(|caller| caller.iter().any(|it| it.report(&line).is_err())) {
                stop.raise();
            }
        });
        reply.to_string()
    }
}

/// The number that `toluene bench signature` prints.
#[wasm_bindgen]
pub fn signature() -> u32 {
    toluene::signature()
}
