// The package's entry. index.d.ts describes it.

import { Engine } from "./engine.js";
import { compile, inWorkers } from "./in-workers.js";

/** @import { Call, Options, Toluene } from "./index.d.ts" */
/** @import { Replies } from "./service.js" */

/** @type {(options?: Options) => Promise<Toluene>} */
export async function start(options) {
  const { transport, close } = inWorkers(await compile(), options);
  /** @type {Engine} */
  const engine = await new Promise((resolve) => {
    const made = new Engine(transport, () => resolve(made));
  });
  // A first request shows whether the worker starts, with these settings.
  await engine.ask("knowledge", { position: "", size: 1 }).catch((error) => {
    close();
    throw error;
  });
  /** @type {<A extends keyof Replies, Progress>(action: A) => Call<A, Progress>} */
  const call = (action) => (request, { signal, onProgress } = {}) => engine.ask(action, request, signal, onProgress);
  return {
    analyze: call("analyze"),
    move: call("move"),
    solve: call("solve"),
    review: call("review"),
    explain: call("explain"),
    knowledge: call("knowledge"),
    read: call("read"),
    write: call("write"),
    close,
  };
}
