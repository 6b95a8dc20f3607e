// What only the static page and the npm package have.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Core, initSync, signature } from "../../target/npm/core.js";
import { click, marked, serveFiles, shows, visit } from "./harness.js";

const inRepository = (path) => new URL(`../../${path}`, import.meta.url);
initSync({ module: readFileSync(inRepository("target/npm/core_bg.wasm")) });

test("the signature is that of every other system", () => {
  assert.equal(signature(), Number(readFileSync(inRepository("tests/fixtures/signature.txt"), "utf8")));
});

test("the core answers, reports and stops without a browser", () => {
  const [core, reports] = [new Core(1, []), []];
  assert.equal(JSON.parse(core.answer('{"action": "solve", "position": "b1", "size": 6}')).winner, "white");
  assert.match(JSON.parse(core.answer("{")).error, /not a JSON object/);
  const caller = { report: (line) => reports.push(JSON.parse(line)), isStopped: () => reports.length === 2 };
  const reply = JSON.parse(core.answer('{"position": "a3", "size": 13, "time": 1e6, "progress": 0.01}', caller));
  assert.ok(reply.cancelled && reply.simulations >= reports[1].simulations && reports[1].partial);
  const throwing = { report: () => assert.fail(), isStopped: () => false };
  assert.ok(JSON.parse(core.answer('{"position": "a4", "time": 1e6, "progress": 0.01}', throwing)).cancelled);
  assert.throws(() => new Core(1, ["param_mohex colour red"]), /colour/);
});

test("the whole page is under 4 MB when it is compressed", () => {
  const site = inRepository("target/site/");
  const bytes = readdirSync(site).reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, site))).length, 0);
  assert.ok(bytes < 4e6, `${bytes} bytes`);
});

test("an address opens its position once, and the page works offline", async (t) => {
  const { address, close } = await serveFiles(t);
  const page = await visit(t, `${address}#13c1,a3:sg7`);
  await shows(page, "#verdict", /White to move: \d+%/);
  await page.waitForFunction("navigator.serviceWorker.controller");
  await click(page, "j4");
  close();
  await page.reload();
  await shows(page, "#verdict", /Black to move: \d+%/);
  assert.deepEqual(await marked(page, ".stone"), ["c1", "g7", "j4"]);
});

test("the package plays, solves, reviews and reads in a worker that can be stopped", async (t) => {
  const page = await visit(t, new URL("style.css", (await serveFiles(t)).address).href);
  const found = await page.evaluate(async () => {
    const { start } = await import("../npm/index.js");
    const [toluene, stop] = [await start(), new AbortController()];
    const endless = { position: "a3", size: 13, time: 1e6, progress: 0.01 };
    const failure = (promise) => promise.then(() => "none", (error) => error.message);
    const stopped = await failure(toluene.analyze(endless, { signal: stop.signal, onProgress: () => stop.abort() }));
    const results = {
      move: (await toluene.move({ position: "b2 b1", size: 3 })).move,
      winner: (await toluene.solve({ position: "b1", size: 6 })).winner,
      mistakes: (await toluene.review({ position: "b2 b1 c3 c1", size: 3 })).moves.map((it) => it.mistake),
      size: (await toluene.read({ id: "own", position: "(;SZ[7:5]C[\ud83d];B[a1])" })).tree.size,
    };
    const bad = await failure(toluene.move({ position: "a1 a1" }));
    const unset = await failure(start({ settings: ["param_mohex colour red"] }));
    const closed = failure(toluene.analyze(endless));
    toluene.close();
    return { results, errors: [stopped, bad, unset, await closed] };
  });
  assert.deepEqual(found.results, { move: "c1", winner: "white", mistakes: [false, false, true, false], size: "7x5" });
  assert.match(found.errors.join("; "), /abort.*; .*a1 is occupied.*; .*colour.*; .*closed/);
});
