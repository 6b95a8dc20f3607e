// The page's one way to the engine: requests and replies in JSON, as docs/service.md has them.

/** @import { Color, Worth } from "./hex.js" */
/** @import { Outline } from "./tree.js" */

/**
 * Carries lines to an engine and back, over a socket or to a worker.
 * @callback Transport
 * @param {(line: string) => void} onLine
 * @param {(isReady: boolean) => void} onState Called whenever the engine comes or goes.
 * @returns {(line: string) => void} Sends a line.
 */
/** @typedef {Worth & {move: string, visits: number, line: string[]}} WeighedMove */
/**
 * @typedef {Worth & {to_move: Color, simulations: number, seconds: number, moves: WeighedMove[],
 *   swap?: Worth, swap_map?: (Worth & {move: string})[]}} Analysis
 */
/** @typedef {{dead: string[], captured: Record<Color, string[]>, must_play: string[] | null}} Knowledge */
/**
 * @typedef {{winner: Color, key: string | null, carrier: string[], parts: string[][],
 *   pairs: string[][], answers: string[][]}} Connection
 */
/** @typedef {Worth & {move: string, line: string[]}} Line */
/**
 * @typedef {{number: number, color: Color, move: string, black_win_rate: number, proved: boolean,
 *   loss: number, mistake: boolean, best: Line | null, reply: Line | null}} ReviewedMove
 */
/** @typedef {{black: string, white: string, result: string}} Players */
/** @typedef {Players & {size: string, comment: string, moves: ReviewedMove[]}} Review */
/** @typedef {Players & {tree: Outline, left_out?: string | null}} Loaded */
/**
 * @typedef {object} Replies
 * @property {Analysis} analyze
 * @property {Knowledge} knowledge
 * @property {Connection} explain
 * @property {Worth & {move: string}} move
 * @property {Review} review
 * @property {Loaded} read
 * @property {{sgf: string, link: string}} write
 */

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
    this.#send = transport(onLine, (isReady) => {
      [this.isReady, this.isGone] = [isReady, !isReady];
      for (const take of [...this.#waiting.values()]) take({ error: "the engine is gone" });
      onState();
    });
  }

  /**
   * The final reply. It fails with the engine's message, or with the signal's reason.
   * @template {keyof Replies} A
   * @param {A} action
   * @param {object} fields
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
      this.#send(JSON.stringify({ id, action, ...fields }));
    });
  }
}
