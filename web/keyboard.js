// The keys. Each presses one of the page's controls, or moves a cursor on the board.

import { part } from "./dom.js";
import { cellAt, isOnBoard, placeOf } from "./hex.js";
import { legalChildren, pathTo } from "./tree.js";

/** @import { App } from "./app.js" */

/** @type {Record<string, string | undefined>} */
const CONTROLS = {
  Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", Delete: "delete",
  a: "analyse", s: "swap", r: "rotate", m: "promote", n: "new", o: "open", l: "link", "?": "help",
};
/** @type {Record<string, [number, number] | undefined>} */
const CURSOR_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(app: App, step: [number, number]) => void} */
function moveCursor(app, [right, down]) {
  const { position, focus } = app;
  const centre = [position.width, position.height].map((side) => Math.floor(side / 2));
  const [column, row] = focus.cell ? placeOf(focus.cell).map((it, axis) => it + [right, down][axis]) : centre;
  if (!isOnBoard(position, column, row)) return;
  // Enter goes to the board only while no control has the focus.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  app.focus = { cell: cellAt(column, row) };
  part("cursor").textContent = `${app.focus.cell}, ${position.stones.get(cellAt(column, row)) ?? "empty"}`;
  app.draw();
}

/**
 * Goes to the next or the previous variation, at the last node that has several.
 * @type {(app: App, step: number) => void}
 */
function changeVariation(app, step) {
  const fork = pathTo(app.tree.current).findLast(({ parent }) => parent && legalChildren(parent).length > 1);
  const siblings = fork?.parent ? legalChildren(fork.parent) : [];
  if (fork) app.go(siblings.at((siblings.indexOf(fork) + step) % siblings.length));
}

/**
 * What a key does, if anything.
 * @param {App} app
 * @param {KeyboardEvent} event
 * @param {(cell?: string) => void} choose
 * @returns {(() => void) | undefined}
 */
function actionOf(app, { key, shiftKey, ctrlKey, metaKey, altKey, target }, choose) {
  const [control, step] = [CONTROLS[key], CURSOR_STEPS[key]];
  if (ctrlKey || metaKey) {
    if (key.toLowerCase() === "z") return () => part(shiftKey ? "redo" : "undo").click();
    return key === "s" ? () => part("save").click() : undefined;
  }
  if (altKey) return undefined;
  if (step && shiftKey) return () => moveCursor(app, step);
  if (control) return () => part(control).click();
  if (step) return () => changeVariation(app, step[1]);
  if (key === "/") return () => part("typed").focus();
  const isOnControl = target instanceof Element && target.matches("button, input");
  const { cell } = app.focus;
  if (key === "Enter" && cell && !isOnControl) {
    return () => {
      choose(cell);
      app.focus = { cell };
      app.draw();
    };
  }
  return key === " " && !isOnControl ? () => choose() : undefined;
}

/**
 * @param {App} app
 * @param {(cell?: string) => void} choose Acts on a cell as a click does. With none, it plays the best move.
 */
export function attachKeyboard(app, choose) {
  addEventListener("keydown", (event) => {
    const field = "dialog *, textarea, select, input:not([type=checkbox])";
    if (event.target instanceof HTMLElement && event.target.matches(field)) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const action = actionOf(app, event, choose);
    if (action) event.preventDefault();
    action?.();
  });
}
