// The analysis board, as both the server and the static page must show it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BLUNDER, MARKUP, cell, click, has, marked, open, shows } from "./harness.js";

async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  return readFileSync(await download.path(), "utf8");
}

test("the analysis follows the position, from the swap map on", async (t) => {
  const page = await open(t);
  await shows(page, "#verdict", "Swap map");
  assert.equal((await marked(page, ".rate")).length, 121);
  await click(page, "f6");
  await shows(page, "#verdict", "A swap is better");
  await click(page, "f6");
  await shows(page, "#verdict", /Black to move: \d+%/);
  assert.deepEqual(await marked(page, ".stone.white"), ["f6"]);
  await shows(page, "#candidates button span:last-child", /\w+ \w+/);
  await page.hover("#candidates button");
  await has(page, "#board .ghost.white");
});

test("a decided position shows every winning move, and its connection", async (t) => {
  const page = await open(t, "(;SZ[4])");
  await page.uncheck("#swapRule");
  await shows(page, "#effort", "4 winning moves in all");
  assert.deepEqual(await marked(page, ".proved-win"), ["a4", "b3", "c2", "d1"]);
  assert.deepEqual(await marked(page, ".rate"), []);
  await click(page, "b3");
  await shows(page, "#verdict", "a proved loss");
  await has(page, "#board .chain");
  await cell(page, "a4").hover();
  assert.deepEqual(await marked(page, ".ghost.black"), ["b4"]);
});

test("dead and captured cells and the must-play can be shown and hidden", async (t) => {
  const page = await open(t, "(;SZ[11]AB[e2][f3][e5][d7]AW[b7][c5][h4][g7]PL[W])");
  await has(page, "#board .captured.black");
  await page.uncheck("#fillIn");
  assert.deepEqual(await marked(page, ".captured"), []);
});

test("variations, set-up and undo survive a reload and a save", async (t) => {
  const page = await open(t, "(;GM[11]SZ[5:4]DT[2020-01-02]XY[kept];B[b1]C[first](;W[c3])(;W[d2]))");
  await shows(page, "#moves", "2. d2");
  await page.click("#back");
  await page.click("#swap");
  assert.deepEqual(await marked(page, ".stone.white"), ["a2"]);
  await page.selectOption("#tool", "black");
  await click(page, "a5", "b5");
  await page.click("#undo");
  await page.fill("#comment", "new ] note");
  await page.reload();
  await shows(page, "#verdict", /Black to move: /);
  assert.deepEqual(await marked(page, ".stone.black"), ["a5"]);
  const sgf = await saved(page);
  for (const part of ["DT[2020-01-02]", "XY[kept]", "C[first]", "W[c3]", "W[d2]", "C[new \\] note]"]) {
    assert.ok(sgf.includes(part), `no ${part} in ${sgf}`);
  }
  await page.setInputFiles("#open-file", { name: "a.sgf", mimeType: "text/plain", buffer: Buffer.from(sgf) });
  await shows(page, "#moves [aria-current=true]", "2. c3");
  await page.click("#moves >> text=Set-up");
  // A swap on a rectangle is saved as a swap of sides, which leaves the board unturned.
  assert.deepEqual(await marked(page, ".stone"), ["b1", "e1"]);
});

test("a link is opened and copied, and a bad record changes nothing", async (t) => {
  const page = await open(t, "", { permissions: ["clipboard-read", "clipboard-write"] });
  const link = "https://hexworld.org/board/#13c1,a3:sg7";
  await shows(page, "#verdict", "Swap map");
  for (const [text, selector, expected] of [[link, "#moves", "3. g7"], ["a1 a1", "#notice", "a1 is occupied"]]) {
    await page.click("#open");
    await page.fill("#open-text", text);
    await page.click("#open-dialog button >> text=Open");
    await shows(page, selector, expected);
  }
  await page.click("#link");
  await shows(page, "#notice", "Copied");
  assert.equal(await page.evaluate("navigator.clipboard.readText()"), process.env.SITE ? `${page.url()}#13c1,a3:sg7` : link);
});

test("a review finds the mistake, which can be tried again", async (t) => {
  const page = await open(t, BLUNDER);
  await page.uncheck("#swapRule");
  await page.click("#review");
  await shows(page, "#mistakes", "3. Black c3??");
  await shows(page, "#mistakes", "Punished by c1");
  await page.click("#graph", { position: { x: 2, y: 30 } });
  assert.deepEqual(await marked(page, ".stone"), ["b2"]);
  await page.click("#drill");
  await click(page, "a3");
  await shows(page, "#drill-text", "Not yet: a3 gives a proved loss");
  assert.deepEqual(await marked(page, ".proved-win"), []);
  await click(page, "c1");
  await shows(page, "#drill-text", "Right");
  await page.click("#drill-next");
  await has(page, "#board .proved-win");
  await shows(page, "#players", MARKUP);
  assert.equal(await page.locator("img").count(), 0);
});

test("the engine plays, swaps and lets a move be taken back", async (t) => {
  const page = await open(t, "(;SZ[5])");
  await page.selectOption("#play-level", "10");
  await page.click("#play-start");
  await click(page, "c3");
  await shows(page, "#notice", "Toluene swaps");
  await page.click("#take-back");
  assert.deepEqual(await marked(page, ".stone"), []);
  await click(page, "a1");
  await has(page, "#board .stone.white");
  assert.deepEqual(await marked(page, ".stone.black"), ["a1"]);
  assert.deepEqual(await marked(page, ":is(.rate, .proved-win, .proved-loss)"), []);
});

test("a game can be entered and explored by keyboard alone", async (t) => {
  const page = await open(t, "(;SZ[9])");
  await shows(page, "#verdict", "Swap map");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Shift+ArrowUp", "Shift+ArrowUp", "Enter", "/", "b", "2", "Enter", "Escape");
  assert.deepEqual(await marked(page, ".stone"), ["b2", "e4"]);
  await press("ArrowLeft", "s", "ArrowDown");
  assert.deepEqual(await marked(page, ".stone"), ["b2", "e4"]);
  await press("Delete", "Home", "End");
  assert.deepEqual(await marked(page, ".stone"), ["d5"]);
  await press("Control+z");
  await shows(page, "#moves", "2. b2");
});

test("on a phone nothing overflows, and the first tap on a move shows its line", async (t) => {
  const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
  const page = await open(t, "(;SZ[19];B[a3];W[j10])", phone);
  await shows(page, "#candidates button span:last-child", /\w+ \w+/);
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= 390"));
  const best = cell(page, (await marked(page, ".best"))[0]);
  await best.tap();
  assert.equal((await marked(page, ".stone")).length, 2);
  await best.tap();
  assert.equal((await marked(page, ".stone")).length, 3);
});

test("undo keeps comments, and brings back a replaced record after a reload", async (t) => {
  const page = await open(t, "(;SZ[5];B[a1])");
  await click(page, "c3");
  await page.fill("#comment", "note");
  await page.click("#undo");
  assert.deepEqual(await marked(page, ".stone"), ["a1", "c3"]);
  await page.click("#redo");
  await page.click("#new");
  await page.click("#new-dialog button >> text=Start");
  await page.reload();
  await page.click("#undo");
  assert.equal(await page.inputValue("#comment"), "note");
});

test("an idle tab does not replace the work of another", async (t) => {
  const idle = await open(t, "(;SZ[5];B[a1])");
  await shows(idle, "#moves", "1. a1");
  const another = async () => {
    const page = await idle.context().newPage();
    await page.goto(idle.url());
    await shows(page, "#moves", "1. a1");
    return page;
  };
  await click(await another(), "c3");
  await idle.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
  assert.deepEqual(await marked(await another(), ".stone"), ["a1", "c3"]);
});

test("a resignation ends the game, and a set-up hides no move from the review", async (t) => {
  const page = await open(t, "(;SZ[3];B[b2];W[b1];B[c3];AW[a1];W[c1];B[resign])");
  await page.click("#review");
  await shows(page, "#mistakes", "3. Black c3??");
  await page.keyboard.press("End");
  await click(page, "a3");
  await shows(page, "#notice", "The game is over");
});
