// The board of the analysis page: which marks it has now, and what a pointer does on it.

import { Board, TURNS } from "./board.js";
import { find, onClick } from "./dom.js";
import { isCell, other, winnerOf } from "./hex.js";
import * as marks from "./marks.js";

/** @import { LiveAnalysis } from "./analysis.js" */
/** @import { App } from "./app.js" */

/**
 * The line that belongs to a cell: the search's, or else the answer that a proof has to it.
 * @param {App} app
 * @param {LiveAnalysis} live
 * @param {string | undefined} cell
 */
function lineAt({ position }, { found: { analysis, connection } }, cell) {
  if (connection?.winner === other(position.toMove)) {
    const pairs = connection.pairs.flatMap((pair) => [pair, pair.toReversed()]);
    const answer = [...connection.answers, ...pairs].find(([tried]) => tried === cell);
    if (answer) return answer;
  }
  const line = marks.notable(analysis?.moves ?? []).find((one) => one.move === cell)?.line;
  return line && line.length > 1 ? line : undefined;
}

/** @type {(board: Board, app: App, live: LiveAnalysis) => void} */
function draw(board, app, live) {
  const { position, settings, focus } = app;
  const { analysis, knowledge, connection } = live.found;
  const isTall = innerWidth < 600 && innerHeight > innerWidth && position.width > 9;
  board.turn = app.turn ?? TURNS[isTall ? 2 : 0];
  board.show(position);
  const [color, last = ""] = app.tree.current.data.move ?? [];
  if (color && isCell(last)) marks.markLastMove(board, last, color);
  if (focus.cell) board.tint(focus.cell, "cursor");
  const [winner, line] = [winnerOf(position), focus.line ?? lineAt(app, live, focus.cell)];
  if (line) return marks.markLine(board, position.toMove, line);
  if (winner) return marks.markChain(board, position, winner);
  if (analysis?.swap_map) return marks.markSwapMap(board, analysis.swap_map);
  if (connection && settings.connection) marks.markConnection(board, position, connection);
  if (knowledge && settings.fillIn && !(connection && settings.connection)) marks.markFillIn(board, knowledge);
  marks.markMoves(board, analysis?.moves ?? []);
  if (knowledge && settings.mustPlay && !analysis?.proved) marks.markMustPlay(board, knowledge);
}

/**
 * @param {App} app
 * @param {LiveAnalysis} live
 * @param {(cell: string) => void} choose
 */
export function attachBoard(app, live, choose) {
  const board = new Board(find("board", SVGSVGElement));
  /** @param {string | undefined} cell */
  const point = (cell) => {
    if (cell === app.focus.cell && !app.focus.line) return;
    app.focus = { cell };
    app.draw();
  };
  let isTouch = false;
  board.element.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
  board.element.addEventListener("pointermove", (event) => event.pointerType === "touch" || point(board.cellOf(event)));
  board.element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point(undefined));
  board.element.addEventListener("click", (event) => {
    const cell = board.cellOf(event);
    // A finger cannot hover, so its first tap shows a move's line and its second plays it.
    if (!cell || (isTouch && cell !== app.focus.cell && lineAt(app, live, cell))) point(cell);
    else choose(cell);
  });
  onClick("rotate", () => {
    app.turn = TURNS[(TURNS.indexOf(board.turn) + 1) % TURNS.length];
    app.refresh();
  });
  app.on("draw", () => draw(board, app, live));
  addEventListener("resize", () => app.draw());
}
