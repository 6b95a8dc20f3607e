// The review of the line that is on the board, and the drill in which one tries its mistakes again.

import { button, find, html, onClick, part, say } from "./dom.js";
import { Graph, signOf } from "./graph.js";
import { capital, chance, isCell } from "./hex.js";
import { positionText } from "./tree.js";

/** @import { App } from "./app.js" */
/** @import { Line } from "./service.js" */
/** @import { TreeNode } from "./tree.js" */

const SECONDS_TO_JUDGE = 1;
/** A try is good if it gives away less than this of the better move's win rate. */
const TOLERANCE = 0.05;

/** @param {TreeNode} node */
const isMove = ({ data }) => data.move !== undefined && data.move[1] !== "resign";

export class Reviewer {
  /** @type {AbortController | undefined} */
  #reviewing;
  #judging = new AbortController();
  /**
   * The mistakes that are still to be tried. The first is on the board.
   * @type {TreeNode[]}
   */
  #drill = [];

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const graph = new Graph(find("graph", SVGSVGElement), (index) => app.go(this.#moves()[index]));
    onClick("review", () => (this.#reviewing ? this.#reviewing.abort() : this.#review()));
    onClick("drill", () => this.#ask(this.#mistakes(find("drill-color", HTMLSelectElement).value)));
    onClick("drill-next", () => this.#ask(this.#drill.slice(1)));
    onClick("drill-stop", () => this.#ask([]));
    onClick("drill-answer", () => this.#showAnswer());
    app.on("position", () => {
      if (this.isDrilling && app.tree.current !== this.#drill[0].parent) queueMicrotask(() => this.#ask([]));
      const moves = this.#moves();
      part("reviewed").hidden = this.isDrilling || !moves.some(({ data }) => data.review);
      part("drilling").hidden = !this.isDrilling;
      find("review", HTMLButtonElement).disabled = !this.#reviewing && (moves.length === 0 || !app.engine.isReady);
      graph.show(moves.map(({ data }) => data.review), moves.indexOf(app.tree.current));
      const mistakes = this.#mistakes("").map((node) => this.#describe(node));
      part("mistakes").replaceChildren(...(mistakes.length > 0 ? mistakes : ["No mistake was found."]));
    });
  }

  get isDrilling() {
    return this.#drill.length > 0;
  }

  #moves() {
    return this.app.tree.line().filter(isMove);
  }

  /** @param {string} color The player whose mistakes they are, or nothing for both. */
  #mistakes(color) {
    return this.#moves().filter(({ data }) => data.review?.mistake && data.review.color.startsWith(color));
  }

  async #review() {
    const { app } = this;
    const { signal } = (this.#reviewing = new AbortController());
    const [line, bar] = [app.tree.line(), find("review-progress", HTMLProgressElement)];
    app.holds.add("review");
    [bar.hidden, bar.value] = [false, 0];
    say("review", "Stop");
    app.refresh();
    try {
      const moves = line.filter(isMove);
      // The engine's game begins after the last set-up, so each stretch between set-ups is a review.
      for (let left = moves.length; left > 0; ) {
        const stretch = line.slice(0, line.indexOf(moves[left - 1]) + 1);
        const reviewed = await this.#reviewEnd(stretch, signal, (share) => (bar.value = share));
        if (left === moves.length) app.remember();
        left -= Math.max(reviewed.length, 1);
        for (const [index, one] of reviewed.entries()) moves[left + index].data.review = { ...one, number: left + index + 1 };
      }
    } catch (error) {
      app.fail(error);
    }
    [this.#reviewing, bar.hidden] = [undefined, true];
    say("review", "Review this line");
    app.holds.delete("review");
    app.refresh();
  }

  /**
   * The review of the moves that follow the last set-up in `line`.
   * @param {TreeNode[]} line
   * @param {AbortSignal} signal
   * @param {(share: number) => void} onProgress
   */
  async #reviewEnd(line, signal, onProgress) {
    const { engine, tree, settings } = this.app;
    const nodes = line.map(({ data }, index) => ({ ...data, parent: Math.max(index - 1, 0) }));
    const { sgf } = await engine.ask("write", { tree: { size: tree.size, nodes, current: 0 } });
    const time = Number(find("review-time", HTMLSelectElement).value);
    const request = { position: sgf, time, swap: settings.swapRule, progress: 0.1 };
    return (await engine.ask("review", request, signal, (it) => onProgress(it.done / it.positions))).moves;
  }

  /**
   * @param {TreeNode | undefined} node
   * @param {Line} line
   */
  #showLine(node, { line }) {
    this.app.go(node);
    this.app.focus = { line };
    this.app.draw();
  }

  /** @param {TreeNode} node */
  #describe(node) {
    const { review } = node.data;
    if (!review) return "";
    const { number, color, move, loss, best, reply } = review;
    const title = `${number}. ${capital(color)} ${move}${signOf(review)} −${Math.round(100 * loss)}`;
    return html("div", {},
      button({ class: "mistake" }, () => this.app.go(node), title),
      best ? button({}, () => this.#showLine(node.parent, best), `Better: ${best.move}`) : "",
      reply ? button({}, () => this.#showLine(node, reply), `Punished by ${reply.move}`) : "");
  }

  /** @param {TreeNode[]} mistakes */
  #ask(mistakes) {
    const { app } = this;
    this.#judging.abort();
    this.#drill = mistakes;
    const review = mistakes[0]?.data.review;
    if (!review) {
      app.holds.delete("drill");
      return app.refresh();
    }
    app.holds.add("drill");
    say("drill-text", `${capital(review.color)} played ${review.move} here. Find a better move.`);
    return app.go(mistakes[0].parent);
  }

  #showAnswer() {
    const best = this.#drill[0]?.data.review?.best;
    if (!best) return;
    say("drill-text", `The engine plays ${best.move}, which gives ${chance(best)}.`);
    this.#showLine(this.app.tree.current, best);
  }

  /**
   * Says whether a move would have been good. It is not played.
   * @param {string} move
   */
  async judge(move) {
    const { app } = this;
    const { best, move: played } = this.#drill[0].data.review ?? {};
    this.#judging.abort();
    const { signal } = (this.#judging = new AbortController());
    if (!best || move === played) return say("drill-text", `${move} is the move of the game. Try again.`);
    if (move === best.move) return say("drill-text", `Right: ${move} gives ${chance(best)}.`);
    if (!isCell(move) || app.position.stones.has(move)) return say("drill-text", "That is not it. Try again.");
    say("drill-text", `Weighing ${move}…`);
    try {
      const request = { position: positionText(app.tree.current), allow: [move], time: SECONDS_TO_JUDGE };
      const [tried] = (await app.engine.ask("analyze", request, signal)).moves;
      const isGood = tried.win_rate >= best.win_rate - TOLERANCE;
      say("drill-text", `${isGood ? "Right" : "Not yet"}: ${move} gives ${chance(tried)}.`);
      this.#showLine(app.tree.current, tried);
    } catch (error) {
      app.fail(error);
    }
  }
}
