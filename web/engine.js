// The page's one way to the engine: requests and replies in JSON, as docs/service.md has them.

/** @import { Replies, Requests } from "./service.js" */

/**
 * Carries lines to an engine and back, over a socket or to a worker.
 * @callback Transport
 * @param {(line: string) => void} onLine
 * @param {(isReady: boolean, cause?: string) => void} onState Called whenever the engine comes or goes.
 * @returns {(line: string) => void} Sends a line.
 */

/**
 * Half a surrogate pair would make the whole line unreadable, its id included.
 * @type {(key: string, value: unknown) => unknown}
 */
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

export class Engine {
  /** @type {Map<number, (reply: any) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #send;
  isReady = false;
  /** Unlike `!isReady`, this is false while the page first connects. */
  isGone = false;

  /**
   * @param {Transport} transport
   * @param {() => void} onState
   */
  constructor(transport, onState) {
    /** @param {string} line */
    const onLine = (line) => {
      const reply = JSON.parse(line);
      this.#waiting.get(reply.id)?.(reply);
    };
    this.#send = transport(onLine, (isReady, cause) => {
      [this.isReady, this.isGone] = [isReady, !isReady];
      const error = cause ? `the engine is gone: ${cause}` : "the engine is gone";
      for (const take of [...this.#waiting.values()]) take({ error });
      onState();
    });
  }

  /**
   * The final reply. It fails with the engine's message, or with the signal's reason.
   * @template {keyof Replies} A
   * @param {A} action
   * @param {Requests[A]} fields
   * @param {AbortSignal} [signal] Cancels the request.
   * @param {(partial: any) => void} [onPartial]
   * @returns {Promise<Replies[A]>}
   */
  ask(action, fields, signal, onPartial) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (!this.isReady) throw new Error("the engine is gone");
      const id = ++this.#lastId;
      const cancel = () => {
        this.#waiting.delete(id);
        this.#send(JSON.stringify({ action: "cancel", target: id }));
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", cancel);
      this.#waiting.set(id, (reply) => {
        if (reply.partial) return onPartial?.(reply);
        this.#waiting.delete(id);
        signal?.removeEventListener("abort", cancel);
        return reply.error ? reject(new Error(reply.error)) : resolve(reply);
      });
      this.#send(JSON.stringify({ ...fields, id, action }, wellFormed));
    });
  }
}
