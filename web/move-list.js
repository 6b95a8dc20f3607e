// The tree of variations as a list, and the comment on the current node.

import { button, find, html, part } from "./dom.js";
import { signOf } from "./graph.js";
import { pathTo } from "./tree.js";

/** @import { App } from "./app.js" */
/** @import { TreeNode } from "./tree.js" */

/** Past this many buttons, a variation that is not on the board shows only its first move. */
const MAX_SHOWN = 600;
/** Deeper variations are not indented further. */
const MAX_INDENT = 4;

/** @type {(node: TreeNode, number: number) => string} */
function labelOf({ data, parent }, number) {
  if (data.move) return `${number}. ${data.move[1].replace("-pieces", "")}${signOf(data.review)}`;
  if (!parent) return "Start";
  return data.stones?.length ? "Set-up" : "Note";
}

/** @param {App} app */
function listTree(app) {
  const onPath = new Set(pathTo(app.tree.current));
  const list = document.createDocumentFragment();
  // A stack in place of recursion, because variations may nest thousands deep.
  const pending = [{ first: app.tree.root, before: 0, depth: 0, isResumed: false }];
  let shown = 0;
  for (let run = pending.pop(); run; run = pending.pop()) {
    const line = list.appendChild(html("div", { class: `depth-${Math.min(run.depth, MAX_INDENT)}` }));
    let number = run.before;
    for (let node = run.first; node; node = node.children[0]) {
      const [at, before] = [node, number];
      number += node.data.move ? 1 : 0;
      if (!(run.isResumed && node === run.first)) {
        const look = [node.data.move?.[0], node.data.review?.mistake && "mistake", node.data.comment && "commented"];
        const attributes = { class: look.filter(Boolean).join(" "), "aria-current": node === app.tree.current };
        const made = line.appendChild(button(attributes, () => app.go(at), labelOf(node, number)));
        if (!node.data.after) Object.assign(made, { disabled: true, title: "This line is illegal" });
        if (++shown > MAX_SHOWN && run.depth > 0 && !onPath.has(node)) break;
        const [eldest, ...others] = node.parent?.children ?? [];
        if (node === eldest && others.length > 0) {
          if (node.children.length > 0) pending.push({ ...run, first: node, before, isResumed: true });
          for (const first of others.reverse()) {
            pending.push({ first, before, depth: run.depth + 1, isResumed: false });
          }
          break;
        }
      }
    }
  }
  return list;
}

/** @param {App} app */
export function attachMoveList(app) {
  const [list, comment] = [part("moves"), find("comment", HTMLTextAreaElement)];
  // All that is typed at one go is one step for Undo.
  let isRemembered = false;
  comment.addEventListener("blur", () => (isRemembered = false));
  comment.addEventListener("input", () => {
    if (!isRemembered) app.remember();
    isRemembered = true;
    app.tree.current.data.comment = comment.value;
    app.refresh();
  });
  app.on("position", () => {
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(listTree(app));
    const current = list.querySelector("[aria-current=true]");
    if (current instanceof HTMLElement) {
      list.scrollTop = current.offsetTop - list.clientHeight / 2;
      if (hadFocus) current.focus({ preventScroll: true });
    }
    const text = app.tree.current.data.comment ?? "";
    if (comment.value !== text) comment.value = text;
  });
}
