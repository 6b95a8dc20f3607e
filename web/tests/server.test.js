// What only the program has: its server, and the page of a review.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BLUNDER, MARKUP, TOLUENE, click, folder, marked, serve, shows, visit } from "./harness.js";

test("the page says when the engine is gone, and goes on when it is back", async (t) => {
  const { server, address } = await serve(t, []);
  const page = await visit(t, address);
  await shows(page, "#verdict", "Swap map");
  server.kill();
  await once(server, "exit");
  await page.locator("#gone").waitFor();
  await click(page, "a3");
  await serve(t, [], new URL(address).port);
  await shows(page, "#verdict", /White to move: \d+%/);
  assert.ok(await page.locator("#gone").isHidden());
});

test("a review's own page needs nothing else, and keeps names as text", async (t) => {
  execFileSync(TOLUENE, ["review", BLUNDER, "--html", "page.html"], { cwd: folder, stdio: "ignore" });
  const page = await visit(t, pathToFileURL(join(folder, "page.html")).href);
  await page.click("#mistakes button");
  await page.click("#reply");
  assert.equal((await marked(page, ".ghost.white"))[0], "c1");
  await page.click("#better");
  assert.deepEqual(await marked(page, ".stone"), ["b1", "b2"]);
  await shows(page, "#title", MARKUP);
  assert.equal(await page.locator("img").count(), 0);
});
