// The analysis in words: the verdict, the list of the best moves, and the settings.

import { button, find, html, part, say } from "./dom.js";
import { capital, chance, percent } from "./hex.js";
import { notable } from "./marks.js";

/** @import { LiveAnalysis } from "./analysis.js" */
/** @import { App } from "./app.js" */
/** @import { WeighedMove } from "./service.js" */

const ROWS = 5;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** @type {(app: App, live: LiveAnalysis) => string} */
function verdict({ position, tree, settings, opponent }, { found: { analysis } }) {
  const { winner } = tree;
  const turn = `${capital(position.toMove)} to move`;
  if (winner) return `${capital(winner)} has won.`;
  if (!analysis) return settings.analyse || opponent ? `${turn}.` : `${turn}. The analysis is off.`;
  if (analysis.swap_map) return "Swap map: Black's win rate after each first move. White swaps the tinted ones.";
  const advice = analysis.swap && analysis.swap.win_rate > 0.5 ? "better" : "worse";
  const swap = analysis.swap ? ` A swap is ${advice}: ${chance(analysis.swap)}.` : "";
  return `${turn}: ${chance(analysis)}.${swap}`;
}

/** @type {(live: LiveAnalysis) => string} */
function effort({ found: { analysis }, isRunning }) {
  if (!analysis || analysis.swap_map) return "";
  if (!analysis.proved) return `${COMPACT.format(analysis.simulations)} simulations`;
  if (analysis.win_rate < 0.5) return "Every stone loses. The cross holds out longest.";
  const wins = analysis.moves.filter((one) => one.proved && one.win_rate > 0.5).length;
  return `${wins} winning ${wins === 1 ? "move" : "moves"}${isRunning ? " so far" : " in all"}`;
}

/**
 * @param {App} app
 * @param {LiveAnalysis} live
 * @param {(move: string) => void} play
 */
export function attachPanel(app, live, play) {
  for (const key of /** @type {(keyof App["settings"])[]} */ (Object.keys(app.settings))) {
    const box = find(key, HTMLInputElement);
    box.addEventListener("change", () => {
      app.settings[key] = box.checked;
      app.refresh();
    });
    app.on("position", () => (box.checked = app.settings[key]));
  }

  /** @type {WeighedMove[]} */
  let listed = [];
  // The rows stay while their text changes, so that none loses the keyboard's focus.
  const rows = Array.from({ length: ROWS }, (_, rank) => {
    const cells = Array.from({ length: 4 }, () => html("span", {}));
    const row = button({}, () => play(listed[rank].move), ...cells);
    /** @param {App["focus"]} focus */
    const point = (focus) => {
      app.focus = focus;
      app.draw();
    };
    for (const event of ["pointerenter", "focus"]) {
      row.addEventListener(event, () => point({ line: listed[rank]?.line }));
    }
    for (const event of ["pointerleave", "blur"]) row.addEventListener(event, () => point({}));
    part("candidates").append(row);
    return { row, cells };
  });

  app.on("draw", () => {
    const { analysis } = live.found;
    say("verdict", verdict(app, live));
    say("effort", effort(live));
    const best = Math.max(analysis?.win_rate ?? 0, analysis?.swap?.win_rate ?? 0);
    const rate = analysis && (analysis.to_move === "black" ? best : 1 - best);
    part("balance").style.setProperty("--black", `${100 * (rate ?? 0.5)}%`);
    part("balance").classList.toggle("unknown", !analysis);
    listed = analysis?.swap_map ? analysis.moves : notable(analysis?.moves ?? []);
    for (const [rank, { row, cells }] of rows.entries()) {
      const one = listed[rank];
      row.hidden = !one;
      if (!one) continue;
      const worth = one.proved ? ["loses", "wins"][one.win_rate] : `${percent(one.win_rate)}%`;
      const texts = [one.move, worth, one.visits ? COMPACT.format(one.visits) : "", one.line.slice(1).join(" ")];
      for (const [index, cell] of cells.entries()) cell.textContent = texts[index];
      row.classList.toggle("proof", one.proved);
    }
  });
}
