// Puts the parts of the analysis page together, and wires the controls under the board.

import { LiveAnalysis } from "./analysis.js";
import { App } from "./app.js";
import { attachBoard } from "./board-view.js";
import { find, onClick, part, say } from "./dom.js";
import { attachFiles } from "./files.js";
import { COLORS, capital, other } from "./hex.js";
import { start, transport } from "./host.js";
import { attachKeyboard } from "./keyboard.js";
import { attachMoveList } from "./move-list.js";
import { EnginePlayer } from "./opponent.js";
import { attachPanel } from "./panel.js";
import { Reviewer } from "./review.js";
import { legalChildren, swappableStone } from "./tree.js";

const app = new App(transport, start);
const live = new LiveAnalysis(app);
const reviewer = new Reviewer(app);
const enginePlayer = new EnginePlayer(app);
const tool = find("tool", HTMLSelectElement);

/** @param {string} move */
function play(move) {
  if (reviewer.isDrilling) reviewer.judge(move);
  else if (app.tree.winner) app.tell("The game is over.");
  else if (enginePlayer.isToMove) app.tell("It is the engine's turn. Step forward, or take a move back.");
  else if (app.edit(() => app.tree.play(move))) enginePlayer.answer();
}

/** @param {string} [cell] With none, the best move is played. */
function choose(cell) {
  const { stones, toMove } = app.position;
  const best = live.found.analysis;
  const color = COLORS.find((it) => it === tool.value) ?? null;
  if (!cell) {
    if (best) play(best.swap && best.swap.win_rate > 0.5 ? "swap-pieces" : best.moves[0].move);
  } else if (tool.value !== "move") {
    app.edit(() => app.tree.setUp([cell, stones.get(cell) === color ? null : color], toMove));
  } else {
    play(app.settings.swapRule && cell === swappableStone(app.tree.current) ? "swap-pieces" : cell);
  }
}

/**
 * Each control's action, and when it can be used.
 * @type {Record<string, [() => unknown, () => unknown]>}
 */
const controls = {
  first: [() => app.go(app.tree.root), () => app.tree.current.parent],
  back: [() => app.go(app.tree.current.parent), () => app.tree.current.parent],
  forward: [() => app.go(legalChildren(app.tree.current)[0]), () => legalChildren(app.tree.current)[0]],
  last: [() => app.go(app.tree.line().at(-1)), () => legalChildren(app.tree.current)[0]],
  swap: [() => play("swap-pieces"), () => app.settings.swapRule && swappableStone(app.tree.current)],
  turn: [() => app.edit(() => app.tree.setUp(undefined, other(app.position.toMove))), () => !app.opponent],
  undo: [() => (app.opponent ? part("take-back").click() : app.undo()), () => app.canUndo],
  redo: [() => app.redo(), () => app.canRedo && !app.opponent],
  delete: [() => app.edit(() => app.tree.remove()), () => app.tree.current.parent],
  promote: [() => app.edit(() => app.tree.promote()), () => app.tree.current.parent],
  resign: [() => play("resign"), () => !enginePlayer.isToMove && !app.tree.winner],
};
for (const [id, [action, isUsable]] of Object.entries(controls)) {
  onClick(id, action);
  app.on("position", () => (find(id, HTMLButtonElement).disabled = !isUsable()));
}
part("typing").addEventListener("submit", (event) => {
  const typed = find("typed", HTMLInputElement);
  const move = typed.value.trim().toLowerCase();
  event.preventDefault();
  typed.value = "";
  if (move) play(move === "swap" ? "swap-pieces" : move);
});

attachBoard(app, live, choose);
attachPanel(app, live, play);
attachMoveList(app);
attachFiles(app);
attachKeyboard(app, choose);
app.on("draw", () => {
  const { players } = app.tree;
  const names = COLORS.filter((it) => players[it]).map((it) => `${players[it]} (${capital(it)})`);
  say("players", [names.join(" against "), players.result].filter(Boolean).join(", "));
  say("notice", app.notice || (app.isStored ? "" : "The browser cannot keep this record over a reload, so save it."));
  part("gone").hidden = !app.engine.isGone;
});
app.refresh();
