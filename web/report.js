// The page of `toluene review --html`. It has no engine, and all its data is inside it.

import { Board } from "./board.js";
import { button, find, onClick, part, say } from "./dom.js";
import { Graph, signOf } from "./graph.js";
import { isCell, other } from "./hex.js";
import { markLastMove, markLine } from "./marks.js";

/** @import { Color } from "./hex.js" */
/** @import { Review } from "./service.js" */
/**
 * The position before the first move or after one, and the words about that move.
 * @typedef {{width: number, height: number, black: string[], white: string[], standing: string | null,
 *   remark: string | null}} Step
 */

/** @type {{review: Review, conclusion: string, steps: Step[]}} */
const { review, conclusion, steps } = JSON.parse(part("data").textContent ?? "");
const { moves } = review;
const board = new Board(find("board", SVGSVGElement));
const graph = new Graph(find("graph", SVGSVGElement), (index) => show(index + 1));
let current = 0;
/** @type {"better" | "reply" | undefined} */
let shownLine;

/** @param {Step} step */
function positionAt({ width, height, black, white }) {
  /** @type {Map<string, Color>} */
  const stones = new Map();
  for (const cell of black) stones.set(cell, "black");
  for (const cell of white) stones.set(cell, "white");
  return { width, height, stones, toMove: /** @type {Color} */ ("black") };
}

/**
 * @param {number} number
 * @param {typeof shownLine} [line]
 */
function show(number, line) {
  current = Math.max(0, Math.min(moves.length, number));
  const [move, step] = [moves[current - 1], steps[current]];
  const lines = { better: move?.mistake && move.best, reply: move?.mistake && move.reply };
  shownLine = line;
  board.show(positionAt(steps[line === "better" ? current - 1 : current]));
  if (line && lines[line]) {
    markLine(board, line === "better" ? move.color : other(move.color), lines[line].line);
  } else if (move && isCell(move.move)) {
    markLastMove(board, move.move, move.color);
  }
  if (lines.better && isCell(lines.better.move) && !line) {
    board.mark(lines.better.move, "circle", { class: "best", r: 17 });
  }
  graph.show(moves, current - 1);
  say("status", move
    ? `Move ${current}: ${move.color} ${move.move}${signOf(move)}. ${step.standing} ${step.remark}`
    : "The start. Step with the buttons or the arrow keys, or tap the graph.");
  for (const [id, found] of Object.entries(lines)) {
    find(id, HTMLButtonElement).disabled = !found || !isCell(found.move);
    part(id).ariaPressed = String(id === line);
  }
  for (const one of document.querySelectorAll("[data-number]")) {
    one.ariaCurrent = String(one.getAttribute("data-number") === String(current));
  }
}

/** @type {(name: string, color: string) => string} */
const player = (name, color) => (name ? `${name} (${color})` : color);
document.title = `${player(review.black, "Black")} vs ${player(review.white, "White")}`;
say("title", document.title);
say("summary", `${review.size}. ${review.result ? `Result: ${review.result}. ` : ""}${conclusion}`);
say("note", review.comment);
for (const move of moves) {
  const attributes = { "data-number": move.number, class: move.mistake ? "mistake" : undefined };
  const go = () => show(move.number);
  part("moves").append(button(attributes, go, `${move.number}. ${move.move}${signOf(move)}`));
  if (move.mistake) {
    part("mistakes").append(button(attributes, go, `${move.number}. ${steps[move.number].remark}`));
  }
}
if (!moves.some((move) => move.mistake)) say("mistakes", "None was found.");

/** @type {[string, string, () => void][]} */
const controls = [
  ["first", "Home", () => show(0)],
  ["back", "ArrowLeft", () => show(current - 1)],
  ["forward", "ArrowRight", () => show(current + 1)],
  ["last", "End", () => show(moves.length)],
  ["better", "", () => show(current, shownLine === "better" ? undefined : "better")],
  ["reply", "", () => show(current, shownLine === "reply" ? undefined : "reply")],
];
for (const [id, , action] of controls) onClick(id, action);
addEventListener("keydown", (event) => {
  const control = controls.find(([, key]) => key === event.key);
  if (!control || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  control[2]();
});
show(0);
