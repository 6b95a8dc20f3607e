// Cells, positions and chains.

/** @typedef {"black" | "white"} Color */
/**
 * @typedef {object} Position
 * @property {number} width
 * @property {number} height
 * @property {Map<string, Color>} stones By the name of the cell.
 * @property {Color} toMove
 */
/**
 * A win rate from 0 to 1, which is an estimate unless it is proved.
 * @typedef {{win_rate: number, proved: boolean}} Worth
 */

/** @type {Color[]} */
export const COLORS = ["black", "white"];
const STEPS = [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]];

/** @type {(color: Color) => Color} */
export const other = (color) => (color === "black" ? "white" : "black");

/** @param {string} word */
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/** @type {(column: number, row: number) => string} */
export const cellAt = (column, row) => String.fromCharCode(97 + column) + String(row + 1);

/** @type {(cell: string) => [number, number]} */
export const placeOf = (cell) => [cell.charCodeAt(0) - 97, Number(cell.slice(1)) - 1];

/** @param {string} move */
export const isCell = (move) => /^[a-s][1-9]\d?$/.test(move);

/** @type {(position: Position, column: number, row: number) => boolean} */
export const isOnBoard = ({ width, height }, column, row) =>
  column >= 0 && row >= 0 && column < width && row < height;

/** @param {Position} position */
export function cellsOf({ width, height }) {
  return Array.from({ length: width * height }, (_, index) =>
    cellAt(index % width, Math.floor(index / width)));
}

/**
 * A chain of `color` from edge to edge that needs the fewest of the `open` cells, if there is one.
 * @param {Position} position
 * @param {Color} color
 * @param {Set<string>} open
 */
export function chainOf(position, color, open = new Set()) {
  const axis = color === "black" ? 1 : 0;
  const last = (color === "black" ? position.height : position.width) - 1;
  /** @type {Map<string, string | undefined>} */
  const cameFrom = new Map();
  // Stones are free, so each round floods through them before it takes one more open cell.
  /** @type {string[][]} */
  const rounds = [[]];
  /** @type {(cell: string, from: string | undefined, round: number) => void} */
  const reach = (cell, from, round) => {
    const stone = position.stones.get(cell);
    if (cameFrom.has(cell) || (stone ? stone !== color : !open.has(cell))) return;
    cameFrom.set(cell, from);
    (rounds[stone ? round : round + 1] ??= []).push(cell);
  };
  for (const cell of cellsOf(position)) {
    if (placeOf(cell)[axis] === 0) reach(cell, undefined, 0);
  }
  for (const [round, cells] of rounds.entries()) {
    for (const cell of cells) {
      const [column, row] = placeOf(cell);
      if ([column, row][axis] === last) {
        const chain = [cell];
        for (let from = cameFrom.get(cell); from; from = cameFrom.get(from)) chain.unshift(from);
        return chain;
      }
      for (const [right, down] of STEPS) {
        if (isOnBoard(position, column + right, row + down)) {
          reach(cellAt(column + right, row + down), cell, round);
        }
      }
    }
  }
  return undefined;
}

/** @param {Position} position */
export const winnerOf = (position) => COLORS.find((color) => chainOf(position, color));

/**
 * An estimate is never rounded to 0 or 100, which would read as a proof.
 * @param {number} winRate
 */
export const percent = (winRate) => Math.min(99, Math.max(1, Math.round(100 * winRate)));

/** @param {Worth} worth */
export function chance({ win_rate, proved }) {
  if (proved) return win_rate > 0.5 ? "a proved win" : "a proved loss";
  return `${percent(win_rate)}%`;
}
