// A record's tree of variations, and the node that is on the board.
//
// Each node has the change that it makes to the board. The engine works that out for what it reads,
// so only the moves that are made here need rules.

import { COLORS, cellAt, isCell, isOnBoard, other, placeOf, winnerOf } from "./hex.js";

/** @import { Color, Position } from "./hex.js" */
/** @import { Change, Loaded, Outline, OutlineNode, Players, ReviewedMove } from "./service.js" */

/** @typedef {OutlineNode & {review?: ReviewedMove}} NodeData */
/** @typedef {{data: NodeData, parent?: TreeNode, children: TreeNode[]}} TreeNode */

/**
 * The nodes from the root to `node`.
 * @param {TreeNode} node
 */
export function pathTo(node) {
  const path = [node];
  for (let at = node.parent; at; at = at.parent) path.push(at);
  return path.reverse();
}

/** @param {TreeNode} node */
export const legalChildren = (node) => node.children.filter((child) => child.data.after);

/** @param {TreeNode} node */
export function positionAt(node) {
  /** @type {Position} */
  const position = { width: 1, height: 1, stones: new Map(), toMove: "black" };
  for (const { data: { after } } of pathTo(node)) {
    if (!after) break;
    Object.assign(position, { width: after.width, height: after.height, toMove: after.to_move });
    for (const [cell, color] of after.changes) {
      if (color) position.stones.set(cell, color);
      else position.stones.delete(cell);
    }
  }
  return position;
}

/**
 * Black's first stone, if White may swap it at `node`.
 * @param {TreeNode} node
 */
export function swappableStone(node) {
  const [only, ...more] = pathTo(node).filter(({ data }) => data.move || data.stones?.length);
  const [color, move = ""] = only?.data.move ?? [];
  const isOpening = color === "black" && isCell(move) && more.length === 0;
  return isOpening && node.data.after?.to_move === "white" ? move : undefined;
}

/**
 * The position at `node` as a record. Only the swap needs to know how the stones came there.
 * @param {TreeNode} node
 */
export function positionText(node) {
  const { width, height, stones, toMove } = positionAt(node);
  const [start, first] = [`(;FF[4]GM[11]SZ[${width}:${height}]`, swappableStone(node)];
  if (first) return `${start};B[${first}])`;
  const setUp = COLORS.map((color) => {
    const cells = [...stones].filter((stone) => stone[1] === color).map(([cell]) => `[${cell}]`);
    return cells.length ? `A${color[0].toUpperCase()}${cells.join("")}` : "";
  });
  return `${start}${setUp.join("")}PL[${toMove[0].toUpperCase()}])`;
}

export class Tree {
  /** @param {Loaded} loaded */
  constructor({ tree, black, white, result }) {
    /** @type {TreeNode[]} */
    const nodes = [];
    for (const { parent, ...data } of tree.nodes) {
      const node = { data, parent: nodes[parent], children: [] };
      node.parent?.children.push(node);
      nodes.push(node);
    }
    this.size = tree.size;
    this.root = nodes[0];
    this.current = nodes[tree.current];
    /** @type {Players} */
    this.players = { black, white, result };
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  static empty(width, height) {
    const after = { width, height, changes: [], to_move: /** @type {Color} */ ("black") };
    const tree = { size: `${width}x${height}`, nodes: [{ parent: 0, after }], current: 0 };
    return new Tree({ tree, black: "", white: "", result: "" });
  }

  /** @returns {Loaded} */
  toJSON() {
    /** @type {Outline} */
    const tree = { size: this.size, nodes: [], current: 0 };
    const queue = [{ node: this.root, parent: 0 }];
    for (const [index, { node, parent }] of queue.entries()) {
      tree.nodes.push({ ...node.data, parent });
      if (node === this.current) tree.current = index;
      for (const child of node.children) queue.push({ node: child, parent: index });
    }
    return { tree, ...this.players };
  }

  /** The nodes from the root through the current one, and on along the first variations. */
  line() {
    const line = pathTo(this.current);
    for (let [next] = legalChildren(this.current); next; [next] = legalChildren(next)) line.push(next);
    return line;
  }

  /** @param {NodeData} data */
  #add(data) {
    const node = { data, parent: this.current, children: [] };
    this.current.children.push(node);
    this.current = node;
  }

  /**
   * Makes a move for the player to move. One that the tree has already is followed.
   * @param {string} move A cell, "pass", "resign" or "swap-pieces".
   */
  play(move) {
    const position = positionAt(this.current);
    const { width, height, toMove } = position;
    const after = { width, height, changes: /** @type {Change[]} */ ([]), to_move: other(toMove) };
    if (move === "swap-pieces") {
      const first = swappableStone(this.current);
      if (!first) throw new Error("only White's first move can be a swap");
      const [column, row] = placeOf(first);
      after.changes.push([first, null], [cellAt(row, column), "white"]);
      [after.width, after.height] = [height, width];
    } else if (isCell(move) && isOnBoard(position, ...placeOf(move))) {
      if (position.stones.has(move)) throw new Error(`${move} is occupied`);
      after.changes.push([move, toMove]);
    } else if (move !== "pass" && move !== "resign") {
      throw new Error(`'${move}' is not a move on this board`);
    }
    const known = legalChildren(this.current).find(({ data }) => data.move?.join() === `${toMove},${move}`);
    if (known) this.current = known;
    else this.#add({ move: [toMove, move], after });
  }

  /**
   * Changes a cell or the turn outside the rules. A node that other lines rest on is left alone.
   * @param {Change | undefined} change
   * @param {Color} turn
   */
  setUp(change, turn) {
    const { width, height } = positionAt(this.current);
    if (this.current.data.move || this.current.children.length > 0) {
      this.#add({ after: { width, height, changes: [], to_move: turn } });
    }
    const { data } = this.current;
    /** @type {(changes?: Change[]) => Change[]} */
    const changed = (changes = []) =>
      change ? [...changes.filter(([cell]) => cell !== change[0]), change] : changes;
    data.after = { width, height, changes: changed(data.after?.changes), to_move: turn };
    [data.stones, data.turn] = [changed(data.stones), turn];
  }

  /** Who has won at the current node, by a chain or by a resignation. */
  get winner() {
    const [color, move] = this.current.data.move ?? [];
    return color && move === "resign" ? other(color) : winnerOf(positionAt(this.current));
  }

  /** Removes the current node with all below it. */
  remove() {
    const { parent } = this.current;
    if (!parent) return;
    parent.children = parent.children.filter((child) => child !== this.current);
    this.current = parent;
  }

  /** Makes the main line pass through the current node. */
  promote() {
    for (const node of pathTo(this.current)) {
      if (node.parent) node.parent.children = [node, ...node.parent.children.filter((it) => it !== node)];
    }
  }
}
