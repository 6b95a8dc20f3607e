// What is drawn on the board. No mark is told from another by its colour alone.

import { COLORS, chainOf, isCell, other, percent, placeOf } from "./hex.js";

/** @import { Board } from "./board.js" */
/** @import { Color, Position, Worth } from "./hex.js" */
/** @import { Connection, Knowledge, WeighedMove } from "./service.js" */

/** A move is not drawn if the most searched has this many times its visits. */
const NOISE = 100;

/**
 * @param {Board} board
 * @param {string} cell
 * @param {Color} color
 */
export function markLastMove(board, cell, color) {
  board.mark(cell, "circle", { class: `on-${color}`, r: 4.5 });
}

/**
 * Numbered stones for a line of play.
 * @param {Board} board
 * @param {Color} first
 * @param {string[]} moves
 */
export function markLine(board, first, moves) {
  for (const [index, cell] of moves.filter(isCell).entries()) {
    const color = index % 2 === 0 ? first : other(first);
    board.stone(cell, color, "ghost");
    board.mark(cell, "text", { class: `on-${color} number` }, String(index + 1));
  }
}

/**
 * An estimate is a number. A proof is a tick in a square, or a cross.
 * @param {Board} board
 * @param {Worth & {move: string}} one
 */
function markWorth(board, { move, win_rate, proved }) {
  if (!proved) {
    board.mark(move, "text", { class: "rate" }, String(percent(win_rate)));
  } else if (win_rate > 0.5) {
    board.mark(move, "rect", { class: "proved-win", x: -12, y: -12, width: 24, height: 24, rx: 3 });
    board.mark(move, "path", { class: "tick", d: "M-7 0l5 6 9-12" });
  } else {
    board.mark(move, "path", { class: "proved-loss", d: "M-4-4l8 8m0-8l-8 8" });
  }
}

/**
 * The moves that are worth showing.
 * @param {WeighedMove[]} moves
 */
export function notable(moves) {
  const most = Math.max(...moves.map((one) => one.visits));
  return moves.filter((one, rank) => rank === 0 || one.proved || one.visits * NOISE > most);
}

/**
 * @param {Board} board
 * @param {WeighedMove[]} moves
 */
export function markMoves(board, moves) {
  const most = Math.max(1, ...moves.map((one) => one.visits));
  for (const [rank, one] of notable(moves).entries()) {
    if (!one.proved) {
      const attention = 0.3 + 0.7 * Math.sqrt(one.visits / most);
      board.tint(one.move, "weighed", rank === 0 ? 1 : attention);
      if (rank === 0) board.mark(one.move, "circle", { class: "best", r: 17 });
    }
    markWorth(board, one);
  }
}

/**
 * @param {Board} board
 * @param {(Worth & {move: string})[]} firstMoves
 */
export function markSwapMap(board, firstMoves) {
  for (const one of firstMoves) {
    if (one.win_rate > 0.5) board.tint(one.move, "swapped");
    markWorth(board, one);
  }
}

/**
 * @param {Board} board
 * @param {Knowledge} knowledge
 */
export function markFillIn(board, { dead, captured }) {
  for (const cell of dead) board.mark(cell, "path", { class: "dead", d: "M-9-3l6-6M-7 7l14-14M3 9l6-6" });
  for (const color of COLORS) {
    for (const cell of captured[color]) board.mark(cell, "circle", { class: `captured ${color}`, r: 6 });
  }
}

/**
 * @param {Board} board
 * @param {Knowledge} knowledge
 */
export function markMustPlay(board, { must_play }) {
  for (const cell of must_play ?? []) board.tint(cell, "must-play");
}

/**
 * A line from edge to edge, along stones and through the cells that the win needs.
 * @param {Board} board
 * @param {Position} position
 * @param {Color} winner
 * @param {string[]} carrier
 */
export function markChain(board, position, winner, carrier = []) {
  const places = chainOf(position, winner, new Set(carrier))?.map(placeOf) ?? [];
  if (places.length === 0) return;
  const [right, down] = winner === "black" ? [-0.3, 0.6] : [0.6, -0.3];
  const [first, last] = [places[0], places[places.length - 1]];
  const whole = [[first[0] - right, first[1] - down], ...places, [last[0] + right, last[1] + down]];
  for (const look of ["chain-outline", "chain"]) board.path(whole, look);
}

/**
 * @param {Board} board
 * @param {Position} position
 * @param {Connection} connection
 */
export function markConnection(board, position, { winner, key, carrier, parts, pairs }) {
  for (const cell of carrier) {
    const part = parts.findIndex((cells) => cells.includes(cell));
    board.tint(cell, `carrier part-${Math.max(part, 0) % 2}`);
  }
  for (const pair of pairs) board.path(pair.map(placeOf), "pair");
  const stones = new Map(position.stones);
  if (key) stones.set(key, winner);
  markChain(board, { ...position, stones }, winner, carrier);
}
