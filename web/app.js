// The state that the parts of the page share, and the news that it has changed.

import { Engine } from "./engine.js";
import * as storage from "./storage.js";
import { Tree, positionAt } from "./tree.js";

/** @import { Transport } from "./engine.js" */
/** @import { Loaded } from "./service.js" */
/** @import { Color } from "./hex.js" */
/** @import { TreeNode } from "./tree.js" */

const DEFAULTS = { analyse: true, swapRule: true, fillIn: true, mustPlay: true, connection: true };
const MAX_UNDO = 100;

/** @typedef {{color: Color, level: number}} Opponent The engine's colour and strength. */
/**
 * @typedef {object} Saved
 * @property {string} run The start of the server that the page last saw.
 * @property {Loaded} record
 * @property {string} [replaced] The record that was last replaced by another, which Undo can bring back.
 * @property {typeof DEFAULTS} settings
 * @property {number} [turn] Which way round the board lies, once the user has chosen.
 * @property {Opponent} [opponent]
 */
/** @typedef {{run: string, record: Loaded | null}} Start */
/**
 * "position" means that the engine's work is out of date, and "draw" only that the page is.
 * @typedef {"position" | "draw"} News
 */

export class App {
  /** @type {Record<News, (() => void)[]>} */
  #listeners = { position: [], draw: [] };
  /** @type {string[]} */
  #undone = [];
  /** @type {string[]} */
  #earlier = [];
  /** The parts that need the engine for themselves, or need its analysis hidden. */
  holds = new Set();
  /** The last thing that the user was told. */
  notice = "";
  isStored = true;
  /**
   * The cell under the pointer or the cursor, or a line that a list points at.
   * @type {{cell?: string, line?: string[]}}
   */
  focus = {};

  /**
   * @param {Transport} transport
   * @param {Start} start
   */
  constructor(transport, { run, record }) {
    const saved = storage.load();
    this.run = run;
    this.settings = { ...DEFAULTS, ...saved?.settings };
    this.turn = saved?.turn;
    this.opponent = saved?.opponent;
    this.replaced = saved?.replaced;
    this.#earlier = this.replaced ? [this.replaced] : [];
    this.tree = saved ? new Tree(saved.record) : Tree.empty(11, 11);
    this.position = positionAt(this.tree.current);
    // A record from the command line is opened once. A reload goes on from the user's changes.
    if (record && saved?.run !== run) this.open(new Tree(record));
    this.engine = new Engine(transport, () => this.refresh());
    document.addEventListener("visibilitychange", () => this.refresh());
    addEventListener("beforeunload", (event) => this.isStored || event.preventDefault());
  }

  /**
   * @param {News} news
   * @param {() => void} listener
   */
  on(news, listener) {
    this.#listeners[news].push(listener);
  }

  draw() {
    for (const listener of this.#listeners.draw) listener();
  }

  /** Tells every part that the position, the tree or a setting may have changed. */
  refresh() {
    this.position = positionAt(this.tree.current);
    for (const listener of this.#listeners.position) listener();
    this.store();
    this.draw();
  }

  store() {
    const { run, settings, turn, opponent, replaced } = this;
    const saved = { run, record: this.tree.toJSON(), settings, turn, opponent };
    this.isStored = storage.save({ ...saved, replaced }) || storage.save(saved);
  }

  /** @param {TreeNode | undefined} node */
  go(node) {
    if (!node) return;
    [this.tree.current, this.focus, this.notice] = [node, {}, ""];
    this.refresh();
  }

  /**
   * Changes the record in a way that can be undone. If `change` fails, the user is told why.
   * @param {() => void} change
   */
  edit(change) {
    const before = JSON.stringify(this.tree);
    try {
      change();
    } catch (error) {
      this.fail(error);
      return false;
    }
    this.remember(before);
    this.go(this.tree.current);
    return true;
  }

  /** Makes the record, as it is or as it was `before`, a step that Undo goes back to. */
  remember(before = JSON.stringify(this.tree)) {
    [this.#earlier, this.#undone] = [[...this.#earlier.slice(1 - MAX_UNDO), before], []];
  }

  /**
   * @param {Tree} tree
   * @param {Opponent} [opponent]
   */
  open(tree, opponent) {
    if (this.tree.root.children.length > 0 || this.position.stones.size > 0) this.replaced = JSON.stringify(this.tree);
    this.edit(() => ([this.tree, this.opponent] = [tree, opponent]));
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  undo() {
    this.#restore(this.#earlier, this.#undone);
  }

  redo() {
    this.#restore(this.#undone, this.#earlier);
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  #restore(from, to) {
    const record = from.pop();
    if (!record) return;
    to.push(JSON.stringify(this.tree));
    [this.tree, this.opponent] = [new Tree(JSON.parse(record)), undefined];
    this.go(this.tree.current);
  }

  /** @param {string} notice */
  tell(notice) {
    this.notice = notice;
    this.draw();
  }

  /**
   * Shows an error, unless it only says that some work was cancelled.
   * @param {unknown} error
   */
  fail(error) {
    if (error instanceof Error && error.name !== "AbortError") this.tell(`Sorry, ${error.message}.`);
  }
}
