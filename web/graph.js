// The graph of Black's win rate along a game.

import { shape } from "./dom.js";

/** @import { ReviewedMove } from "./service.js" */

const MARGIN = 7;

export class Graph {
  /** @type {(ReviewedMove | undefined)[]} */
  #moves = [];
  #current = -1;

  /**
   * @param {SVGSVGElement} element
   * @param {(index: number) => void} onPick Gets the move that was clicked, or dragged to.
   */
  constructor(element, onPick) {
    this.element = element;
    /** @param {PointerEvent} event */
    const pick = (event) => {
      const { left, width } = element.getBoundingClientRect();
      const last = this.#moves.length - 1;
      const index = Math.round(((event.clientX - left - MARGIN) / (width - 2 * MARGIN)) * last);
      if (event.buttons && last >= 0) onPick(Math.max(0, Math.min(last, index)));
    };
    element.addEventListener("pointerdown", pick);
    element.addEventListener("pointermove", pick);
    new ResizeObserver(() => this.show(this.#moves, this.#current)).observe(element);
  }

  /**
   * @param {(ReviewedMove | undefined)[]} moves Those without a review are left out.
   * @param {number} current The index of the move to mark.
   */
  show(moves, current) {
    [this.#moves, this.#current] = [moves, current];
    const { width, height } = this.element.getBoundingClientRect();
    /** @param {number} index */
    const across = (index) => MARGIN + ((width - 2 * MARGIN) * index) / Math.max(moves.length - 1, 1);
    /** @param {number} winRate */
    const down = (winRate) => MARGIN + (height - 3 * MARGIN) * (1 - winRate);
    const points = moves.flatMap((move, index) =>
      move ? [{ x: across(index), y: down(move.black_win_rate), move }] : []);
    this.element.replaceChildren();
    if (points.length === 0) return;
    const outline = points.map(({ x, y }) => `${x},${y}`).join(" ");
    const area = `${points[0].x},${height} ${outline} ${points[points.length - 1].x},${height}`;
    const [x, step] = [across(current), across(1) - across(0)];
    this.element.append(
      shape("polygon", { class: "area", points: area }),
      shape("line", { class: "half", x2: width, y1: down(0.5), y2: down(0.5) }),
      shape("line", { class: "now", x1: x, x2: x, y2: current < 0 ? 0 : height }),
    );
    for (const { x, y, move } of points) {
      const bar = { class: "is-proved", x: x - step / 2, y: height - 5, width: step, height: 5 };
      if (move.proved) this.element.append(shape("rect", bar));
      if (move.mistake) this.element.append(shape("circle", { class: "slip", cx: x, cy: y, r: 4.5 }));
    }
  }
}

/**
 * "?" for a mistake, and "??" for one that loses thirty points.
 * @param {ReviewedMove | undefined} move
 */
export function signOf(move) {
  if (!move?.mistake) return "";
  return move.loss >= 0.3 ? "??" : "?";
}
