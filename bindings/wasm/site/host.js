// What the page has from a static host: an engine in its own workers, and its own address for links.

import { say } from "./dom.js";
import { compile, inWorkers } from "./in-workers.js";

/** @import { Start } from "./app.js" */
/** @import { Transport } from "./engine.js" */

say("gone", "The engine has failed, or could not be loaded. Your work is kept here, so try reloading the page.");
say("verdict", "Loading the engine…");

/** @type {Transport} */
export const transport = await compile().then(
  (module) => inWorkers(module).transport,
  () => (_, onState) => {
    queueMicrotask(() => onState(false));
    return () => {};
  },
);

/** @type {Start} */
export const start = { run: "", record: null };

/** @param {string} link */
export const shared = (link) => new URL(new URL(link).hash, location.href).href;

// Without HTTPS there is no service worker, and the page works only while it stays open.
navigator.serviceWorker?.register("offline.js", { updateViaCache: "none" }).catch(console.warn);
