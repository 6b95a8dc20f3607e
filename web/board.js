// The board as SVG. It knows where cells lie and how to draw on them, and nothing of the game.

import { shape } from "./dom.js";
import { cellsOf, placeOf } from "./hex.js";

/** @import { Attributes } from "./dom.js" */
/** @import { Color, Position } from "./hex.js" */

/** The distance between neighbouring cells. */
const PITCH = 40;
/** How far the coloured edges and their coordinates lie from the outer cells, in cells. */
const BORDER = 1.3;
const COORDINATES = 0.98;
/** The turns of the board in degrees: flat, a wide diamond, and a tall one for a phone. */
export const TURNS = [0, -30, 60];

/** @param {number[][]} points */
const listed = (points) => points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

export class Board {
  #grid = shape("g", {});
  #below = shape("g", { class: "marks" });
  #stones = shape("g", { class: "marks" });
  #above = shape("g", { class: "marks" });
  /** The size and the turn that the grid was drawn for. */
  #drawn = "";
  #hexagon = "";
  turn = 0;

  /** @param {SVGSVGElement} element */
  constructor(element) {
    this.element = element;
    element.replaceChildren(this.#grid, this.#below, this.#stones, this.#above);
  }

  /**
   * Draws the stones, and takes away all marks.
   * @param {Position} position
   */
  show(position) {
    const wanted = [position.width, position.height, this.turn].join();
    if (this.#drawn !== wanted) this.#drawGrid(position);
    this.#drawn = wanted;
    for (const layer of [this.#below, this.#stones, this.#above]) layer.replaceChildren();
    for (const [cell, color] of position.stones) this.stone(cell, color);
  }

  /**
   * The centre of a cell, or of a place between cells.
   * @param {number[]} place A column and a row.
   */
  #point([column, row]) {
    const [x, y] = [PITCH * (column + row / 2), PITCH * row * 0.866];
    const angle = (this.turn * Math.PI) / 180;
    return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
  }

  /** @param {number[]} place */
  #at(place) {
    return `translate(${listed([this.#point(place)])})`;
  }

  /** @param {Position} position */
  #drawGrid(position) {
    const corners = [[1, 1], [-1, 2], [-2, 1], [-1, -1], [1, -2], [2, -1]];
    this.#hexagon = listed(corners.map((corner) => this.#point(corner.map((it) => it / 3))));
    const [w, h, out, cut] = [position.width - 1, position.height - 1, BORDER, BORDER / 5];
    const mid = (out + cut) / 2;
    const bands = {
      black: [[0, 0], [-mid, -mid], [-cut, -out], [w + out, -out], [w, 0]],
      white: [[0, 0], [-mid, -mid], [-out, -cut], [-out, h + out], [0, h]],
    };
    /** @type {number[][]} */
    const outline = [];
    this.#grid.replaceChildren();
    for (const [color, band] of Object.entries(bands)) {
      for (const places of [band, band.map(([column, row]) => [w - column, h - row])]) {
        const points = places.map((place) => this.#point(place));
        outline.push(...points);
        this.#grid.append(shape("polygon", { class: `edge ${color}`, points: listed(points) }));
      }
    }
    /** @type {(place: number[], text: string, color: Color) => void} */
    const label = (place, text, color) =>
      this.#grid.append(shape("text", { class: `on-${color} name`, transform: this.#at(place) }, text));
    for (const cell of cellsOf(position)) {
      const [column, row] = placeOf(cell);
      const transform = this.#at([column, row]);
      this.#grid.append(shape("polygon", { "data-cell": cell, points: this.#hexagon, transform }));
      for (const side of row === 0 ? [-COORDINATES, h + COORDINATES] : []) {
        label([column, side], cell.charAt(0), "black");
      }
      for (const side of column === 0 ? [-COORDINATES, w + COORDINATES] : []) {
        label([side, row], cell.slice(1), "white");
      }
    }
    const [left, top] = [0, 1].map((axis) => Math.min(...outline.map((it) => it[axis])) - 2);
    const [right, bottom] = [0, 1].map((axis) => Math.max(...outline.map((it) => it[axis])) + 2);
    this.element.setAttribute("viewBox", [left, top, right - left, bottom - top].join(" "));
  }

  /**
   * @param {string} cell
   * @param {Color} color
   * @param {string} look
   */
  stone(cell, color, look = "stone") {
    const attributes = { class: `${look} ${color}`, r: 16.5, "data-at": cell };
    this.#stones.append(shape("circle", { ...attributes, transform: this.#at(placeOf(cell)) }));
  }

  /**
   * Colours a cell, below any stone.
   * @param {string} cell
   * @param {string} look
   * @param {number} opacity
   */
  tint(cell, look, opacity = 1) {
    const attributes = { class: look, points: this.#hexagon, opacity, "data-at": cell };
    this.#below.append(shape("polygon", { ...attributes, transform: this.#at(placeOf(cell)) }));
  }

  /**
   * Draws around the centre of a cell, above any stone.
   * @param {string} cell
   * @param {string} tag
   * @param {Attributes} attributes
   * @param {string} text
   */
  mark(cell, tag, attributes, text = "") {
    const transform = this.#at(placeOf(cell));
    this.#above.append(shape(tag, { ...attributes, "data-at": cell, transform }, text));
  }

  /**
   * A line through places, each a column and a row.
   * @param {number[][]} places
   * @param {string} look
   */
  path(places, look) {
    const points = listed(places.map((place) => this.#point(place)));
    this.#above.append(shape("polyline", { class: look, points }));
  }

  /**
   * The cell under a pointer.
   * @param {Event} event
   */
  cellOf({ target }) {
    return (target instanceof SVGElement && target.dataset.cell) || undefined;
  }
}
