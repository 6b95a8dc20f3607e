// Starting, opening and saving records.

import { find, html, onClick } from "./dom.js";
import { shared } from "./host.js";
import { Tree } from "./tree.js";

/** @import { App } from "./app.js" */

const MAX_BYTES = 8 << 20;

/**
 * @param {App} app
 * @param {File | string} source A file goes as its bytes, because only the engine knows their encoding.
 * @param {number} game Which one, if the record has several.
 */
async function openRecord(app, source, game = 1) {
  try {
    if (new Blob([source]).size > MAX_BYTES) throw new Error("a record may have 8 MiB at most");
    const given = source instanceof File
      ? { bytes: Array.from(new Uint8Array(await source.arrayBuffer()), (it) => String.fromCharCode(it)).join("") }
      : { position: source };
    const loaded = await app.engine.ask("read", { ...given, game: game > 1 ? game : undefined });
    app.open(new Tree(loaded));
    if (loaded.left_out) app.tell(`This is only a part of what was given. Its ${loaded.left_out} are not loaded.`);
  } catch (error) {
    app.fail(error);
  }
}

/** @param {App} app */
async function saveRecord(app) {
  const { sgf } = await app.engine.ask("write", { tree: app.tree.toJSON().tree });
  const href = URL.createObjectURL(new Blob([sgf], { type: "application/x-go-sgf" }));
  html("a", { href, download: "game.sgf" }).click();
  URL.revokeObjectURL(href);
}

/** @param {App} app */
async function copyLink(app) {
  const link = shared((await app.engine.ask("write", { tree: app.tree.toJSON().tree })).link);
  app.tell(link);
  await navigator.clipboard?.writeText(link).then(() => app.tell(`Copied: ${link}`), () => {});
}

/**
 * Opens a dialog from its button, and acts if its form is sent.
 * @param {string} name
 * @param {() => unknown} action
 */
function attachDialog(name, action = () => {}) {
  const dialog = find(`${name}-dialog`, HTMLDialogElement);
  onClick(name, () => dialog.showModal());
  dialog.addEventListener("submit", ({ submitter }) => submitter?.hasAttribute("formnovalidate") || action());
}

/** @param {App} app */
export function attachFiles(app) {
  const number = (/** @type {string} */ id) => find(id, HTMLInputElement).valueAsNumber;
  const [text, picker] = [find("open-text", HTMLTextAreaElement), find("open-file", HTMLInputElement)];
  attachDialog("help");
  attachDialog("new", () => app.open(Tree.empty(number("width"), number("height") || number("width"))));
  attachDialog("open", () => text.value.trim() && openRecord(app, text.value, number("open-game")));
  picker.addEventListener("change", () => {
    for (const file of picker.files ?? []) openRecord(app, file, number("open-game"));
    picker.value = "";
    find("open-dialog", HTMLDialogElement).close();
  });
  onClick("save", () => saveRecord(app).catch((error) => app.fail(error)));
  onClick("link", () => copyLink(app).catch((error) => app.fail(error)));

  // The address may name a position, as HexWorld's do. It is opened once, so a reload keeps later work.
  const openAddress = () => {
    const { hash } = location;
    if (!hash || !app.engine.isReady) return;
    history.replaceState(null, "", location.pathname + location.search);
    openRecord(app, `https://hexworld.org/board/${hash}`);
  };
  addEventListener("hashchange", openAddress);
  app.on("position", openAddress);

  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const receive = (event, data) => {
    const source = data?.files[0] ?? data?.getData("text").trim();
    const isTyped = event.target instanceof Element && event.target.matches("textarea, input:not([type=checkbox])");
    if (!source || (isTyped && typeof source === "string")) return;
    event.preventDefault();
    openRecord(app, source);
  };
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
}
