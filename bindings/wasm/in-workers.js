// The transport to engines in workers of this page.

/** @import { Transport } from "./engine.js" */
/** @import { Options } from "./index.js" */

/** These need no search, so they have a worker of their own and never wait for one. */
const RECORD_ACTIONS = ["read", "write"];

export async function compile() {
  const response = await fetch(new URL("./core_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} cannot be loaded`);
  // Compiling from the stream would need the host to know the file's type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * A worker that fails is reported as a loss of the engine, which comes back after a second.
 * @param {WebAssembly.Module} module
 * @param {Options} options
 * @returns {{transport: Transport, close: () => void}}
 */
export function inWorkers(module, { seed = Math.random() * 2 ** 32, settings = [] } = {}) {
  /** @type {Map<boolean, Worker>} */
  const workers = new Map();
  /**
   * The id of each open request, by the address of its blob.
   * @type {Map<string, unknown>}
   */
  const open = new Map();
  /** @param {string} address */
  const end = (address) => {
    URL.revokeObjectURL(address);
    open.delete(address);
  };
  /** @type {(cause: string) => void} */
  let onLoss = () => {};
  /** @param {string} cause */
  const stop = (cause) => {
    [...open.keys()].forEach(end);
    workers.forEach((worker) => worker.terminate());
    workers.clear();
    onLoss(cause);
  };

  /** @type {Transport} */
  const transport = (onLine, onState) => {
    onLoss = (cause) => onState(false, cause);
    const start = () => {
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data: { line, address } }) => {
        if (!line && open.has(address)) {
          onLine(JSON.stringify({ id: open.get(address), error: "this page's policy needs `connect-src blob:`" }));
        }
        if (address) end(address);
        if (line) onLine(line);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        stop(event.message || "its worker cannot be loaded");
        timer = setTimeout(() => onState(true), 1000);
      };
      worker.postMessage({ module, seed, settings });
      return worker;
    };
    queueMicrotask(() => onState(true));
    return (line) => {
      const { id, action, target } = JSON.parse(line);
      if (action === "cancel") return open.forEach((own, address) => own === target && end(address));
      const [isForRecords, address] = [RECORD_ACTIONS.includes(action), URL.createObjectURL(new Blob())];
      const worker = workers.get(isForRecords) ?? start();
      workers.set(isForRecords, worker);
      open.set(address, id);
      return worker.postMessage({ line, address });
    };
  };
  let timer = 0;
  const close = () => {
    clearTimeout(timer);
    stop("it was closed");
  };
  return { transport, close };
}
