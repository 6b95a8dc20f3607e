// A game against the engine.

import { find, onClick, part, say } from "./dom.js";
import { other } from "./hex.js";
import { pathTo, positionText } from "./tree.js";

/** @import { App } from "./app.js" */
/** @import { TreeNode } from "./tree.js" */

const SECONDS_A_MOVE = 2;

export class EnginePlayer {
  #work = new AbortController();
  /**
   * The node at which the engine is choosing a move.
   * @type {TreeNode | undefined}
   */
  #thinkingAt;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    onClick("play-start", () => {
      const human = find("play-color", HTMLSelectElement).value === "white" ? "white" : "black";
      app.opponent = { color: other(human), level: Number(find("play-level", HTMLSelectElement).value) };
      app.refresh();
      this.answer();
    });
    onClick("play-stop", () => {
      app.opponent = undefined;
      app.refresh();
    });
    onClick("take-back", () => {
      const isOwn = (/** @type {TreeNode} */ { data }) => data.move && data.move[0] !== app.opponent?.color;
      app.go(pathTo(app.tree.current).findLast(isOwn)?.parent);
    });
    app.on("position", () => {
      if (!app.opponent || this.#thinkingAt !== app.tree.current) this.#stopThinking();
      // Stepping through earlier moves does not call for a reply, but the end of a line does.
      if (app.tree.current.children.length === 0) queueMicrotask(() => this.answer());
    });
    app.on("draw", () => {
      [part("play-setup").hidden, part("playing").hidden] = [Boolean(app.opponent), !app.opponent];
      if (!app.opponent) return;
      const { color, level } = app.opponent;
      say("play-text", `You are ${other(color)}, against level ${level}.${this.#thinkingAt ? " It is thinking…" : ""}`);
    });
  }

  #stopThinking() {
    this.#work.abort();
    this.#thinkingAt = undefined;
  }

  /** Whether the move on the board is the engine's to make. */
  get isToMove() {
    const { opponent, position, tree } = this.app;
    return opponent?.color === position.toMove && !tree.winner;
  }

  /** Lets the engine move, if it is its turn. */
  async answer() {
    const { app } = this;
    if (!app.opponent || !this.isToMove || !app.engine.isReady || this.#thinkingAt) return;
    const { signal } = (this.#work = new AbortController());
    this.#thinkingAt = app.tree.current;
    app.draw();
    const request = { level: app.opponent.level, swap: app.settings.swapRule, time: SECONDS_A_MOVE };
    try {
      const position = positionText(app.tree.current);
      const { move } = await app.engine.ask("move", { position, ...request }, signal);
      app.edit(() => app.tree.play(move));
      if (move === "swap-pieces") app.tell("Toluene swaps: your stone is mirrored, and is now its own.");
    } catch (error) {
      if (!signal.aborted) this.#stopThinking();
      app.fail(error);
    }
  }
}
