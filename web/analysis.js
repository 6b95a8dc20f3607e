// The live analysis. It follows the position, and asks the engine for one thing after another.

import { winnerOf } from "./hex.js";
import { positionText } from "./tree.js";

/** @import { App } from "./app.js" */
/** @import { Analysis, Connection, Knowledge } from "./service.js" */

// In seconds. A short search comes first, so that the board has numbers before any slower work.
const GLANCE = 0.05;
const KNOWLEDGE = 1;
const SWAP_MAP = 5;
const EXPLANATION = 2;
const ENDLESS = 1e6;
const PROGRESS = 0.25;
/** After this long the numbers change slowly, and each drawing takes time from the search. */
const SETTLED = 2;
const MAX_CELLS = 361;

export class LiveAnalysis {
  /** @type {{analysis?: Analysis, knowledge?: Knowledge, connection?: Connection}} */
  found = {};
  isRunning = false;
  #work = new AbortController();
  /** The question that is being answered, so that a refresh with the same one loses nothing. */
  #asked = "";

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    app.on("position", () => this.#follow());
  }

  #follow() {
    const { app } = this;
    const isWanted = app.settings.analyse && app.engine.isReady && !document.hidden
      && app.holds.size === 0 && !app.opponent && !winnerOf(app.position);
    const question = { position: positionText(app.tree.current), swap: app.settings.swapRule };
    const asked = isWanted ? JSON.stringify(question) : "";
    if (asked === this.#asked) return;
    this.#work.abort();
    [this.#asked, this.found, this.isRunning] = [asked, {}, isWanted];
    if (!isWanted) return;
    const { signal } = (this.#work = new AbortController());
    this.#run(question, signal).catch((error) => app.engine.isReady && app.fail(error)).finally(() => {
      if (!signal.aborted) this.isRunning = false;
      app.draw();
    });
  }

  /**
   * @param {{position: string, swap: boolean}} question
   * @param {AbortSignal} signal
   */
  async #run({ position, swap }, signal) {
    const { app, found } = this;
    /** @param {Analysis} analysis */
    const take = (analysis) => {
      // Only a final reply values the swap, so the last value stands meanwhile.
      found.analysis = { swap: found.analysis?.swap, ...analysis };
      app.draw();
      return analysis;
    };
    let reports = 0;
    /** @param {Analysis} report */
    const follow = (report) => {
      if (report.proved || ++reports * PROGRESS <= SETTLED || (reports * PROGRESS) % 1 === 0) take(report);
    };
    /** @param {object} limits */
    const analyse = async (limits) =>
      take(await app.engine.ask("analyze", { position, swap, moves: MAX_CELLS, ...limits }, signal, follow));
    // The overlays can do without work that runs out of time.
    const skip = () => void signal.throwIfAborted();

    let analysis = await analyse({ time: GLANCE });
    if (analysis.swap_map) return void (await analyse({ time: SWAP_MAP }));
    found.knowledge = await app.engine.ask("knowledge", { position, time: KNOWLEDGE }, signal).catch(skip);
    app.draw();
    if (!analysis.proved) analysis = await analyse({ time: ENDLESS, progress: PROGRESS });
    if (!analysis.proved) return;
    found.connection = await app.engine.ask("explain", { position, time: EXPLANATION }, signal).catch(skip);
    app.draw();
    if (analysis.win_rate > 0.5) await analyse({ time: ENDLESS, progress: PROGRESS, all_wins: true });
  }
}
